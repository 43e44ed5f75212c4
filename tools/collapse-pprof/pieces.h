/*
 * Finds the node for a packed list of locations, a few locations at a time.
 * Stacks share their root ends, so a small cache of such pieces spares most of
 * the decoding and of the walking through the call tree.
 */
#pragma once

#include "tables.h"

/* Zeroed, it is empty. */
struct pieces {
	struct piece *cache; /* by hash; a collision replaces the entry */
	struct ids frames;
};

/* `list` is leaf first, as in a Sample. False after reporting. */
bool pieces_find_node(struct pieces *pieces, struct tables *tables,
		      struct span list, uint32_t *node);
void pieces_deinit(struct pieces *pieces);
