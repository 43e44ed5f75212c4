/* The wire format of protocol buffers. */
#pragma once

#include "lib/base/span.h"

enum wire_type {
	WIRE_VARINT = 0,
	WIRE_FIXED64 = 1,
	WIRE_BYTES = 2,
	WIRE_FIXED32 = 5,
};

struct wire_field {
	uint64_t number;
	enum wire_type type;
	uint64_t value;	   /* of a varint; otherwise 0 */
	struct span bytes; /* the contents; a varint's are its own encoding */
};

static inline bool wire_take_varint(struct span *s, uint64_t *value)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < s->len && i < 10; i++) {
		unsigned char byte = (unsigned char)s->ptr[i];

		sum |= (uint64_t)(byte & 0x7f) << (7 * i);
		if (byte < 0x80) {
			*s = span_from(*s, i + 1);
			*value = sum;
			return true;
		}
	}
	return false;
}

/*
 * Takes the next field of a message. False at its end, and for a malformed
 * field, which is left in *message. As `bytes` of a varint holds that varint,
 * a repeated integer is read in one way whether it is packed or not.
 */
bool wire_take_field(struct span *message, struct wire_field *field);
/*
 * Sets values[n] to the varint field n, for each n below `count`, and the
 * absent ones to 0. False if the message is malformed.
 */
bool wire_numbers(struct span message, uint64_t *values, size_t count);
