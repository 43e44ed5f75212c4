#include "wire.h"

bool wire_take_field(struct span *message, struct wire_field *field)
{
	struct span rest = *message, after;
	uint64_t key, len;

	if (!wire_take_varint(&rest, &key) || key >> 3 == 0)
		return false;
	field->number = key >> 3;
	field->type = (enum wire_type)(key & 7);
	field->value = 0;
	switch (key & 7) {
	case WIRE_VARINT:
		after = rest;
		if (!wire_take_varint(&after, &field->value))
			return false;
		len = rest.len - after.len;
		break;
	case WIRE_BYTES:
		if (!wire_take_varint(&rest, &len))
			return false;
		break;
	case WIRE_FIXED64:
		len = 8;
		break;
	case WIRE_FIXED32:
		len = 4;
		break;
	default:
		return false;
	}
	if (len > rest.len)
		return false;
	field->bytes = span_head(rest, (size_t)len);
	*message = span_from(rest, (size_t)len);
	return true;
}

bool wire_numbers(struct span message, uint64_t *values, size_t count)
{
	struct wire_field field;

	memset(values, 0, count * sizeof *values);
	while (wire_take_field(&message, &field))
		if (field.number < count)
			values[field.number] = field.value;
	return !message.len;
}
