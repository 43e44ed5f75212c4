#include "samples.h"

#include "lib/base/hash/hash.h"

/* A thread's samples that await the user frames of a deferred call chain. */
struct waiting {
	uint64_t cookie;
	struct buf held; /* each a struct data_sample, then its chain */
};

void samples_deinit(struct data_samples *samples)
{
	for (size_t i = 0; i < samples->by_tid.count; i++)
		buf_deinit(&samples->waiting[i].held);
	free(samples->waiting);
	free(samples->counts);
	map64_deinit(&samples->by_counter);
	map64_deinit(&samples->by_tid);
	buf_deinit(&samples->chain);
}

static struct waiting *waiting_of(struct data_samples *samples, uint32_t tid)
{
	uint32_t index = (uint32_t)samples->by_tid.count;

	if (!map64_get(&samples->by_tid, tid, &index)) {
		samples->waiting =
			mem_grow(samples->waiting, &samples->waiting_cap,
				 (size_t)index + 1, sizeof *samples->waiting);
		samples->waiting[index] = (struct waiting){ 0 };
		map64_set(&samples->by_tid, tid, index);
	}
	return &samples->waiting[index];
}

static bool add_whole(struct data_samples *samples,
		      const struct data_sample *sample)
{
	return samples->wall ? wall_add_sample(samples->wall, sample)
			     : stacks_add(samples->stacks, sample);
}

/* Adds the waiting samples, with these user frames; NULL if none came. */
static bool complete(struct data_samples *samples, struct waiting *waiting,
		     const struct span *user)
{
	struct cursor in = cursor_at(buf_span(&waiting->held), 0);
	struct data_sample sample;

	waiting->held.len = 0;
	while (in.rest.len) {
		memcpy(&sample, cursor_bytes(&in, sizeof sample).ptr,
		       sizeof sample);
		samples->chain.len = 0;
		buf_add(&samples->chain, cursor_bytes(&in, sample.chain.len));
		/* CHAIN_USER, as the file would have it. */
		buf_add(&samples->chain,
			SPAN("\0\xfe\xff\xff\xff\xff\xff\xff"));
		if (user)
			buf_add(&samples->chain, *user);
		else
			samples->unfinished++;
		sample.chain = buf_span(&samples->chain);
		if (!add_whole(samples, &sample))
			return false;
	}
	return true;
}

static NOT_INLINED bool hold(struct data_samples *samples,
			     const struct data_sample *sample)
{
	uint64_t cookie = data_u64(sample->chain, sample->chain.len - 8);
	struct waiting *waiting = waiting_of(samples, sample->tid);
	struct data_sample held = *sample;

	if (waiting->cookie != cookie && !complete(samples, waiting, NULL))
		return false;
	waiting->cookie = cookie;
	held.chain.len -= 16;
	buf_add(&waiting->held,
		(struct span){ (const char *)&held, sizeof held });
	buf_add(&waiting->held, held.chain);
	return true;
}

static inline bool add_or_hold(struct data_samples *samples,
			       const struct data_sample *sample)
{
	size_t len = sample->chain.len;

	return len >= 16 && data_u64(sample->chain, len - 16) == CHAIN_DEFERRED
		       ? hold(samples, sample)
		       : add_whole(samples, sample);
}

/* cookie @8, count @16, addresses @24 */
const char *samples_add_user_chain(struct data_samples *samples,
				   struct span record)
{
	struct waiting *waiting = waiting_of(
		samples, events_record_task(samples->events, record) >> 32);
	struct cursor in = cursor_at(record, 16);
	struct span user = cursor_array(&in, cursor_u64(&in), 8);

	if (in.failed)
		return "a call chain is longer than its record";
	if (waiting->cookie != data_u64(record, 8))
		return NULL;
	return complete(samples, waiting, &user) ? NULL : OVERFLOW;
}

/* How far a counter has moved since it was last read. */
static uint64_t advance(struct data_samples *samples, uint64_t key,
			uint64_t count)
{
	uint32_t index = (uint32_t)samples->by_counter.count;
	uint64_t before = 0;

	if (map64_get(&samples->by_counter, key, &index))
		before = samples->counts[index];
	else
		map64_set(&samples->by_counter, key, index);
	samples->counts = mem_grow(samples->counts, &samples->count_cap,
				   (size_t)index + 1, sizeof count);
	samples->counts[index] = count;
	/* A count that fell is that of a new thread with an old id. */
	return count >= before ? count - before : count;
}

static NOT_INLINED const char *add_group(struct data_samples *samples,
					 struct data_sample leader)
{
	const struct data_events *events = samples->events;
	uint64_t id, count;

	while (sample_next_counter(events, &leader, &id, &count)) {
		const struct data_event *event = events_find(events, id);
		struct data_sample sample = leader;

		if (!event)
			return "a sample has the count of an unknown event";
		if (event_is_inherited(event))
			id = hash_u64(id) + leader.tid;
		sample.event = (uint32_t)(event - events->at);
		sample.period = advance(samples, id, count);
		if (sample.period && !add_or_hold(samples, &sample))
			return OVERFLOW;
	}
	return NULL;
}

const char *samples_add(struct data_samples *samples,
			const struct data_sample *sample)
{
	if (sample->counters.len)
		return add_group(samples, *sample);
	return add_or_hold(samples, sample) ? NULL : OVERFLOW;
}

const char *samples_finish(struct data_samples *samples)
{
	for (size_t i = 0; i < samples->by_tid.count; i++)
		if (!complete(samples, &samples->waiting[i], NULL))
			return OVERFLOW;
	return NULL;
}
