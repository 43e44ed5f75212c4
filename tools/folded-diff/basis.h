/*
 * The basis of a comparison: what the weights count once differences in the
 * sampling rate, the unit of time and the length of the runs are taken out.
 */
#pragma once

#include "runs.h"

#include "lib/base/buf.h"

enum per {
	PER_AUTO, /* per second if a duration cut any run */
	PER_RUN,
	PER_SECOND,
};

struct basis {
	/* Set by the caller. */
	enum per per;
	bool shares; /* each run will be scaled to one total */

	bool in_time, per_second;
	/* The weights were scaled, and have more decimals than they had. */
	bool scaled;
	unsigned added_decimals;
	/* What was done, as a sentence; empty if the runs state no facts. */
	struct buf how;
	/* What could not be done, and should be known. */
	struct buf doubts[3];
};

/*
 * Fails, reporting it, if the runs count different things. Otherwise gives them
 * one unit and one number of decimals, and scales their weights to the basis.
 */
bool basis_apply(struct basis *basis, struct runs *runs);
void basis_deinit(struct basis *basis);
