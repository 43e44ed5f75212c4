/* Finds linker names within the frames of other tools. */
#pragma once

#include "lib/base/buf.h"

/*
 * Appends `name` with each mangled word as a collapser would spell it. The rest
 * stays, such as the module of "libc.so`_ZN..." or a final " (a.cc:9)".
 */
void demangle_words(struct buf *out, struct span name);
