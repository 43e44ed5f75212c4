/* The static boxes: what shows in an <img>, in print and without a script. */
#pragma once

#include "graph.h"

/* Which boxes are drawn. */
struct selection {
	uint64_t least; /* weight */
	uint32_t rows;
	bool too_deep; /* boxes that are wide enough lie beyond the rows */
	size_t count;
};

struct selection boxes_select(const struct graph *graph, double page_width);
/* Appends the boxes, in rows that start `top` pixels down the page. */
void boxes_write(struct buf *out, const struct graph *graph,
		 struct selection selection, double page_width, double top);
/* Appends the line that marks a kernel ('k') or inlined ('i') frame. */
void boxes_mark(struct buf *out, char mark, double x, double bottom,
		double width, bool on_dark);
