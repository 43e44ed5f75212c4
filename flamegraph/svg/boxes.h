/* The static boxes: what shows in an <img>, and without a script. */
#pragma once

#include "selection.h"

/* Writes the boxes, in rows that start `top` pixels down the page. */
void boxes_write(struct writer *writer, const struct graph *graph,
		 struct selection selection, double page_width, double top);

/* A box whose place on the page, in pixels, the caller has worked out. */
struct drawn_box {
	uint32_t frame, color;
	double x, y, width;
	struct span numbers; /* for the tooltip, after the name */
};

void boxes_write_one(struct buf *out, const struct graph *graph,
		     struct drawn_box box);
/* Appends the line that marks a kernel ('k') or inlined ('i') frame. */
void boxes_mark(struct buf *out, char mark, double x, double bottom,
		double width, bool on_dark);
