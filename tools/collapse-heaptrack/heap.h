/* Replays allocations and frees, and weighs the stacks that made them. */
#pragma once

#include "lib/collapse/collapse.h"

enum heap_weight {
	HEAP_PEAK,
	HEAP_LEAKED,
	HEAP_ALLOCATED,
	HEAP_ALLOCATIONS,
};

/* Their names for --weight, in that order, and then NULL. */
extern const char *const heap_weights[];

struct block_kind;

/* Set `c` and `weight`, and zero the rest. */
struct heap {
	struct collapse *c;
	enum heap_weight weight;
	size_t len; /* kinds of block: pairs of a size and a stack */
	/* Private. */
	struct block_kind *kinds;
	size_t cap;
	uint64_t in_use, peak, peaks, time;
	struct ids recent; /* the kinds allocated since `time` */
};

enum heap_weight heap_weight_of(const struct collapse *c);
void heap_add_kind(struct heap *heap, uint64_t size, uint32_t node);
/* Those that return false, but for heap_free, have reported an overflow. */
bool heap_allocate(struct heap *heap, uint32_t kind);
/* False if no block of that kind is in use. */
bool heap_free(struct heap *heap, uint32_t kind);
/* What follows happened at this time, in nanoseconds, or later. */
bool heap_set_time(struct heap *heap, uint64_t time);
/* Adds the weights to the profile. */
bool heap_finish(struct heap *heap);
void heap_deinit(struct heap *heap);
