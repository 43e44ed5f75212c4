/* Reads a short decimal number with no branch that depends on its length. */
#pragma once

#include "lib/base/bytes.h"

/* How many bytes digits_read looks at. */
#define DIGITS_WORD 8

/*
 * Reads the digits that the 8 bytes at `p` start with, and returns how many
 * there are. With none, *value means nothing.
 */
static inline unsigned digits_read(const char *p, uint64_t *value)
{
	uint64_t word = bytes_little((struct span){ p, DIGITS_WORD }, 0, 8) ^
			EACH_BYTE * '0';
	/* A carry leaves only a byte that is no digit, so the first is right.
	 */
	uint64_t others = ((word + EACH_BYTE * 0x76) | word) & EACH_BYTE * 0x80;
	unsigned count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;

	/* Neighbours are joined: into pairs, into fours, then into one. */
	word <<= (64 - 8 * count) % 64;
	word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
	word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
	*value = (word * 10000 + (word >> 32)) & 0xffffffff;
	return count;
}
