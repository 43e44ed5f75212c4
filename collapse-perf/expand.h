/* --inline and --context: the stacks go through symbolize and come back. */
#pragma once

#include "lib/profile.h"

/* Replaces the located profile with the named one. Reports a failure. */
bool perf_expand(struct profile *profile, bool context);
