#include "lib/cli/share.h"

#include "lib/base/span.h"

#define SHARE_DECIMALS 6

__extension__ typedef unsigned __int128 wide;

const char *option_share(void *target, const char *value)
{
	struct span text = span_of(value);

	span_take_last(&text, "%");
	if (!span_take_fixed(&text, SHARE_DECIMALS, target) || text.len)
		return "a percentage, such as 2.5";
	return NULL;
}

int share_compare(uint64_t part, uint64_t whole, uint64_t share)
{
	wide have = (wide)part * SHARE_WHOLE, want = (wide)whole * share;

	return (have > want) - (have < want);
}

uint64_t share_scale(uint64_t weight, uint64_t from, uint64_t to)
{
	return (uint64_t)(((wide)weight * to + from / 2) / from);
}
