/* The recordings that are compared: one or more runs on each of two sides. */
#pragma once

#include "lib/profile/profile.h"

enum side {
	BEFORE,
	AFTER,
	SIDES,
};

/* Where the weight of one sample came from; the surest is last. */
enum evidence {
	EVIDENCE_NONE,	  /* the weights are not samples: no noise is known */
	EVIDENCE_FACTOR,  /* all weights are multiples of one period */
	EVIDENCE_ASSUMED, /* bare counts, taken as samples */
	EVIDENCE_STATED,  /* a "# meta" record */
};

struct run {
	const char *path;
	enum side side;
	struct profile profile;
	/* How many samples its weight stands for, unless EVIDENCE_NONE. */
	double samples;
	enum evidence evidence;
};

/* Zeroed, it is empty. The runs of a side are together, BEFORE's first. */
struct runs {
	struct run *at;
	size_t len, cap;
	size_t count[SIDES];
};

static inline bool runs_repeat(const struct runs *runs)
{
	return runs->len > SIDES;
}

/* The weight of one sample; 0 if unknown. */
static inline double run_step(const struct run *run)
{
	return run->evidence == EVIDENCE_NONE
		       ? 0
		       : (double)run->profile.tree.total / run->samples;
}

void runs_add(struct runs *runs, enum side side, const char *path);
void runs_deinit(struct runs *runs);
/* False after reporting wrong usage: a file that counts as two runs. */
bool runs_check(const struct runs *runs);
/* Reads every run, with the flags of load_files. False, reported, on failure.
 */
bool runs_load(struct runs *runs, unsigned flags);
/* What a message calls a run: "BEFORE", or its path if the side has several. */
const char *runs_name(const struct runs *runs, const struct run *run);
