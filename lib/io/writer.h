/*
 * Buffered standard output. After a failed write the rest is discarded, and
 * writer_close says so, so that callers check once.
 */
#pragma once

#include "lib/base/span.h"
#include "lib/io/diag.h"

#define WRITER_SIZE ((size_t)1 << 16)

struct writer {
	char *data;
	size_t len;
	int fd;
	int error; /* errno of the first failure; long loops may stop on it */
	bool terminal;
};

void writer_init(struct writer *out);
/* For another descriptor, such as a child's input. The caller closes it. */
void writer_init_fd(struct writer *out, int fd);
/*
 * Flushes and frees. False when the output is incomplete, which is reported
 * unless the reader of a pipe has merely gone away.
 */
bool writer_close(struct writer *out);
void writer_flush(struct writer *out);

void writer_add_slow(struct writer *out, struct span bytes);

static inline void writer_add(struct writer *out, struct span bytes)
{
	if (bytes.len > WRITER_SIZE - out->len) {
		writer_add_slow(out, bytes);
	} else if (bytes.len) {
		memcpy(out->data + out->len, bytes.ptr, bytes.len);
		out->len += bytes.len;
	}
}

static inline void writer_str(struct writer *out, const char *string)
{
	writer_add(out, span_of(string));
}

static inline void writer_char(struct writer *out, char c)
{
	writer_add(out, (struct span){ &c, 1 });
}

void writer_u64(struct writer *out, uint64_t value);
/* Bytes from the input: exact in a file or a pipe, cleaned for a terminal. */
void writer_untrusted(struct writer *out, struct span text);
/* Slow: not for each line of a large output. */
void writer_printf(struct writer *out, const char *format, ...)
	PRINTF_LIKE(2, 3);
