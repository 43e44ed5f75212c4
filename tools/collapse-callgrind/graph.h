/* A call graph: functions with their self costs, and calls between them. */
#pragma once

#include "lib/collapse/collapse.h"

/* The function that stands for whatever calls the roots. */
#define GRAPH_TOP 0u

struct function {
	uint32_t frame;
	uint64_t self;
};

/* All calls from one function to another, with all that the callee did. */
struct call {
	uint32_t caller, callee;
	uint64_t cost;
};

/* Zeroed, it is empty. */
struct graph {
	struct function *functions; /* GRAPH_TOP is the first */
	struct call *calls;
	uint32_t function_count, call_count;
	/* Private. */
	size_t function_cap, call_cap;
	struct map64 pairs;
};

void graph_deinit(struct graph *graph);
uint32_t graph_add_function(struct graph *graph, uint32_t frame);
void graph_add_call(struct graph *graph, uint32_t caller, uint32_t callee,
		    uint64_t cost);
/* Adds each self cost to the profile, under the callers that are certain. */
bool graph_collapse(struct graph *graph, struct collapse *c);

/* Costs in recursion are counted at each level, so their sums may not fit. */
static inline uint64_t cost_sum(uint64_t a, uint64_t b)
{
	return a + b < a ? UINT64_MAX : a + b;
}
