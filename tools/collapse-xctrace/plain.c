#include "plain.h"

#include "lib/base/text.h"

#define MAX_NESTING 8

static bool take_name(struct span *s, struct span *name)
{
	size_t len = 0;

	while (len < s->len &&
	       (char_is_alpha(s->ptr[len]) || (len && s->ptr[len] == '-')))
		len++;
	*name = span_head(*s, len);
	*s = span_from(*s, len);
	return len > 0;
}

static bool take_char(struct span *s, char c)
{
	if (!s->len || s->ptr[0] != c)
		return false;
	*s = span_from(*s, 1);
	return true;
}

/* Takes characters that stand for themselves in a value and in text. */
static struct span take_literal(struct span *s)
{
	struct span all = *s;
	size_t len = 0;

	while (len < all.len) {
		unsigned char c = (unsigned char)all.ptr[len];
		uint32_t code;
		size_t width = 1;

		if (c < ' ' || c == '"' || c == '&' || c == '<')
			break;
		if (c >= 0x80 &&
		    (!(width = text_decode(span_from(all, len), &code)) ||
		     code >= 0xfffe))
			break;
		len += width;
	}
	*s = span_from(all, len);
	return span_head(all, len);
}

/* What follows a "<": 'frame ref="5"/>' */
static bool take_opening(struct span *s, struct plain_token *token)
{
	if (!take_name(s, &token->text))
		return false;
	token->attributes = (struct attributes){ 0 };
	while (take_char(s, ' ')) {
		struct span name;

		if (!take_name(s, &name) || !take_char(s, '=') ||
		    !take_char(s, '"'))
			return false;
		export_attribute(&token->attributes, name, take_literal(s));
		if (!take_char(s, '"'))
			return false;
	}
	token->kind = take_char(s, '/') ? PLAIN_EMPTY : PLAIN_OPEN;
	return take_char(s, '>');
}

bool plain_scan(struct plain_row *row, struct span text)
{
	struct span s = text, open[MAX_NESTING];
	size_t depth = 0;

	row->count = row->line_breaks = 0;
	for (; s.len && char_is_space(s.ptr[0]); s = span_from(s, 1))
		row->line_breaks += s.ptr[0] == '\n';
	if (!span_starts(s, "<row>"))
		return false;
	do {
		struct plain_token *token;

		row->tokens = mem_grow(row->tokens, &row->cap, row->count + 1,
				       sizeof *token);
		token = &row->tokens[row->count++];
		if (!take_char(&s, '<')) {
			token->kind = PLAIN_TEXT;
			token->text = take_literal(&s);
			if (!span_starts(s, "<"))
				return false;
		} else if (take_char(&s, '/')) {
			token->kind = PLAIN_CLOSE;
			if (!depth || !take_name(&s, &token->text) ||
			    !span_equal(token->text, open[--depth]) ||
			    !take_char(&s, '>'))
				return false;
		} else if (!take_opening(&s, token) || depth == MAX_NESTING) {
			return false;
		} else if (token->kind == PLAIN_OPEN) {
			open[depth++] = token->text;
		}
	} while (depth);
	row->len = text.len - s.len;
	return true;
}

bool plain_deliver(const struct plain_row *row, struct export *x)
{
	bool ok = true;

	for (size_t i = 0; ok && i < row->count; i++) {
		const struct plain_token *token = &row->tokens[i];

		if (token->kind == PLAIN_TEXT) {
			ok = !x->wants_text || export_text(x, token->text);
			continue;
		}
		if (token->kind != PLAIN_CLOSE)
			ok = export_open(x, export_kind(token->text),
					 &token->attributes);
		if (ok && token->kind != PLAIN_OPEN)
			ok = export_close(x);
	}
	return ok;
}
