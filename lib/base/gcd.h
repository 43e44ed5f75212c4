/* The greatest common divisor. That of 0 and any number is that number. */
#pragma once

#include <stdint.h>

static inline uint64_t gcd(uint64_t a, uint64_t b)
{
	while (b) {
		uint64_t rest = a % b;

		a = b;
		b = rest;
	}
	return a;
}
