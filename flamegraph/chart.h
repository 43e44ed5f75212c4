/* Detects a flame chart whose lines were sorted, and so are no time line. */
#pragma once

#include "lib/profile/profile.h"

/* For an `ordered` profile: whether its lines look as sort(1) leaves them. */
bool chart_is_sorted(const struct profile *profile);
