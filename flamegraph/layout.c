#include "layout.h"

#include "lib/mem.h"

struct named {
	struct span name;
	uint32_t frame;
};

static int compare_names(const void *a, const void *b)
{
	const struct named *x = a, *y = b;

	return span_compare(x->name, y->name);
}

uint32_t *layout_sort_frames(const struct profile *profile)
{
	uint32_t count = profile->frame_count;
	struct named *names = mem_alloc(count, sizeof *names);
	uint32_t *sorted = mem_alloc(count, sizeof *sorted);

	for (uint32_t i = 0; i < count; i++)
		names[i] = (struct named){ profile_name(profile, i), i };
	qsort(names, count, sizeof *names, compare_names);
	for (uint32_t i = 0; i < count; i++)
		sorted[i] = names[i].frame;
	free(names);
	return sorted;
}

/* The root's `start` counts the weight so far, until layout_init resets it. */
static uint32_t add_box(struct layout *layout, uint32_t parent, uint32_t frame)
{
	layout->boxes = mem_grow(layout->boxes, &layout->box_cap,
				 layout->box_count + 1, sizeof *layout->boxes);
	layout->boxes[layout->box_count] = (struct box){
		.frame = frame,
		.parent = parent,
		.depth = layout->boxes[parent].depth + 1,
		.start = layout->boxes[0].start,
	};
	return layout->box_count++;
}

static void add_step(struct layout *layout, uint32_t box, uint64_t after,
		     uint64_t before)
{
	size_t count = layout->step_count;

	if (!after && !before)
		return;
	if (!count || layout->steps[count - 1].box != box) {
		layout->steps = mem_grow(layout->steps, &layout->step_cap,
					 ++count, sizeof *layout->steps);
		layout->steps[count - 1] = (struct step){ .box = box };
		layout->step_count = count;
	}
	layout->steps[count - 1].weight[AFTER] += after;
	layout->steps[count - 1].weight[BEFORE] += before;
	layout->boxes[box].self[AFTER] += after;
	layout->boxes[box].self[BEFORE] += before;
	layout->boxes[0].start += layout->side == AFTER ? after : before;
}

/* Lists of nodes, which end at the root's index. */
struct links {
	uint32_t *child, *next;
};

/*
 * Links the children that have weight, in order of name, with no comparison:
 * nodes are listed by frame, then pushed on their parent's list from the last.
 */
static struct links link_children(const struct profile *profile,
				  const uint32_t *sorted)
{
	const struct tree *tree = &profile->tree;
	uint32_t *by_frame = mem_alloc(profile->frame_count, sizeof *by_frame);
	bool *used = mem_alloc(tree->node_count, sizeof *used);
	struct links links = {
		mem_alloc(tree->node_count, sizeof *links.child),
		mem_alloc(tree->node_count, sizeof *links.next),
	};

	for (uint32_t i = tree->node_count - 1; i > 0; i--) {
		const struct node *node = &tree->nodes[i];

		if (!used[i] && !node->self &&
		    !(tree->before && tree->before[i]))
			continue;
		used[node->parent] = true;
		links.next[i] = by_frame[node->frame];
		by_frame[node->frame] = i;
	}
	for (uint32_t rank = profile->frame_count; rank-- > 0;) {
		for (uint32_t i = by_frame[sorted[rank]], next; i; i = next) {
			next = links.next[i];
			links.next[i] = links.child[tree->nodes[i].parent];
			links.child[tree->nodes[i].parent] = i;
		}
	}
	free(used);
	free(by_frame);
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

		add_step(layout, box, tree->nodes[node].self,
			 tree->before ? tree->before[node] : 0);
		if (links.child[node]) {
			node = links.child[node];
			parent = box;
			continue;
		}
		while (node && !links.next[node]) {
			node = tree->nodes[node].parent;
			parent = layout->boxes[parent].parent;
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

	for (size_t i = 0; i < tree->event_count; i++) {
		const struct event *event = &tree->events[i];
		uint32_t node = event->node;

		if (!event->weight && !event->before)
			continue;
		for (; node && !open[node]; node = tree->nodes[node].parent)
			ids_push(&fresh, node);
		for (; last != node; last = tree->nodes[last].parent)
			open[last] = 0;
		for (; fresh.len; last = node) {
			node = fresh.at[--fresh.len];
			open[node] = add_box(layout, open[last],
					     tree->nodes[node].frame);
		}
		add_step(layout, open[last], event->weight, event->before);
	}
	ids_deinit(&fresh);
	free(open);
}

/* Leaves a box's own weight to the right of its children, as the viewer does.
 */
static void pack_left(struct layout *layout)
{
	uint64_t *used = mem_alloc(layout->box_count, sizeof *used);

	for (uint32_t i = 1; i < layout->box_count; i++) {
		struct box *box = &layout->boxes[i];

		box->start =
			layout->boxes[box->parent].start + used[box->parent];
		used[box->parent] += box->total[layout->side];
	}
	free(used);
}

void layout_init(struct layout *layout, const struct profile *profile,
		 const uint32_t *sorted, enum side side)
{
	*layout = (struct layout){ .side = side, .box_count = 1 };
	layout->boxes = mem_grow(NULL, &layout->box_cap,
				 profile->tree.node_count, sizeof(struct box));
	layout->boxes[0] = (struct box){ .frame = PROFILE_NONE };
	if (profile->timed)
		place_by_time(layout, &profile->tree);
	else
		place_by_name(layout, profile, sorted);
	layout->boxes[0].start = 0;

	for (uint32_t i = layout->box_count - 1; i > 0; i--) {
		struct box *box = &layout->boxes[i];

		for (int count = AFTER; count <= BEFORE; count++) {
			box->total[count] += box->self[count];
			layout->boxes[box->parent].total[count] +=
				box->total[count];
		}
	}
	if (!profile->timed)
		pack_left(layout);
}

void layout_deinit(struct layout *layout)
{
	free(layout->boxes);
	free(layout->steps);
	*layout = (struct layout){ 0 };
}

static int compare_descending(const void *a, const void *b)
{
	const uint64_t *x = a, *y = b;

	return (*x < *y) - (*x > *y);
}

uint64_t layout_cutoff(uint64_t *weights, size_t count, size_t limit)
{
	if (count <= limit)
		return 0;
	qsort(weights, count, sizeof *weights, compare_descending);
	return weights[limit];
}
