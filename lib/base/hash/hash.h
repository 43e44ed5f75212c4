/* Hashes for tables. Their values must never reach any output. */
#pragma once

#include "lib/base/span.h"

static inline uint64_t hash_mix(uint64_t a, uint64_t b)
{
	__extension__ unsigned __int128 product = a;

	product *= b;
	return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t hash_u64(uint64_t value)
{
	return hash_mix(value ^ 0x8f1bbcdcca62c1d6, 0x9e3779b97f4a7c15);
}

static inline uint64_t hash_load(const char *bytes)
{
	uint64_t word;

	memcpy(&word, bytes, sizeof word);
	return word;
}

static inline uint64_t hash_span(struct span s)
{
	const uint64_t salt = 0xd6e8feb86659fd93;
	uint64_t state = 0xa54ff53a5f1d36f1 + s.len, low = 0, high = 0;
	const char *p = s.ptr;

	if (s.len > 16) {
		const char *last = p + s.len - 16;

		for (; p < last; p += 16)
			state = hash_mix(hash_load(p) ^ salt,
					 hash_load(p + 8) ^ state);
		low = hash_load(last);
		high = hash_load(last + 8);
	} else if (s.len >= 8) {
		low = hash_load(p);
		high = hash_load(p + s.len - 8);
	} else {
		for (size_t i = 0; i < s.len; i++)
			low = low << 8 | (unsigned char)p[i];
	}
	return hash_u64(hash_mix(low ^ salt, high ^ state));
}

/* 64-bit FNV-1a: slow, but the same everywhere, so fit for output. */
static inline uint64_t hash_stable(struct span s)
{
	uint64_t hash = 0xcbf29ce484222325;

	for (size_t i = 0; i < s.len; i++)
		hash = (hash ^ (unsigned char)s.ptr[i]) * 0x100000001b3;
	return hash;
}
