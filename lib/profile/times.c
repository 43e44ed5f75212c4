#include "lib/profile/times.h"

#include "lib/base/buf.h"
#include "lib/base/units.h"
#include "lib/io/diag.h"
#include "lib/profile/tree.h"

void profile_drop_times(struct profile *profile)
{
	profile->tree.step = 0;
	profile->tree.sample_count = 0;
}

void profile_keep_times(struct profile *profile, uint64_t step)
{
	if (!profile->tree.step)
		profile_drop_times(profile);
	if (step > profile->tree.step)
		profile->tree.step = step;
}

void profile_expect_samples(struct profile *profile, size_t count)
{
	struct tree *tree = &profile->tree;

	if (tree->step && tree->sample_count + count <= TIMES_LIMIT)
		tree->samples = mem_grow(tree->samples, &tree->sample_cap,
					 tree->sample_count + count,
					 sizeof *tree->samples);
}

static int by_time(uint32_t a, uint32_t b, void *arg)
{
	const struct sample *samples = arg;

	return (samples[a].time > samples[b].time) -
	       (samples[a].time < samples[b].time);
}

/* Follows each cycle of the permutation, so that no copy is needed. */
static void sort_samples(struct sample *samples, size_t count)
{
	uint32_t *order;
	size_t sorted = 1;

	while (sorted < count &&
	       samples[sorted - 1].time <= samples[sorted].time)
		sorted++;
	if (sorted >= count)
		return;
	order = ids_order(count, by_time, samples);
	for (uint32_t start = 0; start < count; start++) {
		struct sample held = samples[start];

		for (uint32_t at = start, from; order[at] != at; at = from) {
			from = order[at];
			order[at] = at;
			samples[at] = from == start ? held : samples[from];
		}
	}
	free(order);
}

void profile_sort_samples(struct profile *profile, size_t first)
{
	if (first < profile->tree.sample_count)
		sort_samples(profile->tree.samples + first,
			     profile->tree.sample_count - first);
}

/* Merges the sorted samples that share a stack, a thread and a step. */
static void merge_samples(struct tree *tree)
{
	struct map64 latest = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < tree->sample_count; i++) {
		struct sample sample = tree->samples[i];
		uint64_t key = (uint64_t)sample.node << 32 | sample.thread;
		uint32_t at;

		sample.time -= sample.time % tree->step;
		if (map64_get(&latest, key, &at) &&
		    tree->samples[at].time == sample.time) {
			tree->samples[at].weight += sample.weight;
			continue;
		}
		map64_set(&latest, key, (uint32_t)count);
		tree->samples[count++] = sample;
	}
	tree->sample_count = count;
	map64_deinit(&latest);
}

/* Leaves room for a quarter of the limit, so that this is seldom needed. */
static void coarsen(struct tree *tree)
{
	const size_t room = TIMES_LIMIT / 4;
	uint64_t length;

	sort_samples(tree->samples, tree->sample_count);
	length = tree->samples[tree->sample_count - 1].time -
		 tree->samples[0].time;
	tree->coarsened = true;
	merge_samples(tree);
	while (tree->sample_count > TIMES_LIMIT - room &&
	       tree->step <= length / 10) {
		tree->step *= 10;
		merge_samples(tree);
	}
	/* What is left has nearly as many stacks as samples. */
	if (tree->sample_count > TIMES_LIMIT - room)
		tree->sample_excess = 2 * tree->sample_count - TIMES_LIMIT;
}

void tree_make_room(struct tree *tree)
{
	if (tree->step &&
	    tree->sample_count >= TIMES_LIMIT + tree->sample_excess)
		coarsen(tree);
	tree->samples = mem_grow(tree->samples, &tree->sample_cap,
				 tree->sample_count + 1, sizeof *tree->samples);
}

void tree_take_samples(struct tree *tree, struct tree *from)
{
	tree->coarsened |= from->coarsened;
	if (tree->sample_count) {
		for (size_t i = 0; i < from->sample_count; i++)
			tree_push_sample(tree, from->samples[i]);
		return;
	}
	free(tree->samples);
	tree->samples = from->samples;
	tree->sample_count = from->sample_count;
	tree->sample_cap = from->sample_cap;
	tree->sample_excess = from->sample_excess;
	from->samples = NULL;
	from->sample_count = from->sample_cap = 0;
}

void profile_fit_step(struct profile *profile, uint64_t last)
{
	struct tree *tree = &profile->tree;
	struct buf step = { 0 };

	while (last / tree->step >= TIMES_LIMIT)
		tree->step *= 10;
	if (!tree->coarsened)
		return;
	tree->coarsened = false;
	units_format(&step, tree->step, 0, "nanoseconds");
	diag_warn("there are more than 10 million samples, so times are kept "
		  "in steps of %s; the weights stay exact",
		  buf_string(&step));
	buf_deinit(&step);
}

void profile_settle_times(struct profile *profile)
{
	struct tree *tree = &profile->tree;

	if (!profile_has_times(profile))
		return;
	sort_samples(tree->samples, tree->sample_count);
	profile_fit_step(profile, tree->samples[tree->sample_count - 1].time);
	for (size_t i = 0; i < tree->sample_count; i++)
		tree->samples[i].time -= tree->samples[i].time % tree->step;
}

uint32_t profile_thread(struct profile *profile, int64_t pid, int64_t tid,
			struct span name)
{
	const int64_t ids[] = { pid, tid };
	struct buf key = { 0 };
	uint32_t index;

	buf_add(&key, (struct span){ (const char *)ids, sizeof ids });
	buf_add(&key, name);
	index = strtab_intern(&profile->thread_keys, buf_span(&key));
	buf_deinit(&key);
	index += profile->ended_threads;
	if (index < profile->thread_count)
		return index;
	profile->threads =
		mem_grow(profile->threads, &profile->thread_cap,
			 (size_t)index + 1, sizeof(struct sampled_thread));
	profile->threads[profile->thread_count++] =
		(struct sampled_thread){ pid, tid,
					 profile_string(profile, name) };
	return index;
}

uint32_t profile_live_thread(struct profile *profile, int64_t pid, int64_t tid,
			     struct span name)
{
	uint32_t index = profile_thread(profile, pid, tid,
					tid == THREAD_NO_ID ? name : SPAN(""));
	struct sampled_thread *thread = &profile->threads[index];

	if (name.len && !span_is(name, thread->name))
		thread->name = profile_string(profile, name);
	return index;
}

int thread_compare(const struct sampled_thread *a,
		   const struct sampled_thread *b)
{
	if (a->pid != b->pid)
		return a->pid < b->pid ? -1 : 1;
	if (a->tid != b->tid)
		return a->tid < b->tid ? -1 : 1;
	return strcmp(a->name, b->name);
}

void profile_end_threads(struct profile *profile)
{
	strtab_deinit(&profile->thread_keys);
	profile->thread_keys = (struct strtab){ 0 };
	profile->ended_threads = profile->thread_count;
}

void profile_select(struct profile *profile, uint64_t from, uint64_t to,
		    const bool *threads)
{
	struct tree *tree = &profile->tree;
	size_t count = 0;

	tree->total = 0;
	for (uint32_t i = 0; i < tree->node_count; i++)
		tree->nodes[i].self = 0;
	for (size_t i = 0; i < tree->sample_count; i++) {
		struct sample sample = tree->samples[i];

		if (sample.time < from ||
		    (sample.time >= to && to != UINT64_MAX) ||
		    (threads && !threads[sample.thread]))
			continue;
		tree->nodes[sample.node].self += sample.weight;
		tree->total += sample.weight;
		tree->samples[count++] = sample;
	}
	tree->sample_count = count;
}
