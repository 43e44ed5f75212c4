#include "noise.h"

#include "lib/base/gcd.h"
#include "lib/base/units.h"

#include <math.h>

#define MIN_DEVIATIONS 3.0
/*
 * A common factor is taken for a period if chance gives it once in this many.
 */
#define FACTOR_ODDS 1e12
/* Enough distinct weights to reach those odds with a factor of 2. */
#define FACTOR_WITNESSES 64
/* No profiler takes this many samples: such counts are periods or bytes. */
#define MAX_SAMPLES 1e8

struct factor {
	uint64_t divisor;
	struct map64 weights;
};

static void factor_add(struct factor *factor, const struct tree *tree)
{
	for (uint32_t i = 1; i < tree->node_count && factor->divisor != 1;
	     i++) {
		uint64_t weight = tree->nodes[i].self;

		if (!weight)
			continue;
		factor->divisor = gcd(weight, factor->divisor);
		if (factor->weights.count < FACTOR_WITNESSES)
			map64_set(&factor->weights, weight, 0);
	}
}

/*
 * The sampling period of `count` runs: the common factor of their weights,
 * or 0. A few round counts share a factor too, which would overstate the noise
 * and hide a regression, so it takes many weights or a large factor.
 */
static uint64_t common_period(const struct run *runs, size_t count)
{
	struct factor factor = { 0 };
	double odds;

	for (size_t i = 0; i < count; i++)
		factor_add(&factor, &runs[i].profile.tree);
	odds = pow((double)factor.divisor, (double)factor.weights.count - 1);
	map64_deinit(&factor.weights);
	return odds >= FACTOR_ODDS ? factor.divisor : 0;
}

/* `unit` and `period` are what the runs have in common, or NULL and 0. */
static enum evidence find_step(const struct run *run, const char *unit,
			       uint64_t period, double *step)
{
	const struct profile *profile = &run->profile;
	double one = (double)units_scale(profile->decimals);
	bool counts;

	if (profile->unit)
		unit = profile->unit;
	counts = !unit || strcmp(unit, "samples") == 0;
	if (profile->sampling.samples && profile->sampling.weight) {
		*step = (double)profile->sampling.weight /
			(double)profile->sampling.samples;
		return EVIDENCE_STATED;
	}
	*step = one;
	if (profile->unit && counts && !profile->decimals)
		return EVIDENCE_STATED;
	/* Sizes are often multiples of a page, which is no period. */
	if (unit && strcmp(unit, "bytes") == 0)
		return EVIDENCE_NONE;
	if (!period)
		period = common_period(run, 1);
	if (period) {
		*step = (double)period;
		return EVIDENCE_FACTOR;
	}
	if (counts && (double)profile->tree.total <= MAX_SAMPLES * one &&
	    !profile->decimals)
		return EVIDENCE_ASSUMED;
	return EVIDENCE_NONE;
}

void noise_count_samples(struct runs *runs)
{
	uint64_t period = common_period(runs->at, runs->len);
	const char *unit = NULL;

	for (size_t i = 0; !unit && i < runs->len; i++)
		unit = runs->at[i].profile.unit;
	for (size_t i = 0; i < runs->len; i++) {
		struct run *run = &runs->at[i];
		double step;

		run->evidence = find_step(run, unit, period, &step);
		run->samples = (double)run->profile.tree.total / step;
	}
}

void noise_init(struct noise *noise, const struct runs *runs)
{
	*noise = (struct noise){ .evidence = { EVIDENCE_STATED,
					       EVIDENCE_STATED } };
	for (size_t i = 0; i < runs->len; i++) {
		const struct run *run = &runs->at[i];
		double count = (double)runs->count[run->side];

		if (run->evidence < noise->evidence[run->side])
			noise->evidence[run->side] = run->evidence;
		noise->step[run->side] += run_step(run) / (count * count);
		noise->samples[run->side] += run->samples;
	}
}

bool noise_is_known(const struct noise *noise)
{
	return noise->evidence[BEFORE] != EVIDENCE_NONE &&
	       noise->evidence[AFTER] != EVIDENCE_NONE;
}

/* Steps of a hundredth give the same figure with any system's erfc. */
double noise_deviations(size_t functions)
{
	int hundredths = (int)(MIN_DEVIATIONS * 100);

	while (erfc(hundredths / 100.0 / sqrt(2)) * (double)functions >
	       FALSE_ALARM)
		hundredths++;
	return hundredths / 100.0;
}

/*
 * Counts of samples are Poisson, so a weight with mean m and samples of weight
 * s has variance m * s. If nothing changed both sides have one mean, whose best
 * estimate makes the sum of their variances the expression below.
 */
double noise_deviation(const struct noise *noise, double before, double after,
		       bool normalized)
{
	double before_step = normalized ? noise->step[AFTER] *
						  noise->samples[AFTER] /
						  noise->samples[BEFORE]
					: noise->step[BEFORE];

	if (!noise_is_known(noise))
		return 0;
	return sqrt(before * noise->step[AFTER] + after * before_step);
}
