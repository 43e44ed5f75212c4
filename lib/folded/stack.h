/* Private to the folded reader: from a stack's text to its node. */
#pragma once

#include "lib/base/buf.h"
#include "lib/base/hash/memo.h"
#include "lib/profile/profile.h"

struct stack_step {
	size_t end; /* in `text`, after the frame's ";" */
	uint32_t node;
};

/* Remembers the last stack, since the next most often starts the same way. */
struct stack_walker {
	struct profile *profile;
	bool keep_tags;
	/* Private. */
	struct buf text, name;
	struct memo frames; /* by their text */
	struct stack_step *steps;
	size_t depth, cap;
};

void stack_walker_deinit(struct stack_walker *walker);
/* Forgets the last stack, as the tree may have been rebuilt since. */
void stack_walker_restart(struct stack_walker *walker);
/*
 * Finds the node of "main;work". After a last ";" there is no empty frame.
 * False when PROFILE_MAX_DEPTH frames or more are followed by ";".
 */
bool stack_walk(struct stack_walker *walker, struct span stack, uint32_t *node);
/* The node of one more frame, or `parent` if `leaf` is empty. */
uint32_t stack_walk_leaf(struct stack_walker *walker, uint32_t parent,
			 struct span leaf);
