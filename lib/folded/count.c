#include "lib/folded/count.h"

#include "lib/base/units.h"

/* That of the smallest double. */
#define MAX_EXPONENT 324

bool folded_is_count(struct span word)
{
	size_t points = 0;

	for (size_t i = 0; i < word.len; i++) {
		if (word.ptr[i] == '.')
			points++;
		else if (!char_is_digit(word.ptr[i]))
			return false;
	}
	return points < 2 && word.len > points;
}

bool folded_expand_exponent(struct buf *out, struct span word)
{
	size_t e = span_find_char(word, 'e'), point;
	struct span digits, power;
	uint64_t shift;
	int64_t whole; /* how many digits stand before the point */
	bool negative;

	if (e == SPAN_NONE)
		e = span_find_char(word, 'E');
	if (e == SPAN_NONE || !folded_is_count(span_head(word, e)))
		return false;
	digits = span_head(word, e);
	power = span_from(word, e + 1);
	negative = span_take(&power, "-");
	if (!negative)
		span_take(&power, "+");
	if (!span_to_u64(power, &shift) || shift > MAX_EXPONENT)
		return false;
	point = span_find_char(digits, '.');
	whole = (int64_t)span_head(digits, point).len +
		(negative ? -(int64_t)shift : (int64_t)shift);
	if (whole < 0)
		buf_char(out, '.');
	for (int64_t i = whole; i < 0; i++)
		buf_char(out, '0');
	for (size_t i = 0; i < digits.len; i++) {
		if (i == point)
			continue;
		if (!whole--)
			buf_char(out, '.');
		buf_char(out, digits.ptr[i]);
	}
	for (; whole > 0; whole--)
		buf_char(out, '0');
	return true;
}

bool folded_take_count(struct span *text, struct span *count)
{
	size_t at = text->len;

	while (at &&
	       (char_is_digit(text->ptr[at - 1]) || text->ptr[at - 1] == '.'))
		at--;
	*count = span_from(*text, at);
	if (!at || !char_is_space(text->ptr[at - 1]) ||
	    !folded_is_count(*count))
		return false;
	*text = span_trim_right(span_head(*text, at));
	return true;
}

bool folded_ends_in_count(struct span stack)
{
	struct span count;

	return folded_take_count(&stack, &count);
}

bool folded_fit_decimals(struct profile *profile, struct span count)
{
	size_t point = span_find_char(count, '.');
	struct span digits;

	if (point == SPAN_NONE)
		return true;
	digits = span_from(count, point + 1);
	while (span_take_last(&digits, "0"))
		;
	return profile_set_decimals(
		profile, (unsigned)span_head(digits, UNITS_MAX_DECIMALS).len);
}
