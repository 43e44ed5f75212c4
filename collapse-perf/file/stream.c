/* The records of a data_file, one after another and decompressed. */
#include "file.h"

#include <zstd.h>

#define UNPACK_STEP ((size_t)128 << 10)

/* Unknown types are skipped, but these are not types at all. */
static bool check_header(struct data_file *file, struct span record,
			 uint64_t offset)
{
	if (record_size(record) < RECORD_HEADER_SIZE)
		return data_corrupt(file->in, offset,
				    "a record is smaller than its own header");
	if (!record_type(record) || record_type(record) > UINT16_MAX)
		return data_corrupt(file->in, offset,
				    "a record has an impossible type");
	return true;
}

/* The next record as it stands in the file. */
static bool next_stored(struct data_file *file, struct perf_record *record)
{
	struct span bytes;
	uint64_t room;
	size_t size;

	record->offset = file->in->offset;
	room = file->end - record->offset;
	if (!room || file->cut)
		return false;
	bytes = reader_peek(file->in, RECORD_HEADER_SIZE);
	if (bytes.len < RECORD_HEADER_SIZE) {
		file->cut = bytes.len || file->end != UINT64_MAX;
		return false;
	}
	if (!check_header(file, bytes, record->offset))
		return false;
	size = record_size(bytes);
	record->bytes = span_head(bytes, size);
	if (size <= room && bytes.len < size &&
	    !data_file_peek(file, size, &record->bytes))
		return false;
	if (size > room || record_extra_size(record->bytes) > room - size)
		return data_corrupt(file->in, record->offset,
				    "a record runs past the end of the "
				    "records");
	reader_consume(file->in, size);
	return true;
}

static bool start_unpacking(struct data_file *file,
			    const struct perf_record *record)
{
	struct cursor in = cursor_at(record->bytes, RECORD_HEADER_SIZE);

	file->packed = record_type(record->bytes) == RECORD_COMPRESSED
			       ? in.rest
			       : cursor_bytes(&in, cursor_u64(&in));
	if (in.failed)
		return data_corrupt(file->in, record->offset,
				    "compressed data is longer than its "
				    "record");
	if (!file->zstd)
		file->zstd = ZSTD_createDCtx();
	if (!file->zstd)
		return reader_fail(file->in, "out of memory");
	file->packed_offset = record->offset;
	file->expanded_now = 0;
	file->unpacking = true;
	return true;
}

static bool count_expansion(struct data_file *file, size_t len)
{
	file->expanded += len;
	file->expanded_now += len;
	if (file->expanded_now > file->expanded_most)
		file->expanded_most = file->expanded_now;
	/* Copies of the stack are nearly all alike, and we keep none. */
	if (file->needs_perf || file->expanded <= READER_BOMB_BYTES ||
	    file->expanded / READER_BOMB_RATIO <= file->in->offset)
		return true;
	return reader_fail(file->in,
			   "its records expand more than %d times, the limit "
			   "past 256 MiB; if it is a real recording, give the "
			   "text of perf script",
			   READER_BOMB_RATIO);
}

/* All compressed records are one stream, cut with no regard for its content. */
static bool unpack_more(struct data_file *file)
{
	struct buf *bytes = &file->unpacked;
	ZSTD_inBuffer from = { file->packed.ptr, file->packed.len, 0 };
	ZSTD_outBuffer to = { NULL, UNPACK_STEP, 0 };
	size_t result;

	if (file->unpacked_at) {
		bytes->len -= file->unpacked_at;
		memmove(bytes->ptr, bytes->ptr + file->unpacked_at, bytes->len);
		file->unpacked_at = 0;
	}
	to.dst = buf_reserve(bytes, UNPACK_STEP);
	result = ZSTD_decompressStream(file->zstd, &to, &from);
	if (ZSTD_isError(result))
		return data_corrupt(file->in, file->packed_offset,
				    "compressed records do not decompress");
	bytes->len += to.pos;
	file->packed = span_from(file->packed, from.pos);
	file->unpacking = file->packed.len || to.pos == to.size;
	return count_expansion(file, to.pos);
}

static bool next_unpacked(struct data_file *file, struct perf_record *record)
{
	do {
		struct span rest =
			span_from(buf_span(&file->unpacked), file->unpacked_at);

		if (rest.len < RECORD_HEADER_SIZE)
			continue;
		if (!check_header(file, rest, file->packed_offset))
			return false;
		record->bytes = bytes_slice(rest, 0, record_size(rest));
		if (record->bytes.len) {
			record->offset = file->packed_offset;
			file->unpacked_at += record->bytes.len;
			return true;
		}
	} while (file->unpacking && unpack_more(file));
	return false;
}

/* Deals with one of perf's own records. */
static bool absorb(struct data_file *file, const struct perf_record *record)
{
	uint32_t type = record_type(record->bytes);
	const char *problem;

	if (type == RECORD_COMPRESSED || type == RECORD_COMPRESSED2)
		return start_unpacking(file, record);
	if (type == RECORD_ATTR && !file->needs_perf &&
	    attr_needs_perf(span_from(record->bytes, RECORD_HEADER_SIZE)))
		return data_corrupt(file->in, record->offset,
				    "an event that only perf can read starts "
				    "in mid-stream");
	problem = facts_add_record(&file->facts, record->bytes);
	if (problem)
		return data_corrupt(file->in, record->offset, problem);
	return data_file_skip(file, record_extra_size(record->bytes));
}

bool data_file_next(struct data_file *file, struct perf_record *record)
{
	if (!file->in->offset)
		data_file_skip(file, file->start);
	for (;;) {
		uint32_t type;

		if (file->zstd && next_unpacked(file, record))
			return true;
		if (file->in->failed || !next_stored(file, record))
			return false;
		type = record_type(record->bytes);
		if (type < RECORD_ATTR || type == RECORD_FINISHED_ROUND)
			return true;
		if (!absorb(file, record))
			return false;
	}
}
