/* Each function's change in weight, and the --fail-above check. */
#pragma once

#include "basis.h"
#include "likeness.h"
#include "noise.h"

#include "lib/profile/functions.h"
#include "lib/view/table.h"

/* The exit status when --fail-above finds a regression. */
#define STATUS_GREW 3
#define MAX_NOTES 6
/* Follows "with". */
#define ONE_RUN                                                                \
	"one run a side, the noise between runs is not known, and a change "   \
	"may be that; give several runs with --before and --after"

/* The runs, and all that was done to compare them. */
struct comparison {
	struct runs runs;
	struct profile pair; /* differential: each side's mean */
	struct basis basis;
	struct noise noise;
	struct likeness likeness;
	struct buf renumbering; /* a note on closures, or empty */
};

/* Lists what the user should know, and returns how many notes that is. */
size_t comparison_notes(const struct comparison *c,
			const struct buf *notes[MAX_NOTES]);

struct changes {
	const struct comparison *of;
	const struct profile *pair;
	bool normalized;
	uint64_t whole[SIDES];
	struct sum *sums[SIDES]; /* by frame, and after those the whole */
	struct ids frames;	 /* those with weight on either side */
	/* Set by changes_judge. */
	bool judged;
	struct ids culprits; /* the likeliest first */
	size_t excused;	     /* how many grew as much, but within noise */
	/* Private. */
	double deviations;
	struct sum *limits; /* as `sums`; NULL with one run a side */
};

/* One function's self weight or total. */
struct change {
	uint64_t before, after;
	uint64_t size;	/* their difference, without a sign */
	uint64_t noise; /* the largest size that chance explains */
};

static inline bool change_is_real(struct change change)
{
	return change.size > change.noise;
}

static inline bool changes_know_noise(const struct changes *changes)
{
	return changes->limits || noise_is_known(&changes->of->noise);
}

/* The pair has one frame for each function. `c` must outlive this. */
void changes_init(struct changes *changes, struct comparison *c,
		  bool normalize);
void changes_deinit(struct changes *changes);
struct change changes_get(const struct changes *changes, uint32_t frame,
			  bool total);
struct change changes_overall(const struct changes *changes);

/* Appends a weight for people, as table_weight or, `with_unit`, table_amount.
 */
void changes_add_weight(struct buf *out, const struct changes *changes,
			uint64_t weight, bool with_unit);
/* Appends "4 s to 6 s" or "4 to 6 samples per second". */
void changes_add_range(struct buf *out, const struct changes *changes,
		       struct change change);

/*
 * Finds the culprits: the functions whose total grew by more than `share` of
 * BEFORE's whole and by more than noise.
 */
void changes_judge(struct changes *changes, uint64_t share);
/* Appends "work grew by 20.00% of BEFORE's whole, from 4 s to 6 s". */
void changes_add_culprit(struct buf *out, const struct changes *changes,
			 uint32_t frame);
/* Reports the culprits. True when there are none. */
bool changes_pass(const struct changes *changes);
/* Writes the report to standard output. Returns the exit status. */
int changes_report(const struct changes *changes,
		   const struct table_options *options);
