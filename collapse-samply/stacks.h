/* Turns rows of samply's stack table into nodes of the profile. */
#pragma once

#include "libs.h"
#include "tables.h"

#include "lib/collapse/collapse.h"

struct stack_node;

/* Zero the private fields. */
struct stacks {
	struct collapse *c;
	struct libs *libs;
	const struct tables *tables;
	bool locations, mark_kernel, mark_jit;
	int64_t kernel_category; /* TABLE_NONE if there is none */
	/* Private. */
	struct ids frames, path, saved_frames;
	struct stack_node *nodes;
	size_t node_cap;
	bool has_jit;
	struct buf name, scratch;
};

/* Call whenever the tables have been read. */
void stacks_reset(struct stacks *stacks);
/* The node for a row, or for TABLE_NONE, under the node of its thread. */
uint32_t stacks_node(struct stacks *stacks, uint32_t root, int64_t row);
void stacks_deinit(struct stacks *stacks);
