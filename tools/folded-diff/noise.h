/* Sampling noise: how much two profiles of one program differ by chance. */
#pragma once

#include "pair.h"

/* What to tell the user when noise_is_known is false. */
#define NOISE_UNKNOWN                                                          \
	"the number of samples is not known, so no change counts as noise; "   \
	"for sampled profiles, collapse with --meta"

/* Where the weight of one sample came from. */
enum evidence {
	EVIDENCE_NONE,	  /* the weights are not samples: no noise is known */
	EVIDENCE_STATED,  /* a "# meta" record */
	EVIDENCE_FACTOR,  /* all weights are multiples of one period */
	EVIDENCE_ASSUMED, /* bare counts, taken as samples */
};

struct noise {
	enum evidence evidence[SIDES];
	double step[SIDES]; /* the weight of one sample */
	double samples[SIDES];
};

/* Looks at the two profiles before they are joined. */
void noise_init(struct noise *noise, const struct profile sides[SIDES]);
bool noise_is_known(const struct noise *noise);
/* How many standard deviations count as noise among that many functions. */
double noise_deviations(size_t functions);
/*
 * One standard deviation of the difference of two weights, of which `before`
 * may have been `normalized`. 0 when the noise is not known.
 */
double noise_deviation(const struct noise *noise, uint64_t before,
		       uint64_t after, bool normalized);
