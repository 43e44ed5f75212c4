/* Sampling noise: how much two profiles of one program differ by chance. */
#pragma once

#include "runs.h"

/* What to tell the user when noise_is_known is false. */
#define NOISE_UNKNOWN                                                          \
	"the number of samples is not known, so no change counts as noise; "   \
	"for sampled profiles, collapse with --meta"

/* The false-positive rate: the chance of reporting any change in equal runs. */
#define FALSE_ALARM 0.01

struct noise {
	enum evidence evidence[SIDES]; /* the least sure of the side's runs */
	double step[SIDES];    /* what one sample adds to the side's mean */
	double samples[SIDES]; /* of all its runs */
};

/* Sets each run's `samples` and `evidence`, from its weights as recorded. */
void noise_count_samples(struct runs *runs);
/* Looks at the runs once they have one basis. */
void noise_init(struct noise *noise, const struct runs *runs);
bool noise_is_known(const struct noise *noise);
/* How many standard deviations count as noise among that many functions. */
double noise_deviations(size_t functions);
/*
 * One standard deviation of the difference of two weights, of which `before`
 * may have been `normalized`. 0 when the noise is not known.
 */
double noise_deviation(const struct noise *noise, double before, double after,
		       bool normalized);
