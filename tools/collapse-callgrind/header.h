/* The "key: value" lines, which say what the costs are. */
#pragma once

#include "lib/collapse/collapse.h"

/* Zero all but `c`. */
struct header {
	struct collapse *c;
	size_t positions; /* the words before a line's costs; 0 means 1 */
	size_t column;	  /* of the chosen event among them */
	uint64_t scale;	  /* from its costs to the unit; 0 before "events:" */
	uint64_t seen;	  /* the self costs of this part, not scaled */
	bool is_xdebug;
	/* Private. */
	bool awaits_total;
	const char *ending; /* the key that ends this producer's files */
};

/* False after reporting. */
bool header_read(struct header *header, struct span key, struct span value);
/* Warns when the last part lacks its ending. */
void header_finish(const struct header *header);
/* Takes the chosen cost from a list of them. False if it is no number. */
bool header_cost(const struct header *header, struct span costs,
		 uint64_t *cost);
