/* Transformations that rebuild a profile's tree. */
#include "lib/names/names.h"
#include "lib/profile/times.h"
#include "lib/profile/tree.h"

uint32_t *profile_detach(struct profile *profile, struct tree *old)
{
	*old = profile->tree;
	tree_init(&profile->tree, old->before != NULL);
	return mem_alloc(old->node_count, sizeof(uint32_t));
}

/* Adds the weights of a time line that has only an order. False on overflow. */
static bool move_in_order(struct profile *profile, const struct tree *from,
			  const uint32_t *to)
{
	for (size_t i = 0; i < from->sample_count; i++) {
		struct sample sample = from->samples[i];

		sample.node = to[sample.node];
		if (sample.node != PROFILE_NONE &&
		    !(from->sample_before
			      ? profile_add_pair(profile, sample.node,
						 from->sample_before[i],
						 sample.weight)
			      : profile_add_sample(profile, sample)))
			return false;
	}
	return true;
}

/* Adds the weights, with their order but not their times. False on overflow. */
static bool move_weights(struct profile *profile, const struct tree *from,
			 const uint32_t *to)
{
	if (profile->ordered && !profile->tree.step && from->sample_count)
		return move_in_order(profile, from, to);
	for (uint32_t i = 1; i < from->node_count; i++)
		if (to[i] != PROFILE_NONE &&
		    !profile_add_pair(profile, to[i],
				      from->before ? from->before[i] : 0,
				      from->nodes[i].self))
			return false;
	return true;
}

void profile_refill(struct profile *profile, struct tree *old, uint32_t *to)
{
	size_t count = 0;

	profile->tree.step = old->step;
	move_weights(profile, old, to);
	for (size_t i = 0; old->step && i < old->sample_count; i++) {
		struct sample sample = old->samples[i];

		sample.node = to[sample.node];
		if (sample.node == PROFILE_ROOT)
			sample.node =
				profile_child(profile, PROFILE_ROOT,
					      profile_frame(profile, SPAN("")));
		if (sample.node != PROFILE_NONE)
			old->samples[count++] = sample;
	}
	old->sample_count = count;
	if (count)
		tree_take_samples(&profile->tree, old);
	tree_deinit(old);
	free(to);
}

void profile_map(struct profile *profile, frame_map_fn *fn, void *arg)
{
	/* `lists` holds each answer as its length and then its frames. */
	size_t *list_of = mem_alloc(profile->frame_count, sizeof *list_of);
	struct ids lists = { 0 }, answer = { 0 };
	struct tree old;
	uint32_t *to = profile_detach(profile, &old);

	ids_push(&lists, 0);
	for (uint32_t i = 1; i < old.node_count; i++) {
		uint32_t frame = old.nodes[i].frame;
		const uint32_t *list;

		if (!list_of[frame]) {
			answer.len = 0;
			fn(profile, frame, &answer, arg);
			list_of[frame] = lists.len;
			ids_push(&lists, (uint32_t)answer.len);
			for (size_t j = 0; j < answer.len; j++)
				ids_push(&lists, answer.at[j]);
		}
		list = lists.at + list_of[frame];
		to[i] = to[old.nodes[i].parent];
		for (uint32_t j = 1; j <= list[0]; j++)
			to[i] = profile_child(profile, to[i], list[j]);
	}
	profile_refill(profile, &old, to);
	ids_deinit(&lists);
	ids_deinit(&answer);
	free(list_of);
}

static void unlocate(struct profile *profile, uint32_t frame, struct ids *out,
		     void *arg)
{
	(void)arg;
	ids_push(out, profile_locate(profile, frame, 0, 0));
}

void profile_drop_locations(struct profile *profile)
{
	if (profile->located_count)
		profile_map(profile, unlocate, NULL);
}

void profile_reverse(struct profile *profile)
{
	struct tree old;
	uint32_t *to = profile_detach(profile, &old);

	for (uint32_t i = 1; i < old.node_count; i++) {
		if (!old.nodes[i].self && !(old.before && old.before[i]))
			continue;
		for (uint32_t at = i; at; at = old.nodes[at].parent)
			to[i] = profile_child(profile, to[i],
					      old.nodes[at].frame);
	}
	profile_refill(profile, &old, to);
}

static bool is_named(struct span name, const char *const *names, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (span_is(name, names[i]) ||
		    span_is(name_unmarked(name), names[i]))
			return true;
	return false;
}

/* `others` is where the stacks without such a frame hang: the root, or none. */
static void cut(struct profile *profile, const char *const *names, size_t count,
		uint32_t others)
{
	bool *named = mem_alloc(profile->frame_count, sizeof *named);
	struct tree old;
	uint32_t *to = profile_detach(profile, &old);

	for (uint32_t i = 0; i < profile->frame_count; i++)
		named[i] = is_named(profile_name(profile, i), names, count);
	to[PROFILE_ROOT] = others;
	for (uint32_t i = 1; i < old.node_count; i++) {
		struct node node = old.nodes[i];

		to[i] = named[node.frame] ? PROFILE_ROOT : to[node.parent];
		if (to[i] != PROFILE_NONE)
			to[i] = profile_child(profile, to[i], node.frame);
	}
	profile_refill(profile, &old, to);
	free(named);
}

void profile_base(struct profile *profile, const char *const *names,
		  size_t count)
{
	cut(profile, names, count, PROFILE_NONE);
}

void profile_drop_callers(struct profile *profile, const char *const *names,
			  size_t count)
{
	cut(profile, names, count, PROFILE_ROOT);
}

static uint32_t import_module(struct profile *to, const struct module *module)
{
	uint32_t index = profile_module_by_key(to, module->key);
	struct module *have = &to->modules[index];

	if (!*have->kind_text && !*have->path)
		profile_set_module(to, index, *module);
	if (!*module->path || (strcmp(have->path, module->path) == 0 &&
			       strcmp(have->build_id, module->build_id) == 0))
		return index;
	return profile_module(to, module);
}

uint32_t *profile_import(struct profile *to, const struct profile *from)
{
	const struct tree *tree = &from->tree;
	uint32_t *modules = mem_alloc(from->module_count, sizeof *modules);
	uint32_t *frames = mem_alloc(from->frame_count, sizeof *frames);
	uint32_t *nodes = mem_alloc(tree->node_count, sizeof *nodes);

	for (uint32_t i = 1; i < from->module_count; i++)
		modules[i] = import_module(to, &from->modules[i]);
	for (uint32_t i = 0; i < from->frame_count; i++)
		frames[i] = profile_locate(
			to, profile_frame(to, profile_name(from, i)),
			modules[from->frames[i].module],
			from->frames[i].address);
	for (uint32_t i = 1; i < tree->node_count; i++)
		nodes[i] = profile_child(to, nodes[tree->nodes[i].parent],
					 frames[tree->nodes[i].frame]);
	free(modules);
	free(frames);
	return nodes;
}

static void import_times(struct profile *to, const struct profile *from,
			 const uint32_t *nodes)
{
	uint32_t *threads = mem_alloc(from->thread_count, sizeof *threads);

	for (uint32_t i = 0; i < from->thread_count; i++)
		threads[i] = profile_thread(to, from->threads[i].pid,
					    from->threads[i].tid,
					    span_of(from->threads[i].name));
	to->tree.coarsened |= from->tree.coarsened;
	for (size_t i = 0; i < from->tree.sample_count; i++) {
		struct sample sample = from->tree.samples[i];

		sample.node = nodes[sample.node];
		sample.thread = threads[sample.thread];
		tree_push_sample(&to->tree, sample);
	}
	free(threads);
}

bool profile_merge(struct profile *to, const struct profile *from)
{
	uint32_t *nodes = profile_import(to, from);
	bool times = profile_has_times(from) && !to->tree.before, fits;

	if (from->tree.before)
		profile_pair(to);
	if (times)
		profile_keep_times(to, from->tree.step);
	fits = move_weights(to, &from->tree, nodes);
	if (fits && times)
		import_times(to, from, nodes);
	profile_add_sampling(to, from->sampling);
	free(nodes);
	return fits;
}
