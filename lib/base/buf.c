#include "lib/base/buf.h"

#include "lib/base/mem.h"

#include <stdio.h>

static const char hex_digits[] = "0123456789abcdef";

void buf_deinit(struct buf *buf)
{
	free(buf->ptr);
	*buf = (struct buf){ 0 };
}

char *buf_reserve(struct buf *buf, size_t more)
{
	size_t need = more > SIZE_MAX - buf->len ? SIZE_MAX : buf->len + more;

	buf->ptr = mem_grow(buf->ptr, &buf->cap, need, 1);
	return buf->ptr + buf->len;
}

void buf_add(struct buf *buf, struct span bytes)
{
	if (!bytes.len)
		return;
	memcpy(buf_reserve(buf, bytes.len), bytes.ptr, bytes.len);
	buf->len += bytes.len;
}

void buf_str(struct buf *buf, const char *string)
{
	buf_add(buf, span_of(string));
}

void buf_char(struct buf *buf, char c)
{
	*buf_reserve(buf, 1) = c;
	buf->len++;
}

static inline void add_digits(struct buf *buf, uint64_t value, unsigned base)
{
	char digits[20];
	size_t at = sizeof digits;

	do {
		digits[--at] = hex_digits[value % base];
		value /= base;
	} while (value);
	buf_add(buf, (struct span){ digits + at, sizeof digits - at });
}

void buf_u64(struct buf *buf, uint64_t value)
{
	add_digits(buf, value, 10);
}

void buf_hex(struct buf *buf, uint64_t value)
{
	add_digits(buf, value, 16);
}

void buf_hex_bytes(struct buf *buf, struct span bytes)
{
	for (size_t i = 0; i < bytes.len; i++) {
		unsigned char byte = (unsigned char)bytes.ptr[i];

		buf_char(buf, hex_digits[byte >> 4]);
		buf_char(buf, hex_digits[byte & 15]);
	}
}

void buf_vprintf(struct buf *buf, const char *format, va_list args)
{
	va_list again;
	int len;

	va_copy(again, args);
	len = vsnprintf(NULL, 0, format, again);
	va_end(again);
	if (len <= 0)
		return;
	vsnprintf(buf_reserve(buf, (size_t)len + 1), (size_t)len + 1, format,
		  args);
	buf->len += (size_t)len;
}

void buf_printf(struct buf *buf, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	buf_vprintf(buf, format, args);
	va_end(args);
}

char *buf_string(struct buf *buf)
{
	*buf_reserve(buf, 1) = '\0';
	return buf->ptr;
}
