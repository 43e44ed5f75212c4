/* Checks the numbers that buf.c writes against printf. */
#include "lib/base/buf.h"

#include <inttypes.h>
#include <stdio.h>

static bool check(struct buf *got, uint64_t value)
{
	char want[64];

	snprintf(want, sizeof want, "%" PRIu64 " %" PRIx64 " %08" PRIx32, value,
		 value, (uint32_t)value);
	got->len = 0;
	buf_u64(got, value);
	buf_char(got, ' ');
	buf_hex(got, value);
	buf_char(got, ' ');
	buf_hex_padded(got, (uint32_t)value, 8);
	if (span_is(buf_span(got), want))
		return true;
	fprintf(stderr, "wrote %s for %s\n", buf_string(got), want);
	return false;
}

int main(void)
{
	struct buf got = { 0 };
	uint64_t seed = 1, power = 1;
	bool ok = check(&got, UINT64_MAX);

	/* Decimal digits are made in groups of four. */
	for (uint64_t group = 0; ok && group < 10000; group++)
		ok = check(&got, group) && check(&got, group * 10001);
	for (unsigned i = 0; ok && i < 20; i++, power *= 10)
		ok = check(&got, power - 1) && check(&got, power);
	for (unsigned i = 0; ok && i < 100000; i++) {
		seed = seed * 6364136223846793005 + 1442695040888963407;
		ok = check(&got, seed >> i % 64);
	}
	buf_deinit(&got);
	return !ok;
}
