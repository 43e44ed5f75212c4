/* Numbers as text. The viewer's format.js must give the same words. */
#pragma once

#include "flamegraph/graph.h"

/* Whether --factor leaves every count of the graph within 64 bits. */
bool numbers_fit(const struct graph *graph);
/* "1,234 samples" or "1.24 s", after --factor and --countname. */
void numbers_count(struct buf *out, const struct graph *graph, uint64_t weight);
/* "533 samples, 53.30%", and what changed if the graph is differential. */
void numbers_of_box(struct buf *out, const struct graph *graph,
		    const struct box *box);
/* Appends a note on the weight of frames that only the other side has. */
void numbers_unseen(struct buf *out, const struct layout *layout);
/* Appends a length, to a hundredth of a pixel. */
void numbers_pixels(struct buf *out, double pixels);
/* Appends ` name="12.5"`. */
void numbers_attribute(struct buf *out, const char *name, double pixels);
