/*
 * The samples of one recording, as stacks of addresses. Names come afterwards,
 * as the recording ends with its build ids and event names, and a JIT map is
 * complete only when its process has ended.
 */
#pragma once

#include "collapse-perf/file/events.h"
#include "collapse-perf/perf.h"
#include "tasks.h"

/* The samples of one event. */
struct tally {
	uint32_t node; /* its stacks grow from this child of the root */
	uint64_t samples;
	uint64_t outside; /* those of them that --from and --to leave out */
};

struct known_address;
struct recent_stack;

struct data_stacks {
	/*
	 * The root has a child for each event. Below those, a frame with no
	 * module names a thread. In the others, `module` is a dso's index plus
	 * 1, and the name is that of `caller` for a return address.
	 */
	struct profile tree;
	uint32_t caller;
	uint64_t *samples; /* for each node */
	struct tally *tallies;
	struct ids sampled; /* events, in the order of their first samples */
	uint64_t first_time;
	/* Private. */
	const struct collapse *c;
	const struct perf_options *options;
	struct data_tasks *tasks;
	uint32_t leaf;
	bool count_samples;
	size_t samples_len, samples_cap, tally_len, tally_cap;
	struct known_address *known;
	struct recent_stack *recent;
	struct ids frames;
};

/* The other arguments must outlive `stacks`. */
void stacks_init(struct data_stacks *stacks, const struct collapse *c,
		 const struct perf_options *options, struct data_tasks *tasks);
void stacks_deinit(struct data_stacks *stacks);
/* Adds a sample, as the tasks now stand. False when the total overflows. */
bool stacks_add(struct data_stacks *stacks, const struct data_sample *sample);

/* Markers in a call chain, which say whose addresses follow. */
#define CHAIN_MARKERS ((uint64_t)-4095)
#define CHAIN_KERNEL ((uint64_t)-128)
#define CHAIN_USER ((uint64_t)-512)
/* The user frames come in a later record; the next word is its cookie. */
#define CHAIN_DEFERRED ((uint64_t)-640)
