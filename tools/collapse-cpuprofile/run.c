#include "run.h"

#include <inttypes.h>

/* Keeps a difference of two times, in nanoseconds, within 64 bits. */
#define MAX_TIME (INT64_MAX / 1000)

#define REPEATED "that a second profiler took of a thread at the same time"

bool run_counts_time(const struct collapse *c)
{
	return c->weight && strcmp(c->weight, "time") == 0;
}

static bool in_range(int64_t time)
{
	return time <= MAX_TIME && time >= -MAX_TIME;
}

int64_t run_time(const json_t *object, const char *key, int decimals)
{
	struct json_number number;
	int64_t time;

	if (!json_number_of(json_member(object, key), &number) ||
	    !json_number_i64(number, decimals, &time) || !in_range(time))
		return 0;
	return time;
}

bool run_add_samples(struct run *run, const json_t *samples)
{
	if (!samples)
		return true;
	if (!json_ints_read(&run->part, run->calls.doc, samples, "\"samples\""))
		return false;
	for (size_t i = 0; i < run->part.len; i++)
		json_ints_push(&run->samples, run->part.at[i]);
	return true;
}

bool run_add_times(struct run *run, const json_t *times, bool deltas)
{
	const char *what = deltas ? "\"timeDeltas\"" : "\"timestamps\"";
	struct json_ints *all = &run->times;

	if (!times)
		return true;
	if (!json_ints_read_scaled(&run->part, run->calls.doc, times, what, 0))
		return false;
	for (size_t i = 0; i < run->part.len; i++) {
		int64_t time = run->part.at[i];

		if (deltas && in_range(time))
			time += all->len ? all->at[all->len - 1] : run->start;
		if (!in_range(time))
			return reader_fail(
				run->calls.doc->in,
				"%s holds a time that is null or out "
				"of range",
				what);
		json_ints_push(all, time);
	}
	return true;
}

void run_find_first(const struct run *run, int64_t *first)
{
	for (size_t i = 0; i < run->times.len; i++)
		if (run->times.at[i] < *first)
			*first = run->times.at[i];
}

void run_follow(struct run *run, int64_t *covered)
{
	int64_t last = *covered;

	if (run->times.len < run->samples.len)
		return;
	for (size_t i = 0; i < run->samples.len; i++) {
		run->repeated += run->times.at[i] <= *covered;
		if (run->times.at[i] > last)
			last = run->times.at[i];
	}
	*covered = last;
}

static bool add(struct collapse *c, const struct call *call, uint64_t weight,
		uint64_t samples, uint64_t time)
{
	if (call->idle && !c->idle) {
		collapse_leave_out(c, COLLAPSE_IDLE, samples);
		return true;
	}
	return collapse_add_timed(c, call->node, weight, samples, time);
}

static const struct call *sampled(const struct run *run, size_t index)
{
	int64_t id = run->samples.at[index];
	const struct call *call =
		id < 0 ? NULL : calls_find(&run->calls, (uint64_t)id);

	if (!call)
		reader_fail(run->calls.doc->in,
			    "samples[%" PRIu64 "] is out of range: no node has "
			    "the id %" PRId64,
			    (uint64_t)index, id);
	return call;
}

static int by_time(uint32_t a, uint32_t b, void *arg)
{
	const int64_t *times = arg;

	return (times[a] > times[b]) - (times[a] < times[b]);
}

/* A sample lasts until the next. Gaps can be negative, so they are sorted. */
static bool add_timed(const struct run *run, struct collapse *c, int64_t first)
{
	size_t count = run->samples.len;
	uint32_t *order = mem_alloc(count + 1, sizeof *order);
	const int64_t *times = run->times.at;
	bool ok = true, counts_time = run_counts_time(c);

	for (size_t i = 0; i < count; i++)
		order[i] = (uint32_t)i;
	ids_sort(order, count, by_time, run->times.at);
	collapse_leave_out(c, REPEATED, run->repeated);
	for (size_t i = run->repeated; ok && i < count; i++) {
		const struct call *call = sampled(run, order[i]);
		int64_t time = times[order[i]];
		int64_t next = i + 1 < count ? times[order[i + 1]] : run->end;
		uint64_t gap = next > time ? (uint64_t)(next - time) : 0;

		ok = call && add(c, call, counts_time ? gap : 1, 1,
				 (uint64_t)(time - first) * 1000);
	}
	free(order);
	return ok;
}

static bool add_untimed(const struct run *run, struct collapse *c)
{
	for (size_t i = 0; i < run->samples.len; i++) {
		const struct call *call = sampled(run, i);

		if (!call || !add(c, call, 1, 1, 0))
			return false;
	}
	return true;
}

/*
 * Adds the nodes' hitCounts, for a file without samples. The two can disagree.
 */
static bool add_hits(const struct run *run, struct collapse *c)
{
	for (size_t i = 0; i < run->calls.len; i++) {
		const struct call *call = &run->calls.at[i];

		if (call->hits && !add(c, call, call->hits, call->hits, 0))
			return false;
	}
	return true;
}

static bool has_hits(const struct run *run)
{
	for (size_t i = 0; i < run->calls.len; i++)
		if (run->calls.at[i].hits)
			return true;
	return false;
}

bool run_collapse(struct run *run, struct collapse *c, uint32_t root,
		  int64_t first)
{
	if (!calls_make_stacks(&run->calls, root))
		return false;
	if (!run_counts_time(c) && !collapse_needs_times(c) && !run->repeated)
		return run->samples.len ? add_untimed(run, c)
					: add_hits(run, c);
	if (run->times.len < run->samples.len ||
	    (!run->samples.len && has_hits(run)))
		return reader_fail(
			c->in, "has no time for some samples, which --from, "
			       "--to, --time-order and --weight time need");
	return add_timed(run, c, first);
}

void run_deinit(struct run *run)
{
	calls_deinit(&run->calls);
	free(run->samples.at);
	free(run->times.at);
	free(run->part.at);
}
