/* The rows of a copied call tree, and the stacks that they stand for. */
#pragma once

#include "lib/collapse/collapse.h"

struct row {
	uint32_t parent; /* an earlier row, or PROFILE_NONE */
	uint32_t frame;	 /* PROFILE_NONE for a row that is not shown */
	bool is_thread;	 /* or a process */
	uint64_t total, self;
	uint64_t total_step, self_step; /* what their last digits are worth */
};

struct rows {
	struct row *at;
	size_t len, cap;
	bool has_self; /* the Allocations instrument has no such column */
};

/* Adds the stacks to the profile. It changes the rows. */
bool tree_collapse(struct rows *rows, struct collapse *c);
