/* From a chunk's threads, stack traces and classes to frames and nodes. */
#pragma once

#include "jfr.h"

/* Threads take turns, and a stack most resembles its own thread's last one. */
#define TRAILS 61

/* Zero all but the first two fields. */
struct stacks {
	struct jfr *jfr;
	struct chunk *chunk;
	/* Private. A constant is known by its offset. */
	struct map64 method_frames, thread_roots, threads, class_frames;
	struct map64 nodes;	  /* by a thread's root and a stack trace */
	struct keymap key_frames; /* as `method_frames`, by a method's key */
	struct ids frames, trails[TRAILS];
	uint32_t trail_roots[TRAILS];
	struct buf name, part;
};

void stacks_deinit(struct stacks *stacks);
/* Either value may be null. It also calls collapse_thread. */
uint32_t stacks_node(struct stacks *stacks, struct value thread,
		     struct value trace, bool *truncated);
/* The frame for a java.lang.Class: "java.lang.String[]". */
uint32_t stacks_class(struct stacks *stacks, struct value class);
