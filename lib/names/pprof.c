/* Lists of inlined functions, as pprof writes them for one address. */
#include "lib/names/names.h"

static bool ends_in_operator(struct span text)
{
	return span_take_last(&text, "operator") &&
	       (!text.len || span_ends(text, ":") || span_ends(text, " "));
}

/* How many of the two dashes at `at` are C++'s operator- or operator--. */
static size_t operator_dashes(struct span names, size_t at)
{
	struct span after = span_from(names, at + 2);

	if (!ends_in_operator(span_head(names, at)))
		return 0;
	return span_starts(after, "-") && !span_starts(after, "--") ? 1 : 2;
}

/* pprof tells functions of one name apart by their address: "f<00401136>". */
static struct span without_address(struct span name)
{
	size_t open = span_find_last(name, '<');
	struct span suffix;
	uint64_t address;

	if (open == SPAN_NONE)
		return name;
	suffix = span_from(name, open + 1);
	/* Eight digits with no leading zero may be a template's argument. */
	if (suffix.len != 17 && (suffix.len != 9 || suffix.ptr[0] != '0'))
		return name;
	if (!span_take_hex(&suffix, &address) || !span_is(suffix, ">"))
		return name;
	return span_head(name, open);
}

struct span name_take_outermost(struct span *names)
{
	struct span all = *names;

	for (size_t at = 1; at + 2 < all.len; at++) {
		size_t own;

		if (all.ptr[at] != '-' || all.ptr[at + 1] != '-')
			continue;
		own = operator_dashes(all, at);
		if (!own) {
			*names = span_from(all, at + 2);
			return without_address(span_head(all, at));
		}
		at += own - 1;
	}
	names->len = 0;
	return without_address(all);
}
