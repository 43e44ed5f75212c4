/* Each function's change in weight, and the --fail-above check. */
#pragma once

#include "likeness.h"
#include "noise.h"

#include "lib/profile/functions.h"
#include "lib/view/table.h"

/* The exit status when --fail-above finds a regression. */
#define STATUS_GREW 3

struct changes {
	const struct profile *pair;
	const struct noise *noise;
	bool normalized;
	uint64_t whole[SIDES];
	struct sum *sums[SIDES]; /* by frame */
	struct ids frames;	 /* those with weight on either side */
	/* Private. */
	double deviations;
};

/* One function's self weight or total. */
struct change {
	uint64_t before, after;
	uint64_t size;	/* their difference, without a sign */
	uint64_t noise; /* the largest size that sampling explains */
};

static inline bool change_is_real(struct change change)
{
	return change.size > change.noise;
}

/* `pair` has one frame for each function; both arguments must outlive this. */
void changes_init(struct changes *changes, const struct profile *pair,
		  const struct noise *noise, bool normalize);
void changes_deinit(struct changes *changes);
struct change changes_get(const struct changes *changes, uint32_t frame,
			  bool total);
struct change changes_overall(const struct changes *changes);

/*
 * Reports the functions whose total grew by more than `share` of BEFORE's whole
 * and by more than noise. True when there are none.
 */
bool changes_pass(const struct changes *changes, uint64_t share);
/* Writes the report to standard output. Returns the exit status. */
int changes_report(const struct changes *changes,
		   const struct likeness *likeness,
		   const struct table_options *options);
