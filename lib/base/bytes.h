/* Bounds-checked reads by offset. An out-of-range read gives 0 or no bytes. */
#pragma once

#include "lib/base/span.h"

/* Empty unless all `len` bytes are there. */
static inline struct span bytes_slice(struct span all, uint64_t at,
				      uint64_t len)
{
	if (at > all.len || len > all.len - at || !len)
		return SPAN("");
	return (struct span){ all.ptr + at, (size_t)len };
}

/* A little-endian number of up to 8 bytes; 0 when it is not all there. */
static inline uint64_t bytes_little(struct span all, uint64_t at, unsigned size)
{
	uint64_t word = 0;

	if (at > all.len || size > all.len - at)
		return 0;
	memcpy(&word, all.ptr + at, size);
	return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
		       ? word
		       : __builtin_bswap64(word);
}

/* The same for a big-endian one. */
static inline uint64_t bytes_big(struct span all, uint64_t at, unsigned size)
{
	return __builtin_bswap64(bytes_little(all, at, size)) >>
	       (64 - 8 * size);
}

/* The text from `at` up to a NUL or the end. */
static inline struct span bytes_string(struct span all, uint64_t at)
{
	struct span rest = bytes_slice(all, at, all.len - at);
	const char *end = memchr(rest.ptr, 0, rest.len);

	return end ? span_head(rest, (size_t)(end - rest.ptr)) : rest;
}

/* A table of strings, cut so that each string in it ends in a NUL. */
static inline struct span bytes_terminated(struct span strings)
{
	while (strings.len && strings.ptr[strings.len - 1])
		strings.len--;
	return strings;
}
