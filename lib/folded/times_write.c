/* The ids of stacks, and the writing of "# times" records. */
#include "lib/base/hash/hash.h"
#include "lib/base/units.h"
#include "lib/folded/times.h"
#include "lib/profile/times.h"

#define RECORD_SAMPLES 4096
#define FETCH_AHEAD 32
#define MIXED UINT32_MAX

/* Joins two hashes, and mixes the bits as the end of MurmurHash3 does. */
static uint64_t chain(uint64_t parent, uint64_t frame)
{
	uint64_t id = parent * 0x100000001b3 ^ frame;

	id = (id ^ id >> 33) * 0xff51afd7ed558ccd;
	id = (id ^ id >> 33) * 0xc4ceb9fe1a85ec53;
	return id ^ id >> 33;
}

/* A reader drops the white space at the ends of a stack, so the id does too. */
uint64_t *times_stack_ids(const struct profile *profile)
{
	const struct tree *tree = &profile->tree;
	uint64_t *ids = mem_alloc(tree->node_count, sizeof *ids);
	uint64_t *through = mem_alloc(tree->node_count, sizeof *through);
	/* By frame: its hash, if no white space lies at its ends; or 0. */
	uint64_t *known = mem_alloc(profile->frame_count, sizeof *known);
	struct buf text = { 0 };

	for (uint32_t i = 1; i < tree->node_count; i++) {
		struct node node = tree->nodes[i];
		struct span frame;

		if (known[node.frame]) {
			ids[i] = through[i] =
				chain(through[node.parent], known[node.frame]);
			continue;
		}
		text.len = 0;
		folded_frame_text(&text, profile, node.frame);
		frame = buf_span(&text);
		if (span_trim(frame).len == frame.len)
			known[node.frame] = hash_stable(frame);
		if (node.parent == PROFILE_ROOT)
			frame = span_trim_left(frame);
		through[i] = chain(through[node.parent], hash_stable(frame));
		ids[i] = chain(through[node.parent],
			       hash_stable(span_trim_right(frame)));
	}
	free(through);
	free(known);
	buf_deinit(&text);
	return ids;
}

struct lister {
	const struct profile *profile;
	struct writer *out;
	uint32_t *ranks; /* by thread: its place in the output */
	/* By thread: the fields that all of its records start with. */
	struct strtab starts;
	uint32_t *start_of;
	struct buf line;
};

static int by_thread(uint32_t a, uint32_t b, void *arg)
{
	const struct sampled_thread *threads = arg;

	return thread_compare(&threads[a], &threads[b]);
}

/* Equal threads of several inputs get one rank. */
static uint32_t *rank_threads(const struct profile *profile)
{
	uint32_t count = profile->thread_count;
	uint32_t *order = ids_order(count, by_thread, profile->threads);
	uint32_t *ranks = mem_alloc(count, sizeof *ranks);

	for (uint32_t i = 1; i < count; i++)
		ranks[order[i]] =
			ranks[order[i - 1]] +
			!!by_thread(order[i - 1], order[i], profile->threads);
	free(order);
	return ranks;
}

/* The weight that more than half of the samples have, if there is one. */
static uint64_t usual_weight(const struct sample *samples, const uint32_t *at,
			     size_t count)
{
	uint64_t weight = 0;
	size_t votes = 0;

	for (size_t i = 0; i < count; i++) {
		if (!votes)
			weight = samples[at[i]].weight;
		votes = samples[at[i]].weight == weight ? votes + 1 : votes - 1;
	}
	return weight;
}

static void describe_threads(struct lister *l)
{
	const struct profile *profile = l->profile;
	struct buf *fields = &l->line;

	l->start_of = mem_alloc(profile->thread_count, sizeof *l->start_of);
	for (uint32_t i = 0; i < profile->thread_count; i++) {
		const struct sampled_thread *thread = &profile->threads[i];

		fields->len = 0;
		if (thread->pid >= 0)
			fields_add_u64(fields, "pid", (uint64_t)thread->pid);
		if (thread->tid >= 0)
			fields_add_u64(fields, "tid", (uint64_t)thread->tid);
		if (*thread->name)
			fields_add(fields, "name", span_of(thread->name));
		fields_add_u64(fields, "step", profile->tree.step);
		l->start_of[i] = strtab_intern(&l->starts, buf_span(fields));
	}
}

static void start_record(struct lister *l, uint64_t id, uint32_t thread,
			 uint64_t each)
{
	struct buf *line = &l->line;

	line->len = 0;
	buf_str(line, "# times ");
	buf_hex_padded(line, (uint32_t)(id >> 32), 8);
	buf_hex_padded(line, (uint32_t)id, 8);
	buf_char(line, ' ');
	buf_add(line, strtab_get(&l->starts, l->start_of[thread]));
	buf_str(line, " each=");
	units_plain(line, each, l->profile->decimals);
	buf_str(line, " at=");
}

static void end_record(struct lister *l)
{
	buf_str(&l->line, " 0");
	writer_untrusted(l->out, buf_span(&l->line));
	writer_char(l->out, '\n');
}

/* One record, for samples of one stack and thread. */
static void write_record(struct lister *l, uint64_t id, const uint32_t *at,
			 size_t count)
{
	const struct profile *profile = l->profile;
	const struct sample *samples = profile->tree.samples;
	uint64_t each = usual_weight(samples, at, count), last = 0;
	struct buf *line = &l->line;

	start_record(l, id, samples[*at].thread, each);
	for (size_t i = 0; i < count; i++) {
		struct sample sample = samples[at[i]];
		uint64_t steps = sample.time / profile->tree.step;

		if (i)
			buf_char(line, ',');
		buf_u64(line, steps - last);
		last = steps;
		if (sample.weight != each) {
			buf_char(line, '*');
			units_plain(line, sample.weight, profile->decimals);
		}
	}
	end_record(l);
}

static int by_value(uint32_t a, uint32_t b, void *arg)
{
	(void)arg;
	return (a > b) - (a < b);
}

/* The records of samples that differ from `like` only in their `steps`. */
static void write_alike(struct lister *l, uint64_t id, struct sample like,
			uint32_t *steps, size_t count)
{
	_Static_assert(TIMES_LIMIT <= 100000000, "the limit of buf_gaps");
	size_t sorted = 1;

	while (sorted < count && steps[sorted - 1] <= steps[sorted])
		sorted++;
	if (sorted < count)
		ids_sort(steps, count, by_value, NULL);
	for (size_t i = 0; i < count; i += RECORD_SAMPLES) {
		start_record(l, id, like.thread, like.weight);
		buf_gaps(&l->line, steps + i,
			 count - i < RECORD_SAMPLES ? count - i
						    : RECORD_SAMPLES);
		end_record(l);
	}
}

/* Orders samples of one stack by thread, then step, then weight. */
static int by_sample(uint32_t a, uint32_t b, void *arg)
{
	const struct lister *l = arg;
	const struct sample *samples = l->profile->tree.samples;
	struct sample x = samples[a], y = samples[b];
	uint64_t step = l->profile->tree.step;

	if (l->ranks[x.thread] != l->ranks[y.thread])
		return l->ranks[x.thread] < l->ranks[y.thread] ? -1 : 1;
	if (x.time / step != y.time / step)
		return x.time < y.time ? -1 : 1;
	return (x.weight > y.weight) - (x.weight < y.weight);
}

static void write_stack(struct lister *l, uint64_t id, uint32_t *at,
			size_t count)
{
	const struct sample *samples = l->profile->tree.samples;
	size_t sorted = 1;

	while (sorted < count && by_sample(at[sorted - 1], at[sorted], l) <= 0)
		sorted++;
	if (sorted < count)
		ids_sort(at, count, by_sample, l);
	for (size_t first = 0, end; first < count; first = end) {
		uint32_t rank = l->ranks[samples[at[first]].thread];

		for (end = first; end < count && end - first < RECORD_SAMPLES &&
				  l->ranks[samples[at[end]].thread] == rank;
		     end++)
			;
		write_record(l, id, at + first, end - first);
	}
}

/*
 * The samples of one node. Mostly they share a thread and a weight, and are
 * then listed by their times in steps; otherwise by their indexes.
 */
struct group {
	uint64_t weight;
	uint32_t thread; /* or MIXED */
	uint32_t place; /* in a counting sort: first their number, then the next
			 */
};

/* A stack that has samples. */
struct listed {
	uint64_t id;
	uint32_t node;
	struct group group; /* a copy, with the number of samples */
};

static int by_id(const void *left, const void *right)
{
	const struct listed *a = left, *b = right;

	if (a->id != b->id)
		return a->id < b->id ? -1 : 1;
	return (a->node > b->node) - (a->node < b->node);
}

static void sort_bucket(struct listed *stacks, size_t count)
{
	if (count > 32) {
		qsort(stacks, count, sizeof *stacks, by_id);
		return;
	}
	for (size_t i = 1, at; i < count; i++) {
		struct listed stack = stacks[i];

		for (at = i; at && by_id(&stacks[at - 1], &stack) > 0; at--)
			stacks[at] = stacks[at - 1];
		stacks[at] = stack;
	}
}

/*
 * The `total` nodes whose count is not 0, by id. Ids are hashes, so their first
 * bits deal them evenly into small buckets. The caller frees the list.
 */
static struct listed *list_stacks(const struct profile *profile,
				  const struct group *groups, uint32_t total)
{
	uint32_t nodes = profile->tree.node_count;
	unsigned shift = 32 + (unsigned)__builtin_clz(total / 4 | 1);
	size_t buckets = (size_t)(UINT64_MAX >> shift) + 1;
	uint64_t *ids = times_stack_ids(profile);
	uint32_t *ends = mem_alloc(buckets + 1, sizeof *ends);
	struct listed *stacks = mem_alloc(total, sizeof *stacks);

	for (uint32_t i = 0; i < nodes; i++)
		ends[(ids[i] >> shift) + 1] += groups[i].place != 0;
	for (size_t i = 0; i < buckets; i++)
		ends[i + 1] += ends[i];
	for (uint32_t i = 0; i < nodes; i++)
		if (groups[i].place)
			stacks[ends[ids[i] >> shift]++] =
				(struct listed){ ids[i], i, groups[i] };
	for (size_t i = 0, start = 0; i < buckets; start = ends[i++])
		sort_bucket(stacks + start, ends[i] - start);
	free(ends);
	free(ids);
	return stacks;
}

/* `order` lists the samples of each stack in turn; see struct group. */
static void write_stacks(struct lister *l, const struct listed *stacks,
			 uint32_t *order)
{
	const struct tree *tree = &l->profile->tree;

	for (size_t done = 0; done < tree->sample_count && !l->out->error;
	     done += stacks++->group.place) {
		const struct group *group = &stacks->group;
		struct sample like = { .weight = group->weight,
				       .thread = group->thread };
		size_t next = done + group->place;

		/* A stack's samples lie all over the time line. */
		if (next < tree->sample_count &&
		    stacks[1].group.thread == MIXED)
			for (size_t i = 0;
			     i < stacks[1].group.place && i < FETCH_AHEAD; i++)
				__builtin_prefetch(
					&tree->samples[order[next + i]]);
		if (group->thread == MIXED)
			write_stack(l, stacks->id, order + done, group->place);
		else
			write_alike(l, stacks->id, like, order + done,
				    group->place);
	}
}

/* Returns how many nodes have samples. The same pass fits the step. */
static uint32_t count_groups(struct profile *profile, struct group *groups)
{
	const struct tree *tree = &profile->tree;
	uint64_t last = 0;
	uint32_t total = 0;

	for (size_t i = 0; i < tree->sample_count; i++) {
		struct sample sample = tree->samples[i];
		struct group *group = &groups[sample.node];

		if (!group->place) {
			*group = (struct group){ sample.weight, sample.thread,
						 0 };
			total++;
		} else if (group->weight != sample.weight ||
			   group->thread != sample.thread) {
			group->thread = MIXED;
		}
		group->place++;
		last = sample.time > last ? sample.time : last;
	}
	profile_fit_step(profile, last);
	return total;
}

void times_write(struct profile *profile, struct writer *out)
{
	const struct tree *tree = &profile->tree;
	struct lister l = { .profile = profile,
			    .out = out,
			    .ranks = rank_threads(profile) };
	struct group *groups = mem_alloc(tree->node_count, sizeof *groups);
	uint32_t total = count_groups(profile, groups), *order;
	struct listed *stacks = list_stacks(profile, groups, total);

	for (uint32_t i = 0, at = 0; i < total; at += stacks[i++].group.place)
		groups[stacks[i].node].place = at;
	order = mem_alloc(tree->sample_count, sizeof *order);
	for (uint32_t i = 0; i < tree->sample_count; i++) {
		struct group *group = &groups[tree->samples[i].node];

		order[group->place++] =
			group->thread == MIXED
				? i
				: (uint32_t)(tree->samples[i].time /
					     tree->step);
	}
	describe_threads(&l);
	write_stacks(&l, stacks, order);
	free(groups);
	free(order);
	free(stacks);
	free(l.ranks);
	free(l.start_of);
	strtab_deinit(&l.starts);
	buf_deinit(&l.line);
}
