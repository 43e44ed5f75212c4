/* The data inside the SVG, which the viewer draws from. */
#pragma once

#include "flamegraph/graph.h"

/*
 * Appends the graph's layout as <pep:profile>, whose form flamegraph(1) fixes.
 * `sorted` is from layout_sort_frames and must hold `pruned_frame`. `located`
 * is from embed_located, or empty.
 */
void embed_profile(struct buf *out, struct graph *graph, const uint32_t *sorted,
		   uint32_t pruned_frame, struct span located);
/*
 * Appends what the source pane needs: the stacks line by line, their times and
 * the text. The graph's layout must be of the frames of its places.
 */
void embed_located(struct buf *out, const struct graph *graph);
/* Appends <pep:viewer>, which only the script in the same file reads. */
void embed_viewer(struct buf *out, const struct graph *graph);

/* The parts of those. */

/* `lines` gives the number of each node's line among the embedded stacks. */
void embed_times(struct buf *out, const struct graph *graph,
		 const uint32_t *lines, size_t line_count);
/* `indexes` gives each listed frame's index in `graph->listed`. */
void embed_places(struct buf *out, const struct graph *graph,
		  const uint32_t *indexes);
void embed_records(struct buf *out, const struct profile *profile);
void embed_source(struct buf *out, const struct graph *graph);
/* Appends lines in as many <pep:NAME> as keep each well within XML limits. */
void embed_lines(struct buf *out, const char *name, struct span lines);
/* Appends ` name="value"`, escaped as a name is, unless the value is empty. */
void embed_attribute(struct buf *out, const char *name, struct span value);
