#include "file.h"

#include "lib/base/mem.h"
#include "lib/os/os.h"

#include <inttypes.h>
#include <zstd.h>

/* Where the file form's header keeps its fields. */
enum {
	HEADER_SIZE = 8,
	HEADER_ATTR_SIZE = 16,
	HEADER_ATTRS = 24,
	HEADER_RECORDS = 40,
	HEADER_FEATURES = 72,
};

#define FEATURE_COUNT 256
#define FEATURE_AUXTRACE 18
#define FEATURE_FOLDER 24
#define FEATURE_COMPRESSED 27
/* The most that is held at once of the header, or of one table. */
#define TABLE_MAX ((size_t)64 << 20)
#define CHUNK ((size_t)128 << 10)

struct section {
	uint64_t offset, size;
};

bool data_corrupt(struct reader *in, uint64_t offset, const char *problem)
{
	return reader_fail(in, "corrupt at offset %" PRIu64 ": %s", offset,
			   problem);
}

static struct section section_at(struct span bytes, size_t at)
{
	return (struct section){ data_u64(bytes, at), data_u64(bytes, at + 8) };
}

static bool section_within(struct section section, uint64_t end)
{
	return section.offset <= end && section.size <= end - section.offset;
}

static bool has_feature(const struct data_file *file, unsigned feature)
{
	return file->features[feature / 64] >> feature % 64 & 1;
}

bool data_file_peek(struct data_file *file, size_t len, struct span *bytes)
{
	*bytes = span_head(data_file_ahead(file, len), len);
	file->cut |= bytes->len < len;
	return bytes->len == len;
}

bool data_file_skip(struct data_file *file, uint64_t len)
{
	struct span bytes;

	while (len && !file->cut) {
		data_file_peek(file, len < CHUNK ? (size_t)len : CHUNK, &bytes);
		data_file_consume(file, bytes.len);
		len -= bytes.len;
	}
	return !file->cut;
}

static bool fail_short_header(struct data_file *file, struct span head)
{
	return reader_fail(file->in,
			   "the recording ends at offset %zu, within its "
			   "header, and holds no samples",
			   head.len);
}

static void note_attr(struct data_file *file, struct span attr)
{
	file->has_copies |= attr_has_copies(attr);
	file->has_chains |= attr_has_user_chains(attr);
	if (!file->needs_perf)
		file->needs_perf = attr_needs_perf(attr);
}

/* The pipe form describes itself in records, before any of the kernel's. */
static void scan_pipe_header(struct data_file *file)
{
	size_t at = PIPE_HEADER_SIZE;

	while (!file->needs_perf && at < TABLE_MAX) {
		struct span record = span_from(
			reader_peek(file->in, at + RECORD_HEADER_SIZE), at);
		uint32_t type = record_type(record);
		size_t size = record_size(record);

		if (type < RECORD_ATTR || type == RECORD_FINISHED_ROUND ||
		    size < RECORD_HEADER_SIZE)
			return;
		record = span_head(
			span_from(reader_peek(file->in, at + size), at), size);
		if (type == RECORD_ATTR)
			note_attr(file, span_from(record, RECORD_HEADER_SIZE));
		else if (type == RECORD_AUXTRACE_INFO ||
			 type == RECORD_AUXTRACE)
			file->needs_perf = "an AUX trace";
		at += size + (size_t)record_extra_size(record);
	}
}

/* Each entry is an attr and then the section of its ids. */
static bool read_events(struct data_file *file, struct span head)
{
	struct section table = section_at(head, HEADER_ATTRS);
	uint64_t size = data_u64(head, HEADER_ATTR_SIZE), id_room = head.len;

	if (size < ATTR_MIN_SIZE + SECTION_SIZE || !table.size ||
	    table.size % size)
		return data_corrupt(file->in, HEADER_ATTR_SIZE,
				    "the table of events has an impossible "
				    "size");
	for (size_t at = table.offset; at < table.offset + table.size;
	     at += size) {
		struct span attr = { head.ptr + at, size - SECTION_SIZE };
		struct section ids = section_at(head, at + attr.len);

		/* Lists that overlapped would make the work quadratic. */
		if (!section_within(ids, head.len) || ids.size > id_room)
			return data_corrupt(file->in, at + attr.len,
					    "an event's ids lie outside the "
					    "header");
		id_room -= ids.size;
		events_add(&file->facts.events, attr,
			   (struct span){ head.ptr + ids.offset, ids.size });
		note_attr(file, attr);
	}
	return true;
}

static bool map_plain_file(struct data_file *file)
{
	file->mapped = reader_is_plain_file(file->in) &&
		       os_map(file->in->path, &file->whole);
	return file->mapped;
}

/* From a pipe to a file, perf inject 6.12 writes the events last. */
static bool peek_events(struct data_file *file, struct section events,
			uint64_t records, struct span *bytes)
{
	if (events.offset < file->end) {
		if (!data_file_peek(file, records, bytes))
			return fail_short_header(file, *bytes);
	} else if (map_plain_file(file) ||
		   reader_slurp(file->in, &file->whole)) {
		*bytes = file->whole;
	}
	return !file->in->failed &&
	       (section_within(events, bytes->len) ||
		data_corrupt(file->in, HEADER_ATTRS,
			     "the events lie outside the header"));
}

static bool open_file_form(struct data_file *file)
{
	struct section records, events;
	struct span head;

	if (!data_file_peek(file, FILE_HEADER_SIZE, &head))
		return fail_short_header(file, head);
	records = section_at(head, HEADER_RECORDS);
	events = section_at(head, HEADER_ATTRS);
	for (size_t i = 0; i < COUNT_OF(file->features); i++)
		file->features[i] = data_u64(head, HEADER_FEATURES + 8 * i);
	if (records.offset < FILE_HEADER_SIZE || records.offset > TABLE_MAX ||
	    !section_within(records, INT64_MAX))
		return data_corrupt(file->in, HEADER_RECORDS,
				    "the records lie outside the file");
	/* perf fills the size in when it ends, unless it is killed. */
	if (records.size)
		file->end = records.offset + records.size;
	/* An older perf inject does this when its input is a pipe. */
	if (events.offset == file->end) {
		file->needs_perf = "its events after its samples";
		file->opaque = true;
		return true;
	}
	if (!peek_events(file, events, records.offset, &head) ||
	    !read_events(file, head))
		return false;
	file->in_folder = has_feature(file, FEATURE_FOLDER);
	if (file->in_folder)
		file->needs_perf = "its samples in other files (--threads)";
	else if (has_feature(file, FEATURE_AUXTRACE))
		file->needs_perf = "an AUX trace";
	file->start = records.offset;
	return true;
}

static bool read_header(struct data_file *file)
{
	struct span head;

	if (!data_file_peek(file, PIPE_HEADER_SIZE, &head))
		return fail_short_header(file, head);
	if (!span_starts(head, "PERFILE2")) {
		file->needs_perf = span_starts(head, "2ELIFREP")
					   ? "big-endian numbers"
					   : "the first version of the format";
		file->opaque = true;
		return true;
	}
	if (data_u64(head, HEADER_SIZE) == FILE_HEADER_SIZE)
		return open_file_form(file);
	if (data_u64(head, HEADER_SIZE) != PIPE_HEADER_SIZE)
		return data_corrupt(file->in, HEADER_SIZE,
				    "the header's size is neither 16 nor 104");
	file->piped = true;
	scan_pipe_header(file);
	file->start = PIPE_HEADER_SIZE;
	return true;
}

bool data_file_open(struct data_file *file, struct reader *in)
{
	*file = (struct data_file){ .in = in, .end = UINT64_MAX };
	if (!read_header(file))
		return false;
	if (!file->needs_perf && file->has_copies && !file->has_chains &&
	    !cfi_has_tables())
		file->needs_perf =
			"copies of the stack (--call-graph dwarf), which this "
			"build cannot unwind without libdw";
	return true;
}

void data_file_close(struct data_file *file)
{
	if (file->mapped)
		os_unmap(file->whole);
	facts_deinit(&file->facts);
	ZSTD_freeDCtx(file->zstd);
	buf_deinit(&file->unpacked);
}

static bool read_feature(struct data_file *file, unsigned feature,
			 struct section section)
{
	const char *problem;
	struct span bytes;

	if (section.offset < file->offset || section.size > TABLE_MAX)
		return data_corrupt(file->in, file->end,
				    "the list of tables names an impossible "
				    "place");
	if (!data_file_skip(file, section.offset - file->offset) ||
	    !data_file_peek(file, section.size, &bytes))
		return false;
	problem = facts_add_feature(&file->facts, feature, bytes);
	if (problem)
		return data_corrupt(file->in, section.offset, problem);
	return data_file_skip(file, section.size);
}

/* A section for each feature bit stands first, then what they point to. */
static void read_features(struct data_file *file)
{
	struct section sections[FEATURE_COUNT] = { 0 };
	uint64_t end = 0;
	struct span bytes;

	for (unsigned i = 0; i < FEATURE_COUNT; i++) {
		if (!has_feature(file, i))
			continue;
		if (!data_file_peek(file, SECTION_SIZE, &bytes))
			return;
		sections[i] = section_at(bytes, 0);
		if (!section_within(sections[i], INT64_MAX)) {
			data_corrupt(file->in, file->offset,
				     "a table lies outside the file");
			return;
		}
		if (sections[i].offset + sections[i].size > end)
			end = sections[i].offset + sections[i].size;
		data_file_consume(file, SECTION_SIZE);
	}
	for (unsigned i = 0; i < FEATURE_COUNT; i++)
		if (sections[i].size && facts_want_feature(&file->facts, i) &&
		    !read_feature(file, i, sections[i]))
			return;
	if (end > file->offset)
		data_file_skip(file, end - file->offset);
}

void data_file_map(struct data_file *file)
{
	if ((!file->whole.len && !map_plain_file(file)) || file->piped ||
	    file->end > file->whole.len)
		return;
	file->offset = file->end;
	read_features(file);
	file->tables_read = true;
	file->tables_cut = file->cut;
	file->cut = false;
	file->offset = 0;
}

bool data_file_finish(struct data_file *file)
{
	struct reader *in = file->in;
	bool killed = !file->piped && file->end == UINT64_MAX;

	if (in->failed)
		return false;
	if (killed)
		reader_caution(in, "cut",
			       "perf did not finish this recording, as when "
			       "it is killed; using the samples that it had "
			       "written");
	else if (file->cut || file->unpacked_at < file->unpacked.len)
		reader_caution(in, "cut",
			       "the recording is truncated at offset %" PRIu64
			       "; using the samples before the cut",
			       file->offset);
	else if (file->piped && file->has_rounds && file->in_round)
		reader_caution(
			in, "cut",
			"the recording stops at offset %" PRIu64
			" with no closing record, as when perf is killed "
			"or the file is cut; using the samples before that",
			file->offset);
	if (killed || file->cut) {
		file->cut_at = file->offset;
	} else if (!file->piped) {
		if (!file->tables_read)
			read_features(file);
		else
			file->offset = file->whole.len;
		if ((file->cut || file->tables_cut) && !in->failed)
			reader_warn(in,
				    "the recording is truncated at offset "
				    "%" PRIu64 ", after its last sample",
				    file->offset);
	}
	return !in->failed;
}

void data_file_mend(const struct data_file *file, struct buf *head)
{
	if (file->piped || head->len < FILE_HEADER_SIZE)
		return;
	data_put(head->ptr + HEADER_RECORDS + 8, file->cut_at - file->start, 8);
	memset(head->ptr + HEADER_FEATURES, 0, sizeof file->features);
	if (file->zstd)
		data_put(head->ptr + HEADER_FEATURES, 1 << FEATURE_COMPRESSED,
			 8);
}

/*
 * perf decompresses only if a table says how: u32 version, kind (1 is zstd),
 * level, ratio, and the room that one record's content needs.
 */
void data_file_mend_tables(const struct data_file *file, struct buf *out)
{
	char bytes[SECTION_SIZE + 20] = { 0 }, *table = bytes + SECTION_SIZE;

	if (file->piped || !file->zstd)
		return;
	data_put(bytes, file->cut_at + SECTION_SIZE, 8);
	data_put(bytes + 8, sizeof bytes - SECTION_SIZE, 8);
	data_put(table + 4, 1, 4);
	data_put(table + 16, file->expanded_most + CHUNK, 4);
	buf_add(out, (struct span){ bytes, sizeof bytes });
}
