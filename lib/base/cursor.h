/*
 * Bounded, front-to-back reading of binary data. A read that passes the end
 * sets `failed` and gives 0 or an empty span, as does every read after it. So
 * a parser reads all of its fields and checks once:
 *
 *	struct cursor in = cursor_at(record, 8);
 *	uint64_t cookie = cursor_u64(&in);
 *	struct span chain = cursor_array(&in, cursor_u64(&in), 8);
 *
 *	if (in.failed) ...
 */
#pragma once

#include "lib/base/bytes.h"

struct cursor {
	struct span rest; /* the bytes not yet read */
	bool big_endian, failed;
};

/* A little-endian cursor, `offset` bytes into `bytes`. */
static inline struct cursor cursor_at(struct span bytes, size_t offset)
{
	return (struct cursor){ .rest = span_from(bytes, offset),
				.failed = offset > bytes.len };
}

/* The next `count` items of `size` bytes each. */
static inline struct span cursor_array(struct cursor *in, uint64_t count,
				       size_t size)
{
	struct span taken = { in->rest.ptr, 0 };

	if (in->failed || (size && count > in->rest.len / size)) {
		in->failed = true;
		return taken;
	}
	taken.len = (size_t)count * size;
	in->rest = span_from(in->rest, taken.len);
	return taken;
}

static inline struct span cursor_bytes(struct cursor *in, uint64_t len)
{
	return cursor_array(in, len, 1);
}

/* An unsigned number of 1 to 8 bytes. */
static inline uint64_t cursor_number(struct cursor *in, unsigned size)
{
	struct span bytes = cursor_bytes(in, size);

	return in->big_endian ? bytes_big(bytes, 0, size)
			      : bytes_little(bytes, 0, size);
}

static inline uint32_t cursor_u32(struct cursor *in)
{
	return (uint32_t)cursor_number(in, 4);
}

static inline uint64_t cursor_u64(struct cursor *in)
{
	return cursor_number(in, 8);
}

/* A NUL-terminated string, without the NUL. */
static inline struct span cursor_string(struct cursor *in)
{
	struct span string = cursor_bytes(in, bytes_string(in->rest, 0).len);

	cursor_bytes(in, 1);
	return string;
}

/* An unsigned LEB128 number, which protocol buffers call a varint. */
static inline uint64_t cursor_varint(struct cursor *in)
{
	uint64_t value = 0;

	for (size_t i = 0; !in->failed && i < in->rest.len && i < 10; i++) {
		unsigned char byte = (unsigned char)in->rest.ptr[i];

		value |= (uint64_t)(byte & 0x7f) << (7 * i);
		if (byte < 0x80) {
			in->rest = span_from(in->rest, i + 1);
			return value;
		}
	}
	in->failed = true;
	return 0;
}
