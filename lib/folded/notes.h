/*
 * Records that hold text: warnings, and lines of source. A profile keeps them
 * among its `records`, so to list them, try to parse each of those.
 */
#pragma once

#include "lib/folded/folded.h"

/*
 * Records a warning that changes how the graph must be read. `kind` is one
 * word, as folded(5) lists them. People send these files around, so the text
 * must hold no folder, argument or host name. It prints nothing.
 */
void folded_warn(struct profile *profile, const char *kind, const char *format,
		 ...) PRINTF_LIKE(3, 4);
/* Replaces `kind` and `text`. False for any other record. */
bool folded_parse_warning(struct span record, struct buf *kind,
			  struct buf *text);

/* Records the text of a line of `file`, named as profile_source names it. */
void folded_add_source(struct profile *profile, struct span file, uint32_t line,
		       struct span text);
/* Replaces `file`, *line and `text`. False for any other record. */
bool folded_parse_source(struct span record, struct buf *file, uint32_t *line,
			 struct buf *text);
