/*
 * The container: header, records and the tables after them. It is read front to
 * back, so a pipe serves as well as a file.
 */
#pragma once

#include "events.h"

#include "lib/base/hash/strtab.h"
#include "lib/io/reader.h"

struct ZSTD_DCtx_s;

/* The tables that describe a recording, by their bits in the header. */
enum {
	FEATURE_TRACING_DATA = 1,
	FEATURE_BUILD_ID = 2,
	FEATURE_RELEASE = 4,
	FEATURE_EVENT_NAMES = 12,
	FEATURE_CLOCK_DATA = 29,
	FEATURES_KEPT,
};

enum {
	PIPE_HEADER_SIZE = 16,
	FILE_HEADER_SIZE = 104,
	SECTION_SIZE = 16,
};

/* A recording's metadata. In the file form it follows the records. */
struct data_facts {
	struct data_events events;
	struct buf release; /* of the kernel */
	uint64_t started; /* by the records' clock, with perf record -k; or 0 */
	/* With `keeps_features`, those that a saved recording repeats. */
	bool keeps_features;
	struct buf features[FEATURES_KEPT];
	/* The build id of paths.strings[i] is ids.strings[id_of[i]], in hex. */
	struct strtab paths, ids;
	uint32_t *id_of;
	size_t id_cap;
};

struct data_file {
	struct reader *in;
	struct data_facts facts;
	/* What it holds that only perf can read, or NULL. */
	const char *needs_perf;
	bool in_folder; /* its samples are in files beside it */
	bool opaque;	/* we cannot even iterate over its records */
	/* If records were cut off, where the last whole one ends; else 0. */
	uint64_t cut_at;
	bool has_copies; /* of the stack */
	bool piped;
	uint64_t offset; /* of the next byte to be read */
	struct span
		whole; /* all of the file, after data_file_map; else empty */
	/* Private. */
	bool has_chains, cut, mapped, tables_read, tables_cut;
	bool has_rounds,
		in_round;  /* a sample came after the last round's end */
	uint64_t released; /* `whole` was last paged out at this offset */
	uint64_t start;	   /* of the records */
	uint64_t end; /* of the records; UINT64_MAX when the input decides */
	uint64_t features[4];
	struct ZSTD_DCtx_s *zstd;
	struct span packed; /* input that zstd has yet to see */
	uint64_t packed_offset;
	struct buf unpacked;
	size_t unpacked_at;
	bool unpacking;
	/* Bytes that zstd gave: in all, for this record, and most for one. */
	uint64_t expanded, expanded_now, expanded_most;
};

/* Reads the header, but eats no input. Close the file even after a failure. */
bool data_file_open(struct data_file *file, struct reader *in);
/*
 * Maps a plain file, so that stack copies are not read but where they are used,
 * and reads its tables ahead of its records. Does nothing for other input.
 */
void data_file_map(struct data_file *file);
void data_file_close(struct data_file *file);
/*
 * Fetches the next record, decompressed; it lasts until the next call. Records
 * that describe the recording go to `facts` instead. False at the end of the
 * records, and after a failure.
 */
bool data_file_next(struct data_file *file, struct perf_record *record);
/* Reads the tables after the records, and warns if the file was cut short. */
bool data_file_finish(struct data_file *file);
/*
 * Patches the header of a truncated recording so that its records end at
 * `cut_at`. `head` holds the first bytes of the file.
 */
void data_file_mend(const struct data_file *file, struct buf *head);
/* Appends what must then follow `cut_at`. */
void data_file_mend_tables(const struct data_file *file, struct buf *out);
/* Reports damage at an offset. Always returns false. */
bool data_corrupt(struct reader *in, uint64_t offset, const char *problem);

/* For stream.c. These set `cut` and return false if the input ends. */
bool data_file_peek(struct data_file *file, size_t len, struct span *bytes);
bool data_file_skip(struct data_file *file, uint64_t len);

/* As reader_peek and reader_consume, whether or not the file is in memory. */
static inline struct span data_file_ahead(struct data_file *file, size_t want)
{
	if (!file->whole.len)
		return reader_peek(file->in, want);
	return file->in->failed ? SPAN("")
				: span_from(file->whole, (size_t)file->offset);
}

static inline void data_file_consume(struct data_file *file, size_t len)
{
	if (!file->whole.len)
		reader_consume(file->in, len);
	file->offset += len;
}

/* In facts.c. Those that return a string say what is wrong, or NULL. */
bool facts_want_feature(const struct data_facts *facts, uint64_t feature);
const char *facts_add_feature(struct data_facts *facts, uint64_t feature,
			      struct span bytes);
/* Takes in one of the records by which the pipe form describes itself. */
const char *facts_add_record(struct data_facts *facts, struct span record);
/* The listed build id of a path, or "". */
const char *facts_build_id(const struct data_facts *facts, struct span path);
void facts_deinit(struct data_facts *facts);
