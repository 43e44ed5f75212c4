#include "lib/codec/xml.h"

#include "lib/base/text.h"
#include "lib/base/word.h"

static const char *entity_of(char c)
{
	switch (c) {
	case '&':
		return "&amp;";
	case '<':
		return "&lt;";
	case '>':
		return "&gt;";
	case '"':
		return "&quot;";
	default:
		return NULL;
	}
}

/*
 * Marks the four bytes that have an entity. They form two pairs that differ in
 * one bit, so with that bit set, one test finds both of a pair.
 */
static inline uint64_t markup(uint64_t word)
{
	return word_equal(word | EACH_BYTE * ('<' ^ '>'), '>') |
	       word_equal(word | EACH_BYTE * ('"' ^ '&'), '&');
}

void xml_text(struct buf *out, struct span text)
{
	size_t done = 0, at;

	for (; (at = word_find(text, done, markup)) < text.len; done = at + 1) {
		text_clean(out, span_from(span_head(text, at), done));
		buf_str(out, entity_of(text.ptr[at]));
	}
	text_clean(out, span_from(text, done));
}

void xml_attribute(struct buf *out, const char *name, struct span value)
{
	buf_char(out, ' ');
	buf_str(out, name);
	buf_str(out, "=\"");
	xml_text(out, value);
	buf_char(out, '"');
}

void xml_attribute_u64(struct buf *out, const char *name, uint64_t value)
{
	buf_char(out, ' ');
	buf_str(out, name);
	buf_str(out, "=\"");
	buf_u64(out, value);
	buf_char(out, '"');
}

void xml_comment(struct buf *out, struct span text)
{
	struct span line;
	size_t dashes;

	buf_str(out, "<!-- ");
	while (span_take_until(&text, '\n', &line)) {
		while ((dashes = span_find(line, "--")) != SPAN_NONE) {
			xml_text(out, span_head(line, dashes));
			buf_str(out, "-&#45;");
			line = span_from(line, dashes + 2);
		}
		xml_text(out, line);
		buf_char(out, text.len ? '\n' : ' ');
	}
	buf_str(out, "-->");
}

void xml_to_ascii(struct buf *out, struct span document)
{
	uint32_t code;
	size_t len;

	while ((len = text_decode(document, &code))) {
		if (code < 0x80) {
			buf_char(out, (char)code);
		} else {
			buf_str(out, "&#x");
			buf_hex(out, code);
			buf_char(out, ';');
		}
		document = span_from(document, len);
	}
}

static inline uint64_t not_plain(uint64_t word)
{
	return word_unprintable(word) | markup(word) | word_equal(word, '%');
}

/* Appends a first character that is past ASCII and safe; returns its size. */
static size_t add_if_clean(struct buf *out, struct span bytes)
{
	uint32_t code;
	size_t len = text_decode(bytes, &code), start = out->len;

	if (len < 2)
		return 0;
	text_clean(out, span_head(bytes, len));
	if (out->len - start == len)
		return len;
	out->len = start;
	return 0;
}

void xml_encode(struct buf *out, struct span bytes)
{
	bool ends_in_space = span_take_last(&bytes, " ");

	if (span_take(&bytes, " "))
		text_percent_encode(out, ' ');
	for (size_t at = 0, len; at < bytes.len; at += len) {
		len = word_find(bytes, at, not_plain) - at;
		buf_add(out, (struct span){ bytes.ptr + at, len });
		at += len;
		if (at < bytes.len &&
		    !(len = add_if_clean(out, span_from(bytes, at)))) {
			text_percent_encode(out, bytes.ptr[at]);
			len = 1;
		}
	}
	if (ends_in_space)
		text_percent_encode(out, ' ');
}
