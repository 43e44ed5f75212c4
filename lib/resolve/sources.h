/*
 * Where names come from. Each of these names what it can of a target's open
 * sites, and sets the target's problem when the user should hear of one.
 */
#pragma once

#include "lib/resolve/target.h"

/* Calls `fn`, side by side, with each program or library that is still open. */
void targets_each_file(struct targets *targets, unsigned threads,
		       void (*fn)(struct target *target, void *arg), void *arg);

/* A program, a library or the vDSO. */
void file_name_sites(struct target *target);
void jit_name_sites(struct target *target);
/* The same from the text of a map. */
void jit_read_map(struct target *target, struct span text);

/* The running kernel. Zeroed, nothing of it has been read yet. */
struct kernel {
	struct buf kallsyms;
	bool read;
};

void kernel_name_sites(struct kernel *kernel, struct target *target);
void kernel_deinit(struct kernel *kernel);
/* Whether the module's "release" field is that of the running kernel. */
bool kernel_release_matches(const struct target *target);

/* Takes names from the profile's "# symbol" records. */
void portable_read(struct targets *targets, const struct profile *profile);
/*
 * Removes those records, and the warnings of unnamed frames if those are looked
 * up again.
 */
void portable_drop_records(struct profile *profile,
			   const struct resolve_options *options);
/* Sets each target's `portable`, and adds such records for all its sites. */
void portable_write(struct targets *targets, struct profile *profile);

/* The steps that follow the lookups, in their order. */

/* Gives the sites that no source has named their made names. */
void use_made_names(struct targets *targets);
/* Finds the inlined frames of the input that would now stand twice. */
void drop_repeated_inlines(struct targets *targets);
/* One warning for each kind of problem, however many modules have it. */
void report_problems(const struct targets *targets,
		     const struct resolve_options *options);
/* The same as records of the profile, which name no folder. */
void record_problems(const struct targets *targets, struct profile *profile);
/*
 * Replaces each located frame with its site's functions; under --embed only
 * renames it. False, after reporting, when a stack would get too deep.
 */
bool rewrite_frames(struct profile *profile, const struct targets *targets,
		    const struct resolve_options *options);
