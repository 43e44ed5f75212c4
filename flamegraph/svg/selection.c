#include "selection.h"

#include <math.h>

#include "lib/base/mem.h"

/*
 * Without --minwidth, boxes are at least FINEST pixels wide, and up to COARSEST
 * if that keeps them to USUAL_BOXES. Rows are cut to keep them to MOST_BOXES.
 */
#define FINEST 0.1
#define COARSEST 3.0
#define USUAL_BOXES 4000
#define MOST_BOXES 30000
#define MOST_ROWS 1000

/* The least weight that is this share of the width, and never 0. */
static uint64_t weight_of(const struct graph *graph, double share)
{
	/* A box of exactly the width asked for must not be lost to rounding. */
	double weight = ceil((double)graph->whole * share * (1 - 1e-12));

	return weight >= 0x1p64 ? UINT64_MAX
	       : weight < 1	? 1
				: (uint64_t)weight;
}

static uint64_t default_least(const struct graph *graph, double width)
{
	const struct layout *layout = &graph->layout;
	uint64_t finest = weight_of(graph, FINEST / width);
	uint64_t coarsest = weight_of(graph, COARSEST / width), cutoff;
	uint64_t *weights = mem_alloc(layout->box_count, sizeof *weights);
	size_t count = 0;

	for (uint32_t i = 0; i < layout->box_count;) {
		const struct box *box = &layout->boxes[i];
		bool kept = box->weight >= finest && box->depth < MOST_ROWS;

		if (kept)
			weights[count++] = box->weight;
		i = layout_next(layout, i, kept);
	}
	cutoff = layout_cutoff(weights, count, USUAL_BOXES);
	free(weights);
	return cutoff >= coarsest ? coarsest : cutoff ? cutoff + 1 : finest;
}

struct selection selection_make(const struct graph *graph, double page_width)
{
	const struct min_width *min = &graph->settings->min_width;
	const struct layout *layout = &graph->layout;
	double width = page_width - 2 * MARGIN;
	size_t in_row[MOST_ROWS + 1] = { 1 };
	uint64_t narrow[MOST_ROWS + 1] = { 0 }; /* weight, by row */
	struct selection s = {
		.least = !min->given
				 ? default_least(graph, width)
				 : weight_of(graph,
					     min->value / (min->percent
								   ? 100
								   : width)),
	};

	for (uint32_t i = 1; i < layout->box_count;) {
		const struct box *box = &layout->boxes[i];
		bool kept = box->weight >= s.least && box->depth <= MOST_ROWS;

		if (kept)
			in_row[box->depth]++;
		else if (box->depth <= MOST_ROWS)
			narrow[box->depth] += box->weight;
		i = layout_next(layout, i, kept);
	}
	while (s.rows < MOST_ROWS && in_row[s.rows] &&
	       (min->given || s.count < MOST_BOXES))
		s.count += in_row[s.rows++];
	s.too_deep = in_row[s.rows] > 0;
	/* The top row may hold nothing but grey bars. */
	if (!min->given && !s.too_deep && s.rows < MOST_ROWS &&
	    narrow[s.rows] >= weight_of(graph, THINNEST_BAR / width))
		s.rows++;
	return s;
}
