/* Protocol buffers, built in memory and written through gzip. */
#pragma once

#include "lib/base/buf.h"
#include "lib/io/writer.h"

#define ZLIB_CONST
#include <zlib.h>

#define PROTO_MAX_VARINT 10

static inline void proto_varint(struct buf *out, uint64_t value)
{
	char *at = buf_reserve(out, PROTO_MAX_VARINT), *start = at;

	for (; value >= 0x80; value >>= 7)
		*at++ = (char)(value | 0x80);
	*at++ = (char)value;
	out->len += (size_t)(at - start);
}

void proto_number(struct buf *out, unsigned field, uint64_t value);
void proto_bytes(struct buf *out, unsigned field, struct span bytes);
/* Appends `message` as a field, and empties it for the next one. */
void proto_message(struct buf *out, unsigned field, struct buf *message);

struct gzip {
	struct buf pending; /* append to this */
	/* Private. */
	struct writer *out;
	z_stream stream;
};

/* False, reported, when zlib cannot start; then there is nothing to close. */
bool gzip_init(struct gzip *gzip, struct writer *out);
/* Compresses what is pending, once that is worth it. */
void gzip_drain(struct gzip *gzip);
void gzip_close(struct gzip *gzip);
