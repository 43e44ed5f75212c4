/* The line that opens a thread dump. */
#pragma once

#include "lib/base/span.h"

/* Reads "2024-05-17 10:11:28" as seconds from a fixed day, in no time zone. */
bool date_parse(struct span line, uint64_t *seconds);
