#include "lib/profile/walk.h"

static uint64_t name_key(uint32_t node, unsigned level, void *arg)
{
	const struct profile *profile = arg;

	return ids_text_key(
		profile_name(profile, profile->tree.nodes[node].frame), level);
}

static void sort_group(uint32_t *nodes, size_t count, ids_compare_fn *compare,
		       void *arg)
{
	if (compare == walk_by_name)
		ids_sort_keyed(nodes, count, name_key, compare, arg);
	else
		ids_sort(nodes, count, compare, arg);
}

/* Every node but the root: grouped by parent, and in order within a group. */
static uint32_t *sort_siblings(const struct tree *tree, ids_compare_fn *compare,
			       void *arg)
{
	uint32_t count = tree->node_count;
	uint32_t *sorted = mem_alloc(count, sizeof *sorted);
	uint32_t *next = mem_alloc((size_t)count + 1, sizeof *next);

	for (uint32_t i = 1; i < count; i++)
		next[tree->nodes[i].parent + 1]++;
	for (uint32_t i = 1; i < count; i++)
		next[i] += next[i - 1];
	for (uint32_t i = 1; i < count; i++)
		sorted[next[tree->nodes[i].parent]++] = i;
	for (uint32_t i = 0, start = 0; i < count; start = next[i++])
		if (next[i] - start > 1)
			sort_group(sorted + start, next[i] - start, compare,
				   arg);
	free(next);
	return sorted;
}

void walk_init(struct walk *walk, const struct profile *profile,
	       ids_compare_fn *compare, void *arg)
{
	const struct tree *tree = &profile->tree;
	uint32_t count = tree->node_count;
	uint32_t *sorted = compare ? sort_siblings(tree, compare, arg) : NULL;
	/* By node: the place in the walk for its next child. */
	uint32_t *next = mem_alloc(count, sizeof *next);

	walk->nodes = mem_alloc(count, sizeof *walk->nodes);
	walk->sizes = mem_alloc(count, sizeof *walk->sizes);
	for (uint32_t i = count - 1; i > 0; i--)
		walk->sizes[tree->nodes[i].parent] += ++walk->sizes[i];
	walk->sizes[PROFILE_ROOT]++;

	next[PROFILE_ROOT] = 1;
	for (uint32_t i = 1; i < count; i++) {
		uint32_t node = sorted ? sorted[i - 1] : i;
		uint32_t *place = &next[tree->nodes[node].parent];

		walk->nodes[*place] = node;
		next[node] = *place + 1;
		*place += walk->sizes[node];
	}
	free(next);
	free(sorted);
}

void walk_deinit(struct walk *walk)
{
	free(walk->nodes);
	free(walk->sizes);
}

int walk_by_name(uint32_t a, uint32_t b, void *arg)
{
	const struct profile *profile = arg;
	const struct node *nodes = profile->tree.nodes;

	return span_compare(profile_name(profile, nodes[a].frame),
			    profile_name(profile, nodes[b].frame));
}
