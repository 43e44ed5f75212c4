/* The facts of recordings: how they add up, and their "# meta recording". */
#pragma once

#include "lib/base/buf.h"
#include "lib/profile/profile.h"

/* How long it ran, in nanoseconds; 0 if unknown. */
static inline uint64_t recording_length(const struct recording *recording)
{
	return recording->length ? recording->length : recording->span;
}

/*
 * Adds the facts of another recording, whose strings it copies. A rate or a
 * length that only one of the two has is unknown for both. `first` says that
 * the profile held no recording yet.
 */
void recording_add(struct profile *profile, struct recording more, bool first);

/* Adds the fields of a record to `to`, whose strings the profile will own. */
void recording_read(struct profile *profile, struct recording *to,
		    struct span fields);
/* Appends the fields that are known. */
void recording_write(const struct recording *recording, struct buf *fields);
