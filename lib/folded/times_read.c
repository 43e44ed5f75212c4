/* "# times 5d1c0a7e93b2f648 tid=41 step=1000 each=1 at=0,1001,999*2 0" */
#include "lib/base/units.h"
#include "lib/folded/count.h"
#include "lib/folded/times.h"
#include "lib/profile/times.h"
#include "lib/profile/tree.h"

struct listing {
	struct span at, each;
	uint64_t step;
	struct sample sample;
};

static bool is_step(uint64_t step)
{
	while (step > TIMES_FINEST_STEP && step % 10 == 0)
		step /= 10;
	return step == TIMES_FINEST_STEP;
}

/* "999" or "999*2.5", and the comma after it. Moves *time on. */
static bool take_sample(struct span *at, uint64_t step, uint64_t *time,
			struct span *weight)
{
	uint64_t gap;

	if (!span_take_u64(at, &gap) ||
	    __builtin_mul_overflow(gap, step, &gap) ||
	    __builtin_add_overflow(*time, gap, time))
		return false;
	if (span_take(at, "*"))
		return span_take_until(at, ',', weight) &&
		       folded_is_count(*weight);
	weight->len = 0;
	return !at->len || span_take(at, ",");
}

static bool is_sound(struct listing list)
{
	struct span weight;

	if (!is_step(list.step) || !folded_is_count(list.each) || !list.at.len)
		return false;
	while (list.at.len)
		if (!take_sample(&list.at, list.step, &list.sample.time,
				 &weight))
			return false;
	return true;
}

/* Scales the weights to the profile's decimals. False on overflow. */
static bool follow_decimals(struct pending_times *pending,
			    const struct profile *profile)
{
	uint64_t scale = units_scale(profile->decimals - pending->decimals);

	if (scale == 1)
		return true;
	if (__builtin_mul_overflow(pending->total, scale, &pending->total))
		return false;
	for (size_t i = 0; i < pending->tree.sample_count; i++)
		pending->tree.samples[i].weight *= scale;
	pending->decimals = profile->decimals;
	return true;
}

static bool add_samples(struct pending_times *pending, struct profile *profile,
			struct listing list)
{
	struct span weight = { 0 };

	while (list.at.len) {
		take_sample(&list.at, list.step, &list.sample.time, &weight);
		if (!weight.len)
			weight = list.each;
		if (!folded_fit_decimals(profile, weight) ||
		    !follow_decimals(pending, profile) ||
		    !span_take_fixed(&weight, profile->decimals,
				     &list.sample.weight) ||
		    __builtin_add_overflow(pending->total, list.sample.weight,
					   &pending->total))
			return false;
		if (list.sample.weight)
			tree_push_sample(&pending->tree, list.sample);
	}
	return true;
}

static int64_t get_id(struct span fields, const char *name)
{
	uint64_t id;

	return fields_get_u64(fields, name, &id) && id <= INT64_MAX
		       ? (int64_t)id
		       : THREAD_NO_ID;
}

static uint32_t get_thread(struct profile *profile, struct span fields)
{
	struct buf name = { 0 };
	uint32_t thread;

	fields_get(fields, "name", &name);
	thread = profile_thread(profile, get_id(fields, "pid"),
				get_id(fields, "tid"), buf_span(&name));
	buf_deinit(&name);
	return thread;
}

bool times_read(struct pending_times *pending, struct profile *profile,
		struct reader *in, const struct folded_record *record)
{
	struct span digits = record->id;
	struct listing list = { 0 };
	uint64_t id;

	if (!span_take_hex(&digits, &id) || digits.len ||
	    !fields_get_u64(record->fields, "step", &list.step) ||
	    !fields_find(record->fields, "each", &list.each) ||
	    !fields_find(record->fields, "at", &list.at) || !is_sound(list)) {
		reader_skip(in, "expected # times ID step=1000 each=COUNT "
				"at=GAP,GAP*COUNT 0");
		return true;
	}
	if (!map64_get(&pending->ids, id, &list.sample.node)) {
		list.sample.node = (uint32_t)pending->ids.count;
		map64_set(&pending->ids, id, list.sample.node);
	}
	list.sample.thread = get_thread(profile, record->fields);
	if (list.step > pending->tree.step)
		pending->tree.step = list.step;
	return add_samples(pending, profile, list) ||
	       reader_fail(in, "the counts of the times overflow: their sum "
			       "passes the limit of 2^64 - 1");
}

void times_discard(struct pending_times *pending)
{
	tree_deinit(&pending->tree);
	map64_deinit(&pending->ids);
	*pending = (struct pending_times){ 0 };
}

/* What did not fit, as weights. */
struct misfits {
	uint64_t dropped, untimed;
};

/* For each id, its node, or 0 if its samples must go. The caller frees it. */
static uint32_t *find_stacks(const struct pending_times *pending,
			     const struct profile *profile,
			     struct misfits *misfits)
{
	const struct tree *tree = &profile->tree;
	uint64_t *ids = times_stack_ids(profile);
	uint64_t *listed = mem_alloc(pending->ids.count, sizeof *listed);
	uint64_t *timed = mem_alloc(tree->node_count, sizeof *timed);
	uint32_t *nodes = mem_alloc(pending->ids.count, sizeof *nodes);

	for (size_t i = 0; i < pending->tree.sample_count; i++)
		listed[pending->tree.samples[i].node] +=
			pending->tree.samples[i].weight;
	for (size_t i = 0; tree->step && i < tree->sample_count; i++)
		timed[tree->samples[i].node] += tree->samples[i].weight;
	misfits->dropped = pending->total;
	for (uint32_t i = 1, at; i < tree->node_count; i++) {
		uint64_t open = tree->nodes[i].self - timed[i];

		if (open && map64_get(&pending->ids, ids[i], &at) &&
		    !nodes[at] && listed[at] <= open) {
			nodes[at] = i;
			open -= listed[at];
			misfits->dropped -= listed[at];
		}
		misfits->untimed += open;
	}
	free(ids);
	free(listed);
	free(timed);
	return nodes;
}

static void report(const struct profile *profile, const char *name,
		   struct misfits misfits)
{
	struct buf dropped = { 0 }, untimed = { 0 }, share = { 0 };

	units_format(&dropped, misfits.dropped, profile->decimals,
		     profile->unit);
	units_format(&untimed, misfits.untimed, profile->decimals,
		     profile->unit);
	units_percent(&share, misfits.untimed, profile->tree.total);
	if (misfits.dropped)
		diag_warn("%s: left out the times of %s, whose stacks are "
			  "missing or were changed; folded-filter keeps stacks "
			  "and times together",
			  name, buf_string(&dropped));
	if (misfits.untimed)
		diag_warn("%s: no times for %s (%s), which count in the whole "
			  "but in no span or thread",
			  name, buf_string(&untimed), buf_string(&share));
	buf_deinit(&dropped);
	buf_deinit(&untimed);
	buf_deinit(&share);
}

/* Leaves the samples that have a stack, with its node. */
static void place_samples(struct tree *pending, const uint32_t *nodes)
{
	size_t count = 0;

	for (size_t i = 0; i < pending->sample_count; i++) {
		struct sample sample = pending->samples[i];

		sample.node = nodes[sample.node];
		if (sample.node)
			pending->samples[count++] = sample;
	}
	pending->sample_count = count;
}

void times_match(struct pending_times *pending, struct profile *profile,
		 const char *name)
{
	struct misfits misfits = { 0 };
	uint32_t *nodes;

	if (pending->total && !profile->tree.before &&
	    follow_decimals(pending, profile)) {
		nodes = find_stacks(pending, profile, &misfits);
		report(profile, name, misfits);
		place_samples(&pending->tree, nodes);
		free(nodes);
		if (pending->tree.sample_count) {
			profile_keep_times(profile, pending->tree.step);
			tree_take_samples(&profile->tree, &pending->tree);
			profile_settle_times(profile);
		}
	}
	times_discard(pending);
}
