/* The ids of stacks, and the writing of "# times" records. */
#include "lib/base/hash.h"
#include "lib/base/units.h"
#include "lib/folded/times.h"
#include "lib/profile/times.h"

#define RECORD_SAMPLES 4096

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
	uint64_t *ids;
	uint32_t *ranks; /* by thread: its place in the output */
	struct buf id, fields, line;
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

static void add_thread(struct buf *fields, const struct sampled_thread *thread)
{
	if (thread->pid >= 0)
		fields_add_u64(fields, "pid", (uint64_t)thread->pid);
	if (thread->tid >= 0)
		fields_add_u64(fields, "tid", (uint64_t)thread->tid);
	if (*thread->name)
		fields_add(fields, "name", span_of(thread->name));
}

/* One record, for samples of one stack and thread. */
static void write_record(struct lister *l, const uint32_t *at, size_t count)
{
	const struct profile *profile = l->profile;
	const struct sample *samples = profile->tree.samples;
	uint64_t each = usual_weight(samples, at, count), last = 0;
	uint64_t id = l->ids[samples[*at].node];

	l->id.len = l->fields.len = l->line.len = 0;
	location_format_key(&l->id, (uint32_t)(id >> 32));
	location_format_key(&l->id, (uint32_t)id);
	add_thread(&l->fields, &profile->threads[samples[*at].thread]);
	fields_add_u64(&l->fields, "step", profile->tree.step);
	fields_add(&l->fields, "each", SPAN(""));
	units_plain(&l->fields, each, profile->decimals);
	fields_add(&l->fields, "at", SPAN(""));
	for (size_t i = 0; i < count; i++) {
		struct sample sample = samples[at[i]];

		if (i)
			buf_char(&l->fields, ',');
		buf_u64(&l->fields, (sample.time - last) / profile->tree.step);
		last = sample.time;
		if (sample.weight != each) {
			buf_char(&l->fields, '*');
			units_plain(&l->fields, sample.weight,
				    profile->decimals);
		}
	}
	folded_record_format(&l->line, &(struct folded_record){
					       SPAN("times"), buf_span(&l->id),
					       buf_span(&l->fields) });
	writer_untrusted(l->out, buf_span(&l->line));
	writer_char(l->out, '\n');
}

/* Orders samples of one stack by thread, then time, then weight. */
static int by_sample(uint32_t a, uint32_t b, void *arg)
{
	const struct lister *l = arg;
	const struct sample *samples = l->profile->tree.samples;
	struct sample x = samples[a], y = samples[b];

	if (l->ranks[x.thread] != l->ranks[y.thread])
		return l->ranks[x.thread] < l->ranks[y.thread] ? -1 : 1;
	if (x.time != y.time)
		return x.time < y.time ? -1 : 1;
	return (x.weight > y.weight) - (x.weight < y.weight);
}

static void write_stack(struct lister *l, uint32_t *at, size_t count)
{
	const struct sample *samples = l->profile->tree.samples;

	ids_sort(at, count, by_sample, l);
	for (size_t first = 0, end; first < count; first = end) {
		uint32_t rank = l->ranks[samples[at[first]].thread];

		for (end = first; end < count && end - first < RECORD_SAMPLES &&
				  l->ranks[samples[at[end]].thread] == rank;
		     end++)
			;
		write_record(l, at + first, end - first);
	}
}

static int by_id(uint32_t a, uint32_t b, void *arg)
{
	const uint64_t *ids = arg;

	return (ids[a] > ids[b]) - (ids[a] < ids[b]);
}

void times_write(const struct profile *profile, struct writer *out)
{
	const struct tree *tree = &profile->tree;
	struct lister l = { .profile = profile,
			    .out = out,
			    .ids = times_stack_ids(profile),
			    .ranks = rank_threads(profile) };
	/* A counting sort: node i has by_node[first[i]] up to first[i + 1]. */
	uint32_t *first =
		mem_alloc((size_t)tree->node_count + 2, sizeof *first);
	uint32_t *by_node = mem_alloc(tree->sample_count, sizeof *by_node);
	struct ids stacks = { 0 };

	for (size_t i = 0; i < tree->sample_count; i++)
		if (!first[tree->samples[i].node + 2]++)
			ids_push(&stacks, tree->samples[i].node);
	for (uint32_t i = 0; i < tree->node_count; i++)
		first[i + 2] += first[i + 1];
	for (uint32_t i = 0; i < tree->sample_count; i++)
		by_node[first[tree->samples[i].node + 1]++] = i;
	ids_sort(stacks.at, stacks.len, by_id, l.ids);
	for (size_t i = 0; i < stacks.len && !out->error; i++)
		write_stack(&l, by_node + first[stacks.at[i]],
			    first[stacks.at[i] + 1] - first[stacks.at[i]]);
	ids_deinit(&stacks);
	free(first);
	free(by_node);
	free(l.ids);
	free(l.ranks);
	buf_deinit(&l.id);
	buf_deinit(&l.fields);
	buf_deinit(&l.line);
}
