/* Classifies a single line, without its context. `text` is trimmed. */
#pragma once

#include "lib/base/span.h"

/* "  bash      12" */
struct counted {
	struct span keys, digits;
	uint64_t value;
	size_t width; /* of a line that is only a number; otherwise 0 */
};

/* The line must not be empty, nor end in a space. */
bool line_parse_counted(struct span line, struct counted *row);
/* True if it ends in a padded value, unlike the frame "f at app.js line 7". */
bool line_ends_in_column(struct span text);
/* "libc.so.1`write+0x15" or "0x104d08831", however it is indented */
bool line_is_native_frame(struct span text);
/* "  1  12345       :tick-10s", which stands under the banner */
bool line_is_probe(struct span text);
/* A negative value, or one beyond 64 bits. */
bool line_is_bad_value(struct span text);
