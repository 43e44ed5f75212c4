/* From a chunk's threads, stack traces and classes to frames and nodes. */
#pragma once

#include "jfr.h"

/* Zero all but the first two fields. */
struct stacks {
	struct jfr *jfr;
	struct chunk *chunk;
	/* Private. A constant is known by its offset. */
	struct map64 method_frames, thread_roots, class_frames;
	struct map64 nodes; /* by a thread's root and a stack trace */
	struct ids frames, trail;
	uint32_t trail_root;
	struct buf name, part;
};

void stacks_deinit(struct stacks *stacks);
/* Either value may be null. */
uint32_t stacks_node(struct stacks *stacks, struct value thread,
		     struct value trace, bool *truncated);
/* The frame for a java.lang.Class: "java.lang.String[]". */
uint32_t stacks_class(struct stacks *stacks, struct value class);
