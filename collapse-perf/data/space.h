/*
 * An address space: a set of mappings that do not overlap. A change takes O(log
 * n), and a copy O(1), as copies share their common nodes.
 */
#pragma once

#include <stdint.h>

struct mapping {
	uint64_t start, end;
	uint64_t bias; /* a run-time address less its address in the dso */
	uint32_t dso;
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
