/* Reading and writing the wire format of protocol buffers. */
#pragma once

#include "lib/base/buf.h"
#include "lib/base/cursor.h"

enum protobuf_type {
	PROTOBUF_VARINT = 0,
	PROTOBUF_FIXED64 = 1,
	PROTOBUF_BYTES = 2,
	PROTOBUF_FIXED32 = 5,
};

struct protobuf_field {
	uint64_t number;
	enum protobuf_type type;
	uint64_t value;	   /* of a varint; otherwise 0 */
	struct span bytes; /* the contents; a varint's are its own encoding */
};

/*
 * Takes the next field of a message. False at its end, and for a malformed
 * field, which is left in *message. As `bytes` of a varint holds that varint,
 * a repeated integer is read in one way whether it is packed or not.
 */
static inline bool protobuf_take_field(struct span *message,
				       struct protobuf_field *field)
{
	struct cursor in = { .rest = *message };
	uint64_t key = cursor_varint(&in);

	*field = (struct protobuf_field){ .number = key >> 3,
					  .type = key & 7,
					  .bytes = in.rest };
	if (field->type == PROTOBUF_VARINT) {
		field->value = cursor_varint(&in);
		field->bytes.len -= in.rest.len;
	} else if (field->type == PROTOBUF_BYTES) {
		field->bytes = cursor_bytes(&in, cursor_varint(&in));
	} else if (field->type == PROTOBUF_FIXED64) {
		field->bytes = cursor_bytes(&in, 8);
	} else if (field->type == PROTOBUF_FIXED32) {
		field->bytes = cursor_bytes(&in, 4);
	} else {
		return false;
	}
	if (in.failed || !field->number)
		return false;
	*message = in.rest;
	return true;
}

/*
 * Sets values[n] to the varint field n, for each n below `count`, and the
 * absent ones to 0. False if the message is malformed.
 */
bool protobuf_numbers(struct span message, uint64_t *values, size_t count);

/* Takes one integer of a repeated field. False as for a field. */
static inline bool protobuf_take_varint(struct span *bytes, uint64_t *value)
{
	struct cursor in = { .rest = *bytes };

	*value = cursor_varint(&in);
	*bytes = in.rest;
	return !in.failed;
}

/* Appends one integer of a packed field. */
static inline void protobuf_add_varint(struct buf *out, uint64_t value)
{
	char *at = buf_reserve(out, 10), *start = at;

	for (; value >= 0x80; value >>= 7)
		*at++ = (char)(value | 0x80);
	*at++ = (char)value;
	out->len += (size_t)(at - start);
}

void protobuf_add_number(struct buf *out, unsigned field, uint64_t value);
void protobuf_add_bytes(struct buf *out, unsigned field, struct span bytes);
/* Appends `message` as a field, and empties it for the next one. */
void protobuf_add_message(struct buf *out, unsigned field, struct buf *message);
