/* The arrays of numbers that jansson never sees. */
#include "lib/codec/json_feed.h"

#include "lib/base/digits.h"
#include "lib/base/units.h"
#include "lib/base/vector/vector.h"

#include <stdio.h>

/* With a larger exponent, any number underflows or overflows. */
#define MAX_EXPONENT 100000
#define MAX_POWER 19

static const char *skip_digits(const char *p)
{
	if (!char_is_digit(*p))
		return NULL;
	while (char_is_digit(*++p))
		continue;
	return p;
}

static inline const char *skip_word(const char *p)
{
	if (p[0] == 'n' && p[1] == 'u' && p[2] == 'l' && p[3] == 'l')
		return p + 4;
	if (p[0] == 't' && p[1] == 'r' && p[2] == 'u' && p[3] == 'e')
		return p + 4;
	if (p[0] == 'f' && p[1] == 'a' && p[2] == 'l' && p[3] == 's' &&
	    p[4] == 'e')
		return p + 5;
	return NULL;
}

/* The end of a number, null, true or false; NULL for anything else. */
static inline const char *skip_scalar(const char *p)
{
	if (*p > '9')
		return skip_word(p);
	p += *p == '-';
	p = *p == '0' ? p + 1 : skip_digits(p);
	if (!p || *p == ',')
		return p;
	if (*p == '.' && !(p = skip_digits(p + 1)))
		return NULL;
	if (*p == 'e' || *p == 'E')
		p = skip_digits(p + 1 + (p[1] == '+' || p[1] == '-'));
	return p;
}

static uint64_t marks(const char *block, char low, char high)
{
	uint64_t found;

	vector_mark((struct span){ block, VECTOR_BLOCK }, low, high, &found);
	return found;
}

/* How many bytes at the start of a block are items such as "12," or "0.5,". */
static size_t plain_length(const char *block)
{
	uint64_t digits = marks(block, '0', '9'),
		 commas = marks(block, ',', ',');
	uint64_t starts = commas << 1 | 1, points = 0, wrong;

	if (~(digits | commas))
		points = marks(block, '.', '.');
	wrong = ~(digits | commas | points);
	/* A digit must start an item and follow a point, but not a first 0. */
	wrong |= (starts | points << 1) & ~digits;
	wrong |= (starts & marks(block, '0', '0')) << 1 & digits;
	/* The sum carries along a fraction to the byte after it. */
	wrong |= (digits + (points << 1)) & points;
	commas &= (wrong & -wrong) - 1;
	return commas ? VECTOR_BLOCK - (size_t)__builtin_clzll(commas) : 0;
}

static const char *skip_plain(const char *p, const char *end)
{
	size_t len = 1;

	while (len && end - p >= VECTOR_BLOCK)
		p += len = plain_length(p);
	return p;
}

/* "[1, null, 2.5]" */
static const char *skip_row(const char *p, const char *end)
{
	p = json_skip_space(p + 1);
	if (*p == ']')
		return p + 1;
	for (size_t count = 1; (p = skip_scalar(p)); count++) {
		if (*p != ',' && *(p = json_skip_space(p)) != ',')
			return *p == ']' ? p + 1 : NULL;
		p++;
		/* Seldom, as it only costs time in short or mixed arrays. */
		if (count % 64 == 4)
			p = skip_plain(p, end);
		if (*p <= ' ')
			p = json_skip_space(p);
	}
	return NULL;
}

const char *json_skip_numbers(const char *p, const char *end)
{
	if (*json_skip_space(p + 1) != '[')
		return skip_row(p, end);
	do {
		p = json_skip_space(p + 1);
		if (*p != '[' || !(p = skip_row(p, end)))
			return NULL;
		p = json_skip_space(p);
	} while (*p == ',');
	return *p == ']' ? p + 1 : NULL;
}

static const char *take_digits(const char *p, struct json_number *number,
			       bool fraction, bool *full)
{
	for (; char_is_digit(*p); p++) {
		unsigned digit = (unsigned)(*p - '0');

		if (!*full && (number->digits < UINT64_MAX / 10 ||
			       number->digits <= (UINT64_MAX - digit) / 10)) {
			number->digits = number->digits * 10 + digit;
			number->exponent -= fraction;
			continue;
		}
		if (!*full && digit >= 5 && number->digits < UINT64_MAX)
			number->digits++;
		*full = true;
		number->exponent += !fraction;
	}
	return p;
}

static const char *take_exponent(const char *p, struct json_number *number)
{
	bool negative = *p == '-';
	int exponent = 0;

	for (p += *p == '-' || *p == '+'; char_is_digit(*p); p++)
		if (exponent < MAX_EXPONENT)
			exponent = exponent * 10 + (*p - '0');
	number->exponent += negative ? -exponent : exponent;
	return p;
}

/* Returns its end, or NULL if no scalar is there. Its syntax is known good. */
static const char *take_number(const char *p, struct json_number *number)
{
	bool full = false;

	*number = (struct json_number){ .negative = *p == '-' };
	p += number->negative;
	if (!char_is_digit(*p)) {
		number->null = *p == 'n';
		number->digits = *p == 't';
		return skip_word(p);
	}
	p = take_digits(p, number, false, &full);
	if (*p == '.')
		p = take_digits(p + 1, number, true, &full);
	if (*p == 'e' || *p == 'E')
		p = take_exponent(p + 1, number);
	if (!number->digits)
		*number = (struct json_number){ 0 };
	return p;
}

bool json_number_of(const json_t *value, struct json_number *number)
{
	double real = json_real_value(value);
	char text[32];

	if (json_is_integer(value)) {
		json_int_t whole = json_integer_value(value);

		*number = (struct json_number){
			.digits =
				whole < 0 ? -(uint64_t)whole : (uint64_t)whole,
			.negative = whole < 0,
		};
		return true;
	}
	if (!json_is_real(value))
		return false;
	/* Use 15 digits if they round-trip: that is what the file held. */
	snprintf(text, sizeof text, "%.15g", real);
	if (strtod(text, NULL) != real)
		snprintf(text, sizeof text, "%.17g", real);
	return take_number(text, number) != NULL;
}

unsigned json_number_decimals(struct json_number number)
{
	for (; number.exponent < 0 && number.digits % 10 == 0;
	     number.exponent++)
		number.digits /= 10;
	return number.exponent < 0 ? (unsigned)-number.exponent : 0;
}

bool json_number_u64(struct json_number number, int decimals, uint64_t *value)
{
	int power = number.exponent + decimals;
	uint64_t scale;

	if (number.null || number.negative)
		return false;
	if (!number.digits || power < -MAX_POWER) {
		*value = 0;
		return true;
	}
	if (power > MAX_POWER)
		return false;
	scale = units_scale((unsigned)abs(power));
	if (power >= 0)
		return !__builtin_mul_overflow(number.digits, scale, value);
	*value = number.digits / scale + (number.digits % scale >= scale / 2);
	return true;
}

bool json_number_i64(struct json_number number, int decimals, int64_t *value)
{
	bool negative = number.negative;
	uint64_t size;

	number.negative = false;
	if (!json_number_u64(number, decimals, &size) || size > INT64_MAX / 2)
		return false;
	*value = negative ? -(int64_t)size : (int64_t)size;
	return true;
}

bool json_numbers_init(struct json_numbers *numbers, struct json_doc *doc,
		       const json_t *array, const char *what)
{
	const char *lifted = json_feed_lifted(doc->text, array);

	*numbers =
		(struct json_numbers){ doc, what, lifted ? lifted + 1 : "]" };
	if (!json_is_array(array))
		return reader_fail(doc->in, "%s is missing or is not an array",
				   what);
	if (!lifted && json_array_size(array))
		return reader_fail(doc->in, "%s holds more than numbers", what);
	return true;
}

/* Steps to the next item. False, stepping past the "]", when there is none. */
static inline bool find_next(struct json_numbers *numbers)
{
	const char *p = numbers->at;

	while (*p == ',' || char_is_space(*p))
		p++;
	numbers->at = p + (*p == ']');
	return *p != ']' && *p && !numbers->doc->in->failed;
}

bool json_numbers_next(struct json_numbers *numbers, struct json_number *number)
{
	const char *end;

	if (!find_next(numbers))
		return false;
	if (!(end = take_number(numbers->at, number)))
		return reader_fail(numbers->doc->in,
				   "%s holds more than numbers", numbers->what);
	numbers->at = end;
	return true;
}

bool json_numbers_enter(struct json_numbers *numbers)
{
	if (!find_next(numbers))
		return false;
	if (*numbers->at != '[')
		return reader_fail(numbers->doc->in,
				   "%s must hold arrays of numbers",
				   numbers->what);
	numbers->at++;
	return true;
}

/* The usual case, much faster: a run of items such as "123,". */
static void take_small(struct json_numbers *numbers, struct json_ints *ints,
		       int64_t scale)
{
	const struct span text = numbers->doc->text;
	const char *p = numbers->at + (*numbers->at == ',');
	size_t room = ints->cap < JSON_MAX_INTS ? ints->cap : JSON_MAX_INTS;
	size_t len = ints->len;

	/* First, since an empty array does not point into the text. */
	if (!char_is_digit(*p))
		return;
	while (len < room && text.ptr + text.len - p >= DIGITS_WORD) {
		uint64_t value;
		unsigned count = digits_read(p, &value);

		if (!count || p[count] != ',')
			break;
		ints->at[len++] = (int64_t)value * scale;
		p += count + 1;
	}
	numbers->at = p;
	ints->len = len;
}

/* The same for items such as "12.5," with up to `decimals` after the point. */
static void take_fractions(struct json_numbers *numbers, struct json_ints *ints,
			   unsigned decimals)
{
	const struct span text = numbers->doc->text;
	const char *p = numbers->at + (*numbers->at == ',');
	size_t room = ints->cap < JSON_MAX_INTS ? ints->cap : JSON_MAX_INTS;
	uint64_t scale;

	if (!char_is_digit(*p))
		return;
	scale = units_scale(decimals);
	while (ints->len < room &&
	       text.ptr + text.len - p > 2 * DIGITS_WORD + 1) {
		uint64_t whole, part;
		unsigned before = digits_read(p, &whole), after;

		if (!before || p[before] != '.')
			break;
		after = digits_read(p + before + 1, &part);
		if (after > decimals || p[before + 1 + after] != ',')
			break;
		ints->at[ints->len++] =
			(int64_t)(whole * scale +
				  part * units_scale(decimals - after));
		p += before + after + 2;
	}
	numbers->at = p;
}

static bool take_int(struct json_numbers *numbers, int64_t *value)
{
	struct json_number number;

	if (!json_numbers_next(numbers, &number))
		return false;
	*value = JSON_INT_NULL;
	if (!number.null && !number.negative && !number.exponent &&
	    number.digits <= INT64_MAX / 2) {
		*value = (int64_t)number.digits;
		return true;
	}
	if (number.null || (!json_number_decimals(number) &&
			    json_number_i64(number, 0, value)))
		return true;
	return reader_fail(numbers->doc->in,
			   "%s holds a fraction or a number out of range",
			   numbers->what);
}

static bool keep(const struct json_numbers *numbers, struct json_ints *ints,
		 int64_t value)
{
	if (ints->len == JSON_MAX_INTS)
		return reader_fail(
			numbers->doc->in,
			"%s is longer than the limit of 50 million numbers",
			numbers->what);
	json_ints_push(ints, value);
	return true;
}

bool json_numbers_ints(struct json_numbers *numbers, struct json_ints *ints)
{
	int64_t value;

	ints->len = 0;
	for (take_small(numbers, ints, 1); take_int(numbers, &value);
	     take_small(numbers, ints, 1))
		if (!keep(numbers, ints, value))
			return false;
	return !numbers->doc->in->failed;
}

bool json_ints_read(struct json_ints *ints, struct json_doc *doc,
		    const json_t *array, const char *what)
{
	struct json_numbers numbers;

	json_numbers_init(&numbers, doc, array, what);
	return json_numbers_ints(&numbers, ints);
}

bool json_ints_read_scaled(struct json_ints *ints, struct json_doc *doc,
			   const json_t *array, const char *what, int decimals)
{
	struct json_numbers numbers;
	struct json_number number;
	/* Eight digits times this cannot overflow. */
	bool small = decimals >= 0 && decimals <= 9;
	int64_t scale = small ? (int64_t)units_scale((unsigned)decimals) : 0;

	json_numbers_init(&numbers, doc, array, what);
	for (ints->len = 0;;) {
		int64_t value = JSON_INT_NULL;

		if (small) {
			take_small(&numbers, ints, scale);
			take_fractions(&numbers, ints, (unsigned)decimals);
		}
		if (!json_numbers_next(&numbers, &number))
			break;
		if (!number.null && !json_number_i64(number, decimals, &value))
			return reader_fail(doc->in,
					   "%s holds a number out of range",
					   what);
		if (!keep(&numbers, ints, value))
			return false;
	}
	return !doc->in->failed;
}
