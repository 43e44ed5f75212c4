#include "lib/base/buf.h"

#include "lib/base/mem.h"

#include <stdio.h>

/* Numbers are written in groups of eight digits. */
#define GROUP 100000000u

void buf_deinit(struct buf *buf)
{
	free(buf->ptr);
	*buf = (struct buf){ 0 };
}

void buf_grow(struct buf *buf, size_t more)
{
	size_t need = more > SIZE_MAX - buf->len ? SIZE_MAX : buf->len + more;

	buf->ptr = mem_grow(buf->ptr, &buf->cap, need, 1);
}

/* One store of 8 bytes, the least significant first. */
static inline void put_word(char *at, uint64_t word)
{
#pragma GCC unroll 8
	for (unsigned i = 0; i < 8; i++)
		at[i] = (char)(word >> 8 * i);
}

/* Appends the last `count` bytes of that order, with no branch on `count`. */
static inline void add_word(struct buf *buf, uint64_t word, unsigned count)
{
	put_word(buf_reserve(buf, 8), word >> (64 - 8 * count));
	buf->len += count;
}

/* The eight decimal digits of a value below 10^8, in the order of put_word. */
static inline uint64_t spread_decimal(uint32_t value)
{
	uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
	uint64_t hundreds = fours * 10486 >> 20 & 0x0000007f0000007f;
	uint64_t twos = (fours << 16) - hundreds * (100 * 0x10000 - 1);
	uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000f;

	return (twos << 8) - tens * (10 * 0x100 - 1);
}

/*
 * How many digits a value below 10^8 has. Counting the zeros that
 * spread_decimal gives would make each next number wait for this one.
 */
static inline unsigned decimal_length(uint32_t value)
{
	if (value > 99999)
		return 6u + (value > 999999) + (value > 9999999);
	return 1u + (value > 9) + (value > 99) + (value > 999) + (value > 9999);
}

/* Writes a value below 10^8 without its leading zeros, and returns its end. */
static inline char *put_decimal(char *at, uint32_t value)
{
	unsigned length = decimal_length(value);

	put_word(at, (spread_decimal(value) + EACH_BYTE * '0') >>
			     (64 - 8 * length));
	return at + length;
}

void buf_u64(struct buf *buf, uint64_t value)
{
	uint32_t later[2];
	unsigned count = 0;
	char *end;

	for (; value >= GROUP; value /= GROUP)
		later[count++] = (uint32_t)(value % GROUP);
	end = put_decimal(buf_reserve(buf, 8), (uint32_t)value);
	buf->len = (size_t)(end - buf->ptr);
	while (count--)
		add_word(buf, spread_decimal(later[count]) + EACH_BYTE * '0',
			 8);
}

void buf_numbers(struct buf *buf, const uint32_t *values, size_t count)
{
	char *at = buf_reserve(buf, 11 * count);

	for (size_t i = 0; i < count; i++) {
		uint32_t value = values[i];

		if (value < GROUP) {
			at = put_decimal(at, value);
		} else {
			at = put_decimal(at, value / GROUP);
			put_word(at, spread_decimal(value % GROUP) +
					     EACH_BYTE * '0');
			at += 8;
		}
		*at++ = ' ';
	}
	buf->len = (size_t)(at - buf->ptr) - 1;
}

void buf_gaps(struct buf *buf, const uint32_t *values, size_t count)
{
	char *at = put_decimal(buf_reserve(buf, 9 * count), *values);

	for (size_t i = 1; i < count; i++) {
		*at = ',';
		at = put_decimal(at + 1, values[i] - values[i - 1]);
	}
	buf->len = (size_t)(at - buf->ptr);
}

void buf_hex_padded(struct buf *buf, uint32_t value, unsigned count)
{
	uint64_t digits = value, letters;

	digits = (digits | digits << 16) & 0x0000ffff0000ffff;
	digits = (digits | digits << 8) & 0x00ff00ff00ff00ff;
	digits = __builtin_bswap64((digits | digits << 4) & EACH_BYTE * 15);
	letters = (digits + EACH_BYTE * 6) >> 4 & EACH_BYTE;
	add_word(buf, digits + EACH_BYTE * '0' + letters * ('a' - '0' - 10),
		 count);
}

void buf_hex(struct buf *buf, uint64_t value)
{
	unsigned count = hex_length(value);

	if (count > 8)
		buf_hex_padded(buf, (uint32_t)(value >> 32), count - 8);
	buf_hex_padded(buf, (uint32_t)value, count > 8 ? 8 : count);
}

void buf_hex_bytes(struct buf *buf, struct span bytes)
{
	for (size_t i = 0; i < bytes.len; i++)
		buf_hex_padded(buf, (unsigned char)bytes.ptr[i], 2);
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
