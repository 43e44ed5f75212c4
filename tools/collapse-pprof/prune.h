/* The drop_frames and keep_frames patterns of a profile.proto. */
#pragma once

#include "pprof.h"

#include "lib/profile/pattern.h"

struct prune {
	struct pattern drop, keep;
	struct map64 dropped; /* by name: 1 or 0 */
};

/* A pattern that cannot be used gets a warning, and then nothing is dropped. */
void prune_init(struct prune *prune, struct reader *in, struct span drop,
		struct span keep);
void prune_deinit(struct prune *prune);
/* False, reported, if a match passed the limit: the counts were wrong. */
bool prune_check(struct prune *prune, struct reader *in);
/* How many frames go from the leaf end of a leaf-first stack. */
size_t prune_count(struct prune *prune, const struct profile *profile,
		   const struct ids *stack);
