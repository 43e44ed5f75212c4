#include "words.h"

#include "lib/base/mem.h"
#include "lib/base/text.h"
#include "lib/os/os.h"

static void add_span(struct words *words, struct span word)
{
	words->at = mem_grow(words->at, &words->cap, words->len + 2,
			     sizeof *words->at);
	words->at[words->len++] = mem_string(word.ptr, word.len);
	words->at[words->len] = NULL;
}

void words_add(struct words *words, const char *word)
{
	add_span(words, span_of(word));
}

void words_split(struct words *words, const char *text)
{
	struct span rest = span_of(text), word;

	while (span_take_word(&rest, &word))
		add_span(words, word);
}

void words_printf(struct words *words, const char *format, ...)
{
	struct buf word = { 0 };
	va_list args;

	va_start(args, format);
	buf_vprintf(&word, format, args);
	va_end(args);
	add_span(words, buf_span(&word));
	buf_deinit(&word);
}

static void add_quoted(struct buf *out, const char *word)
{
	bool plain = *word;

	for (const char *c = word; *c; c++)
		plain &= char_is_alpha(*c) || char_is_digit(*c) ||
			 strchr("_./:=,+@-", *c);
	buf_str(out, plain ? " " : " '");
	for (; *word; word++) {
		if (*word == '\'')
			buf_str(out, "'\\'");
		buf_char(out, *word);
	}
	if (!plain)
		buf_char(out, '\'');
}

void words_trace(const struct words *words)
{
	struct buf quoted = { 0 }, line = { 0 };

	for (size_t i = 0; i < words->len; i++)
		add_quoted(&quoted, words->at[i]);
	buf_char(&line, '+');
	text_clean(&line, buf_span(&quoted));
	buf_char(&line, '\n');
	os_write(OS_STDERR, buf_span(&line));
	buf_deinit(&quoted);
	buf_deinit(&line);
}

void words_deinit(struct words *words)
{
	for (size_t i = 0; i < words->len; i++)
		free((char *)words->at[i]);
	free(words->at);
	*words = (struct words){ 0 };
}
