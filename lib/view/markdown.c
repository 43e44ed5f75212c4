#include "lib/view/markdown.h"

#define NO_BREAK_SPACE "\xc2\xa0"
#define MICRO "\xc2\xb5"

static void add_fence(struct buf *out, struct span text)
{
	size_t run = 0, longest = 0;

	for (size_t i = 0; i < text.len; i++) {
		run = text.ptr[i] == '`' ? run + 1 : 0;
		if (run > longest)
			longest = run;
	}
	for (size_t i = 0; i <= longest; i++)
		buf_char(out, '`');
}

static bool would_collapse(struct span text, size_t at)
{
	return text.ptr[at] == ' ' &&
	       (!at || at + 1 == text.len || text.ptr[at + 1] == ' ');
}

void markdown_code(struct buf *out, struct span text, bool in_table)
{
	const char *margin =
		span_starts(text, "`") || span_ends(text, "`") ? " " : "";

	if (!text.len)
		return;
	add_fence(out, text);
	buf_str(out, margin);
	for (size_t i = 0; i < text.len; i++) {
		if (in_table && text.ptr[i] == '|')
			buf_char(out, '\\');
		if (would_collapse(text, i))
			buf_str(out, NO_BREAK_SPACE);
		else
			buf_char(out, text.ptr[i]);
	}
	buf_str(out, margin);
	add_fence(out, text);
}

static bool is_one_of(char c, const char *set)
{
	return c && strchr(set, c);
}

/* A word such as "(BEFORE's" or "ms/s", or a number such as "+1,200.5%)". */
static bool is_plain(struct span word)
{
	bool letters = true, number = true;

	span_take(&word, "(");
	span_take(&word, MICRO);
	for (size_t i = 0; i < word.len; i++) {
		char c = word.ptr[i];

		letters &= char_is_alpha(c) || (i && is_one_of(c, "'/-"));
		number &= char_is_digit(c) || is_one_of(c, "+-,.%?");
	}
	return letters || number;
}

void markdown_words(struct buf *out, struct span text, bool in_table)
{
	struct span word;

	for (bool first = true; span_take_word(&text, &word); first = false) {
		struct span core = word;

		while (core.len && is_one_of(core.ptr[core.len - 1], ".,:;)"))
			core.len--;
		if (!first)
			buf_char(out, ' ');
		if (is_plain(core)) {
			buf_add(out, word);
			continue;
		}
		if (span_has(core, "("))
			core = word;
		markdown_code(out, core, in_table);
		buf_add(out, span_from(word, core.len));
	}
}
