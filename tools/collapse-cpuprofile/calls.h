/* The call tree of a V8 profile, and its stacks in our own. */
#pragma once

#include "lib/collapse/collapse.h"

#define NO_PARENT UINT32_MAX

/* One of V8's nodes. */
struct call {
	uint64_t id, hits;
	uint32_t frame;	 /* PROFILE_NONE for "(root)" */
	uint32_t parent; /* an index in the calls, or NO_PARENT */
	uint32_t node;	 /* in the profile */
	/* For --locations: its lines in calls.ticks; how many samples it has.
	 */
	uint32_t first_tick, tick_count, samples, dealt;
	bool idle;
};

/* One of a node's positionTicks. */
struct tick {
	uint64_t end; /* its ticks, with those of the node's earlier lines */
	int64_t line;
};

/* An edge of the call tree, by node id: either node may be defined later. */
struct link {
	uint64_t parent, child;
};

/* Zeroed, it is empty. */
struct calls {
	struct call *at;
	size_t len;
	struct tick *ticks;
	/* Chunks of a trace get lost, so unknown ids in it are no error. */
	bool may_lack;
	size_t orphans; /* how many calls' parents it then lacked */
	/* Private. */
	size_t cap;
	struct map64 by_id;
	struct link *links;
	size_t link_count, link_cap, tick_count, tick_cap;
};

/* Returns the index of a new call, for the caller to fill in. */
uint32_t calls_add(struct calls *calls, uint32_t parent);
void calls_link(struct calls *calls, uint64_t parent, uint64_t child);
/* Adds a line to a call, whose lines must be added one after another. */
void calls_tick(struct calls *calls, uint32_t index, int64_t line,
		int64_t ticks);
/* Copies calls that refer to each other by id alone. */
void calls_append(struct calls *calls, const struct calls *more);
/* Once all are added, makes their stacks in the profile, under `root`. */
bool calls_make_stacks(struct calls *calls, struct collapse *c, uint32_t root);
/* After calls_make_stacks. NULL if there is no such node. */
struct call *calls_find(const struct calls *calls, uint64_t id);
/* Has the CPU fetch the call that calls_find will most likely return. */
void calls_prefetch(const struct calls *calls, uint64_t id);
void calls_deinit(struct calls *calls);
