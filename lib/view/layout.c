#include "lib/view/layout.h"

#include <math.h>

#include "lib/base/mem.h"
#include "lib/base/units.h"

#define FEWEST_SAMPLES 1000
/* No profiler takes more: larger counts are periods. */
#define MOST_SAMPLES 100000000

static int compare_names(uint32_t a, uint32_t b, void *profile)
{
	return span_compare(profile_name(profile, a), profile_name(profile, b));
}

static uint64_t name_key(uint32_t frame, unsigned level, void *profile)
{
	return ids_text_key(profile_name(profile, frame), level);
}

uint32_t *layout_sort_frames(const struct profile *profile)
{
	uint32_t count = profile->frame_count;
	uint32_t *sorted = mem_resize(NULL, count, sizeof *sorted);

	for (uint32_t i = 0; i < count; i++)
		sorted[i] = i;
	ids_sort_keyed(sorted, count, name_key, compare_names, (void *)profile);
	return sorted;
}

static inline uint32_t add_box(struct layout *layout, uint32_t parent,
			       uint32_t frame)
{
	layout->boxes = mem_grow(layout->boxes, &layout->box_cap,
				 layout->box_count + 1, sizeof *layout->boxes);
	layout->boxes[layout->box_count] = (struct box){
		.frame = frame,
		.parent = parent,
		.depth = layout->boxes[parent].depth + 1,
		.start = layout->cursor,
	};
	return layout->box_count++;
}

static inline void add_step(struct layout *layout, uint32_t box, uint32_t node,
			    uint64_t after, uint64_t before)
{
	size_t count = layout->step_count;

	if (!after && !before)
		return;
	if (!count || layout->steps[count - 1].box != box) {
		layout->steps = mem_grow(layout->steps, &layout->step_cap,
					 ++count, sizeof *layout->steps);
		layout->steps[count - 1] =
			(struct step){ .box = box, .node = node };
		layout->step_count = count;
	}
	layout->steps[count - 1].weight[AFTER] += after;
	layout->steps[count - 1].weight[BEFORE] += before;
}

/* Finishes a box, once its whole subtree is placed. */
static void close_box(struct layout *layout, uint32_t box)
{
	layout->boxes[box].end = layout->box_count;
	layout->boxes[box].weight = layout->cursor - layout->boxes[box].start;
}

/* Each node's first child and next sibling; 0 ends a list. */
struct links {
	uint32_t *child, *next;
};

struct ranking {
	const struct node *nodes;
	uint32_t *ranks; /* by frame */
};

static int compare_ranks(uint32_t a, uint32_t b, void *arg)
{
	const struct ranking *r = arg;

	return r->ranks[r->nodes[a].frame] < r->ranks[r->nodes[b].frame] ? -1
									 : 1;
}

static void sort_siblings(uint32_t *first, uint32_t *next,
			  struct ranking *ranking, struct ids *scratch)
{
	for (; *first; *first = next[*first])
		ids_push(scratch, *first);
	ids_sort(scratch->at, scratch->len, compare_ranks, ranking);
	while (scratch->len) {
		uint32_t node = scratch->at[--scratch->len];

		next[node] = *first;
		*first = node;
	}
}

/* Links the children that have weight, in order of name. */
static struct links link_children(const struct profile *profile,
				  const uint32_t *sorted)
{
	const struct tree *tree = &profile->tree;
	struct links links = {
		mem_dense(tree->node_count, sizeof *links.child),
		mem_dense(tree->node_count, sizeof *links.next),
	};
	struct ranking ranking = { tree->nodes,
				   mem_alloc(profile->frame_count,
					     sizeof *ranking.ranks) };
	/* For each node, whether its children are out of order; few are. */
	bool *unsorted = mem_alloc(tree->node_count, sizeof *unsorted);
	struct ids scratch = { 0 };

	for (uint32_t rank = 0; rank < profile->frame_count; rank++)
		ranking.ranks[sorted[rank]] = rank;
	/* Going backwards, a node is reached after all of its children. */
	for (uint32_t i = tree->node_count; i--;) {
		const struct node *node = &tree->nodes[i];
		uint32_t sibling;

		if (unsorted[i])
			sort_siblings(&links.child[i], links.next, &ranking,
				      &scratch);
		if (!i || (!links.child[i] && !node->self &&
			   !(tree->before && tree->before[i])))
			continue;
		sibling = links.next[i] = links.child[node->parent];
		links.child[node->parent] = i;
		if (sibling && compare_ranks(i, sibling, &ranking) > 0)
			unsorted[node->parent] = true;
	}
	ids_deinit(&scratch);
	free(unsorted);
	free(ranking.ranks);
	return links;
}

static void place_by_name(struct layout *layout, const struct profile *profile,
			  const uint32_t *sorted)
{
	const struct tree *tree = &profile->tree;
	struct links links = link_children(profile, sorted);
	uint32_t node = links.child[PROFILE_ROOT], parent = 0;

	while (node) {
		uint32_t box = add_box(layout, parent, tree->nodes[node].frame);

		add_step(layout, box, node, tree->nodes[node].self,
			 tree->before ? tree->before[node] : 0);
		parent = box;
		if (links.child[node]) {
			node = links.child[node];
			continue;
		}
		/* A box's own weight lies to the right of its children. */
		for (; node; node = tree->nodes[node].parent) {
			layout->cursor += layout->side == AFTER
						  ? tree->nodes[node].self
						  : tree->before[node];
			close_box(layout, parent);
			parent = layout->boxes[parent].parent;
			if (links.next[node])
				break;
		}
		node = links.next[node];
	}
	free(links.child);
	free(links.next);
}

/* A stack shares the boxes of the stack before it, as far as they agree. */
static void place_by_time(struct layout *layout, const struct tree *tree)
{
	/* The box of each node on the last stack, and 0 for the others. */
	uint32_t *open = mem_alloc(tree->node_count, sizeof *open);
	uint32_t last = PROFILE_ROOT;
	struct ids fresh = { 0 };

	for (size_t i = 0; i < tree->sample_count; i++) {
		const struct sample *sample = &tree->samples[i];
		uint64_t before = tree->before ? tree->sample_before[i] : 0;
		uint32_t node = sample->node;

		for (; node && !open[node]; node = tree->nodes[node].parent)
			ids_push(&fresh, node);
		for (; last != node; last = tree->nodes[last].parent) {
			close_box(layout, open[last]);
			open[last] = 0;
		}
		for (; fresh.len; last = node) {
			node = fresh.at[--fresh.len];
			open[node] = add_box(layout, open[last],
					     tree->nodes[node].frame);
		}
		add_step(layout, open[last], last, sample->weight, before);
		layout->cursor +=
			layout->side == AFTER ? sample->weight : before;
	}
	for (; last; last = tree->nodes[last].parent)
		close_box(layout, open[last]);
	ids_deinit(&fresh);
	free(open);
}

static struct counts *count_both_sides(const struct layout *layout)
{
	struct counts *counts = mem_alloc(layout->box_count, sizeof *counts);

	for (int side = AFTER; side <= BEFORE; side++) {
		for (size_t i = 0; i < layout->step_count; i++)
			counts[layout->steps[i].box].self[side] +=
				layout->steps[i].weight[side];
		for (uint32_t i = layout->box_count - 1; i > 0; i--) {
			counts[i].total[side] += counts[i].self[side];
			counts[layout->boxes[i].parent].total[side] +=
				counts[i].total[side];
		}
	}
	return counts;
}

void layout_init(struct layout *layout, const struct profile *profile,
		 const uint32_t *sorted, enum side side)
{
	*layout = (struct layout){ .side = side, .box_count = 1 };
	layout->boxes = mem_grow(NULL, &layout->box_cap,
				 profile->tree.node_count, sizeof(struct box));
	layout->boxes[0] = (struct box){ .frame = PROFILE_NONE };
	if (profile->ordered)
		place_by_time(layout, &profile->tree);
	else
		place_by_name(layout, profile, sorted);
	close_box(layout, 0);
	if (profile->tree.before)
		layout->counts = count_both_sides(layout);
}

void layout_deinit(struct layout *layout)
{
	free(layout->boxes);
	free(layout->counts);
	free(layout->steps);
	*layout = (struct layout){ 0 };
}

double layout_sample_weight(const struct layout *layout,
			    const struct profile *profile, uint64_t whole)
{
	struct sampling sampling = profile->sampling;
	double least = (double)whole / FEWEST_SAMPLES;

	if (sampling.samples && sampling.weight)
		return (double)sampling.weight / (double)sampling.samples;
	if (profile->unit && strcmp(profile->unit, "bytes") == 0)
		return 0;
	if (!profile->decimals && whole <= MOST_SAMPLES &&
	    !units_is_measure(profile->unit))
		return 1;
	for (size_t i = 0; i < layout->step_count; i++)
		for (int side = AFTER; side <= BEFORE; side++)
			if (layout->steps[i].weight[side])
				least = fmin(
					least,
					(double)layout->steps[i].weight[side]);
	return least;
}

/* Finds it bit by bit, from the highest. */
uint64_t layout_cutoff(const uint64_t *weights, size_t count, size_t limit)
{
	uint64_t cutoff = 0, bits = 0;

	if (count <= limit)
		return 0;
	for (size_t i = 0; i < count; i++)
		bits |= weights[i];
	for (uint64_t bit = UINT64_C(1) << 63; bit; bit >>= 1) {
		size_t reaching = 0;

		for (size_t i = 0; (bits & bit) && i < count; i++)
			reaching += weights[i] >= (cutoff | bit);
		if (reaching > limit)
			cutoff |= bit;
	}
	return cutoff;
}
