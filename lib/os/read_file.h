#pragma once

#include "lib/base/buf.h"

/*
 * Appends a regular file, also one under /proc or /sys, which cannot be mapped.
 * False, with no message, when it cannot be read in full.
 */
bool read_file(const char *path, struct buf *out);
