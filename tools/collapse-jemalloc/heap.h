/* A heap profile, held until the memory map at its end has been read. */
#pragma once

#include "lib/collapse/collapse.h"

struct heap_stack {
	size_t first, end; /* in `addresses`, leaf first */
	uint64_t weight;
};

/* Zeroed, it is empty. */
struct heap {
	struct heap_stack *stacks;
	uint64_t *addresses;
	size_t stack_count, stack_cap, address_count, address_cap;
	struct buf symbols, map; /* their lines */
};

void heap_deinit(struct heap *heap);
bool heap_collapse(const struct heap *heap, struct collapse *c,
		   bool all_frames);
