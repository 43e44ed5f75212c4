#include "lib/base/span.h"

#include "lib/base/word.h"

int span_compare(struct span a, struct span b)
{
	size_t common = a.len < b.len ? a.len : b.len;
	int order = common ? memcmp(a.ptr, b.ptr, common) : 0;

	return order ? order : (a.len > b.len) - (a.len < b.len);
}

size_t span_find_bytes(struct span s, const char *needle, size_t len)
{
	if (!len)
		return 0;
	for (size_t from = 0; s.len - from >= len; from++) {
		const char *at =
			memchr(s.ptr + from, needle[0], s.len - from - len + 1);

		if (!at)
			break;
		from = (size_t)(at - s.ptr);
		if (memcmp(at, needle, len) == 0)
			return from;
	}
	return SPAN_NONE;
}

size_t span_find_last(struct span s, char c)
{
	size_t i = s.len;

	while (i >= 8 && !word_equal(word_at(s.ptr + i - 8), c))
		i -= 8;
	while (i--)
		if (s.ptr[i] == c)
			return i;
	return SPAN_NONE;
}

struct span span_trim(struct span s)
{
	return span_trim_left(span_trim_right(s));
}

struct span span_base_name(struct span path)
{
	size_t at = path.len;

	while (at && path.ptr[at - 1] != '/' && path.ptr[at - 1] != '\\')
		at--;
	return span_from(path, at);
}

bool span_is_digits(struct span s)
{
	for (size_t i = 0; i < s.len; i++)
		if (!char_is_digit(s.ptr[i]))
			return false;
	return s.len > 0;
}

static bool push_digit(uint64_t *value, char digit)
{
	return !__builtin_mul_overflow(*value, 10, value) &&
	       !__builtin_add_overflow(*value, (unsigned)(digit - '0'), value);
}

bool span_take_u64(struct span *s, uint64_t *value)
{
	uint64_t sum = 0;
	size_t i = 0;

	for (; i < s->len && char_is_digit(s->ptr[i]); i++)
		if (!push_digit(&sum, s->ptr[i]))
			return false;
	if (!i)
		return false;
	*s = span_from(*s, i);
	*value = sum;
	return true;
}

bool span_take_hex(struct span *s, uint64_t *value)
{
	uint64_t sum = 0;
	size_t i = 0;

	for (; i < s->len && char_hex(s->ptr[i]) >= 0; i++) {
		if (sum >> 60)
			return false;
		sum = sum << 4 | (unsigned)char_hex(s->ptr[i]);
	}
	if (!i)
		return false;
	*s = span_from(*s, i);
	*value = sum;
	return true;
}

bool span_take_fixed(struct span *s, unsigned decimals, uint64_t *value)
{
	struct span rest = *s, part = { "", 0 };
	uint64_t sum = 0;
	bool whole = span_take_u64(&rest, &sum);

	if (span_take(&rest, ".")) {
		part.ptr = rest.ptr;
		while (part.len < rest.len && char_is_digit(part.ptr[part.len]))
			part.len++;
	}
	if (!whole && !part.len)
		return false;
	for (size_t i = 0; i < decimals; i++)
		if (!push_digit(&sum, (char)(i < part.len ? part.ptr[i] : '0')))
			return false;
	if (part.len > decimals && part.ptr[decimals] >= '5' && ++sum == 0)
		return false;
	*s = span_from(rest, part.len);
	*value = sum;
	return true;
}

bool span_take_word(struct span *s, struct span *word)
{
	struct span rest = span_trim_left(*s);
	size_t len = 0;

	while (len < rest.len && !char_is_space(rest.ptr[len]))
		len++;
	if (!len)
		return false;
	*s = span_from(rest, len);
	*word = span_head(rest, len);
	return true;
}

bool span_take_last_word(struct span *s, struct span *word)
{
	struct span rest = span_trim_right(*s);
	size_t at = rest.len;

	while (at && !char_is_space(rest.ptr[at - 1]))
		at--;
	if (at == rest.len)
		return false;
	*s = span_head(rest, at);
	*word = span_from(rest, at);
	return true;
}

bool span_take_until(struct span *s, char separator, struct span *field)
{
	struct span all = *s;
	size_t at = span_find_char(all, separator);

	if (!all.len)
		return false;
	*s = span_from(all, at == SPAN_NONE ? all.len : at + 1);
	*field = span_head(all, at);
	return true;
}

bool span_take_last_parens(struct span *s, struct span *inside)
{
	struct span all = *s;
	size_t depth = 0;

	if (!span_ends(all, ")"))
		return false;
	for (size_t i = all.len; i--;) {
		if (all.ptr[i] == ')') {
			depth++;
		} else if (all.ptr[i] == '(' && --depth == 0) {
			s->len = i;
			*inside = (struct span){ all.ptr + i + 1,
						 all.len - i - 2 };
			return true;
		}
	}
	return false;
}

bool span_to_u64(struct span s, uint64_t *value)
{
	return span_is_digits(s) && span_take_u64(&s, value);
}
