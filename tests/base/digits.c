/* Checks the numbers that buf.c writes, and digits.h reads, against printf. */
#include "lib/base/digits.h"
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

static bool check_gaps(struct buf *got, uint32_t first, uint32_t gap)
{
	const uint32_t values[] = { first, first + gap, first + gap };
	char want[64];

	snprintf(want, sizeof want, "=%" PRIu32 ",%" PRIu32 ",0", first, gap);
	got->len = 0;
	buf_char(got, '=');
	buf_gaps(got, values, 3);
	if (span_is(buf_span(got), want))
		return true;
	fprintf(stderr, "wrote %s for %s\n", buf_string(got), want);
	return false;
}

static bool check_list(struct buf *got, uint32_t first, uint32_t second)
{
	const uint32_t values[] = { first, second };
	char want[64];

	snprintf(want, sizeof want, "%" PRIu32 " %" PRIu32, first, second);
	got->len = 0;
	buf_numbers(got, values, 2);
	if (span_is(buf_span(got), want))
		return true;
	fprintf(stderr, "wrote %s for %s\n", buf_string(got), want);
	return false;
}

/* The number is followed by any byte that is no digit, and then by noise. */
static bool check_reading(uint64_t value, uint64_t noise)
{
	char text[32];
	unsigned len = (unsigned)snprintf(text, sizeof text, "%" PRIu64,
					  value % 100000000);
	uint64_t got;

	memcpy(text + len, &noise, sizeof noise);
	if (char_is_digit(text[len]))
		text[len] = ',';
	if (digits_read(text, &got) == len && got == value % 100000000 &&
	    digits_read(text + len, &got) == 0)
		return true;
	fprintf(stderr, "misread %.*s\n", (int)len, text);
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
		ok = check(&got, power - 1) && check(&got, power) &&
		     check_list(&got, (uint32_t)power - 1, (uint32_t)power);
	for (unsigned i = 0; ok && i < 100000; i++) {
		seed = seed * 6364136223846793005 + 1442695040888963407;
		ok = check(&got, seed >> i % 64) &&
		     check_gaps(&got, (uint32_t)((seed >> i % 64) % 50000000),
				(uint32_t)((seed >> i % 61) % 50000000)) &&
		     check_reading(seed >> i % 64, seed >> 8);
	}
	buf_deinit(&got);
	return !ok;
}
