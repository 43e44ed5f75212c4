#include "run.h"

#include "lines.h"

#include "lib/profile/times.h"

#include <inttypes.h>
#include <math.h>

#define FETCH_AHEAD 24
#define REPEATED "that a second profiler took of a thread at the same time"

bool run_counts_time(const struct collapse *c)
{
	return c->weight && strcmp(c->weight, "time") == 0;
}

void run_set_start(struct run *run, int64_t start)
{
	if (run->start || !start)
		return;
	for (size_t i = 0; i < run->times.len; i++)
		run->times.at[i] += start;
	run->start = start;
}

int64_t run_first(const struct run *run)
{
	int64_t first = INT64_MAX;

	for (size_t i = 0; i < run->times.len; i++)
		if (run->times.at[i] < first)
			first = run->times.at[i];
	return first;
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

static bool add(struct collapse *c, const struct call *call, int64_t line,
		uint64_t weight, uint64_t samples, uint64_t time)
{
	if (call->idle && !c->idle) {
		collapse_leave_out(c, COLLAPSE_IDLE, samples);
		return true;
	}
	return collapse_add_timed(
		c, line ? lines_leaf(&c->profile, call, line) : call->node,
		weight, samples, time);
}

static struct call *sampled(const struct run *run, size_t index)
{
	int64_t id = run->samples.at[index];

	return id < 0 ? NULL : calls_find(&run->calls, (uint64_t)id);
}

static bool add_sample(struct run *run, struct collapse *c, size_t index,
		       uint64_t weight, uint64_t time)
{
	struct call *call = sampled(run, index), lost = { 0 };
	int64_t line = index < run->lines.len ? run->lines.at[index] : 0;

	if (index + FETCH_AHEAD < run->samples.len)
		calls_prefetch(&run->calls,
			       (uint64_t)run->samples.at[index + FETCH_AHEAD]);
	if (call && !line && call->tick_count)
		line = lines_deal(&run->calls, call);
	if (call)
		return add(c, call, line, weight, 1, time);
	if (!run->calls.may_lack)
		return reader_fail(c->in,
				   "samples[%" PRIu64 "] is out of range: no "
				   "node has the id %" PRId64,
				   (uint64_t)index, run->samples.at[index]);
	run->unknown++;
	lost.node = profile_child(&c->profile, run->root,
				  profile_frame(&c->profile, SPAN("")));
	return add(c, &lost, 0, weight, 1, time);
}

static int by_time(uint32_t a, uint32_t b, void *arg)
{
	const int64_t *times = arg;

	return (times[a] > times[b]) - (times[a] < times[b]);
}

/* A sample lasts until the next. Gaps can be negative, so they are sorted. */
static bool add_timed(struct run *run, struct collapse *c, int64_t first)
{
	size_t count = run->samples.len;
	const int64_t *times = run->times.at;
	bool ok = true, counts_time = run_counts_time(c);
	uint32_t *order = counts_time || run->repeated
				  ? ids_order(count, by_time, run->times.at)
				  : NULL;

	profile_expect_samples(&c->profile, count);
	collapse_leave_out(c, REPEATED, run->repeated);
	for (size_t i = run->repeated; ok && i < count; i++) {
		size_t index = order ? order[i] : i;
		int64_t time = times[index];
		uint64_t weight = 1;

		if (counts_time) {
			int64_t next =
				i + 1 < count ? times[order[i + 1]] : run->end;

			weight = next > time ? (uint64_t)(next - time) : 0;
		}
		ok = add_sample(run, c, index, weight,
				(uint64_t)(time - first) * 1000);
	}
	free(order);
	return ok;
}

static bool add_untimed(struct run *run, struct collapse *c)
{
	for (size_t i = 0; i < run->samples.len; i++)
		if (!add_sample(run, c, i, 1, 0))
			return false;
	return true;
}

/*
 * Adds the nodes' hitCounts, for a file without samples. The two can disagree.
 */
static bool add_hits(const struct run *run, struct collapse *c)
{
	for (size_t i = 0; i < run->calls.len; i++) {
		const struct call *call = &run->calls.at[i];
		uint64_t done = 0, next;

		for (uint32_t j = 0; done < call->hits; j++, done = next) {
			bool ticked = j < call->tick_count;

			next = ticked ? lines_share(&run->calls, call, j)
				      : call->hits;
			if (!add(c, call,
				 ticked ? run->calls.ticks[call->first_tick + j]
						  .line
					: 0,
				 next - done, next - done, 0))
				return false;
		}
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

static bool add_all(struct run *run, struct collapse *c, int64_t first)
{
	bool lacks_times = run->times.len < run->samples.len ||
			   (!run->samples.len && has_hits(run));

	for (size_t i = 0; run->calls.ticks && i < run->samples.len; i++)
		if (sampled(run, i))
			sampled(run, i)->samples++;
	if (lacks_times &&
	    (run_counts_time(c) || !collapse_do_without_times(c)))
		return reader_fail(
			c->in,
			"has no time for some samples, which --from, --to, "
			"--times, --time-order and --weight time need");
	if (!run_counts_time(c) && !collapse_needs_times(c) && !run->repeated)
		return run->samples.len ? add_untimed(run, c)
					: add_hits(run, c);
	return add_timed(run, c, first);
}

bool run_collapse(struct run *run, struct collapse *c, uint32_t root,
		  int64_t first)
{
	run->root = root;
	if (!calls_make_stacks(&run->calls, c, root) || !add_all(run, c, first))
		return false;
	if (run->unknown || run->calls.orphans)
		reader_caution(
			c->in, "lost",
			"the trace has lost chunks: their samples are "
			"missing, and later stacks that need their nodes "
			"start with [unknown]");
	return true;
}

void run_describe(const struct run *run, struct collapse *c, int64_t first,
		  struct pace *pace)
{
	struct recording *recording = &c->recording;
	int64_t last = first;

	recording->profiler = "v8";
	if (run->times.len < 2)
		return;
	for (size_t i = 0; i < run->times.len; i++)
		if (run->times.at[i] > last)
			last = run->times.at[i];
	if ((uint64_t)(last - first) * 1000 > recording->span)
		recording->span = (uint64_t)(last - first) * 1000;
	/* The file does not state a rate, and V8 falls short of the one asked.
	 */
	pace->gaps += (double)run->times.len - 1;
	pace->microseconds += (double)(last - run_first(run));
	if (pace->microseconds)
		recording->rate =
			round(pace->gaps * 1e7 / pace->microseconds) / 10;
}

void run_deinit(struct run *run)
{
	calls_deinit(&run->calls);
	free(run->samples.at);
	free(run->times.at);
	free(run->lines.at);
}
