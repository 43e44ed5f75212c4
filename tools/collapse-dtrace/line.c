#include "line.h"

bool line_parse_counted(struct span line, struct counted *row)
{
	row->keys = line;
	if (!char_is_digit(line.ptr[line.len - 1]) ||
	    !span_take_last_word(&row->keys, &row->digits) ||
	    !span_to_u64(row->digits, &row->value))
		return false;
	row->keys = span_trim(row->keys);
	row->width = row->keys.len ? 0 : line.len;
	return true;
}

bool line_ends_in_column(struct span text)
{
	size_t len = text.len;

	while (text.len && char_is_digit(text.ptr[text.len - 1]))
		text.len--;
	return text.len < len && span_ends(text, "  ");
}

bool line_is_native_frame(struct span text)
{
	size_t tick = span_find_char(text, '`');
	uint64_t address;

	if (tick != SPAN_NONE)
		return tick &&
		       span_find_char(span_head(text, tick), ' ') == SPAN_NONE;
	return span_take(&text, "0x") && span_take_hex(&text, &address) &&
	       !text.len;
}

bool line_is_probe(struct span text)
{
	struct span cpu, id;

	return span_take_word(&text, &cpu) && span_is_digits(cpu) &&
	       span_take_word(&text, &id) && span_is_digits(id) &&
	       span_has(text, ":");
}

bool line_is_bad_value(struct span text)
{
	span_take(&text, "-");
	return span_is_digits(text);
}
