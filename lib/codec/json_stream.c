#include "lib/codec/json_stream.h"

#include "lib/base/bytes.h"
#include "lib/base/digits.h"
#include "lib/base/hash/hash.h"
#include "lib/base/text.h"

#include <inttypes.h>

/* Of a value that is skipped. */
#define MAX_NESTING 1000000
/* An object with more keys is a table, and only its first ones are compared. */
#define MAX_KEYS 32

void json_stream_deinit(struct json_stream *s)
{
	buf_deinit(&s->text);
	buf_deinit(&s->brackets);
	buf_deinit(&s->repeated);
	free(s->keys);
	ids_deinit(&s->objects);
}

static size_t passed(const struct json_stream *s)
{
	return s->base ? (size_t)(s->at - s->base) : 0;
}

bool json_stream_fail(struct json_stream *s, const char *format, ...)
{
	struct buf problem = { 0 };
	va_list args;

	va_start(args, format);
	buf_vprintf(&problem, format, args);
	va_end(args);
	s->in->line = s->breaks + 1;
	reader_fail(s->in, "column %" PRIu64 ": %s",
		    s->in->offset + passed(s) - s->line_start + 1,
		    buf_string(&problem));
	buf_deinit(&problem);
	s->end = s->at;
	return false;
}

static bool cut_short(struct json_stream *s)
{
	return json_stream_fail(
		s, "the JSON ends too early; the file is cut short");
}

/* Shows more input, keeping what is ahead. False when there is no more. */
static bool refill(struct json_stream *s)
{
	size_t kept = s->base ? (size_t)(s->end - s->at) : 0;
	struct span shown;

	if (kept > READER_MAX_LINE)
		return json_stream_fail(s, "a value is longer than the limit "
					   "of 128 MiB");
	reader_consume(s->in, passed(s));
	shown = reader_peek(s->in, 2 * kept + 1);
	s->base = s->at = shown.ptr;
	s->end = shown.ptr + shown.len;
	return shown.len > kept;
}

static char skip_space(struct json_stream *s)
{
	do {
		const char *p = s->at;

		for (; p != s->end && char_is_space(*p); p++) {
			if (*p != '\n')
				continue;
			s->breaks++;
			s->line_start =
				s->in->offset + (uint64_t)(p - s->base) + 1;
		}
		s->at = p;
		if (p != s->end)
			return *p ? *p : '?';
	} while (refill(s));
	return 0;
}

static inline char next(struct json_stream *s)
{
	return s->at != s->end && *s->at > ' ' ? *s->at : skip_space(s);
}

static bool expected(struct json_stream *s, const char *what)
{
	return next(s) ? json_stream_fail(s, "invalid JSON: expected %s", what)
		       : cut_short(s);
}

static inline char peek(struct json_stream *s)
{
	if (s->colon) {
		s->colon = false;
		if (next(s) == ':')
			s->at++;
		else
			expected(s, "':'");
	}
	return next(s);
}

char json_stream_peek(struct json_stream *s)
{
	return peek(s);
}

/* "\u00e9" */
static bool take_unit(struct span *text, uint32_t *unit)
{
	struct span digits = span_head(span_from(*text, 2), 4);
	uint64_t value;

	if (!span_starts(*text, "\\u") || digits.len < 4 ||
	    !span_take_hex(&digits, &value) || digits.len)
		return false;
	*text = span_from(*text, 6);
	*unit = (uint32_t)value;
	return true;
}

static bool add_escape(struct buf *out, struct span *text)
{
	size_t letter = span_find_char(SPAN("\"\\/bfnrt"), text->ptr[1]);
	struct span rest;
	uint32_t code, low;

	if (letter != SPAN_NONE) {
		buf_char(out, "\"\\/\b\f\n\r\t"[letter]);
		*text = span_from(*text, 2);
		return true;
	}
	if (!take_unit(text, &code))
		return false;
	rest = *text;
	if (code >> 10 == 0x36 && take_unit(&rest, &low) && low >> 10 == 0x37) {
		code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
		*text = rest;
	}
	text_encode(out, code >> 11 == 0x1b ? 0xfffd : code);
	return true;
}

static bool unescape(struct json_stream *s, struct span *text)
{
	struct span rest = *text;

	s->text.len = 0;
	while (rest.len) {
		struct span plain = span_head(rest, span_find_char(rest, '\\'));

		buf_add(&s->text, plain);
		rest = span_from(rest, plain.len);
		if (rest.len && !add_escape(&s->text, &rest))
			return json_stream_fail(s, "invalid JSON: a string "
						   "has an unknown escape");
	}
	*text = buf_span(&s->text);
	return true;
}

/* The first quote, backslash, control character or byte past ASCII. */
static inline const char *skip_plain(const char *p, const char *end)
{
	const uint64_t ones = UINT64_MAX / 255;

	for (; end - p >= 8; p += 8) {
		uint64_t word = bytes_little((struct span){ p, 8 }, 0, 8);
		/* A borrow can only mark bytes after one that is marked. */
		uint64_t marks = (((word ^ ones * '"') - ones) |
				  ((word ^ ones * '\\') - ones) |
				  (word - ones * ' ') | word) &
				 ones * 0x80;

		if (marks)
			return p + __builtin_ctzll(marks) / 8;
	}
	while (p < end && *p != '"' && *p != '\\' && (signed char)*p >= ' ')
		p++;
	return p;
}

/* For a string that has more than plain ASCII, or is not all shown yet. */
static bool take_odd_string(struct json_stream *s, struct span *text)
{
	bool escaped = false;

	do {
		const char *p = s->at + 1, *end = s->end;

		while ((p = skip_plain(p, end)) < end && *p != '"') {
			if ((unsigned char)*p < ' ') {
				s->at = p;
				return json_stream_fail(
					s, "invalid JSON: a string holds a "
					   "control character or lacks its "
					   "closing quote");
			}
			escaped |= *p == '\\';
			p += *p == '\\' && p + 1 < end ? 2 : 1;
		}
		if (p == end)
			continue;
		*text = (struct span){ s->at + 1, (size_t)(p - s->at) - 1 };
		if (!s->lax && !text_is_utf8(*text))
			return json_stream_fail(s, "invalid JSON: a string is "
						   "not UTF-8");
		s->at = p + 1;
		return !escaped || unescape(s, text);
	} while (refill(s));
	return cut_short(s);
}

static inline bool take_string(struct json_stream *s, struct span *text)
{
	const char *p = skip_plain(s->at + 1, s->end);

	if (p == s->end || *p != '"')
		return take_odd_string(s, text);
	*text = (struct span){ s->at + 1, (size_t)(p - s->at) - 1 };
	s->at = p + 1;
	return true;
}

static bool take_digits(struct span *text)
{
	size_t len = 0;

	while (len < text->len && char_is_digit(text->ptr[len]))
		len++;
	*text = span_from(*text, len);
	return len;
}

static bool is_number(struct span text)
{
	span_take(&text, "-");
	if ((!span_take(&text, "0") && !take_digits(&text)) ||
	    (span_take(&text, ".") && !take_digits(&text)))
		return false;
	if (!span_take(&text, "e") && !span_take(&text, "E"))
		return !text.len;
	if (!span_take(&text, "+"))
		span_take(&text, "-");
	return take_digits(&text) && !text.len;
}

static inline bool is_bare(char c)
{
	return char_is_digit(c) || char_is_alpha(c) || c == '.' || c == '-' ||
	       c == '+';
}

/* A number or a word. */
static bool take_bare(struct json_stream *s, struct span *text)
{
	const char *p, *digits_end;

	for (;;) {
		for (p = s->at; p != s->end && char_is_digit(*p);)
			p++;
		for (digits_end = p; p != s->end && is_bare(*p);)
			p++;
		if (p != s->end)
			break;
		if (!refill(s))
			return cut_short(s);
	}
	*text = (struct span){ s->at, (size_t)(p - s->at) };
	if (p == digits_end && p != s->at && *s->at != '0') {
		/* The usual case, a whole number. */
	} else if (span_is(*text, "null") || span_is(*text, "true") ||
		   span_is(*text, "false")) {
		text->len = 0;
	} else if (!is_number(*text) &&
		   !(s->lax &&
		     (span_is(*text, "NaN") || span_is(*text, "Infinity") ||
		      span_is(*text, "-Infinity")))) {
		return expected(s, "a value");
	}
	s->at = p;
	return true;
}

/* The caller is about to use the value of a key that its object repeats. */
static bool use_repeated(struct json_stream *s, bool table)
{
	s->repeats = false;
	if (table)
		return json_stream_fail(s,
					"one of two tables would be lost to "
					"the duplicate object key \"%s\"",
					buf_string(&s->repeated));
	if (!s->warned)
		reader_warn(s->in,
			    "an object repeats the key \"%s\"; the last value "
			    "counts",
			    buf_string(&s->repeated));
	s->warned = true;
	return true;
}

bool json_stream_enter(struct json_stream *s, char bracket, const char *what)
{
	char c = peek(s);

	if (!c)
		return cut_short(s);
	if (c != bracket)
		return json_stream_fail(s, "%s is not an %s", what,
					bracket == '{' ? "object" : "array");
	if (s->repeats && !use_repeated(s, c == '[' || s->objects.len == 1))
		return false;
	if (c == '{')
		ids_push(&s->objects, (uint32_t)s->key_count);
	s->at++;
	s->first = true;
	return true;
}

/* Passes the "," before an item. False at the bracket, which it passes too. */
static inline bool advance(struct json_stream *s, char bracket)
{
	bool first = s->first;
	char c = next(s);

	s->first = false;
	if (c == bracket) {
		s->at++;
		return false;
	}
	if (first && c)
		return true;
	if (c != ',')
		return expected(s,
				bracket == '}' ? "',' or '}'" : "',' or ']'");
	s->at++;
	return true;
}

static inline bool take_key(struct json_stream *s, struct span *key)
{
	if (!advance(s, '}'))
		return false;
	if (next(s) != '"')
		return expected(s, "a key");
	s->colon = true;
	return take_string(s, key);
}

static inline void note_key(struct json_stream *s, struct span key)
{
	size_t first = s->objects.at[s->objects.len - 1];
	uint64_t hash = hash_span(key);

	for (size_t i = first; i < s->key_count; i++) {
		if (s->keys[i] != hash)
			continue;
		s->repeats = true;
		s->repeated.len = 0;
		buf_add(&s->repeated, span_head(key, 100));
		return;
	}
	if (s->key_count - first == MAX_KEYS)
		return;
	s->keys = mem_grow(s->keys, &s->key_cap, s->key_count + 1,
			   sizeof *s->keys);
	s->keys[s->key_count++] = hash;
}

bool json_stream_member(struct json_stream *s, struct span *key)
{
	/* None is open if entering it has failed. */
	if (!s->objects.len)
		return false;
	if (!take_key(s, key)) {
		s->key_count = s->objects.at[--s->objects.len];
		return false;
	}
	note_key(s, *key);
	return true;
}

bool json_stream_item(struct json_stream *s)
{
	return advance(s, ']');
}

bool json_stream_logged_item(struct json_stream *s, bool unclosed)
{
	if ((unclosed && !next(s)) || !advance(s, ']'))
		return false;
	return next(s) == ']' ? advance(s, ']') : next(s) || !unclosed;
}

/* Goes to the next value within the open brackets, closing those that end. */
static void find_inner_value(struct json_stream *s)
{
	struct buf *open = &s->brackets;
	struct span key;

	while (open->len &&
	       !(open->ptr[open->len - 1] == '{' ? take_key(s, &key)
						 : json_stream_item(s)))
		open->len--;
}

static bool skip_nested(struct json_stream *s)
{
	struct span text;

	s->brackets.len = 0;
	do {
		char c = peek(s);

		if (s->brackets.len > MAX_NESTING)
			return json_stream_fail(s,
						"the JSON is nested past the "
						"limit of a million levels");
		if (c == '{' || c == '[') {
			buf_char(&s->brackets, c);
			s->at++;
			s->first = true;
		} else if (c == '"') {
			take_string(s, &text);
		} else {
			take_bare(s, &text);
		}
		find_inner_value(s);
	} while (s->brackets.len);
	return !s->in->failed;
}

static inline bool take_value(struct json_stream *s, struct span *text)
{
	char c = peek(s);

	*text = SPAN("");
	if (c == '"')
		return take_string(s, text);
	return c == '{' || c == '[' ? skip_nested(s) : take_bare(s, text);
}

bool json_stream_text(struct json_stream *s, struct span *text)
{
	if (s->repeats)
		use_repeated(s, false);
	return take_value(s, text);
}

bool json_stream_small(struct json_stream *s, int64_t *value)
{
	uint64_t sum;
	unsigned count;

	if (s->colon || s->end - s->at <= DIGITS_WORD)
		return false;
	count = digits_read(s->at, &sum);
	if (!count || (s->at[count] != ',' && s->at[count] != ']') ||
	    (*s->at == '0' && count > 1))
		return false;
	s->at += count;
	*value = (int64_t)sum;
	return true;
}

bool json_stream_skip(struct json_stream *s)
{
	struct span text;

	s->repeats = false;
	return take_value(s, &text);
}

bool json_stream_finish(struct json_stream *s)
{
	if (next(s))
		return json_stream_fail(s, "more follows the end of the JSON; "
					   "name each file instead of joining "
					   "them");
	return !s->in->failed;
}

/* "1.5e3" has its point moved, so that no digit is lost to a double. */
static bool read_scientific(struct span text, unsigned decimals, uint64_t *size)
{
	size_t at = span_find_char(text, span_has(text, "e") ? 'e' : 'E');
	struct span power = span_from(text, at), digits = span_head(text, at);
	uint64_t exponent, cut = 0;
	bool down;

	power = span_from(power, 1);
	down = span_take(&power, "-");
	span_take(&power, "+");
	if (!span_to_u64(power, &exponent) ||
	    (!down && exponent + decimals > 19) || exponent > 999)
		return false;
	if (down && exponent > decimals)
		cut = exponent - decimals;
	exponent = down ? decimals + cut - exponent : decimals + exponent;
	if (!span_take_fixed(&digits, (unsigned)exponent, size) || digits.len)
		return false;
	for (; cut; cut--)
		*size = *size / 10 + (cut == 1 && *size % 10 >= 5);
	return true;
}

bool json_stream_number(struct span text, unsigned decimals, int64_t *value)
{
	bool negative = span_take(&text, "-");
	struct span rest = text;
	uint64_t size;

	if (!span_take_fixed(&rest, decimals, &size) ||
	    (rest.len && !read_scientific(text, decimals, &size)) ||
	    size > INT64_MAX / 2)
		return false;
	*value = negative ? -(int64_t)size : (int64_t)size;
	return true;
}
