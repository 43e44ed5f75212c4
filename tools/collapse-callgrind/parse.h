#pragma once

#include "graph.h"

/* Fills the graph with the costs of one event, and declares its unit. */
bool callgrind_read(struct graph *graph, struct collapse *c, struct reader *in);
