/*
 * The static picture of a flame chart that has times: a time axis, and under it
 * a lane for each thread, with gaps where it did not run.
 */
#pragma once

#include "flamegraph/graph.h"

/*
 * Appends the axis and the threads' names to `text` and the boxes to `boxes`,
 * from `top` pixels down the page. Returns where they end.
 */
double lanes_write(struct buf *text, struct buf *boxes,
		   const struct graph *graph, double page_width, double top);
