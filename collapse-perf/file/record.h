/* The types of perf.data's records, and their little-endian fields. */
#pragma once

#include "lib/base/cursor.h"

enum {
	RECORD_MMAP = 1,
	RECORD_LOST = 2,
	RECORD_COMM = 3,
	RECORD_EXIT = 4,
	RECORD_FORK = 7,
	RECORD_SAMPLE = 9,
	RECORD_MMAP2 = 10,
	RECORD_LOST_SAMPLES = 13,
	RECORD_KSYMBOL = 17,
	RECORD_DEFERRED_CHAIN = 22,
	/* Types from here on are written by perf itself, not the kernel. */
	RECORD_ATTR = 64,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_FINISHED_ROUND = 68,
	RECORD_AUXTRACE_INFO = 70,
	RECORD_AUXTRACE = 71,
	RECORD_EVENT_UPDATE = 78,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,
};

/* Whose code was running: the low bits of a record's `misc`. */
enum cpu_mode {
	MODE_OTHER,
	MODE_KERNEL,
	MODE_USER,
};

#define RECORD_HEADER_SIZE 8
#define BUILD_ID_MAX 20

struct perf_record {
	struct span bytes; /* with the header */
	uint64_t offset;   /* in the file; if compressed, of what held it */
};

static inline uint32_t data_u32(struct span s, size_t at)
{
	return (uint32_t)bytes_little(s, at, 4);
}

static inline uint64_t data_u64(struct span s, size_t at)
{
	return bytes_little(s, at, 8);
}

/* The string that starts at `at`. False when no NUL ends it. */
static inline bool data_string(struct span s, size_t at, struct span *string)
{
	*string = bytes_string(s, at);
	return at + string->len < s.len;
}

static inline uint32_t record_type(struct span record)
{
	return data_u32(record, 0);
}

static inline uint16_t record_misc(struct span record)
{
	return (uint16_t)bytes_little(record, 4, 2);
}

static inline uint16_t record_size(struct span record)
{
	return (uint16_t)bytes_little(record, 6, 2);
}

static inline enum cpu_mode record_mode(struct span record)
{
	unsigned mode = record_misc(record) & 7;

	return mode <= MODE_USER ? (enum cpu_mode)mode : MODE_OTHER;
}

/* The bytes that follow a record outside its stated size. */
static inline uint64_t record_extra_size(struct span record)
{
	if (record_type(record) == RECORD_TRACING_DATA)
		return data_u32(record, 8);
	return record_type(record) == RECORD_AUXTRACE ? data_u64(record, 8) : 0;
}
