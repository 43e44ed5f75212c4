/* Stacks go through symbolize, from our own folder, and come back. */
#pragma once

#include "lib/profile/profile.h"

bool perf_can_symbolize(void);
/*
 * Replaces the located profile with the named one. `flags` are symbolize's, and
 * end in NULL. Reports a failure.
 */
bool perf_symbolize(struct profile *profile, const char *const *flags);
/* The same for --inline, and for --context. */
bool perf_expand(struct profile *profile, bool context, unsigned name_flags);
