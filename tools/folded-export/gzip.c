#include "gzip.h"

#define CHUNK ((size_t)1 << 15)
/* The largest window, and a gzip header round the data. */
#define GZIP_WINDOW (15 + 16)
#define GZIP_MEMORY 8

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
