#include "lib/codec/quote.h"

#include "lib/base/text.h"

static void write_hex_byte(struct writer *out, const char *prefix, uint8_t byte)
{
	writer_str(out, prefix);
	writer_char(out, "0123456789abcdef"[byte >> 4]);
	writer_char(out, "0123456789abcdef"[byte & 15]);
}

static size_t plain_prefix(struct span text)
{
	size_t len = 0;

	while (len < text.len && text.ptr[len] >= ' ' && text.ptr[len] <= '~' &&
	       text.ptr[len] != '"' && text.ptr[len] != '\\')
		len++;
	return len;
}

/* Returns how many bytes of `text` it wrote. */
static size_t write_special(struct writer *out, struct span text)
{
	uint32_t code;
	size_t len = text_decode(text, &code);

	if (!len) {
		write_hex_byte(out, "\\\\x", (uint8_t)text.ptr[0]);
		return 1;
	}
	if (code == '"' || code == '\\')
		writer_char(out, '\\');
	if (code < ' ' || (code > '~' && code < 0xa0))
		write_hex_byte(out, "\\u00", (uint8_t)code);
	else
		writer_add(out, span_head(text, len));
	return len;
}

void quote_json(struct writer *out, struct span text)
{
	writer_char(out, '"');
	while (text.len) {
		size_t len = plain_prefix(text);

		if (len)
			writer_add(out, span_head(text, len));
		else
			len = write_special(out, text);
		text = span_from(text, len);
	}
	writer_char(out, '"');
}

void quote_tsv(struct writer *out, struct span text)
{
	struct buf clean = { 0 };

	text_clean(&clean, text);
	/* A spreadsheet may remove a space or a quote before it looks. */
	if (clean.len && strchr("=+-@ \"'", clean.ptr[0]))
		writer_char(out, '\'');
	writer_add(out, buf_span(&clean));
	buf_deinit(&clean);
}
