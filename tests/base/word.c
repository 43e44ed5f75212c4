/* Checks word.h, and the XML escapes that use it, against a byte at a time. */
#include "lib/base/word.h"
#include "lib/codec/xml.h"

#include <stdio.h>
#include <stdlib.h>

#define LONGEST 20

static struct buf got, want;

static bool agree(const char *what)
{
	bool same = span_equal(buf_span(&got), buf_span(&want));

	if (!same)
		fprintf(stderr, "%s gave '%s', not '%s'\n", what,
			buf_string(&got), buf_string(&want));
	got.len = want.len = 0;
	return same;
}

static bool is_printable(char c)
{
	return c >= ' ' && c <= '~';
}

static bool check_find(struct span text)
{
	for (size_t from = 0; from <= text.len; from++) {
		size_t at = from;

		while (at < text.len && is_printable(text.ptr[at]))
			at++;
		buf_printf(&want, "%zu ", at);
		buf_printf(&got, "%zu ",
			   word_find(text, from, word_unprintable));
	}
	return agree("word_find");
}

static bool check_text(struct span text)
{
	static const char *const entities[256] = { ['&'] = "&amp;",
						   ['<'] = "&lt;",
						   ['>'] = "&gt;",
						   ['"'] = "&quot;" };

	for (size_t i = 0; i < text.len; i++) {
		unsigned char byte = (unsigned char)text.ptr[i];

		if (entities[byte])
			buf_str(&want, entities[byte]);
		else if (is_printable(text.ptr[i]))
			buf_char(&want, text.ptr[i]);
		else
			buf_printf(&want, "\\x%02x", byte);
	}
	xml_text(&got, text);
	return agree("xml_text");
}

static bool check_encode(struct span text)
{
	for (size_t i = 0; i < text.len; i++) {
		char c = text.ptr[i];

		if (!is_printable(c) || strchr("%&<>\"", c) ||
		    (c == ' ' && (!i || i + 1 == text.len)))
			buf_printf(&want, "%%%02X", (unsigned char)c);
		else
			buf_char(&want, c);
	}
	xml_encode(&got, text);
	return agree("xml_encode");
}

/* Each byte in each place. The exact size lets the sanitizer see a stray read.
 */
static bool check_runs(char filler, size_t len)
{
	char *bytes = malloc(len);
	struct span text = { bytes, len };
	bool ok = true;

	for (size_t i = 0; ok && i < 256 * len; i++) {
		memset(bytes, filler, len);
		bytes[i / 256] = (char)i;
		ok = check_find(text) && check_text(text) && check_encode(text);
	}
	free(bytes);
	return ok;
}

int main(void)
{
	/* Some lie next to a marked byte, for a carry to trip on. None makes
	 * UTF-8. */
	static const char fillers[] = " ~$'=?<\x1f\x7f\xff";
	bool ok = check_text(SPAN("")) && check_encode(SPAN(""));

	for (const char *filler = fillers; ok && *filler; filler++)
		for (size_t len = 1; ok && len <= LONGEST; len++)
			ok = check_runs(*filler, len);
	buf_deinit(&got);
	buf_deinit(&want);
	return !ok;
}
