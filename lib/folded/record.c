/* The syntax of records and tags. */
#include "lib/base/text.h"
#include "lib/folded/folded.h"
#include "lib/names/names.h"

#define KEY_DIGITS 8

bool folded_record_parse(struct span line, struct folded_record *record)
{
	line = span_trim_right(line);
	if (!span_take(&line, "# ") || !span_take_last(&line, " 0") ||
	    !span_take_word(&line, &record->type) ||
	    !span_take_word(&line, &record->id))
		return false;
	record->fields = span_trim(line);
	return span_has(record->fields, "=");
}

void folded_record_format(struct buf *out, const struct folded_record *record)
{
	buf_str(out, "# ");
	buf_add(out, record->type);
	buf_char(out, ' ');
	buf_add(out, record->id);
	buf_char(out, ' ');
	buf_add(out, record->fields);
	buf_str(out, " 0");
}

void folded_record_keep(struct profile *profile,
			const struct folded_record *record)
{
	struct buf line = { 0 };

	folded_record_format(&line, record);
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
	buf_hex_padded(out, key, KEY_DIGITS);
}

void location_format(struct buf *out, uint32_t key, uint64_t address)
{
	location_format_key(out, key);
	buf_str(out, "+0x");
	buf_hex(out, address);
}

void folded_frame_text(struct buf *out, const struct profile *profile,
		       uint32_t frame)
{
	struct frame at = profile->frames[frame];
	struct span name = profile_name(profile, frame);
	struct span bare = name_unmarked(name);

	buf_add(out, bare);
	if (at.module) {
		buf_char(out, '@');
		location_format(out, profile->modules[at.module].key,
				at.address);
	}
	buf_add(out, span_from(name, bare.len));
}
