#include "scheme.h"

#include "lib/base/text.h"

#define MAX_CODE 0x10ffff

/* Extends the window of input from the current byte on. False at the end. */
static bool widen(struct scheme *s)
{
	size_t have = s->window.len - s->at;

	if (s->last_window)
		return false;
	if (have > READER_MAX_LINE)
		return reader_fail(
			s->in, "a name is longer than the limit of 128 MiB");
	reader_consume(s->in, s->at);
	s->at = 0;
	s->window = reader_peek(s->in, 2 * have + 1);
	s->last_window = s->window.len == have;
	return !s->last_window;
}

/* Each returns the length of the name, or 0 if its end is not in sight. */

/* "|a\|b|" */
static size_t barred_length(struct span text)
{
	for (size_t i = 1; i < text.len; i++) {
		if (text.ptr[i] == '|')
			return i + 1;
		i += text.ptr[i] == '\\';
	}
	return 0;
}

/* "#<procedure #2 list->string>" */
static size_t object_length(struct span text)
{
	for (size_t i = 2; i + 1 < text.len; i++)
		if (text.ptr[i] == '>' &&
		    (char_is_space(text.ptr[i + 1]) || text.ptr[i + 1] == ')'))
			return i + 1;
	return 0;
}

static size_t bare_length(struct span text)
{
	for (size_t i = 0; i < text.len; i++) {
		char c = text.ptr[i];

		if ((unsigned char)c <= ')' &&
		    (c == '(' || c == ')' || char_is_space(c)))
			return i;
	}
	return 0;
}

static size_t name_length(struct span text)
{
	if (*text.ptr == '|')
		return barred_length(text);
	return span_starts(text, "#<") ? object_length(text)
				       : bare_length(text);
}

enum token scheme_next(struct scheme *s, struct span *name)
{
	for (;;) {
		struct span text;
		size_t len;

		if (s->at == s->window.len && !widen(s))
			return TOKEN_END;
		text = span_from(s->window, s->at);
		if (*text.ptr == '(' || *text.ptr == ')') {
			s->at++;
			return *text.ptr == '(' ? TOKEN_OPEN : TOKEN_CLOSE;
		}
		if (char_is_space(*text.ptr)) {
			s->in->line += *text.ptr == '\n';
			s->at++;
		} else if ((len = name_length(text))) {
			*name = span_head(text, len);
			s->at += len;
			return TOKEN_NAME;
		} else if (!widen(s)) {
			return TOKEN_END;
		}
	}
}

uint64_t scheme_position(const struct scheme *s)
{
	return s->in->offset + s->at + 1;
}

/* What follows a backslash: "n", "|" or "xf6;". */
static void take_escape(struct buf *out, struct span *text)
{
	static const char letters[] = "abtnvfr";
	const char *letter = memchr(letters, *text->ptr, sizeof letters - 1);
	struct span rest = *text;
	uint64_t code;

	if (span_take(&rest, "x") && span_take_hex(&rest, &code) &&
	    span_take(&rest, ";") && code <= MAX_CODE) {
		text_encode(out, (uint32_t)code);
		*text = rest;
		return;
	}
	buf_char(out, letter ? "\a\b\t\n\v\f\r"[letter - letters] : *text->ptr);
	*text = span_from(*text, 1);
}

void scheme_decode(struct buf *out, struct span name)
{
	/* The symbol |#f| is not #f, which stands for any unnamed procedure. */
	if (span_is(name, "|#f|") || span_is(name, "||") ||
	    !span_take(&name, "|")) {
		buf_add(out, name);
		return;
	}
	span_take_last(&name, "|");
	while (name.len) {
		struct span plain = span_head(name, span_find_char(name, '\\'));

		buf_add(out, plain);
		name = span_from(name, plain.len + 1);
		if (name.len)
			take_escape(out, &name);
	}
}
