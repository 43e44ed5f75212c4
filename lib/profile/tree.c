/* A profile's stacks and weights. */
#include "lib/profile/tree.h"

#include "lib/base/hash/hash.h"
#include "lib/base/units.h"
#include "lib/profile/times.h"

static uint32_t add_node(struct tree *tree, uint32_t parent, uint32_t frame)
{
	uint32_t node = tree->node_count++;

	if (node == tree->node_cap) {
		/* An index must fit 31 bits; asking for more ends the run. */
		tree->nodes = mem_grow(tree->nodes, &tree->node_cap,
				       node >> 30 ? SIZE_MAX : (size_t)node + 1,
				       sizeof *tree->nodes);
		if (tree->before)
			tree->before = mem_resize(tree->before, tree->node_cap,
						  sizeof *tree->before);
	}
	tree->nodes[node] = (struct node){ parent, frame, 0 };
	if (tree->before)
		tree->before[node] = 0;
	return node;
}

void tree_init(struct tree *tree, bool paired)
{
	*tree = (struct tree){ .child_mask = 63 };
	tree->children =
		mem_dense(tree->child_mask + 1, sizeof *tree->children);
	add_node(tree, PROFILE_NONE, PROFILE_NONE);
	if (paired)
		tree->before = mem_alloc(tree->node_cap, sizeof *tree->before);
}

void tree_deinit(struct tree *tree)
{
	free(tree->nodes);
	free(tree->before);
	free(tree->samples);
	free(tree->sample_before);
	free(tree->children);
	*tree = (struct tree){ 0 };
}

static inline size_t hash_child(uint32_t parent, uint32_t frame)
{
	return (size_t)hash_u64((uint64_t)parent << 32 | frame);
}

static inline uint32_t *probe(const struct tree *tree, uint32_t parent,
			      uint32_t frame)
{
	size_t at = hash_child(parent, frame);

	for (;; at++) {
		uint32_t *slot = &tree->children[at & tree->child_mask];

		if (!*slot || (tree->nodes[*slot].parent == parent &&
			       tree->nodes[*slot].frame == frame))
			return slot;
	}
}

static void grow_children(struct tree *tree)
{
	/* Each time reads all the nodes, so a small table grows faster. */
	tree->child_mask =
		(tree->child_mask < 0x4000 ? 4 : 2) * (tree->child_mask + 1) -
		1;
	free(tree->children);
	tree->children =
		mem_dense(tree->child_mask + 1, sizeof *tree->children);
	for (uint32_t i = 1; i < tree->node_count; i++) {
		size_t at =
			hash_child(tree->nodes[i].parent, tree->nodes[i].frame);

		if (tree->nodes[i].parent == i - 1)
			continue;
		while (tree->children[at & tree->child_mask])
			at++;
		tree->children[at & tree->child_mask] = i;
	}
}

uint32_t profile_branch(struct profile *profile, uint32_t parent,
			uint32_t frame)
{
	struct tree *tree = &profile->tree;
	uint32_t *slot, node;

	if (parent + 1 == tree->node_count)
		return add_node(tree, parent, frame);
	slot = probe(tree, parent, frame);
	if (*slot)
		return *slot;
	node = *slot = add_node(tree, parent, frame);
	if (++tree->child_count > tree->child_mask / 2)
		grow_children(tree);
	return node;
}

/* Adds the weights alone, and moves a sample off the root. */
static inline bool add_weights(struct profile *profile, struct sample *sample,
			       uint64_t before)
{
	struct tree *tree = &profile->tree;

	if (sample->weight > UINT64_MAX - tree->total ||
	    before > UINT64_MAX - tree->before_total)
		return false;
	if (sample->node == PROFILE_ROOT)
		sample->node = profile_child(profile, PROFILE_ROOT,
					     profile_frame(profile, SPAN("")));
	tree->nodes[sample->node].self += sample->weight;
	tree->total += sample->weight;
	if (tree->before) {
		tree->before[sample->node] += before;
		tree->before_total += before;
	}
	return true;
}

static inline void push_pair(struct tree *tree, struct sample sample,
			     uint64_t before)
{
	if (tree->before) {
		tree->sample_before =
			mem_grow(tree->sample_before, &tree->sample_before_cap,
				 tree->sample_count + 1, sizeof before);
		tree->sample_before[tree->sample_count] = before;
	}
	tree_push_sample(tree, sample);
}

bool profile_add_at(struct profile *profile, uint32_t node, uint64_t weight,
		    uint64_t time, uint32_t thread)
{
	struct sample sample = { time, weight, node, thread };

	if (!sample.weight)
		return true;
	if (!add_weights(profile, &sample, 0))
		return false;
	if (profile->tree.step || profile->ordered)
		push_pair(&profile->tree, sample, 0);
	return true;
}

bool profile_add_pair(struct profile *profile, uint32_t node, uint64_t before,
		      uint64_t weight)
{
	struct sample sample = { .node = node, .weight = weight };

	if (!weight && !before)
		return true;
	if (!add_weights(profile, &sample, before))
		return false;
	if (profile->ordered && !profile->tree.step)
		push_pair(&profile->tree, sample, before);
	return true;
}

bool profile_add(struct profile *profile, uint32_t node, uint64_t weight)
{
	return profile_add_pair(profile, node, 0, weight);
}

void profile_pair(struct profile *profile)
{
	struct tree *tree = &profile->tree;

	if (tree->before)
		return;
	tree->before = mem_alloc(tree->node_cap, sizeof *tree->before);
	if (tree->step)
		profile_drop_times(profile);
	tree->sample_before_cap = tree->sample_count;
	if (tree->sample_count)
		tree->sample_before =
			mem_alloc(tree->sample_count, sizeof(uint64_t));
}

bool profile_set_decimals(struct profile *profile, unsigned decimals)
{
	struct tree *tree = &profile->tree;
	uint64_t scale;

	if (decimals <= profile->decimals)
		return true;
	scale = units_scale(decimals - profile->decimals);
	if (tree->total > UINT64_MAX / scale ||
	    tree->before_total > UINT64_MAX / scale)
		return false;
	profile->decimals = decimals;
	tree->total *= scale;
	tree->before_total *= scale;
	if (__builtin_mul_overflow(profile->sampling.weight, scale,
				   &profile->sampling.weight))
		profile->sampling = (struct sampling){ 0 };
	for (uint32_t i = 0; i < tree->node_count; i++) {
		tree->nodes[i].self *= scale;
		if (tree->before)
			tree->before[i] *= scale;
	}
	for (size_t i = 0; i < tree->sample_count; i++) {
		tree->samples[i].weight *= scale;
		if (tree->sample_before)
			tree->sample_before[i] *= scale;
	}
	return true;
}

static uint64_t *sum_up(const struct tree *tree, const uint64_t *before)
{
	uint64_t *totals = mem_dense(tree->node_count, sizeof *totals);

	for (uint32_t i = tree->node_count - 1; i > 0; i--) {
		totals[i] += before ? before[i] : tree->nodes[i].self;
		totals[tree->nodes[i].parent] += totals[i];
	}
	return totals;
}

uint64_t *profile_totals(const struct profile *profile)
{
	return sum_up(&profile->tree, NULL);
}

uint64_t *profile_totals_before(const struct profile *profile)
{
	return sum_up(&profile->tree, profile->tree.before);
}

void profile_stack(const struct profile *profile, uint32_t node,
		   struct ids *frames)
{
	const struct node *nodes = profile->tree.nodes;

	frames->len = 0;
	for (; node != PROFILE_ROOT; node = nodes[node].parent)
		ids_push(frames, nodes[node].frame);
	for (size_t i = 0, j = frames->len; i + 1 < j; i++, j--) {
		uint32_t frame = frames->at[i];

		frames->at[i] = frames->at[j - 1];
		frames->at[j - 1] = frame;
	}
}

bool profile_too_deep(const struct profile *profile)
{
	const struct tree *tree = &profile->tree;
	uint32_t *depths, i = 1;

	if (tree->node_count <= PROFILE_MAX_DEPTH)
		return false;
	depths = mem_dense(tree->node_count, sizeof *depths);
	for (; i < tree->node_count; i++) {
		depths[i] = depths[tree->nodes[i].parent] + 1;
		if (depths[i] > PROFILE_MAX_DEPTH)
			break;
	}
	free(depths);
	return i < tree->node_count;
}
