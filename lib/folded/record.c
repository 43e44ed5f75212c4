/* The syntax of records and tags. */
#include "lib/base/text.h"
#include "lib/folded/folded.h"

#define KEY_DIGITS 8

bool record_parse(struct span line, struct record *record)
{
	line = span_trim_right(line);
	if (!span_take(&line, "# ") || !span_take_last(&line, " 0") ||
	    !span_take_word(&line, &record->type) ||
	    !span_take_word(&line, &record->id))
		return false;
	record->fields = span_trim(line);
	return span_has(record->fields, "=");
}

static bool find_field(struct span fields, const char *name, struct span *raw)
{
	while (span_take_word(&fields, raw))
		if (span_take(raw, name) && span_take(raw, "="))
			return true;
	return false;
}

bool record_field(struct span fields, const char *name, struct buf *value)
{
	struct span raw;

	value->len = 0;
	if (!find_field(fields, name, &raw))
		return false;
	text_percent_decode(value, raw);
	return true;
}

bool record_u64(struct span fields, const char *name, uint64_t *value)
{
	struct span raw;

	return find_field(fields, name, &raw) && span_to_u64(raw, value);
}

void record_add(struct buf *fields, const char *name, struct span value)
{
	if (fields->len)
		buf_char(fields, ' ');
	buf_str(fields, name);
	buf_char(fields, '=');
	for (size_t i = 0; i < value.len; i++) {
		unsigned char c = (unsigned char)value.ptr[i];

		if (c > ' ' && c != '%' && c != ';' && c != 0x7f)
			buf_char(fields, (char)c);
		else
			text_percent_encode(fields, (char)c);
	}
}

void record_add_u64(struct buf *fields, const char *name, uint64_t value)
{
	record_add(fields, name, SPAN(""));
	buf_u64(fields, value);
}

void record_format(struct buf *out, const struct record *record)
{
	buf_str(out, "# ");
	buf_add(out, record->type);
	buf_char(out, ' ');
	buf_add(out, record->id);
	buf_char(out, ' ');
	buf_add(out, record->fields);
	buf_str(out, " 0");
}

void record_keep(struct profile *profile, const struct record *record)
{
	struct buf line = { 0 };

	record_format(&line, record);
	strtab_intern(&profile->records, buf_span(&line));
	buf_deinit(&line);
}

bool location_take_key(struct span *text, uint32_t *key)
{
	uint32_t value = 0;

	if (text->len < KEY_DIGITS)
		return false;
	for (size_t i = 0; i < KEY_DIGITS; i++) {
		char c = text->ptr[i];

		if (!char_is_digit(c) && (c < 'a' || c > 'f'))
			return false;
		value = value << 4 | (unsigned)char_hex(c);
	}
	*key = value;
	*text = span_from(*text, KEY_DIGITS);
	return true;
}

bool location_parse(struct span text, uint32_t *key, uint64_t *address)
{
	return location_take_key(&text, key) && span_take(&text, "+0x") &&
	       span_take_hex(&text, address) && !text.len;
}

void location_format_key(struct buf *out, uint32_t key)
{
	for (int shift = 4 * (KEY_DIGITS - 1); shift >= 0; shift -= 4)
		buf_char(out, "0123456789abcdef"[key >> shift & 15]);
}

void location_format(struct buf *out, uint32_t key, uint64_t address)
{
	location_format_key(out, key);
	buf_str(out, "+0x");
	buf_hex(out, address);
}
