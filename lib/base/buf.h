/* A growable byte buffer. Zeroed, it is empty; set len to 0 to reuse one. */
#pragma once

#include "lib/base/span.h"

#include <stdarg.h>

#define PRINTF_LIKE(format_at, args_at)                                        \
	__attribute__((format(printf, format_at, args_at)))

struct buf {
	char *ptr;
	size_t len, cap;
};

void buf_deinit(struct buf *buf);
/* Returns room for `more` bytes at the end; the caller then adds to len. */
char *buf_reserve(struct buf *buf, size_t more);

/* What is added must not lie in the buffer itself. */
void buf_add(struct buf *buf, struct span bytes);
void buf_str(struct buf *buf, const char *string);
void buf_char(struct buf *buf, char c);
void buf_u64(struct buf *buf, uint64_t value);
/* Lower case, with no "0x" and no padding. */
void buf_hex(struct buf *buf, uint64_t value);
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
