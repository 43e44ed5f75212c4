#include "timing.h"

#include <math.h>

#include "lib/base/units.h"

/* The interval where no thread has two samples. */
#define MILLISECOND 1e6
/* A pause of up to this share of the interval is only jitter. */
#define JITTER 0.75
/* The interval is judged from about this many gaps. */
#define MOST_GAPS 10000

static int compare_threads(uint32_t a, uint32_t b, void *arg)
{
	const struct sampled_thread *threads = arg;
	struct sampled_thread x = threads[a], y = threads[b];

	if (x.pid != y.pid)
		return x.pid < y.pid ? -1 : 1;
	if (x.tid != y.tid)
		return x.tid < y.tid ? -1 : 1;
	return strcmp(x.name, y.name);
}

static void group_by_thread(struct timing *timing,
			    const struct profile *profile)
{
	const struct tree *tree = &profile->tree;
	uint32_t count = profile->thread_count;
	uint32_t *threads = ids_order(count, compare_threads, profile->threads);
	/* By thread: how many samples it has, and then where the next goes. */
	size_t *next = mem_alloc(count, sizeof *next), from = 0;

	timing->order = mem_alloc(tree->sample_count, sizeof *timing->order);
	timing->lanes = mem_alloc(count, sizeof *timing->lanes);
	for (size_t i = 0; i < tree->sample_count; i++)
		next[tree->samples[i].thread]++;
	for (uint32_t i = 0; i < count; i++) {
		struct lane lane = { threads[i], from,
				     from + next[threads[i]] };

		if (lane.to > from)
			timing->lanes[timing->lane_count++] = lane;
		next[lane.thread] = from;
		from = lane.to;
	}
	for (size_t i = 0; i < tree->sample_count; i++)
		timing->order[next[tree->samples[i].thread]++] = (uint32_t)i;
	free(next);
	free(threads);
}

static int compare_numbers(const void *a, const void *b)
{
	const double *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

/*
 * The lower quartile of the gaps within threads: pauses make many longer, and
 * jitter a few shorter. `one` is the weight of one sample, or 0 if unknown.
 */
static double usual_gap(const struct timing *timing, const struct tree *tree,
			double one)
{
	size_t stride = tree->sample_count / MOST_GAPS + 1, count = 0;
	double *gaps = mem_alloc(MOST_GAPS + 1, sizeof *gaps), gap;

	for (size_t i = 1; i < tree->sample_count; i += stride) {
		struct sample last = tree->samples[timing->order[i - 1]];
		struct sample next = tree->samples[timing->order[i]];

		if (last.thread == next.thread && last.time < next.time)
			gaps[count++] = (double)(next.time - last.time) *
					(one ? one / (double)last.weight : 1);
	}
	qsort(gaps, count, sizeof *gaps, compare_numbers);
	gap = count ? gaps[count / 4] : MILLISECOND;
	free(gaps);
	return gap;
}

/* Nanoseconds in a unit, or 0 if it is not one of time. */
static double nanoseconds_in(const char *unit)
{
	static const char *const units[] = { "nanoseconds", "microseconds",
					     "milliseconds", "seconds" };

	for (unsigned i = 0; unit && i < COUNT_OF(units); i++)
		if (strcmp(unit, units[i]) == 0)
			return (double)units_scale(3 * i);
	return 0;
}

void timing_init(struct timing *timing, const struct profile *profile)
{
	double one = (double)units_scale(profile->decimals);
	double rate = profile->recording.rate;
	bool counts = !profile->unit || strcmp(profile->unit, "samples") == 0;

	*timing = (struct timing){ 0 };
	if (!profile_has_times(profile))
		return;
	group_by_thread(timing, profile);
	timing->interval =
		rate ? 1e9 / rate
		     : usual_gap(timing, &profile->tree, counts ? one : 0);
	timing->tick =
		(counts ? timing->interval : nanoseconds_in(profile->unit)) /
		one;
}

void timing_deinit(struct timing *timing)
{
	free(timing->order);
	free(timing->lanes);
}

/* The viewer's samples.js does the same. */
static void stretch_lane(struct stretch *out, const struct timing *timing,
			 const struct sample *samples, struct lane lane)
{
	const uint32_t *order = timing->order;

	for (size_t i = lane.from, next = i; i < lane.to; i++) {
		struct sample sample = samples[order[i]];
		double duration = timing->tick
					  ? (double)sample.weight * timing->tick
					  : timing->interval;
		/* Samples of one moment stand in a row. */
		double begin = next > i ? out[i - 1].end : (double)sample.time;
		double limit, slack = 0;

		while (next < lane.to &&
		       samples[order[next]].time == sample.time)
			next++;
		limit = next < lane.to ? (double)samples[order[next]].time
				       : INFINITY;
		if (i + 1 == next)
			slack = JITTER * fmin(duration, timing->interval);
		out[i] = (struct stretch){ begin,
					   begin + duration + slack >= limit
						   ? limit
						   : begin + duration };
	}
}

struct stretch *timing_stretches(const struct timing *timing,
				 const struct profile *profile)
{
	struct stretch *out =
		mem_alloc(profile->tree.sample_count, sizeof *out);

	for (uint32_t i = 0; i < timing->lane_count; i++)
		stretch_lane(out, timing, profile->tree.samples,
			     timing->lanes[i]);
	return out;
}
