#include "lib/object/stripped/xz.h"

#include <lzma.h>

#define MAX_UNPACKED ((size_t)256 << 20)
#define CHUNK ((size_t)256 << 10)

bool xz_unpack(struct buf *out, struct span packed)
{
	lzma_stream stream = LZMA_STREAM_INIT;
	lzma_ret status = lzma_stream_decoder(&stream, MAX_UNPACKED, 0);

	stream.next_in = (const uint8_t *)packed.ptr;
	stream.avail_in = packed.len;
	while (status == LZMA_OK && stream.total_out < MAX_UNPACKED) {
		stream.next_out = (uint8_t *)buf_reserve(out, CHUNK);
		stream.avail_out = CHUNK;
		status = lzma_code(&stream, LZMA_FINISH);
		out->len += CHUNK - stream.avail_out;
	}
	lzma_end(&stream);
	return status == LZMA_STREAM_END;
}

const char *xz_failure(void)
{
	return "it is damaged, or unpacks to over 256 MB";
}
