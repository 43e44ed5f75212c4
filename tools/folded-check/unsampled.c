#include "unsampled.h"

#include "health.h"

#include "lib/folded/times.h"
#include "lib/profile/times.h"

/* A shortfall of fewer samples than this may be chance. */
#define LEAST_MISSING 20
/* An interval's missing weight is spread over this many times at most. */
#define MOST_PARTS 20
#define SECOND_DECIMALS 9

const char *expectation_parse(void *expectation, const char *text)
{
	struct expectation *e = expectation;
	struct span rest = span_of(text), item;
	struct due last = { 0, 0 };

	e->len = 0;
	while (span_take_until(&rest, ',', &item)) {
		struct due due = { UINT64_MAX, 0 };

		if ((span_has(item, ":") &&
		     !(span_take_fixed(&item, SECOND_DECIMALS, &due.time) &&
		       span_take(&item, ":"))) ||
		    !span_to_u64(item, &due.samples) || due.time <= last.time ||
		    due.samples < last.samples) {
			e->len = 0;
			break;
		}
		e->at = mem_grow(e->at, &e->cap, e->len + 1, sizeof due);
		e->at[e->len++] = last = due;
	}
	return e->len ? NULL : "a number, or a rising list of SECONDS:SAMPLES";
}

static uint64_t count_missing(const struct profile *profile, uint64_t expected)
{
	uint64_t taken = profile->tree.total, missing;

	if ((profile->unit && strcmp(profile->unit, "samples") != 0) ||
	    profile->decimals || taken >= expected ||
	    profile->sampling.lost >= expected - taken)
		return 0;
	/* Lost samples have another cause, and their own finding. */
	missing = expected - taken - profile->sampling.lost;
	return missing >= LEAST_MISSING && missing > expected / 10 ? missing
								   : 0;
}

/* When interval `i` ends on the time line, which starts at the first sample. */
static uint64_t end_of(const struct profile *profile,
		       const struct expectation *e, size_t i)
{
	uint64_t lead = profile->recording.lead;

	return e->at[i].time > lead ? e->at[i].time - lead : 0;
}

/* For each interval, how many of the samples that were due in it are absent. */
static uint64_t *find_shortfalls(const struct profile *profile,
				 const struct expectation *e, double *sum)
{
	const struct tree *tree = &profile->tree;
	uint64_t *shortfalls = mem_alloc(e->len, sizeof *shortfalls);
	size_t next = 0;

	for (size_t i = 0; i < e->len; i++) {
		uint64_t due =
			e->at[i].samples - (i ? e->at[i - 1].samples : 0);
		uint64_t taken = 0;

		while (next < tree->sample_count &&
		       tree->samples[next].time < end_of(profile, e, i))
			taken += tree->samples[next++].weight;
		shortfalls[i] = due > taken ? due - taken : 0;
		*sum += (double)shortfalls[i];
	}
	return shortfalls;
}

static void spread(struct profile *to, struct sample like, uint64_t end)
{
	uint64_t parts = like.weight < MOST_PARTS ? like.weight : MOST_PARTS;

	for (uint64_t i = 0; i < parts; i++)
		profile_add_at(to, like.node,
			       like.weight / parts + (i < like.weight % parts),
			       like.time + (end - like.time) / parts * i,
			       like.thread);
}

/* Shares the missing weight among the intervals, by their shortfalls. */
static void write_times(const struct profile *profile,
			const struct expectation *e, uint64_t missing,
			struct writer *out)
{
	double sum = 0, so_far = 0;
	uint64_t *shortfalls = find_shortfalls(profile, e, &sum);
	struct sample part = { 0 };
	struct profile timed;

	profile_init(&timed);
	profile_keep_times(&timed, profile->tree.step);
	part.node = profile_child(&timed, PROFILE_ROOT,
				  profile_frame(&timed, SPAN(UNSAMPLED)));
	part.thread = profile_thread(&timed, THREAD_NO_ID, THREAD_NO_ID,
				     SPAN(UNSAMPLED));
	for (size_t i = 0; i < e->len; part.time = end_of(profile, e, i++)) {
		double share;

		so_far += (double)shortfalls[i];
		share = (double)missing * (so_far / sum);
		part.weight = (so_far < sum && share < (double)missing
				       ? (uint64_t)share
				       : missing) -
			      timed.tree.total;
		spread(&timed, part, end_of(profile, e, i));
	}
	times_write(&timed, out);
	profile_deinit(&timed);
	free(shortfalls);
}

void unsampled_write(const struct profile *profile,
		     const struct expectation *expected, struct writer *out)
{
	struct due last = expected->at[expected->len - 1];
	uint64_t missing = count_missing(profile, last.samples);

	if (!missing)
		return;
	writer_str(out, UNSAMPLED " ");
	writer_u64(out, missing);
	writer_char(out, '\n');
	if (profile_has_times(profile) && last.time != UINT64_MAX)
		write_times(profile, expected, missing, out);
}
