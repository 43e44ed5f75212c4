#include "amount.h"

#include "lib/base/mem.h"

#define TIME "nanoseconds"

static const struct {
	const char *suffix, *unit;
	uint64_t scale;
} suffixes[] = {
	{ "ms", TIME, 1000000 },
	{ "s", TIME, 1000000000 },
	{ "", NULL, 1 },
	{ "ns", TIME, 1 },
	{ "us", TIME, 1000 },
	{ "\xc2\xb5s", TIME, 1000 }, /* the micro sign */
	{ "\xce\xbcs", TIME, 1000 }, /* Greek mu */
	{ "min", TIME, 60000000000 },
	{ "h", TIME, 3600000000000 },
	{ "c", "cycles", 1 },
	{ "cycles", "cycles", 1 },
	{ "Kc", "cycles", 1000 },
	{ "kc", "cycles", 1000 },
	{ "Mc", "cycles", 1000000 },
	{ "Gc", "cycles", 1000000000 },
	{ "Tc", "cycles", 1000000000000 },
	{ "Byte", "bytes", 1 },
	{ "Bytes", "bytes", 1 },
	{ "KB", "bytes", 1ull << 10 },
	{ "KiB", "bytes", 1ull << 10 },
	{ "MB", "bytes", 1ull << 20 },
	{ "MiB", "bytes", 1ull << 20 },
	{ "GB", "bytes", 1ull << 30 },
	{ "GiB", "bytes", 1ull << 30 },
	{ "TB", "bytes", 1ull << 40 },
	{ "TiB", "bytes", 1ull << 40 },
};

/* Instruments also pads with the no-break, figure and narrow spaces. */
static struct span skip_spaces(struct span text)
{
	while (span_take(&text, " ") || span_take(&text, "\xc2\xa0") ||
	       span_take(&text, "\xe2\x80\x87") ||
	       span_take(&text, "\xe2\x80\xaf"))
		continue;
	return text;
}

/*
 * The number is digits / divisor. Instruments writes at most two decimals, with
 * either mark, so a comma before three digits parts thousands.
 */
static bool take_number(struct span *text, uint64_t *digits, uint64_t *divisor)
{
	size_t len = 0;

	*digits = *divisor = 0;
	for (; len < text->len && len < 18; len++) {
		char c = text->ptr[len];

		if (char_is_digit(c)) {
			*digits = *digits * 10 + (uint64_t)(c - '0');
			*divisor *= 10;
		} else if (len && (c == '.' || c == ',') &&
			   (!*divisor || *divisor == 1000)) {
			*divisor = 1;
		} else {
			break;
		}
	}
	if (!*divisor || (*divisor == 1000 && text->ptr[len - 4] == ',' &&
			  text->ptr[0] != '0'))
		*divisor = 1;
	*text = span_from(*text, len);
	return len > 0 && len < 18;
}

bool amount_parse(struct span cell, const char *suffix, struct amount *amount)
{
	struct span word;
	uint64_t digits, divisor;

	*amount = (struct amount){ 0 };
	cell = skip_spaces(cell);
	if (!cell.len || span_is(span_trim(cell), "-") ||
	    span_starts(cell, "- "))
		return true;
	if (!take_number(&cell, &digits, &divisor))
		return false;
	cell = skip_spaces(cell);
	word = span_head(cell, 0);
	while (word.len < cell.len &&
	       (char_is_alpha(cell.ptr[word.len]) ||
		(word.len < 2 &&
		 (cell.ptr[0] == '\xc2' || cell.ptr[0] == '\xce'))))
		word.len++;
	if (!word.len)
		word = span_of(suffix);
	for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
		__extension__ unsigned __int128 value = digits;

		if (!span_is(word, suffixes[i].suffix))
			continue;
		value = (value * suffixes[i].scale + divisor / 2) / divisor;
		amount->unit = suffixes[i].unit;
		amount->value = (uint64_t)value;
		amount->step =
			digits ? (suffixes[i].scale + divisor - 1) / divisor
			       : 0;
		return value <= INT64_MAX;
	}
	return false;
}
