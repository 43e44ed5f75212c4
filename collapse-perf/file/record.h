/* The types of perf.data's records, and their little-endian fields. */
#pragma once

#include "lib/base/buf.h"
#include "lib/base/cursor.h"

enum {
	RECORD_MMAP = 1,
	RECORD_LOST = 2,
	RECORD_COMM = 3,
	RECORD_EXIT = 4,
	RECORD_THROTTLE = 5,
	RECORD_FORK = 7,
	RECORD_SAMPLE = 9,
	RECORD_MMAP2 = 10,
	RECORD_LOST_SAMPLES = 13,
	RECORD_SWITCH = 14,
	RECORD_SWITCH_CPU_WIDE = 15,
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
	RECORD_FINISHED_INIT = 82,
	RECORD_COMPRESSED2 = 83,
};

/* Whose code was running: the low bits of a record's `misc`. */
enum cpu_mode {
	MODE_OTHER,
	MODE_KERNEL,
	MODE_USER,
};

/* One bit of `misc` has a meaning for each type of record. */
#define MISC_MMAP_DATA 0x2000
#define MISC_COMM_EXEC 0x2000
#define MISC_FORK_SYNTHETIC 0x2000
#define MISC_SWITCH_OUT 0x2000

#define RECORD_HEADER_SIZE 8
#define BUILD_ID_MAX 20

/* Markers in a call chain, which say whose addresses follow. */
#define CHAIN_MARKERS ((uint64_t)-4095)
#define CHAIN_KERNEL ((uint64_t)-128)
#define CHAIN_USER ((uint64_t)-512)
/* The user frames come in a later record; the next word is its cookie. */
#define CHAIN_DEFERRED ((uint64_t)-640)
/*
 * Our own last entry of a chain that did not reach its root. No processor has
 * this address, and perf shows it as an unknown frame.
 */
#define CHAIN_TRUNCATED UINT64_C(0x7472756e63617465)

/*
 * Ends a chain that lacks only the C library's start-up code: CHAIN_USER twice,
 * which perf passes over.
 */
#define CHAIN_START_UP                                                         \
	"\0\xfe\xff\xff\xff\xff\xff\xff\0\xfe\xff\xff\xff\xff\xff\xff"

struct perf_record {
	/* With the header. A sample may lack the unused end of its stack copy.
	 */
	struct span bytes;
	uint64_t offset; /* in the file; if compressed, of what held it */
	bool lasting;	 /* the bytes lie in the whole file, at `offset` */
};

static inline uint32_t data_u32(struct span s, size_t at)
{
	return (uint32_t)bytes_little(s, at, 4);
}

static inline uint64_t data_u64(struct span s, size_t at)
{
	return bytes_little(s, at, 8);
}

static inline void data_put(char *to, uint64_t value, unsigned size)
{
	const char bytes[] = { (char)value,	    (char)(value >> 8),
			       (char)(value >> 16), (char)(value >> 24),
			       (char)(value >> 32), (char)(value >> 40),
			       (char)(value >> 48), (char)(value >> 56) };

	memcpy(to, bytes, size);
}

/* Appends a number of `size` bytes. */
static inline void data_append(struct buf *out, uint64_t value, unsigned size)
{
	data_put(buf_reserve(out, size), value, size);
	out->len += size;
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
