/* The formats that folded-export writes. */
#pragma once

#include "lib/io/writer.h"
#include "lib/profile/profile.h"

/* A profile's stacks in an order that does not depend on that of the input. */
struct job {
	const struct profile *profile;
	const char *name, *type; /* NULL unless the user gave them */
	/* One for each stack, or for each run of a stack in a time line. */
	struct sample *samples;
	size_t sample_count;
	struct ids frames; /* those in use */
	uint32_t *numbers; /* by frame: its place in `frames` */
};

/* The profile must have no locations, and outlive the job. */
void job_init(struct job *job, struct profile *profile);
void job_deinit(struct job *job);

/* Each returns false, having reported why, before it writes anything. */
typedef bool export_fn(const struct job *job, struct writer *out);
export_fn export_pprof, export_speedscope;
