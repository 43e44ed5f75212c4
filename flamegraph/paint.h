/* Decides the colour of each box and of the page, and what the legend says. */
#pragma once

#include "graph.h"

/* `map` is NULL without --cp, and otherwise learns the new names. */
void paint_init(struct graph *graph, struct palette_map *map);
/* `waker`: the box stands above a "--" frame. */
uint32_t paint_box(const struct graph *graph, const struct box *box,
		   bool waker);
/* The counts whose change colours a box of a differential graph. */
const uint64_t *paint_counts(const struct graph *graph, const struct box *box);

/* Whether the page turns dark when the system is. */
bool paint_follows_system(const struct settings *settings);
/* The colours of the page otherwise. */
uint32_t paint_background(const struct settings *settings);
uint32_t paint_ink(const struct settings *settings);
