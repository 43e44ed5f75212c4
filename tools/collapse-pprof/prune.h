/* The drop_frames and keep_frames patterns of a profile.proto. */
#pragma once

#include "pprof.h"

#include <regex.h>

struct prune {
	regex_t drop, keep;
	bool has_drop, has_keep;
	struct map64 verdicts; /* by name */
};

/* A pattern that cannot be used gets a warning, and then nothing is dropped. */
void prune_init(struct prune *prune, struct reader *in, struct span drop,
		struct span keep);
void prune_deinit(struct prune *prune);
/* How many frames go from the leaf end of a leaf-first stack. */
size_t prune_count(struct prune *prune, const struct profile *profile,
		   const struct ids *stack);
