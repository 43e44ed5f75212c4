#include "export.h"

#include "lib/profile/walk.h"

static void add_sample(struct job *job, struct sample sample)
{
	size_t count = job->sample_count;

	if (count && job->samples[count - 1].node == sample.node)
		job->samples[count - 1].weight += sample.weight;
	else if (sample.weight)
		job->samples[job->sample_count++] = sample;
}

void job_init(struct job *job, struct profile *profile)
{
	const struct tree *tree = &profile->tree;
	uint64_t *totals = profile_totals(profile);
	bool *seen = mem_alloc(profile->frame_count, sizeof *seen);
	struct walk walk;

	*job = (struct job){
		.profile = profile,
		.samples = mem_alloc(profile->ordered ? tree->sample_count
						      : tree->node_count,
				     sizeof(struct sample)),
		.numbers = mem_alloc(profile->frame_count, sizeof(uint32_t)),
	};
	walk_init(&walk, profile, walk_by_name, profile);
	for (uint32_t at = 1; at < tree->node_count; at++) {
		uint32_t id = walk.nodes[at];
		struct node node = tree->nodes[id];

		if (totals[id] && !seen[node.frame]) {
			seen[node.frame] = true;
			job->numbers[node.frame] = (uint32_t)job->frames.len;
			ids_push(&job->frames, node.frame);
		}
		if (!profile->ordered)
			add_sample(job, (struct sample){ .weight = node.self,
							 .node = id });
	}
	for (size_t i = 0; profile->ordered && i < tree->sample_count; i++)
		add_sample(job, tree->samples[i]);
	walk_deinit(&walk);
	free(seen);
	free(totals);
}

void job_deinit(struct job *job)
{
	free(job->samples);
	free(job->numbers);
	ids_deinit(&job->frames);
}
