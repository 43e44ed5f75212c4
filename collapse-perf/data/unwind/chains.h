/* The frame pointer chains that each thread had around the current sample. */
#pragma once

#include "collapse-perf/file/events.h"

struct kept_chain {
	uint64_t time;
	uint32_t event;	      /* that of the copies which it may serve */
	struct buf addresses; /* the user's, leaf first */
	struct buf kernel;    /* the part before those, with its marker */
	bool counted;	      /* it has taken the place of a copy */
};

struct thread_chains;

/* Zeroed, it is empty. */
struct kept_chains {
	struct map64 by_tid;
	struct thread_chains **threads;
	size_t cap;
};

void chains_deinit(struct kept_chains *chains);
/* How many nanoseconds ahead of the copies to add a helper event's samples. */
uint64_t chains_lead(const struct data_event *helper);
/* Keeps a sample of a helper event, in place of its thread's oldest. */
void chains_add(struct kept_chains *chains, const struct data_events *events,
		const struct data_sample *sample);
/* The thread started another program at this time. */
void chains_restart(struct kept_chains *chains, uint32_t tid, uint64_t time);
/* The thread has ended. */
void chains_forget(struct kept_chains *chains, uint32_t tid);

#define CHAINS_KEPT 64

/*
 * Lists the chains that may serve a sample, nearest in time first, and returns
 * how many. They last until `chains` next changes.
 */
size_t chains_near(const struct kept_chains *chains,
		   const struct data_sample *sample,
		   struct kept_chain *near[CHAINS_KEPT]);

static inline uint64_t chain_distance(const struct kept_chain *chain,
				      uint64_t time)
{
	return chain->time > time ? chain->time - time : time - chain->time;
}
