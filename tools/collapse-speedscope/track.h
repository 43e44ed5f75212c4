/*
 * One of the file's profiles, sampled or evented. Both are read as consecutive
 * intervals, each with one stack, on an axis of time, bytes or a count.
 */
#pragma once

#include "lib/codec/json.h"
#include "lib/collapse/collapse.h"

struct track {
	struct collapse *c;
	struct json_doc *doc;
	const json_t *profile;
	uint64_t number; /* from 1, for messages */
	const struct ids *frames;
	uint32_t root;
	/* A time axis: its unit is 10^power ns, and a weight counts `step` ns.
	 */
	bool is_time;
	int power;
	uint64_t step;
	uint64_t start; /* how long after the file's earliest one it starts */
	bool count_samples; /* weigh each sample as 1, not by its time */
};

bool track_add_sampled(const struct track *track);
bool track_add_evented(const struct track *track);
