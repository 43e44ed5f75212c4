/* A flame chart of sorted stacks would look like a time line, and be none. */
#pragma once

#include "lib/profile/profile.h"

/* True when the time line is long, and in the byte order of its stacks. */
bool chart_is_sorted(const struct profile *profile);
