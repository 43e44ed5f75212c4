/* A growable byte buffer. Zeroed, it is empty; set len to 0 to reuse one. */
#pragma once

#include "lib/base/span.h"

#include <stdarg.h>

#define PRINTF_LIKE(format_at, args_at)                                        \
	__attribute__((format(printf, format_at, args_at)))

/* Keeps a large or rare path out of a hot function, which it would slow. */
#define NOT_INLINED __attribute__((noinline))

struct buf {
	char *ptr;
	size_t len, cap;
};

void buf_deinit(struct buf *buf);
void buf_grow(struct buf *buf, size_t more);

/* Returns room for `more` bytes at the end; the caller then adds to len. */
static inline char *buf_reserve(struct buf *buf, size_t more)
{
	if (!buf->ptr || more > buf->cap - buf->len)
		buf_grow(buf, more);
	return buf->ptr + buf->len;
}

/* What is added must not lie in the buffer itself. */
static inline void buf_add(struct buf *buf, struct span bytes)
{
	if (!bytes.len)
		return;
	memcpy(buf_reserve(buf, bytes.len), bytes.ptr, bytes.len);
	buf->len += bytes.len;
}

static inline void buf_str(struct buf *buf, const char *string)
{
	buf_add(buf, span_of(string));
}

static inline void buf_char(struct buf *buf, char c)
{
	*buf_reserve(buf, 1) = c;
	buf->len++;
}

void buf_u64(struct buf *buf, uint64_t value);
/* Appends one or more values, with spaces between them. */
void buf_numbers(struct buf *buf, const uint32_t *values, size_t count);
/*
 * Appends the first value, then the gap to each next: "5,1,20" for 5, 6 and 26.
 * There must be at least one, in rising order and below 10^8.
 */
void buf_gaps(struct buf *buf, const uint32_t *values, size_t count);
/* Lower case, with no "0x" and no padding. */
void buf_hex(struct buf *buf, uint64_t value);
/* The last `count` digits, from 1 to 8, with zeros in front. */
void buf_hex_padded(struct buf *buf, uint32_t value, unsigned count);
/* Two hex digits for each byte, as a build id is written. */
void buf_hex_bytes(struct buf *buf, struct span bytes);
void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);
void buf_vprintf(struct buf *buf, const char *format, va_list args)
	PRINTF_LIKE(2, 0);

/* The contents with a NUL after them. Lasts until the buffer changes. */
char *buf_string(struct buf *buf);

static inline struct span buf_span(const struct buf *buf)
{
	return (struct span){ buf->ptr ? buf->ptr : "", buf->len };
}
