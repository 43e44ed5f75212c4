/* The xz format, through liblzma. */
#pragma once

#include "lib/base/buf.h"

/*
 * Appends the unpacked bytes. False when they are damaged or over 256 MB, or
 * when this build has no liblzma.
 */
bool xz_unpack(struct buf *out, struct span packed);
/* Why xz_unpack fails, for a message. */
const char *xz_failure(void);
