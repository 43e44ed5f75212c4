/* A cell of a weight column. Each has its own unit, and is rounded. */
#pragma once

#include "lib/base/span.h"

struct amount {
	const char *unit; /* NULL for "-" and for a bare number */
	uint64_t value;
	uint64_t step; /* what its last digit is worth */
};

/*
 * "1.20 s  96.0%", "30,00 ms", "96.08 Gc", "429.93 MB", "-". `suffix` is the
 * unit of a number that has none: "ms", or "".
 */
bool amount_parse(struct span cell, const char *suffix, struct amount *amount);
