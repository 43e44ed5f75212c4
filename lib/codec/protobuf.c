#include "lib/codec/protobuf.h"

bool protobuf_numbers(struct span message, uint64_t *values, size_t count)
{
	struct protobuf_field field;

	memset(values, 0, count * sizeof *values);
	while (protobuf_take_field(&message, &field))
		if (field.number < count)
			values[field.number] = field.value;
	return !message.len;
}

void protobuf_add_number(struct buf *out, unsigned field, uint64_t value)
{
	protobuf_add_varint(out, field << 3 | PROTOBUF_VARINT);
	protobuf_add_varint(out, value);
}

void protobuf_add_bytes(struct buf *out, unsigned field, struct span bytes)
{
	protobuf_add_varint(out, field << 3 | PROTOBUF_BYTES);
	protobuf_add_varint(out, bytes.len);
	buf_add(out, bytes);
}

void protobuf_add_message(struct buf *out, unsigned field, struct buf *message)
{
	protobuf_add_bytes(out, field, buf_span(message));
	message->len = 0;
}
