/*
 * The maps of one input. Entries are kept until its end: only then is it known
 * which map has stacks, and which of an entry's two stacks is the kernel's.
 */
#pragma once

#include "lib/collapse/collapse.h"

struct map {
	bool has_stacks;
	bool unweighable;     /* its values are histograms or strings */
	int64_t kernel_first; /* evidence that kstack precedes ustack */
};

struct entry {
	uint32_t map, root; /* `root` is the node of its other keys */
	uint64_t value;
	size_t first, second, end; /* in `frames`: its two stacks */
};

struct maps {
	struct collapse *c;
	/* Private. */
	struct strtab names, lines;
	struct map *at;
	struct entry *entries, open;
	size_t cap, entry_count, entry_cap;
	struct ids frames, line_frames, line_sides;
	bool in_stack;
	size_t braces; /* open records, as in "{ .comm = app, .stack =" */
	int64_t sides[2];
};

void maps_deinit(struct maps *maps);

/* Starts an entry of the map "@name", dropping any that was not ended. */
void maps_begin(struct maps *maps, struct span name);
/* Adds keys that are no stacks, from text with `separator` between them. */
void maps_keys(struct maps *maps, struct span text, const char *separator);
/* Adds a caller, from a trimmed line. Fails past the depth limit. */
bool maps_frame(struct maps *maps, struct span line);
void maps_end(struct maps *maps, uint64_t value);
/* Ends an entry whose value is not a number. */
void maps_end_unweighable(struct maps *maps);

/* Adds the map `wanted` to the profile; for NULL, the first with stacks. */
bool maps_add(struct maps *maps, const char *wanted);
