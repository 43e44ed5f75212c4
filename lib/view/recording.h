/* What a viewer says of a recording. Each text may hold any byte. */
#pragma once

#include "lib/profile/profile.h"

/* Adds short phrases: the profiler, the event, the rate, the length. */
void recording_list_facts(struct strtab *facts, const struct profile *profile);
/* Adds sentences on all that changes how the profile must be read. */
void recording_list_warnings(struct strtab *warnings,
			     const struct profile *profile);
/* What follows a total, such as "in use" for a heap; or NULL. */
const char *recording_weight_type(const struct profile *profile);
