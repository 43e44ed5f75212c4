/* Private to vector.c and its test: the code for each instruction set. */
#pragma once

#include "lib/base/vector/vector.h"

/* These take a number of whole blocks, and need no alignment. */
struct vector_kernels {
	const char *name;
	/* The offset of the first byte that differs, or of the end. */
	size_t (*mismatch)(const char *a, const char *b, size_t blocks);
	/* Marks the bytes that are at most `width` above `low`. */
	void (*mark)(const char *bytes, size_t blocks, uint8_t low,
		     uint8_t width, uint64_t *marks);
};

/* Each returns NULL where the CPU or the compiler lacks its instructions. */
const struct vector_kernels *vector_avx2(void);
const struct vector_kernels *vector_sse2(void);
const struct vector_kernels *vector_neon(void);
const struct vector_kernels *vector_plain(void);
