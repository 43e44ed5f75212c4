/* The kernels for x86-64, where every CPU has SSE2 and most have AVX2. */
#include "lib/base/vector/kernels.h"

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>

static size_t mismatch_sse2(const char *a, const char *b, size_t blocks)
{
	size_t at = 0;

	for (; at < blocks * VECTOR_BLOCK; at += 16) {
		__m128i x = _mm_loadu_si128((const void *)(a + at));
		__m128i y = _mm_loadu_si128((const void *)(b + at));
		unsigned same =
			(unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(x, y));

		if (same != 0xffff)
			return at + (size_t)__builtin_ctz(~same);
	}
	return at;
}

static inline uint64_t within_sse2(const char *bytes, __m128i low,
				   __m128i width)
{
	__m128i x = _mm_sub_epi8(_mm_loadu_si128((const void *)bytes), low);

	return (unsigned)_mm_movemask_epi8(
		_mm_cmpeq_epi8(_mm_min_epu8(x, width), x));
}

static void mark_sse2(const char *bytes, size_t blocks, uint8_t low,
		      uint8_t width, uint64_t *marks)
{
	__m128i lows = _mm_set1_epi8((char)low);
	__m128i widths = _mm_set1_epi8((char)width);

	for (; blocks--; bytes += VECTOR_BLOCK)
		*marks++ = within_sse2(bytes, lows, widths) |
			   within_sse2(bytes + 16, lows, widths) << 16 |
			   within_sse2(bytes + 32, lows, widths) << 32 |
			   within_sse2(bytes + 48, lows, widths) << 48;
}

const struct vector_kernels *vector_sse2(void)
{
	static const struct vector_kernels kernels = { "SSE2", mismatch_sse2,
						       mark_sse2 };

	return &kernels;
}
#else
const struct vector_kernels *vector_sse2(void)
{
	return NULL;
}
#endif

/* On Windows, gcc does not align the stack for the 32-byte registers. */
#if defined(__x86_64__) && !defined(_WIN32)
#define AVX2 __attribute__((target("avx2")))

static inline AVX2 uint64_t same_avx2(const char *a, const char *b)
{
	return (unsigned)_mm256_movemask_epi8(
		_mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)a),
				  _mm256_loadu_si256((const void *)b)));
}

static AVX2 size_t mismatch_avx2(const char *a, const char *b, size_t blocks)
{
	size_t at = 0;

	for (; blocks--; at += VECTOR_BLOCK) {
		uint64_t same = same_avx2(a + at, b + at) |
				same_avx2(a + at + 32, b + at + 32) << 32;

		if (~same)
			return at + (size_t)__builtin_ctzll(~same);
	}
	return at;
}

static inline AVX2 uint64_t within_avx2(const char *bytes, __m256i low,
					__m256i width)
{
	__m256i x =
		_mm256_sub_epi8(_mm256_loadu_si256((const void *)bytes), low);

	return (unsigned)_mm256_movemask_epi8(
		_mm256_cmpeq_epi8(_mm256_min_epu8(x, width), x));
}

static AVX2 void mark_avx2(const char *bytes, size_t blocks, uint8_t low,
			   uint8_t width, uint64_t *marks)
{
	__m256i lows = _mm256_set1_epi8((char)low);
	__m256i widths = _mm256_set1_epi8((char)width);

	for (; blocks--; bytes += VECTOR_BLOCK)
		*marks++ = within_avx2(bytes, lows, widths) |
			   within_avx2(bytes + 32, lows, widths) << 32;
}

/* The system must also save the registers: bits 1 and 2 of XCR0. */
static __attribute__((target("xsave"))) bool has_avx2(void)
{
	unsigned a, b, c, d;

	return __get_cpuid(1, &a, &b, &c, &d) && (c & bit_OSXSAVE) &&
	       (_xgetbv(0) & 6) == 6 &&
	       __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_AVX2);
}

const struct vector_kernels *vector_avx2(void)
{
	static const struct vector_kernels kernels = { "AVX2", mismatch_avx2,
						       mark_avx2 };

	return has_avx2() ? &kernels : NULL;
}
#else
const struct vector_kernels *vector_avx2(void)
{
	return NULL;
}
#endif
