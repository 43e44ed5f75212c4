#include "chains.h"

#include "lib/base/mem.h"

/* So many of a busy thread's kept chains come after the current sample. */
#define CHAINS_AHEAD 16
#define SECOND 1000000000
#define LONGEST_PERIOD (SECOND / 50)

struct thread_chains {
	struct kept_chain ring[CHAINS_KEPT];
	uint64_t count;
	uint64_t since; /* the time of its last exec */
};

static void free_thread(struct thread_chains **slot)
{
	for (size_t i = 0; *slot && i < CHAINS_KEPT; i++) {
		buf_deinit(&(*slot)->ring[i].addresses);
		buf_deinit(&(*slot)->ring[i].kernel);
	}
	free(*slot);
	*slot = NULL;
}

void chains_deinit(struct kept_chains *chains)
{
	for (size_t i = 0; i < chains->by_tid.count; i++)
		free_thread(&chains->threads[i]);
	free(chains->threads);
	map64_deinit(&chains->by_tid);
}

/* An event that counts with a fixed period fires together with its partner. */
uint64_t chains_lead(const struct data_event *helper)
{
	uint64_t period = helper->frequency	   ? SECOND / helper->frequency
			  : event_is_clock(helper) ? helper->period
						   : 0;

	return period ? CHAINS_AHEAD * (period < LONGEST_PERIOD
						? period
						: LONGEST_PERIOD)
		      : 0;
}

static struct thread_chains *find_thread(const struct kept_chains *chains,
					 uint32_t tid)
{
	uint32_t index;

	return map64_get(&chains->by_tid, tid, &index) ? chains->threads[index]
						       : NULL;
}

static struct thread_chains *make_thread(struct kept_chains *chains,
					 uint32_t tid)
{
	uint32_t index = (uint32_t)chains->by_tid.count;

	if (!map64_get(&chains->by_tid, tid, &index)) {
		chains->threads = mem_grow(chains->threads, &chains->cap,
					   (size_t)index + 1,
					   sizeof(struct thread_chains *));
		chains->threads[index] = NULL;
		map64_set(&chains->by_tid, tid, index);
	}
	if (!chains->threads[index])
		chains->threads[index] =
			mem_alloc(1, sizeof(struct thread_chains));
	return chains->threads[index];
}

void chains_add(struct kept_chains *chains, const struct data_events *events,
		const struct data_sample *sample)
{
	struct thread_chains *thread = make_thread(chains, sample->tid);
	struct kept_chain *kept = &thread->ring[thread->count++ % CHAINS_KEPT];
	size_t at = 0;

	while (at < sample->chain.len &&
	       data_u64(sample->chain, at) != CHAIN_USER)
		at += 8;
	kept->time = sample->time;
	kept->event = events->at[sample->event].partner;
	kept->counted = false;
	kept->kernel.len = kept->addresses.len = 0;
	buf_add(&kept->kernel, span_head(sample->chain, at));
	buf_add(&kept->addresses, span_from(sample->chain, at + 8));
}

void chains_restart(struct kept_chains *chains, uint32_t tid, uint64_t time)
{
	struct thread_chains *thread = find_thread(chains, tid);

	if (thread)
		thread->since = time;
}

void chains_forget(struct kept_chains *chains, uint32_t tid)
{
	uint32_t index;

	if (map64_get(&chains->by_tid, tid, &index))
		free_thread(&chains->threads[index]);
}

size_t chains_near(const struct kept_chains *chains,
		   const struct data_sample *sample,
		   struct kept_chain *near[CHAINS_KEPT])
{
	struct thread_chains *thread = find_thread(chains, sample->tid);
	size_t count = 0;

	for (uint64_t age = 1;
	     thread && age <= CHAINS_KEPT && age <= thread->count; age++) {
		struct kept_chain *chain =
			&thread->ring[(thread->count - age) % CHAINS_KEPT];
		uint64_t distance = chain_distance(chain, sample->time);
		size_t at = count;

		if (chain->event != sample->event ||
		    chain->time < thread->since)
			continue;
		for (; at &&
		       chain_distance(near[at - 1], sample->time) > distance;
		     at--)
			near[at] = near[at - 1];
		near[at] = chain;
		count++;
	}
	return count;
}
