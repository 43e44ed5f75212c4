/* The names of JavaScript functions in V8's profiles. */
#pragma once

#include "lib/base/buf.h"

/*
 * Appends the function's name. One that has none is "(anonymous) (app.js:5)",
 * and with `sources` each gets its whole URL and line. `line` counts from 1,
 * and is 0 when unknown.
 */
void name_from_v8(struct buf *out, struct span function, struct span url,
		  uint64_t line, bool sources);
