/* The processes that are recorded: those that were named, and descendants. */
#pragma once

#include "runtime.h"

#include "lib/base/hash/map64.h"
#include "lib/base/ids.h"
#include "lib/os/job/job.h"

struct member {
	struct process process; /* as last seen */
	bool alive;
	uint32_t origin; /* the first member that it descends from, or itself */
	/* The last and the first that it was seen to run, or NULL. */
	const struct runtime *runtime, *first_runtime;
	bool interprets; /* it runs a runtime that has a profiler of its own */
};

/* Zeroed, it is empty. */
struct family {
	struct member *at;
	size_t len, living;
	uint64_t interpreter_cpu; /* used by members while `interprets` held */
	/* Our own children belong to it, but for the helpers' process groups.
	 */
	bool ours;
	struct ids helpers;
	/* Private. */
	size_t cap;
	struct map64 seen;
	struct buf path;
};

/* False if there is no such process. */
bool family_add(struct family *family, uint32_t pid);
/*
 * Looks at the members again, and at the processes that are new since the last
 * call. Their children among those join if `grow`.
 */
void family_update(struct family *family, bool grow);
/* Takes in, at the next update, processes that were passed over earlier. */
void family_forget_others(struct family *family);
void family_signal(struct family *family, enum job_signal signal);
/* Whether a member with that origin lives; 0 means any. */
bool family_lives(const struct family *family, uint32_t origin);
bool family_is_busy(const struct family *family);
/* The CPU time of the living, and with `children` of those they waited for. */
uint64_t family_cpu(const struct family *family, bool children);
void family_deinit(struct family *family);
