/* Keeps the static picture small: the viewer has all that it leaves out. */
#pragma once

#include "flamegraph/graph.h"

/* In pixels, of a grey bar that stands for narrow boxes. */
#define THINNEST_BAR 0.5

/* Which boxes are drawn. */
struct selection {
	uint64_t least; /* weight */
	uint32_t rows;
	bool too_deep; /* boxes that are wide enough lie beyond the rows */
	size_t count;
};

struct selection selection_make(const struct graph *graph, double page_width);
