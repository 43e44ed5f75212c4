#include "lib/base/text.h"

#include "lib/base/word.h"

size_t text_decode(struct span text, uint32_t *code)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)text.ptr;
	uint32_t value;
	size_t len;

	if (!text.len)
		return 0;
	if (bytes[0] < 0x80) {
		*code = bytes[0];
		return 1;
	}
	if (bytes[0] < 0xc0 || bytes[0] > 0xf7)
		return 0;
	len = 2u + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
	if (text.len < len)
		return 0;
	value = bytes[0] & (0x7fu >> len);
	for (size_t i = 1; i < len; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		value = value << 6 | (bytes[i] & 0x3fu);
	}
	if (value < least[len] || value > 0x10ffff ||
	    (value >= 0xd800 && value <= 0xdfff))
		return 0;
	*code = value;
	return len;
}

void text_encode(struct buf *out, uint32_t code)
{
	static const unsigned char lead[] = { 0, 0xc0, 0xe0, 0xf0 };
	unsigned more = 0u + (code >= 0x80) + (code >= 0x800) + (code > 0xffff);

	buf_char(out, (char)(lead[more] | code >> 6 * more));
	while (more--)
		buf_char(out, (char)(0x80 | (code >> 6 * more & 0x3f)));
}

bool text_is_utf8(struct span text)
{
	uint32_t code;
	size_t len;

	while ((len = text_decode(text, &code)))
		text = span_from(text, len);
	return text.len == 0;
}

static bool is_printable(uint32_t code)
{
	return code >= 0x20 && (code < 0x7f || code > 0x9f) && code != 0xfffe &&
	       code != 0xffff;
}

static size_t printable_length(struct span text)
{
	size_t at = 0;

	while ((at = word_find(text, at, word_unprintable)) < text.len) {
		uint32_t code;
		size_t len = text_decode(span_from(text, at), &code);

		if (!len || !is_printable(code))
			break;
		at += len;
	}
	return at;
}

void text_clean(struct buf *out, struct span text)
{
	while (text.len) {
		size_t good = printable_length(text);

		buf_add(out, span_head(text, good));
		text = span_from(text, good);
		if (text.len) {
			buf_str(out, "\\x");
			buf_hex_bytes(out, span_head(text, 1));
			text = span_from(text, 1);
		}
	}
}

void text_percent_encode(struct buf *out, char byte)
{
	buf_char(out, '%');
	buf_char(out, "0123456789ABCDEF"[(unsigned char)byte >> 4]);
	buf_char(out, "0123456789ABCDEF"[byte & 15]);
}

bool text_percent_decode(struct buf *out, struct span text)
{
	bool valid = true;
	size_t at;

	while ((at = span_find_char(text, '%')) != SPAN_NONE) {
		struct span digits = span_head(span_from(text, at + 1), 2);
		uint64_t byte;
		bool escape = digits.len == 2 &&
			      span_take_hex(&digits, &byte) && !digits.len;

		buf_add(out, span_head(text, at));
		buf_char(out, (char)(escape ? byte : '%'));
		text = span_from(text, at + (escape ? 3 : 1));
		valid &= escape;
	}
	buf_add(out, text);
	return valid;
}

bool text_is_prompt(struct span line)
{
	static const char *const ends[] = { "$ ", "# ", "% ", "> " };

	if (span_starts(line, "$ ") || span_starts(line, "% "))
		return true;
	for (size_t i = 0; i < sizeof ends / sizeof *ends; i++) {
		size_t at = span_find(span_head(line, 200), ends[i]);
		struct span prompt = span_head(line, at);

		if (at == SPAN_NONE || span_has(prompt, ";"))
			continue;
		if (*ends[i] == '>' ? span_starts(prompt, "PS ")
				    : span_has(prompt, "@"))
			return true;
	}
	return false;
}

struct span text_plain_spaces(struct buf *scratch, struct span text)
{
	size_t at;

	if (span_find_char(text, '\xc2') == SPAN_NONE)
		return text;
	scratch->len = 0;
	while ((at = span_find(text, "\xc2\xa0")) != SPAN_NONE) {
		buf_add(scratch, span_head(text, at));
		buf_char(scratch, ' ');
		text = span_from(text, at + 2);
	}
	buf_add(scratch, text);
	return buf_span(scratch);
}

struct span text_without_colors(struct buf *scratch, struct span text)
{
	size_t at;

	if (span_find_char(text, '\033') == SPAN_NONE)
		return text;
	scratch->len = 0;
	while ((at = span_find(text, "\033[")) != SPAN_NONE) {
		buf_add(scratch, span_head(text, at));
		for (at += 2; at < text.len && !char_is_alpha(text.ptr[at]);)
			at++;
		text = span_from(text, at + 1);
	}
	buf_add(scratch, text);
	return buf_span(scratch);
}
