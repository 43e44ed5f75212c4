#include "data.h"

#include "lib/base/search.h"
#include "lib/profile/times.h"

/*
 * Builds `named`, and gives the frame there for each of the profile's. Returns
 * the node there for each node.
 */
static uint32_t *merge_lines(struct data *data, uint32_t *frames)
{
	const struct profile *profile = data->profile;
	const struct tree *tree = &profile->tree;
	uint32_t *nodes = mem_alloc(tree->node_count, sizeof *nodes);
	struct profile *named = &data->named;

	profile_init(named);
	if (tree->before)
		profile_pair(named);
	for (uint32_t i = 0; i < profile->frame_count; i++)
		frames[i] = profile_frame(named, profile_name(profile, i));
	for (uint32_t i = 1; i < tree->node_count; i++) {
		struct node node = tree->nodes[i];

		nodes[i] = profile_child(named, nodes[node.parent],
					 frames[node.frame]);
		profile_add_pair(named, nodes[i],
				 tree->before ? tree->before[i] : 0, node.self);
	}
	return nodes;
}

/* Functions are numbered in order of name, which settles ties in the table. */
static void list_functions(struct data *data, const uint32_t *sorted,
			   const uint32_t *frames)
{
	const struct tree *tree = &data->profile->tree;
	uint32_t count = data->named.frame_count;
	uint64_t *totals = profile_totals(data->profile);
	uint64_t *most = mem_alloc(count, sizeof *most);

	data->function_of = mem_alloc(count, sizeof *data->function_of);
	data->functions = mem_alloc(count, sizeof *data->functions);
	for (uint32_t i = 0; i < count; i++)
		data->function_of[sorted[i]] = strtab_intern(
			&data->names,
			function_name(profile_name(&data->named, sorted[i])));
	for (uint32_t i = 1; i < tree->node_count; i++) {
		uint32_t frame = tree->nodes[i].frame;
		uint32_t function = data->function_of[frames[frame]];

		if (totals[i] < most[function])
			continue;
		most[function] = totals[i];
		data->functions[function] =
			(struct function){ frames[frame], frame };
	}
	free(totals);
	free(most);
}

static void list_calls(struct data *data, const struct run *runs)
{
	const struct layout *layout = &data->layout;
	uint32_t *until = mem_alloc(data->names.count, sizeof *until);

	data->calls = mem_alloc(layout->box_count, sizeof *data->calls);
	for (uint32_t i = 1; i < layout->box_count; i++) {
		uint32_t function = data->function_of[layout->boxes[i].frame];

		if (i < until[function])
			continue;
		until[function] = layout->boxes[i].end;
		data->calls[data->call_count++] =
			(struct call){ function, runs[i] };
	}
	free(until);
}

static void index_stacks(struct data *data, const struct run *runs,
			 const uint32_t *nodes)
{
	const struct tree *tree = &data->profile->tree;
	const struct layout *layout = &data->layout;
	uint32_t *stacks =
		mem_alloc(data->named.tree.node_count, sizeof *stacks);

	data->weights = mem_alloc(layout->step_count, sizeof *data->weights);
	data->function_of_stack =
		mem_alloc(layout->step_count, sizeof *data->function_of_stack);
	for (size_t i = 0; i < layout->step_count; i++) {
		struct step step = layout->steps[i];
		uint32_t stack = runs[step.box].end - 1;

		stacks[step.node] = stack;
		data->weights[stack] = step.weight[BEFORE];
		data->function_of_stack[stack] =
			data->function_of[layout->boxes[step.box].frame];
	}
	if (tree->before) {
		stacks_weigh(&data->down, BEFORE, data->weights, NULL);
		stacks_weigh(&data->up, BEFORE, data->weights, data->up_order);
	}
	data->stack_of_sample = mem_alloc(tree->sample_count, sizeof *stacks);
	for (size_t i = 0; i < tree->sample_count; i++)
		data->stack_of_sample[i] = stacks[nodes[tree->samples[i].node]];
	free(stacks);
}

void data_init(struct data *data, const struct profile *profile)
{
	const struct tree *tree = &profile->tree;
	uint32_t *frames = mem_alloc(profile->frame_count, sizeof *frames);
	uint32_t *nodes, *sorted;
	struct run *runs;

	*data = (struct data){ .profile = profile };
	lines_init(&data->lines, profile);
	nodes = merge_lines(data, frames);
	sorted = layout_sort_frames(&data->named);
	list_functions(data, sorted, frames);
	layout_init(&data->layout, &data->named, sorted, AFTER);
	data->jumps = stacks_jumps(&data->layout);
	runs = mem_alloc(data->layout.box_count, sizeof *runs);
	stacks_init(&data->down, &data->layout, data->jumps, runs);
	data->up_order =
		stacks_init_reversed(&data->up, &data->down, data->function_of);
	list_calls(data, runs);
	index_stacks(data, runs, nodes);
	free(runs);
	free(sorted);
	free(nodes);
	free(frames);
	if (profile_has_times(profile))
		data->length =
			tree->samples[tree->sample_count - 1].time + tree->step;
	data->choice.threads = mem_alloc(profile->thread_count, sizeof(bool));
	data->sums = mem_alloc(data->names.count, sizeof *data->sums);
	data_choose(data);
	data_stacks(data, true);
}

void data_deinit(struct data *data)
{
	lines_deinit(&data->lines);
	profile_deinit(&data->named);
	strtab_deinit(&data->names);
	layout_deinit(&data->layout);
	stacks_deinit(&data->down);
	stacks_deinit(&data->up);
	free(data->functions);
	free(data->function_of);
	free(data->calls);
	free(data->choice.threads);
	free(data->jumps);
	free(data->up_order);
	free(data->stack_of_sample);
	free(data->function_of_stack);
	free(data->weights);
	free(data->line_weights);
	free(data->sums);
}

size_t data_sample_at(const struct data *data, uint64_t time)
{
	const struct tree *tree = &data->profile->tree;

	return time ? search_upper_bound(tree->samples, tree->sample_count,
					 sizeof *tree->samples,
					 offsetof(struct sample, time),
					 time - 1)
		    : 0;
}

/* Weight that has no time counts only when everything is chosen. */
static bool is_everything(const struct data *data)
{
	return !data->choice.to && !data->choice.thread_count;
}

size_t data_end_of_choice(const struct data *data)
{
	return data->choice.to ? data_sample_at(data, data->choice.to)
			       : data->profile->tree.sample_count;
}

static void weigh_everything(struct data *data)
{
	const struct box *boxes = data->layout.boxes;
	uint64_t start = 0;

	/* A box's own weight ends where the box does. */
	for (uint32_t i = 0; i < data->down.count; i++) {
		const struct box *box = &boxes[data->down.leaves[i]];

		data->weights[i] = box->start + box->weight - start;
		start += data->weights[i];
	}
}

static void weigh_samples(struct data *data)
{
	const struct sample *samples = data->profile->tree.samples;
	size_t end = data_end_of_choice(data);

	memset(data->weights, 0, data->down.count * sizeof *data->weights);
	for (size_t i = data_sample_at(data, data->choice.from); i < end; i++)
		if (data_has_thread(data, samples[i].thread))
			data->weights[data->stack_of_sample[i]] +=
				samples[i].weight;
}

void data_forget_threads(struct data *data)
{
	memset(data->choice.threads, 0, data->profile->thread_count);
	data->choice.thread_count = 0;
}

void data_choose(struct data *data)
{
	if (is_everything(data))
		weigh_everything(data);
	else
		weigh_samples(data);
	stacks_weigh(&data->down, AFTER, data->weights, NULL);
	data->version++;
}

uint64_t data_total(const struct data *data)
{
	return data->down.sums[AFTER][data->down.count];
}

const struct stacks *data_stacks(struct data *data, bool bottom_up)
{
	if (!bottom_up)
		return &data->down;
	if (data->up_version != data->version)
		stacks_weigh(&data->up, AFTER, data->weights, data->up_order);
	data->up_version = data->version;
	return &data->up;
}

const struct sum *data_sums(struct data *data)
{
	struct sum *sums = data->sums;

	if (data->sums_version == data->version)
		return sums;
	data->sums_version = data->version;
	memset(sums, 0, data->names.count * sizeof *sums);
	for (uint32_t i = 0; i < data->down.count; i++)
		sums[data->function_of_stack[i]].self += data->weights[i];
	for (uint32_t i = 0; i < data->call_count; i++)
		sums[data->calls[i].function].total +=
			stacks_weight(&data->down, data->calls[i].run);
	return sums;
}

const uint64_t *data_line_weights(struct data *data)
{
	const struct tree *tree = &data->profile->tree;
	size_t count = (size_t)tree->node_count + 1,
	       end = data_end_of_choice(data);
	uint64_t *weights;

	if (is_everything(data))
		return data->lines.weights;
	if (data->lines_version == data->version)
		return data->line_weights;
	data->lines_version = data->version;
	if (!data->line_weights)
		data->line_weights = mem_alloc(count, sizeof *weights);
	weights = memset(data->line_weights, 0, count * sizeof *weights);
	for (size_t i = data_sample_at(data, data->choice.from); i < end; i++) {
		const struct sample *sample = &tree->samples[i];

		if (data_has_thread(data, sample->thread))
			weights[data->lines.call_of_node[sample->node] + 1] +=
				sample->weight;
	}
	for (size_t i = 1; i < count; i++)
		weights[i] += weights[i - 1];
	return weights;
}

bool data_find_leaf(const struct data *data, uint32_t function, struct run *run)
{
	uint32_t low = 0, high = data->up.count;

	while (low < high) {
		uint32_t middle = low + (high - low) / 2;
		uint32_t found =
			data->function_of_stack[data->up_order[middle]];

		if (found == function) {
			*run = stacks_run(&data->up, middle, 1);
			return true;
		}
		if (found < function)
			low = middle + 1;
		else
			high = middle;
	}
	return false;
}
