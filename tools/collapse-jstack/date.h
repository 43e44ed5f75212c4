/* The line that opens a thread dump. */
#pragma once

#include "lib/base/span.h"

#define SECOND UINT64_C(1000000000)

/*
 * Reads "2024-05-17 10:11:28", or if `between` is 'T' "2024-05-17T10:11:28.5Z",
 * as nanoseconds from a fixed day, in no time zone. The result is never 0.
 */
bool date_parse(struct span line, char between, uint64_t *date);
