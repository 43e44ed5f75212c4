/* The static boxes: what shows in an <img>, in print and without a script. */
#pragma once

#include "selection.h"

/* Appends the boxes, in rows that start `top` pixels down the page. */
void boxes_write(struct buf *out, const struct graph *graph,
		 struct selection selection, double page_width, double top);
/* Appends the line that marks a kernel ('k') or inlined ('i') frame. */
void boxes_mark(struct buf *out, char mark, double x, double bottom,
		double width, bool on_dark);
