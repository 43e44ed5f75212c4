#include "lib/profile/fields.h"

#include "lib/base/text.h"

bool fields_find(struct span fields, const char *name, struct span *raw)
{
	while (span_take_word(&fields, raw))
		if (span_take(raw, name) && span_take(raw, "="))
			return true;
	return false;
}

bool fields_get(struct span fields, const char *name, struct buf *value)
{
	struct span raw;

	value->len = 0;
	if (!fields_find(fields, name, &raw))
		return false;
	text_percent_decode(value, raw);
	return true;
}

bool fields_get_u64(struct span fields, const char *name, uint64_t *value)
{
	struct span raw;

	return fields_find(fields, name, &raw) && span_to_u64(raw, value);
}

void fields_add(struct buf *fields, const char *name, struct span value)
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

void fields_add_u64(struct buf *fields, const char *name, uint64_t value)
{
	fields_add(fields, name, SPAN(""));
	buf_u64(fields, value);
}
