/* String slices that borrow their bytes, and the parsing steps over them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct span {
	const char *ptr;
	size_t len;
};

/* A string literal as a span. */
#define SPAN(literal) ((struct span){ "" literal, sizeof(literal) - 1 })
/* The arguments of "%.*s", cut to a length that suits a message. */
#define SPAN_ARG(s) ((s).len < 200 ? (int)(s).len : 200), (s).ptr
/* What the span_find functions return when there is no match. */
#define SPAN_NONE SIZE_MAX
/* Times a byte, a word that holds that byte eight times. */
#define EACH_BYTE UINT64_C(0x0101010101010101)

static inline bool char_is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool char_is_alpha(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* A space, a tab or a line break. */
static inline bool char_is_space(char c)
{
	return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

/* The value of a hex digit of either case, or -1. */
static inline int char_hex(char c)
{
	unsigned digit = (unsigned char)(c - '0');
	unsigned letter = (unsigned char)((c | 0x20) - 'a');
	int value = letter < 6 ? (int)letter + 10 : -1;

	return digit < 10 ? (int)digit : value;
}

/* How many hex digits a value has. */
static inline unsigned hex_length(uint64_t value)
{
	return 16 - (unsigned)__builtin_clzll(value | 1) / 4;
}

static inline struct span span_of(const char *string)
{
	return (struct span){ string, strlen(string) };
}

/* The first n bytes, or all of them when there are fewer. */
static inline struct span span_head(struct span s, size_t n)
{
	return (struct span){ s.ptr, n < s.len ? n : s.len };
}

/* What follows the first n bytes; empty when there are fewer. */
static inline struct span span_from(struct span s, size_t n)
{
	if (n > s.len)
		n = s.len;
	return n ? (struct span){ s.ptr + n, s.len - n } : s;
}

static inline bool span_equal(struct span a, struct span b)
{
	return a.len == b.len && (!a.len || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool span_is(struct span s, const char *string)
{
	return span_equal(s, span_of(string));
}

static inline bool span_starts(struct span s, const char *prefix)
{
	size_t n = strlen(prefix);

	return s.len >= n && (!n || memcmp(s.ptr, prefix, n) == 0);
}

static inline bool span_ends(struct span s, const char *suffix)
{
	size_t n = strlen(suffix);

	return s.len >= n && (!n || memcmp(s.ptr + s.len - n, suffix, n) == 0);
}

/* Byte order: negative, zero or positive, as memcmp. */
int span_compare(struct span a, struct span b);

/* Each returns an offset, or SPAN_NONE. */
size_t span_find_bytes(struct span s, const char *needle, size_t len);

static inline size_t span_find(struct span s, const char *needle)
{
	return span_find_bytes(s, needle, strlen(needle));
}

static inline size_t span_find_char(struct span s, char c)
{
	const char *at = s.len ? memchr(s.ptr, c, s.len) : NULL;

	return at ? (size_t)(at - s.ptr) : SPAN_NONE;
}

size_t span_find_last(struct span s, char c);

static inline bool span_has(struct span s, const char *needle)
{
	return span_find(s, needle) != SPAN_NONE;
}

static inline struct span span_trim_left(struct span s)
{
	while (s.len && char_is_space(s.ptr[0])) {
		s.ptr++;
		s.len--;
	}
	return s;
}

static inline struct span span_trim_right(struct span s)
{
	while (s.len && char_is_space(s.ptr[s.len - 1]))
		s.len--;
	return s;
}

struct span span_trim(struct span s);
/* What follows the last slash or backslash. */
struct span span_base_name(struct span path);
/* True for one or more decimal digits and nothing else. */
bool span_is_digits(struct span s);

/*
 * The span_take functions eat from the front of *s, and the span_take_last
 * ones from its end. One that returns false has changed nothing. Numbers have
 * no sign, skip no white space and fail when they do not fit 64 bits.
 */
static inline bool span_take(struct span *s, const char *prefix)
{
	if (!span_starts(*s, prefix))
		return false;
	*s = span_from(*s, strlen(prefix));
	return true;
}

static inline bool span_take_last(struct span *s, const char *suffix)
{
	if (!span_ends(*s, suffix))
		return false;
	s->len -= strlen(suffix);
	return true;
}

bool span_take_u64(struct span *s, uint64_t *value);
/* Hex digits, with no "0x". */
bool span_take_hex(struct span *s, uint64_t *value);
/*
 * "12", "12.5" or ".5", times ten to the power `decimals`. Further digits are
 * eaten and round to the nearest.
 */
bool span_take_fixed(struct span *s, unsigned decimals, uint64_t *value);
/* Skips white space and takes the word after it. */
bool span_take_word(struct span *s, struct span *word);
bool span_take_last_word(struct span *s, struct span *word);
/*
 * Takes what stands before the first `separator`, which is eaten too, or all
 * of *s when there is none. False only when *s is empty.
 */
bool span_take_until(struct span *s, char separator, struct span *field);
/* Takes a final "(...)", balancing the parentheses within it. */
bool span_take_last_parens(struct span *s, struct span *inside);

/* True when all of `s` is one decimal number. */
bool span_to_u64(struct span s, uint64_t *value);
