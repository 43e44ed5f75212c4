/* The gzip and zstd layers of a source. */
#include "lib/base/mem.h"
#include "lib/io/reader.h"
#include "lib/io/source.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define BOMB_LINES 10000000
#define MAX_STEP ((size_t)1 << 24)

struct gzip {
	struct source source;
	z_stream stream;
	bool between_members;
};

struct zstd {
	struct source source;
	ZSTD_DStream *stream;
	bool between_frames;
};

static size_t fail(struct source *source, const char *problem)
{
	source->problem = problem;
	return 0;
}

static size_t unless_bomb(struct source *source, const char *bytes, size_t len)
{
	if (source->pulled / READER_BOMB_RATIO <= source_bottom(source)->pulled)
		return len;
	for (size_t i = 0; i < len; i++)
		source->dense_lines += bytes[i] == '\n' || bytes[i] == '\r';
	if (source->pulled > READER_BOMB_BYTES ||
	    source->dense_lines > BOMB_LINES)
		return fail(source, "expands more than 500 times, the limit "
				    "past 256 MiB or 10 million lines; if it "
				    "is a real profile, decompress it first");
	return len;
}

static size_t pull_gzip(struct source *source, char *to, size_t len)
{
	struct gzip *gzip = (struct gzip *)source;
	z_stream *z = &gzip->stream;
	uInt room = (uInt)(len < MAX_STEP ? len : MAX_STEP);

	z->next_out = (Bytef *)to;
	z->avail_out = room;
	while (z->avail_out == room) {
		struct span in = source_peek(source->below, 1);
		int status;

		if (gzip->between_members && !in.len)
			return 0;
		/* Tapes and some transfers pad with zeros. */
		if (gzip->between_members && !in.ptr[0]) {
			source_consume(source->below, 1);
			continue;
		}
		z->next_in = (const Bytef *)in.ptr;
		z->avail_in = (uInt)in.len;
		status = inflate(z, Z_NO_FLUSH);
		source_consume(source->below, in.len - z->avail_in);
		gzip->between_members = status == Z_STREAM_END;
		if (status == Z_STREAM_END)
			inflateReset(z);
		else if (status == Z_BUF_ERROR)
			return fail(source, "the gzip data is cut short");
		else if (status != Z_OK)
			return fail(source, "the gzip data is damaged");
	}
	return unless_bomb(source, to, room - z->avail_out);
}

static void release_gzip(struct source *source)
{
	inflateEnd(&((struct gzip *)source)->stream);
}

static struct source *gzip_layer(void)
{
	struct gzip *gzip = mem_alloc(1, sizeof *gzip);

	gzip->source.pull = pull_gzip;
	gzip->source.release = release_gzip;
	if (inflateInit2(&gzip->stream, 16 + MAX_WBITS) != Z_OK) {
		gzip->source.problem = "out of memory";
		gzip->source.ended = true;
	}
	return &gzip->source;
}

static const char *zstd_problem(size_t status)
{
	switch (ZSTD_getErrorCode(status)) {
	case ZSTD_error_memory_allocation:
	case ZSTD_error_frameParameter_windowTooLarge:
		return "the zstd data needs a larger window than memory allows";
	case ZSTD_error_dictionary_wrong:
		return "the zstd data needs a dictionary; decompress it first, "
		       "with zstd -d -D";
	default:
		return "the zstd data is damaged";
	}
}

static size_t pull_zstd(struct source *source, char *to, size_t len)
{
	struct zstd *zstd = (struct zstd *)source;
	ZSTD_outBuffer out = { to, len < MAX_STEP ? len : MAX_STEP, 0 };

	while (!out.pos) {
		struct span bytes = source_peek(source->below, 1);
		ZSTD_inBuffer in = { bytes.ptr, bytes.len, 0 };
		size_t status;

		if (zstd->between_frames && !bytes.len)
			return 0;
		status = ZSTD_decompressStream(zstd->stream, &out, &in);
		source_consume(source->below, in.pos);
		if (ZSTD_isError(status))
			return fail(source, zstd_problem(status));
		zstd->between_frames = status == 0;
		if (status && !bytes.len && !out.pos)
			return fail(source, "the zstd data is cut short");
	}
	return unless_bomb(source, to, out.pos);
}

static void release_zstd(struct source *source)
{
	ZSTD_freeDStream(((struct zstd *)source)->stream);
}

static struct source *zstd_layer(void)
{
	struct zstd *zstd = mem_alloc(1, sizeof *zstd);

	zstd->source.pull = pull_zstd;
	zstd->source.release = release_zstd;
	zstd->stream = ZSTD_createDStream();
	if (!zstd->stream) {
		zstd->source.problem = "out of memory";
		zstd->source.ended = true;
		return &zstd->source;
	}
	/* For zstd --long. Only the part that the output fills is touched. */
	ZSTD_DCtx_setParameter(
		zstd->stream, ZSTD_d_windowLogMax,
		ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
	return &zstd->source;
}

/*
 * zstd's magic number, or one of the 16 of a skippable frame, as pzstd writes.
 */
static bool is_zstd(struct span magic)
{
	return span_starts(magic, "\x28\xb5\x2f\xfd") ||
	       (span_starts(span_from(magic, 1), "\x2a\x4d\x18") &&
		(magic.ptr[0] & 0xf0) == 0x50);
}

struct source *source_decompress(struct source *below)
{
	struct span magic = source_peek(below, 4);
	struct source *layer;

	if (span_starts(magic, "\x1f\x8b"))
		layer = gzip_layer();
	else if (is_zstd(magic))
		layer = zstd_layer();
	else
		return below;
	layer->below = below;
	return layer;
}
