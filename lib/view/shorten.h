/*
 * Shortens a frame's name to a width, keeping the function's own name visible.
 */
#pragma once

#include "lib/base/buf.h"

#define NAME_ELLIPSIS "\xe2\x80\xa6"

/*
 * The width on a terminal: 2 for an East Asian character or an emoji, and 0 for
 * a combining mark.
 */
size_t name_columns(struct span name);
/*
 * Appends `name` in at most `columns`. Until it fits, this empties template
 * arguments, drops directories, drops leading scopes and at last cuts the end.
 * An ellipsis stands for emptied arguments and for a cut. Pass untrusted names
 * through text_clean first, since that makes them longer.
 */
void name_shorten(struct buf *out, struct span name, size_t columns);
/* Only cuts the end, with an ellipsis. */
void name_cut(struct buf *out, struct span name, size_t columns);
