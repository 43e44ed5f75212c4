/*
 * Noise between runs: how far a function's mean weight moves by chance, judged
 * by how its weight varies within each side. folded-diff(1) gives the model.
 */
#pragma once

#include "noise.h"

#include "lib/profile/functions.h"

/* One run's weights by function. */
struct tally {
	enum side side;
	double scale; /* what brings them to the scale of the side's mean */
	uint32_t count;
	uint32_t *frames; /* of the pair, or PROFILE_NONE if it has no weight */
	struct sum *sums;
};

/* All that is known of the runs. The arrays of `means` are by frame. */
struct spread_input {
	const struct tally *tallies;
	size_t runs[SIDES];
	const struct sum *means[SIDES];
	uint32_t frame_count;
	const struct ids *frames; /* those with weight on either side */
	const struct noise *noise;
};

/*
 * By frame, the largest change of the self weight and of the total that noise
 * explains. It needs more than one run on some side. The caller frees it.
 */
struct sum *spread_limits(const struct spread_input *input);
