/*
 * The samples of one recording, as stacks of addresses. Names come afterwards,
 * as the recording ends with its build ids and event names, and a JIT map is
 * complete only when its process has ended.
 */
#pragma once

#include "collapse-perf/file/events.h"
#include "collapse-perf/perf.h"
#include "tasks.h"

#define TRUNCATED_NAME "[truncated]"

/* The samples of one event. */
struct tally {
	uint32_t node;	     /* its stacks grow from this child of the root */
	bool counts_samples; /* and not periods */
	uint64_t samples;
	uint64_t first_time, last_time;
	uint64_t outside; /* those of them that --from and --to leave out */
};

struct known_address;
struct recent_stack;

struct data_stacks {
	/*
	 * The root has a child for each event. Below those, a frame with no
	 * module is a label, such as a thread's name. In the others, `module`
	 * is a dso's index plus 1, and the name is that of `caller` for a
	 * return address.
	 */
	struct profile tree;
	uint32_t caller, truncated;
	uint32_t start_up; /* stands for the frames that CHAIN_START_UP lacks */
	uint64_t placed;   /* how many samples have been given a node */
	struct tally *tallies;
	struct ids sampled;  /* events, in the order of their first samples */
	uint64_t first_time; /* the first sample's, unless it was set before */
	/* Private. */
	struct collapse *c;
	const struct perf_options *options;
	const struct data_events *events;
	struct data_tasks *tasks;
	uint32_t leaf;
	size_t tally_len, tally_cap;
	struct known_address *known;
	struct recent_stack *recent;
	struct memo_slot *chains;
	struct ids frames;
};

/* The other arguments must outlive `stacks`. */
void stacks_init(struct data_stacks *stacks, struct collapse *c,
		 const struct perf_options *options,
		 const struct data_events *events, struct data_tasks *tasks);
void stacks_deinit(struct data_stacks *stacks);
/* The node of a sample's stack, as the tasks now stand. */
uint32_t stacks_node(struct data_stacks *stacks,
		     const struct data_sample *sample);
/* Adds the sample's period to a node of its event. False on overflow. */
bool stacks_weigh(struct data_stacks *stacks, const struct data_sample *sample,
		  uint32_t node);
/* Both of those. */
bool stacks_add(struct data_stacks *stacks, const struct data_sample *sample);
