/* The kernels for 64-bit Arm, where every CPU has NEON. */
#include "lib/base/vector/kernels.h"

#if defined(__aarch64__) && defined(__ARM_NEON) && !defined(__ARM_BIG_ENDIAN)
#include <arm_neon.h>

static inline uint8x16_t load(const char *bytes)
{
	return vld1q_u8((const uint8_t *)bytes);
}

/* One bit for each of 64 bytes that are 0 or 255. */
static inline uint64_t gather(uint8x16_t a, uint8x16_t b, uint8x16_t c,
			      uint8x16_t d)
{
	uint8x16_t bits = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
	uint8x16_t sums =
		vpaddq_u8(vpaddq_u8(vandq_u8(a, bits), vandq_u8(b, bits)),
			  vpaddq_u8(vandq_u8(c, bits), vandq_u8(d, bits)));

	return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

static inline uint8x16_t equal(const char *a, const char *b, size_t at)
{
	return vceqq_u8(load(a + at), load(b + at));
}

static size_t mismatch(const char *a, const char *b, size_t blocks)
{
	size_t at = 0;

	for (; blocks--; at += VECTOR_BLOCK) {
		uint64_t same =
			gather(equal(a, b, at), equal(a, b, at + 16),
			       equal(a, b, at + 32), equal(a, b, at + 48));

		if (~same)
			return at + (size_t)__builtin_ctzll(~same);
	}
	return at;
}

static inline uint8x16_t within(const char *bytes, uint8_t low, uint8_t width)
{
	return vcleq_u8(vsubq_u8(load(bytes), vdupq_n_u8(low)),
			vdupq_n_u8(width));
}

static void mark(const char *bytes, size_t blocks, uint8_t low, uint8_t width,
		 uint64_t *marks)
{
	for (; blocks--; bytes += VECTOR_BLOCK)
		*marks++ = gather(within(bytes, low, width),
				  within(bytes + 16, low, width),
				  within(bytes + 32, low, width),
				  within(bytes + 48, low, width));
}

const struct vector_kernels *vector_neon(void)
{
	static const struct vector_kernels kernels = { "NEON", mismatch, mark };

	return &kernels;
}
#else
const struct vector_kernels *vector_neon(void)
{
	return NULL;
}
#endif
