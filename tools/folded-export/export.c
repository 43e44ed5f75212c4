#include "export.h"

#include "lib/profile/source.h"
#include "lib/profile/times.h"
#include "lib/profile/walk.h"

/* The targets have no place for a binary, so frames differ in no other way. */
static void without_binary(struct profile *profile, uint32_t frame,
			   struct ids *out, void *arg)
{
	struct source_line at = profile_source(profile, frame);

	(void)arg;
	ids_push(out,
		 profile_at_line(profile, frame, 0, span_of(at.file), at.line));
}

static int by_name_and_line(uint32_t a, uint32_t b, void *arg)
{
	const struct profile *profile = arg;
	const struct node *nodes = profile->tree.nodes;
	int order = walk_by_name(a, b, arg);
	struct source_line x, y;

	if (order)
		return order;
	x = profile_source(profile, nodes[a].frame);
	y = profile_source(profile, nodes[b].frame);
	order = strcmp(x.file, y.file);
	return order ? order : (x.line > y.line) - (x.line < y.line);
}

static void add_run(struct job *job, struct sample sample)
{
	size_t count = job->sample_count;

	if (count > job->timed_count &&
	    job->samples[count - 1].node == sample.node)
		job->samples[count - 1].weight += sample.weight;
	else if (sample.weight)
		job->samples[job->sample_count++] = sample;
}

/* What orders the samples that have times. */
struct ranking {
	const struct profile *profile;
	uint64_t *thread_weights;
	uint32_t *places; /* by node: its place in the walk */
};

static int by_thread_and_time(uint32_t a, uint32_t b, void *arg)
{
	const struct ranking *r = arg;
	struct sample x = r->profile->tree.samples[a];
	struct sample y = r->profile->tree.samples[b];

	if (r->thread_weights[x.thread] != r->thread_weights[y.thread])
		return r->thread_weights[x.thread] > r->thread_weights[y.thread]
			       ? -1
			       : 1;
	if (x.thread != y.thread)
		return thread_compare(&r->profile->threads[x.thread],
				      &r->profile->threads[y.thread]);
	if (x.time != y.time)
		return x.time < y.time ? -1 : 1;
	if (x.node != y.node)
		return r->places[x.node] < r->places[y.node] ? -1 : 1;
	return (x.weight > y.weight) - (x.weight < y.weight);
}

/* Also adds up their weight by node, in `timed`. */
static void add_timed(struct job *job, const struct walk *walk, uint64_t *timed)
{
	const struct profile *profile = job->profile;
	const struct tree *tree = &profile->tree;
	struct ranking r = { profile,
			     mem_alloc(profile->thread_count, sizeof(uint64_t)),
			     mem_alloc(tree->node_count, sizeof(uint32_t)) };
	uint32_t *order;

	for (uint32_t at = 0; at < tree->node_count; at++)
		r.places[walk->nodes[at]] = at;
	for (size_t i = 0; i < tree->sample_count; i++) {
		struct sample sample = tree->samples[i];

		r.thread_weights[sample.thread] += sample.weight;
		timed[sample.node] += sample.weight;
	}
	order = ids_order(tree->sample_count, by_thread_and_time, &r);
	for (size_t i = 0; i < tree->sample_count; i++)
		job->samples[i] = tree->samples[order[i]];
	job->sample_count = job->timed_count = tree->sample_count;
	free(order);
	free(r.thread_weights);
	free(r.places);
}

static void list_samples(struct job *job, const struct walk *walk)
{
	const struct tree *tree = &job->profile->tree;
	uint64_t *timed;

	job->samples = mem_alloc(tree->sample_count + tree->node_count,
				 sizeof *job->samples);
	if (job->profile->ordered && !tree->step) {
		for (size_t i = 0; i < tree->sample_count; i++)
			add_run(job, tree->samples[i]);
		return;
	}
	timed = mem_alloc(tree->node_count, sizeof *timed);
	add_timed(job, walk, timed);
	for (uint32_t at = 1; at < tree->node_count; at++) {
		uint32_t node = walk->nodes[at];

		add_run(job, (struct sample){ .weight = tree->nodes[node].self -
							timed[node],
					      .node = node });
	}
	free(timed);
}

static void list_frames(struct job *job, const struct walk *walk)
{
	const struct profile *profile = job->profile;
	uint64_t *totals = profile_totals(profile);
	bool *seen = mem_alloc(profile->frame_count, sizeof *seen);

	job->numbers = mem_alloc(profile->frame_count, sizeof *job->numbers);
	for (uint32_t at = 1; at < profile->tree.node_count; at++) {
		uint32_t frame = profile->tree.nodes[walk->nodes[at]].frame;

		if (totals[walk->nodes[at]] && !seen[frame]) {
			seen[frame] = true;
			job->numbers[frame] = (uint32_t)job->frames.len;
			ids_push(&job->frames, frame);
		}
	}
	free(seen);
	free(totals);
}

void job_init(struct job *job, struct profile *profile)
{
	struct walk walk;

	*job = (struct job){ .profile = profile };
	if (profile->module_count > 1)
		profile_map(profile, without_binary, NULL);
	walk_init(&walk, profile, by_name_and_line, profile);
	list_frames(job, &walk);
	list_samples(job, &walk);
	walk_deinit(&walk);
}

void job_deinit(struct job *job)
{
	free(job->samples);
	free(job->numbers);
	ids_deinit(&job->frames);
}
