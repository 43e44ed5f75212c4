/* The data inside the SVG, which the viewer draws from. */
#pragma once

#include "flamegraph/graph.h"

/* Stands in for the frames that are pruned. */
#define PRUNED_NAME "[pruned]"

/*
 * Appends the graph's layout as <pep:profile>, whose form flamegraph(1) fixes.
 * `sorted` is from layout_sort_frames and must hold `pruned_frame`.
 */
void embed_profile(struct buf *out, struct graph *graph, const uint32_t *sorted,
		   uint32_t pruned_frame);
/* Appends <pep:viewer>, which only the script in the same file reads. */
void embed_viewer(struct buf *out, const struct graph *graph);
/* Appends a sentence on what was pruned, if anything was. */
void embed_warning(struct buf *out, const struct graph *graph);
/* Appends lines in as many <pep:NAME> as keep each well within XML limits. */
void embed_lines(struct buf *out, const char *name, struct span lines);
