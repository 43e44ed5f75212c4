/* What the command line asks for. */
#pragma once

#include "lib/base/ids.h"
#include "lib/base/span.h"

#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_S UINT64_C(1000000000)

/* A string that was not given is NULL. */
struct request {
	/* What to record: exactly one of these four. */
	const char *const *command; /* a program and its arguments */
	struct ids pids;
	bool all;
	const char *url;

	size_t command_len;
	const char *output, *report, *profiler, *event, *runtime;
	const char *call_graph, *system; /* never NULL */
	uint64_t rate;			 /* samples a second */
	uint64_t duration;		 /* nanoseconds; 0 for no limit */
	bool no_children, wall, heap, exit_status, no_symbols, split;
	bool idle, lines, threads;
	bool choose, verbose;
};

static inline bool request_on(const struct request *r, const char *system)
{
	return strcmp(r->system, system) == 0;
}

/* The duration in whole seconds, rounded up. */
static inline uint64_t request_seconds(const struct request *r)
{
	return r->duration / NS_PER_S + (r->duration % NS_PER_S > 0);
}
