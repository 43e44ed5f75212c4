/* Numbers with any locale's decimal mark and thousands separator. */
#include "lib/codec/csv.h"

#define MAX_RUNS 8

/* "1.234,5E-03": runs of digits, the marks between them, and an exponent. */
struct number {
	struct span runs[MAX_RUNS];
	char marks[MAX_RUNS]; /* before each run: '.', ',' or ' ' */
	size_t count;
	int exponent;
};

static char take_mark(struct span *text)
{
	/* Also no-break spaces, in UTF-8 and Latin-1, and the Swiss quotes. */
	static const char *const spaces[] = {
		" ", "\xc2\xa0", "\xe2\x80\xaf", "\xa0", "'", "\xe2\x80\x99",
	};

	if (span_take(text, "."))
		return '.';
	if (span_take(text, ","))
		return ',';
	for (size_t i = 0; i < sizeof spaces / sizeof *spaces; i++)
		if (span_take(text, spaces[i]))
			return ' ';
	return 0;
}

static bool take_exponent(struct span *text, int *exponent)
{
	bool negative = span_take(text, "-");
	uint64_t size;

	if (!negative)
		span_take(text, "+");
	if (!span_take_u64(text, &size) || size > 99)
		return false;
	*exponent = negative ? -(int)size : (int)size;
	return true;
}

static bool scan(struct span text, struct number *n)
{
	char mark = 0;

	n->count = 0;
	n->exponent = 0;
	do {
		size_t len = 0;

		while (len < text.len && char_is_digit(text.ptr[len]))
			len++;
		/* Only ".5" has no digits before a mark. */
		if (n->count == MAX_RUNS || (!len && (n->count || !text.len)))
			return false;
		n->marks[n->count] = mark;
		n->runs[n->count++] = span_head(text, len);
		text = span_from(text, len);
	} while (text.len && (mark = take_mark(&text)));
	if (n->count == 1 && !n->runs[0].len)
		return false;
	if ((span_take(&text, "e") || span_take(&text, "E")) &&
	    !take_exponent(&text, &n->exponent))
		return false;
	return !text.len;
}

/* Whether the first `count` runs make "1,234,567", or India's "12,34,567". */
static bool is_grouped(const struct number *n, size_t count)
{
	if (count == 1)
		return true;
	if (!n->runs[0].len || n->runs[0].len > 3 || n->runs[0].ptr[0] == '0')
		return false;
	for (size_t i = 1; i < count; i++)
		if (n->marks[i] != n->marks[1] ||
		    (n->runs[i].len != 3 &&
		     (n->runs[i].len != 2 || i + 1 == count ||
		      n->marks[i] != ',')))
			return false;
	return true;
}

static bool has_fraction(const struct number *n)
{
	size_t last = n->count - 1;

	return last && n->marks[last] != ' ' && is_grouped(n, last) &&
	       (last == 1 || n->marks[last] != n->marks[1]);
}

/* Rounds to the nearest. *exact is false if a digit other than 0 was cut. */
static bool evaluate(const struct number *n, bool fraction, unsigned decimals,
		     uint64_t *value, bool *exact)
{
	int64_t place = (int64_t)decimals + n->exponent;
	uint64_t sum = 0;

	for (size_t i = 0; i < n->count - fraction; i++)
		place += (int64_t)n->runs[i].len;
	*exact = true;
	for (size_t i = 0; i < n->count; i++) {
		for (size_t j = 0; j < n->runs[i].len; j++, place--) {
			unsigned digit = (unsigned)(n->runs[i].ptr[j] - '0');

			if (place <= 0) {
				*exact &= !digit;
				digit = !place && digit >= 5;
			} else if (__builtin_mul_overflow(sum, 10, &sum)) {
				return false;
			}
			if (__builtin_add_overflow(sum, digit, &sum))
				return false;
		}
	}
	for (; place > 0; place--)
		if (__builtin_mul_overflow(sum, 10, &sum))
			return false;
	*value = sum;
	return true;
}

bool csv_whole(struct span text, uint64_t *value)
{
	struct number n;
	bool fraction, exact;

	if (!scan(text, &n))
		return false;
	fraction = !is_grouped(&n, n.count) || (n.exponent && n.count > 1);
	return (!fraction || has_fraction(&n)) &&
	       evaluate(&n, fraction, 0, value, &exact) && exact;
}

static bool settle_mark(struct csv *csv, char mark, struct span text)
{
	char earlier =
		csv->decimal_mark ? csv->decimal_mark : csv->assumed_mark;

	if (earlier && earlier != mark)
		return reader_fail(csv->in,
				   "\"%.*s\" has \"%c\" as its decimal mark, "
				   "but earlier numbers were read with \"%c\"; "
				   "save the numbers without grouping",
				   SPAN_ARG(text), mark, earlier);
	csv->decimal_mark = mark;
	return true;
}

/*
 * Whether the mark in "1,234" is decimal: a guess, until another number shows.
 */
static bool guess_fraction(struct csv *csv, char mark, struct span text)
{
	if (csv->decimal_mark)
		return mark == csv->decimal_mark;
	if (!csv->assumed_mark) {
		csv->assumed_mark = mark;
		csv->assumed_line = csv->in->line;
		buf_add(&csv->assumed, text);
	}
	return mark == csv->assumed_mark;
}

bool csv_decimal(struct csv *csv, struct span text, unsigned decimals,
		 uint64_t *value)
{
	struct number n;
	bool whole, fraction, exact;
	char mark;

	if (!scan(text, &n))
		return false;
	mark = n.marks[n.count - 1];
	fraction = has_fraction(&n);
	whole = is_grouped(&n, n.count) && !(fraction && n.exponent);
	if (whole && fraction) {
		fraction = guess_fraction(csv, mark, text);
	} else if (!whole && !fraction) {
		return false;
	} else if (mark == '.' || mark == ',') {
		if (!fraction)
			mark = mark == '.' ? ',' : '.';
		if (!settle_mark(csv, mark, text))
			return false;
	}
	return evaluate(&n, fraction, decimals, value, &exact);
}

bool csv_finish(struct csv *csv)
{
	/* In a comma-separated file, profilers write a decimal point. */
	if (csv->decimal_mark || !csv->assumed_mark ||
	    (csv->assumed_mark == '.' && csv->separator != ';'))
		return !csv->in->failed;
	csv->in->line = csv->assumed_line;
	return reader_fail(csv->in,
			   "\"%s\" is ambiguous: \"%c\" may mark decimals or "
			   "thousands; save the numbers with more decimals",
			   buf_string(&csv->assumed), csv->assumed_mark);
}
