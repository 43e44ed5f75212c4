#include "proto.h"

#define CHUNK ((size_t)1 << 15)
/* The largest window, and a gzip header round the data. */
#define GZIP_WINDOW (15 + 16)
#define GZIP_MEMORY 8

enum {
	WIRE_VARINT = 0,
	WIRE_BYTES = 2,
};

void proto_number(struct buf *out, unsigned field, uint64_t value)
{
	proto_varint(out, field << 3 | WIRE_VARINT);
	proto_varint(out, value);
}

void proto_bytes(struct buf *out, unsigned field, struct span bytes)
{
	proto_varint(out, field << 3 | WIRE_BYTES);
	proto_varint(out, bytes.len);
	buf_add(out, bytes);
}

void proto_message(struct buf *out, unsigned field, struct buf *message)
{
	proto_bytes(out, field, buf_span(message));
	message->len = 0;
}

/* Neighbouring stacks share most frames, so the fastest level does well. */
bool gzip_init(struct gzip *gzip, struct writer *out)
{
	*gzip = (struct gzip){ .out = out };
	return deflateInit2(&gzip->stream, Z_BEST_SPEED, Z_DEFLATED,
			    GZIP_WINDOW, GZIP_MEMORY,
			    Z_DEFAULT_STRATEGY) == Z_OK ||
	       diag_error("cannot start zlib: out of memory");
}

static void compress_pending(struct gzip *gzip, int flush)
{
	z_stream *stream = &gzip->stream;
	char chunk[CHUNK];

	stream->next_in = (const Bytef *)gzip->pending.ptr;
	stream->avail_in = (uInt)gzip->pending.len;
	do {
		stream->next_out = (Bytef *)chunk;
		stream->avail_out = sizeof chunk;
		deflate(stream, flush);
		writer_add(gzip->out,
			   (struct span){ chunk,
					  sizeof chunk - stream->avail_out });
	} while (!stream->avail_out);
	stream->next_out = NULL;
	gzip->pending.len = 0;
}

void gzip_drain(struct gzip *gzip)
{
	if (gzip->pending.len >= CHUNK)
		compress_pending(gzip, Z_NO_FLUSH);
}

void gzip_close(struct gzip *gzip)
{
	compress_pending(gzip, Z_FINISH);
	deflateEnd(&gzip->stream);
	buf_deinit(&gzip->pending);
}
