/* Chooses the kernels, and deals with the bytes after the last whole block. */
#include "lib/base/vector/kernels.h"

#include <stdatomic.h>

/* Asking the CPU is slow in a virtual machine, so the answer is kept. */
static const struct vector_kernels *kernels(void)
{
	static const struct vector_kernels *_Atomic chosen;
	const struct vector_kernels *best =
		atomic_load_explicit(&chosen, memory_order_relaxed);

	if (best)
		return best;
	if (!(best = vector_avx2()) && !(best = vector_sse2()) &&
	    !(best = vector_neon()))
		best = vector_plain();
	atomic_store_explicit(&chosen, best, memory_order_relaxed);
	return best;
}

size_t vector_common_prefix(struct span a, struct span b)
{
	size_t len = a.len < b.len ? a.len : b.len, at = 0;
	size_t blocks = len / VECTOR_BLOCK;

	if (!blocks) {
		while (at < len && a.ptr[at] == b.ptr[at])
			at++;
		return at;
	}
	at = kernels()->mismatch(a.ptr, b.ptr, blocks);
	if (at < blocks * VECTOR_BLOCK)
		return at;
	/* The last block overlaps bytes that are known to be equal. */
	at = len - VECTOR_BLOCK;
	return at + kernels()->mismatch(a.ptr + at, b.ptr + at, 1);
}

void vector_mark(struct span bytes, char low, char high, uint64_t *marks)
{
	size_t blocks = bytes.len / VECTOR_BLOCK;
	size_t rest = bytes.len % VECTOR_BLOCK;
	uint8_t width = (uint8_t)(high - low);

	kernels()->mark(bytes.ptr, blocks, (uint8_t)low, width, marks);
	if (rest) {
		char last[VECTOR_BLOCK] = { 0 };

		memcpy(last, bytes.ptr + bytes.len - rest, rest);
		kernels()->mark(last, 1, (uint8_t)low, width, &marks[blocks]);
		marks[blocks] &= (UINT64_C(1) << rest) - 1;
	}
}

/* Writes an offset even if no bit is set, so as not to branch on that. */
static inline size_t take_mark(uint64_t *bits, size_t start, uint16_t *offset)
{
	size_t any = *bits != 0;

	*offset = (uint16_t)(start + (size_t)__builtin_ctzll(
					     *bits | UINT64_C(1) << 63));
	*bits &= *bits - 1;
	return any;
}

size_t vector_find_all(struct span bytes, char byte, uint16_t *offsets)
{
	uint64_t marks[VECTOR_WINDOW / VECTOR_BLOCK];
	size_t count = 0;

	vector_mark(bytes, byte, byte, marks);
	for (size_t start = 0; start < bytes.len; start += VECTOR_BLOCK) {
		uint64_t bits = marks[start / VECTOR_BLOCK];

		do {
			count += take_mark(&bits, start, offsets + count);
			count += take_mark(&bits, start, offsets + count);
		} while (bits);
	}
	return count;
}
