/* The formats that folded-export writes. */
#pragma once

#include "lib/io/writer.h"
#include "lib/profile/profile.h"

/* A profile's stacks in an order that does not depend on that of the input. */
struct job {
	const struct profile *profile;
	const char *name, *type; /* NULL unless the user gave them */
	/*
	 * First the `timed_count` that have times: the heaviest thread first,
	 * and each in order of time. Then the other weight: one for each stack,
	 * or for each run of a stack where the profile has only an order.
	 */
	struct sample *samples;
	size_t sample_count, timed_count;
	struct ids frames; /* those in use */
	uint32_t *numbers; /* by frame: its place in `frames` */
};

/* The profile loses its binaries and addresses, and must outlive the job. */
void job_init(struct job *job, struct profile *profile);
void job_deinit(struct job *job);

/* Each returns false, having reported why, before it writes anything. */
typedef bool export_fn(const struct job *job, struct writer *out);
export_fn export_pprof, export_speedscope;
