/* The records of a data_file, one after another and decompressed. */
#include "file.h"

#include "lib/io/diag.h"
#include "lib/os/os.h"

#include <zstd.h>

#define UNPACK_STEP ((size_t)128 << 10)
/* Pages of a mapped file are given back once they are this far behind. */
#define MAPPED_BEHIND ((uint64_t)8 << 20)
#define PAGE_OUT_WINDOW ((uint64_t)512 << 20)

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

/* A record that is still held only has its pages mapped again. */
static void release_pages(struct data_file *file)
{
	uint64_t window = file->released / PAGE_OUT_WINDOW;
	/* The kernel walks all of the range, so it must not grow without end.
	 */
	uint64_t from = window ? (window - 1) * PAGE_OUT_WINDOW : 0;

	os_page_out(span_from(span_head(file->whole, (size_t)file->released),
			      (size_t)from));
	file->released = file->offset;
	diag_progress(file->in->name, file->offset, file->whole.len);
}

/* The next record as it stands in the file. */
static bool next_stored(struct data_file *file, struct perf_record *record)
{
	struct span bytes;
	uint64_t room;
	size_t size;

	if (file->mapped && file->offset - file->released > MAPPED_BEHIND)
		release_pages(file);
	record->lasting = file->whole.len;
	record->offset = file->offset;
	room = file->end - record->offset;
	if (!room || file->cut)
		return false;
	bytes = data_file_ahead(file, RECORD_HEADER_SIZE);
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
	data_file_consume(file, size);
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
	if (file->needs_perf || file->has_copies ||
	    file->expanded <= READER_BOMB_BYTES ||
	    file->expanded / READER_BOMB_RATIO <= file->offset)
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
			record->lasting = false;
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
	uint64_t extra = record_extra_size(record->bytes);
	const char *problem;
	struct span bytes;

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
	file->has_rounds |= type == RECORD_FINISHED_INIT;
	if (type == RECORD_TRACING_DATA && file->facts.keeps_features &&
	    extra <= READER_MAX_LINE && data_file_peek(file, extra, &bytes))
		facts_add_feature(&file->facts, FEATURE_TRACING_DATA, bytes);
	return data_file_skip(file, extra);
}

static NOT_INLINED bool next_any(struct data_file *file,
				 struct perf_record *record)
{
	if (!file->offset)
		data_file_skip(file, file->start);
	for (;;) {
		uint32_t type;

		if (file->zstd && next_unpacked(file, record))
			return true;
		if (file->in->failed || !next_stored(file, record))
			return false;
		type = record_type(record->bytes);
		if (type == RECORD_FINISHED_ROUND) {
			file->has_rounds = true;
			file->in_round = false;
			return true;
		}
		file->in_round |= type == RECORD_SAMPLE ||
				  type == RECORD_COMPRESSED ||
				  type == RECORD_COMPRESSED2;
		if (type < RECORD_ATTR)
			return true;
		if (!absorb(file, record))
			return false;
	}
}

/* The fast path is for an uncompressed sample, whole in the reader's buffer. */
bool data_file_next(struct data_file *file, struct perf_record *record)
{
	struct span bytes;
	size_t size;

	if (!file->in_round || file->zstd || file->whole.len || file->cut ||
	    file->offset == file->end)
		return next_any(file, record);
	bytes = reader_peek(file->in, RECORD_HEADER_SIZE);
	size = record_size(bytes);
	if (record_type(bytes) != RECORD_SAMPLE || size < RECORD_HEADER_SIZE ||
	    size > bytes.len || size > file->end - file->offset)
		return next_any(file, record);
	*record = (struct perf_record){ { bytes.ptr, size },
					file->offset,
					false };
	data_file_consume(file, size);
	return true;
}
