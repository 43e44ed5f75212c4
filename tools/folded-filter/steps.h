/* The filters: each rebuilds a profile in place. */
#pragma once

#include "lib/profile/pattern.h"

struct step;

/* Returns false when the step's pattern or name matched no frame. */
typedef bool step_fn(struct profile *profile, struct step *step);

/* One filter, as the command line gave it. */
struct step {
	step_fn *apply;
	const char *option;
	const char *value;	/* NULL for a flag */
	struct pattern pattern; /* --focus, --ignore, --hide, --rename */
	struct span text;	/* --rename */
	uint64_t share;		/* --min-share */
};

step_fn step_focus, step_ignore, step_hide, step_base, step_fold_recursion,
	step_reverse, step_rename, step_root, step_min_share, step_no_marks,
	step_demangle, step_own;
