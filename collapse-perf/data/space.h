/*
 * An address space. A change takes time in the logarithm of its size, and a
 * copy none, since copies share all that they have in common.
 */
#pragma once

#include <stdint.h>

struct mapping {
	uint64_t start, end;
	uint64_t bias; /* a run-time address less its address in the object */
	uint32_t object;
};

struct space_node;

/* Zeroed, it is empty. */
struct space {
	struct space_node *root;
	uint64_t version; /* for the caller; copies keep it */
};

void space_deinit(struct space *space);
/* Changes to either do not reach the other. Each needs its space_deinit. */
struct space space_copy(const struct space *space);
/* Replaces whatever parts of older mappings the new one overlaps. */
void space_map(struct space *space, struct mapping added);
/* NULL when nothing is mapped there. It lasts until the space changes. */
const struct mapping *space_find(const struct space *space, uint64_t address);
