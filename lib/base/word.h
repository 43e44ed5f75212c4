/*
 * Tests on the eight bytes of a word at once, for texts too short to repay a
 * call into vector.h. A test marks a byte by setting its top bit. The first
 * mark is exact; a byte after it may be marked wrongly.
 */
#pragma once

#include "lib/base/bytes.h"

#define WORD_MARKS (EACH_BYTE * 0x80)

/* The 8 bytes at `p`, the first in the lowest place. */
static inline uint64_t word_at(const char *p)
{
	return bytes_little((struct span){ p, 8 }, 0, 8);
}

static inline uint64_t word_equal(uint64_t word, char c)
{
	word ^= EACH_BYTE * (unsigned char)c;
	return (word - EACH_BYTE) & ~word & WORD_MARKS;
}

/* Marks the bytes that are not from `low` to `high`, which are ASCII. */
static inline uint64_t word_outside(uint64_t word, char low, char high)
{
	return ((word - EACH_BYTE * (unsigned char)low) |
		(word + EACH_BYTE * (unsigned char)(0x7f - high)) | word) &
	       WORD_MARKS;
}

/* Marks control characters, and the bytes past ASCII. */
static inline uint64_t word_unprintable(uint64_t word)
{
	return word_outside(word, ' ', '~');
}

/* The place of the first mark, of which there must be one. */
static inline unsigned word_first(uint64_t marks)
{
	return (unsigned)__builtin_ctzll(marks) / 8;
}

/* The offset of the first byte from `at` on that `test` marks, or text.len. */
static inline size_t word_find(struct span text, size_t at,
			       uint64_t (*test)(uint64_t word))
{
	uint64_t marks;

	for (; at + 8 <= text.len; at += 8)
		if ((marks = test(word_at(text.ptr + at))))
			return at + word_first(marks);
	if (at < text.len && text.len >= 8) {
		unsigned rest = (unsigned)(text.len - at);

		marks = test(word_at(text.ptr + text.len - 8) >>
			     (64 - 8 * rest));
		return at + word_first(marks | UINT64_C(0x80) << 8 * rest);
	}
	while (at < text.len && !(test((unsigned char)text.ptr[at]) & 0x80))
		at++;
	return at;
}
