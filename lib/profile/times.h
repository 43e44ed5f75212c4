/*
 * A profile's samples: when each was taken, and on which thread. Times are
 * nanoseconds from the recording's first sample, and no filter moves that
 * origin. A stack may weigh more than its samples; the rest has no time.
 */
#pragma once

#include "lib/profile/profile.h"

/* The finest step, in nanoseconds. Steps are powers of ten. */
#define TIMES_FINEST_STEP 1000
/* A time line has fewer steps than this, and no more samples. */
#define TIMES_LIMIT 10000000
#define THREAD_NO_ID (-1)

/* True when `tree.samples` hold times and threads. */
static inline bool profile_has_times(const struct profile *profile)
{
	return profile->tree.step && profile->tree.sample_count;
}

/*
 * From now on profile_add_sample keeps times, to `step` nanoseconds or more
 * coarsely. Samples that had only an order are forgotten; their weight stays.
 */
void profile_keep_times(struct profile *profile, uint64_t step);
/* Makes room for that many more samples at once, if times are kept. */
void profile_expect_samples(struct profile *profile, size_t count);
/* Forgets the times and the threads' part in them. The weights stay. */
void profile_drop_times(struct profile *profile);
/* Raises `tree.step` until time `last` is within the limit of steps. */
void profile_fit_step(struct profile *profile, uint64_t last);
/*
 * Puts the samples in order of time, fits `tree.step` to them, and rounds their
 * times down to it. Readers do this.
 */
void profile_settle_times(struct profile *profile);
/* Puts the samples in order of time, from sample `first` on. Stable. */
void profile_sort_samples(struct profile *profile, size_t first);

/* The index of the thread with these ids and this name, made if it is new. */
uint32_t profile_thread(struct profile *profile, int64_t pid, int64_t tid,
			struct span name);
/*
 * The same within one recording, where a tid is one thread whatever it is
 * called: it takes the last name that is not empty.
 */
uint32_t profile_live_thread(struct profile *profile, int64_t pid, int64_t tid,
			     struct span name);
/* Orders threads by pid, tid and name, as strcmp orders strings. */
int thread_compare(const struct sampled_thread *a,
		   const struct sampled_thread *b);
/* Ends a recording: the same ids will mean other threads from now on. */
void profile_end_threads(struct profile *profile);

/*
 * Keeps the samples from `from` up to but not at `to`, of the threads that are
 * true in `threads`, or of all with NULL. Weight that has no time goes too.
 */
void profile_select(struct profile *profile, uint64_t from, uint64_t to,
		    const bool *threads);
