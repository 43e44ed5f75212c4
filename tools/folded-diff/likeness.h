/* Whether two profiles can be compared at all, and if not, why. */
#pragma once

#include "pair.h"

#include "lib/base/buf.h"

#define LIKENESS_NOTES 2

struct likeness {
	/* The root frames of a renamed process, or PROFILE_NONE. */
	uint32_t roots[SIDES];
	/* One side has a frame, such as a thread's, under the other's root. */
	bool extra_root;
	/* What the user should know; those that do not apply are empty. */
	struct buf notes[LIKENESS_NOTES];
};

/* Looks for a renamed process. */
void likeness_init(struct likeness *likeness, const struct profile *pair);
void likeness_deinit(struct likeness *likeness);
/*
 * Moves the stacks of a renamed process, if there is one, to its new name in
 * `profile`, which is the pair or one of the runs.
 */
void likeness_match_roots(const struct likeness *likeness,
			  const struct profile *pair, struct profile *profile);
/* Fills in the notes. `matched` says that likeness_match_roots has run. */
void likeness_explain(struct likeness *likeness, const struct profile *pair,
		      bool matched);
/* Fails, reporting it, when one run's unit is unknown and seems another. */
bool likeness_check_units(const struct runs *runs);
