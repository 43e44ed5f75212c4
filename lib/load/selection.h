/* The options --from, --to and --thread, which choose among a profile's
 * samples. */
#pragma once

#include "lib/profile/pattern.h"

/* Start from SELECTION_ALL. */
struct selection {
	uint64_t from, to; /* nanoseconds from the first sample */
	bool has_span;
	struct pattern *threads;
	size_t thread_count, thread_cap;
};

#define SELECTION_ALL                                                          \
	{                                                                      \
		.to = UINT64_MAX                                               \
	}

option_fn selection_set_from, selection_set_to, selection_add_thread;

/* The three rows of an option table. */
/* clang-format off */
#define SELECTION_OPTIONS(selection)                                           \
	{ "from", 0, "SECONDS", "start this long after the first sample",      \
	  selection_set_from, selection },                                     \
	{ "to", 0, "SECONDS", "stop this long after the first sample",         \
	  selection_set_to, selection },                                       \
	{ "thread", 0, "RE|ID",                                                \
	  "keep the threads with a matching name, or this id; repeatable",     \
	  selection_add_thread, selection }
/* clang-format on */

/* True if any was given: then load the profile with LOAD_TIMES. */
static inline bool selection_given(const struct selection *selection)
{
	return selection->has_span || selection->thread_count;
}

/* False after reporting wrong usage. */
bool selection_check(const struct selection *selection);
/*
 * Keeps the chosen samples, or everything if no option was given. Fails, and
 * reports it, when the profile has no times or nothing is left.
 */
bool selection_apply(struct selection *selection, struct profile *profile);
/* Reports that `option` needs times, if the profile has none. */
bool selection_need_times(const struct profile *profile, const char *option);
void selection_deinit(struct selection *selection);
