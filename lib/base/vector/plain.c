/* The kernels in plain C: for other CPUs, and the reference for the tests. */
#include "lib/base/vector/kernels.h"

static size_t mismatch(const char *a, const char *b, size_t blocks)
{
	size_t at = 0, len = blocks * VECTOR_BLOCK;

	while (at < len && memcmp(a + at, b + at, 8) == 0)
		at += 8;
	while (at < len && a[at] == b[at])
		at++;
	return at;
}

static void mark(const char *bytes, size_t blocks, uint8_t low, uint8_t width,
		 uint64_t *marks)
{
	for (; blocks--; bytes += VECTOR_BLOCK) {
		uint64_t word = 0;

		for (unsigned i = 0; i < VECTOR_BLOCK; i++)
			word |= (uint64_t)((uint8_t)(bytes[i] - low) <= width)
				<< i;
		*marks++ = word;
	}
}

const struct vector_kernels *vector_plain(void)
{
	static const struct vector_kernels kernels = { "plain", mismatch,
						       mark };

	return &kernels;
}
