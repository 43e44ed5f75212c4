/*
 * Input, as lines or as bytes. Undoes gzip and zstd, drops a byte order mark
 * and turns UTF-16 that has one into UTF-8. A failure is reported here, sets
 * `failed` and from then on looks like the end of input.
 */
#pragma once

#include "lib/base/buf.h"

#define READER_MAX_LINE ((size_t)128 << 20)
#define READER_MAX_SLURP ((size_t)1 << 30)
/*
 * Limits against decompression bombs. Real profiles compress 10 to 200 times,
 * and small ones more; a bomb needs about 1,000.
 */
#define READER_BOMB_RATIO 500
#define READER_BOMB_BYTES ((uint64_t)256 << 20)
/* How many damaged lines are reported one by one. */
#define READER_SKIPS_SHOWN 5

/* How many different kinds reader_caution keeps. */
#define READER_CAUTIONS 6

struct source;

/* The first message of one kind, without the file's name and line. */
struct caution {
	const char *kind; /* NULL for an unused entry */
	struct buf text;
};

struct reader {
	const char *name; /* for messages: the path, or "standard input" */
	const char *path; /* NULL unless a named file is being read */
	uint64_t line;	  /* of the last reader_next, from 1 */
	uint64_t offset;  /* decoded bytes handed out so far */
	uint64_t skipped; /* damaged lines */
	bool failed;
	bool unterminated; /* the last line given out had no line end */
	struct caution cautions[READER_CAUTIONS];
	/* Private. */
	struct source *source;
	struct buf data, spaced, notes[READER_SKIPS_SHOWN];
	struct span mapped;  /* the file, if reader_slurp mapped it */
	size_t at, last_len; /* the last line given out ends at `at` */
	uint64_t lines, binary_lines;
	bool ended, text, old_mac;
};

/*
 * Opens a file, or standard input for "-". `path` must outlive the reader.
 * When it returns false the cause is reported and there is nothing to close.
 */
bool reader_open(struct reader *in, const char *path);
/* Reads a descriptor, such as a child's output. The caller closes it. */
void reader_init_fd(struct reader *in, const char *name, int fd);
/* Reads bytes that must outlive the reader. */
void reader_init_memory(struct reader *in, const char *name, struct span bytes);
/* Reports the damaged lines and frees the reader. False if it had failed. */
bool reader_close(struct reader *in);

/*
 * Fetches the next line, without its LF, CRLF or CR. The bytes belong to the
 * reader and last until the next call. Returns false at the end of input.
 */
bool reader_next(struct reader *in, struct span *line);
/* The same with a space for each no-break space, as web pages indent with. */
bool reader_next_spaced(struct reader *in, struct span *line);
/* Private. */
struct span reader_peek_slow(struct reader *in, size_t want);

/*
 * Shows the bytes ahead without eating them: at least `want` unless the input
 * ends first, and often more. They last until a call that reads or peeks.
 */
static inline struct span reader_peek(struct reader *in, size_t want)
{
	size_t len = in->data.len - in->at;

	return len > want && !in->failed
		       ? (struct span){ in->data.ptr + in->at, len }
		       : reader_peek_slow(in, want);
}

/* Eats bytes that reader_peek has shown. */
static inline void reader_consume(struct reader *in, size_t len)
{
	in->at += len;
	in->offset += len;
}

/* Fills `to` unless the input ends first; returns how many bytes it got. */
size_t reader_read(struct reader *in, char *to, size_t len);
/*
 * All the rest, followed by a NUL. The bytes belong to the reader and last
 * until it is closed; the caller may change them. False after a failure.
 */
bool reader_slurp(struct reader *in, struct span *all);
/* Converts CR line ends to LF in reader_peek and reader_read too. */
void reader_expect_text(struct reader *in);
/* True for a regular file that is neither compressed nor UTF-16. */
bool reader_is_plain_file(struct reader *in);

/*
 * These put "name:line: " before the message, or "name: " while `line` is 0.
 * A parser that counts lines by itself may set `line`.
 */
/* The current line is damaged and left out. */
void reader_skip(struct reader *in, const char *format, ...) PRINTF_LIKE(2, 3);
void reader_warn(struct reader *in, const char *format, ...) PRINTF_LIKE(2, 3);
/*
 * A warning that changes how the graph must be read, and that a collapser so
 * also writes as a record. `kind` is a literal word, as folded(5) lists them.
 * The text must name no folder.
 */
void reader_caution(struct reader *in, const char *kind, const char *format,
		    ...) PRINTF_LIKE(3, 4);
/*
 * Fails when most lines were skipped and hold control bytes: then the few that
 * parsed did so by chance.
 */
bool reader_refuse_binary(struct reader *in);
/* Reports only the first failure. Always returns false. */
bool reader_fail(struct reader *in, const char *format, ...) PRINTF_LIKE(2, 3);
