/* The text profiles of gperftools and Go: heap, growth, contention, counts. */
#pragma once

#include "lib/collapse/addresses.h"
#include "pprof.h"

/* `text` starts with a line for which values_is_header holds. */
bool rows_read(struct pprof *pprof, struct addresses *addresses,
	       struct span text);
/* Takes a line, trimmed, and counts it in `in` for messages. */
bool rows_take_line(struct reader *in, struct span *text, struct span *line);
