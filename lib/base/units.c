#include "lib/base/units.h"

#include "lib/base/mem.h"

uint64_t units_scale(unsigned decimals)
{
	uint64_t scale = 1;

	while (decimals--)
		scale *= 10;
	return scale;
}

static void add_fraction(struct buf *out, uint64_t weight, unsigned decimals)
{
	uint64_t scale = units_scale(decimals), rest = weight % scale;

	if (rest)
		buf_char(out, '.');
	while (rest) {
		scale /= 10;
		buf_char(out, (char)('0' + rest / scale));
		rest %= scale;
	}
}

void units_plain(struct buf *out, uint64_t weight, unsigned decimals)
{
	buf_u64(out, decimals ? weight / units_scale(decimals) : weight);
	if (decimals)
		add_fraction(out, weight, decimals);
}

void units_grouped(struct buf *out, uint64_t weight, unsigned decimals)
{
	uint64_t whole = weight / units_scale(decimals);
	char digits[26];
	size_t at = sizeof digits;

	for (unsigned i = 0; whole || !i; i++, whole /= 10) {
		if (i && i % 3 == 0)
			digits[--at] = ',';
		digits[--at] = (char)('0' + whole % 10);
	}
	buf_add(out, (struct span){ digits + at, sizeof digits - at });
	add_fraction(out, weight, decimals);
}

/* Three significant digits, or more before the point: "1.24", "38", "1,200". */
static void add_rounded(struct buf *out, double value, const char *symbol)
{
	unsigned decimals = 0u + (value < 100) + (value < 10);
	double steps = value * (double)units_scale(decimals) + 0.5;

	units_grouped(out, steps < 1.8e19 ? (uint64_t)steps : UINT64_MAX,
		      decimals);
	buf_char(out, ' ');
	buf_str(out, symbol);
}

/* `value` counts symbols[at], and each symbol is `step` times the last. */
static void add_scaled(struct buf *out, double value, double step,
		       const char *const *symbols, size_t count, size_t at)
{
	for (; value > 0 && value < 1 && at; at--)
		value *= step;
	for (; value >= step - 0.5 && at + 1 < count; at++)
		value /= step;
	add_rounded(out, value, symbols[at]);
}

static const char *const times[] = { "nanoseconds", "microseconds",
				     "milliseconds", "seconds" };

bool units_is_measure(const char *unit)
{
	for (size_t i = 0; unit && i < COUNT_OF(times); i++)
		if (strcmp(unit, times[i]) == 0)
			return true;
	return unit && strcmp(unit, "bytes") == 0;
}

void units_format(struct buf *out, uint64_t weight, unsigned decimals,
		  const char *unit)
{
	static const char *const time_symbols[] = { "ns", "\xc2\xb5s", "ms",
						    "s" };
	static const char *const sizes[] = { "B",   "KiB", "MiB", "GiB",
					     "TiB", "PiB", "EiB" };
	double value = (double)weight / (double)units_scale(decimals);

	if (!unit)
		unit = "samples";
	for (size_t i = 0; i < COUNT_OF(times); i++) {
		if (strcmp(unit, times[i]) == 0) {
			add_scaled(out, value, 1000, time_symbols,
				   COUNT_OF(times), i);
			return;
		}
	}
	if (strcmp(unit, "bytes") == 0) {
		add_scaled(out, value, 1024, sizes, COUNT_OF(sizes), 0);
		return;
	}
	units_grouped(out, weight, decimals);
	buf_char(out, ' ');
	if (weight == units_scale(decimals) && strcmp(unit, "samples") == 0)
		unit = "sample";
	buf_str(out, unit);
}

void units_percent(struct buf *out, uint64_t part, uint64_t whole)
{
	__extension__ unsigned __int128 share = part;

	share = whole ? (share * 10000 + whole / 2) / whole : 0;
	buf_u64(out, share / 100 > UINT64_MAX ? UINT64_MAX
					      : (uint64_t)(share / 100));
	buf_char(out, '.');
	buf_char(out, (char)('0' + (unsigned)(share / 10 % 10)));
	buf_char(out, (char)('0' + (unsigned)(share % 10)));
	buf_char(out, '%');
}
