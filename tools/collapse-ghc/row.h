/* The rows of the tree in a text report. */
#pragma once

#include "ghc.h"

/* What the tree's header says. */
struct layout {
	size_t margin;	      /* spaces before the header; normally none */
	size_t module_column; /* in code points */
	bool has_source, has_ticks;
};

struct row {
	size_t depth; /* unknown when the label is empty */
	struct span label, module;
	/* Own costs, with time and allocation in per mille. */
	uint64_t costs[WEIGHT_COUNT];
	/* Time and allocation with the children's. */
	uint64_t inherited[2];
};

/* False for any other line, such as the header of the flat summary. */
bool layout_parse(struct span line, struct layout *layout);
bool row_parse(const struct layout *layout, struct span line, struct row *row);
