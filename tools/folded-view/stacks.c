#include "stacks.h"

#include "lib/base/search.h"

#define CHUNK 64u

/* Skew-binary jump pointers, which reach any ancestor in logarithmic time. */
uint32_t *stacks_jumps(const struct layout *layout)
{
	const struct box *boxes = layout->boxes;
	uint32_t *jumps = mem_alloc(layout->box_count, sizeof *jumps);

	for (uint32_t i = 1; i < layout->box_count; i++) {
		uint32_t parent = boxes[i].parent, far = jumps[parent];
		bool even = boxes[parent].depth - boxes[far].depth ==
			    boxes[far].depth - boxes[jumps[far]].depth;

		jumps[i] = even ? jumps[far] : parent;
	}
	return jumps;
}

static void allocate(struct stacks *stacks)
{
	stacks->leaves = mem_alloc(stacks->count, sizeof *stacks->leaves);
	stacks->shared =
		mem_alloc((size_t)stacks->count + 1, sizeof *stacks->shared);
}

static void index_shared(struct stacks *stacks)
{
	stacks->least =
		mem_alloc(stacks->count / CHUNK + 1, sizeof *stacks->least);
	for (uint32_t i = 0; i <= stacks->count; i++)
		if (i % CHUNK == 0 ||
		    stacks->shared[i] < stacks->least[i / CHUNK])
			stacks->least[i / CHUNK] = stacks->shared[i];
}

/* A box's own stack comes after its children's, as the layout has it. */
static void find_runs(const struct layout *layout, struct run *runs)
{
	const struct box *boxes = layout->boxes;
	uint32_t *next = mem_alloc(layout->box_count, sizeof *next);

	/* Until its box is placed, `end` counts the stacks. */
	for (size_t i = 0; i < layout->step_count; i++)
		runs[layout->steps[i].box].end = 1;
	for (uint32_t i = layout->box_count - 1; i > 0; i--)
		runs[boxes[i].parent].end += runs[i].end;
	for (uint32_t i = 1; i < layout->box_count; i++) {
		uint32_t first = next[boxes[i].parent];

		runs[i] = (struct run){ first, first + runs[i].end,
					boxes[i].depth };
		next[i] = first;
		next[boxes[i].parent] = runs[i].end;
	}
	free(next);
}

void stacks_init(struct stacks *stacks, const struct layout *layout,
		 const uint32_t *jumps, struct run *runs)
{
	*stacks = (struct stacks){ layout->boxes, jumps,
				   .count = (uint32_t)layout->step_count };
	allocate(stacks);
	find_runs(layout, runs);
	for (size_t i = 0; i < layout->step_count; i++) {
		uint32_t box = layout->steps[i].box;

		stacks->leaves[runs[box].end - 1] = box;
	}
	for (uint32_t i = 1; i < stacks->count; i++) {
		uint32_t box = stacks->leaves[i];

		while (runs[box].first == i)
			box = layout->boxes[box].parent;
		stacks->shared[i] = runs[box].depth;
	}
	index_shared(stacks);
}

/* A stack that is being sorted, and the box up to which it has been read. */
struct reading {
	uint32_t key, box, stack;
};

static int by_key(const void *a, const void *b)
{
	const struct reading *x = a, *y = b;

	if (x->key != y->key)
		return x->key < y->key ? -1 : 1;
	return x->stack < y->stack ? -1 : 1;
}

/* Reads one more frame of each. True if they differ. */
static bool read_frames(struct reading *at, size_t count,
			const struct box *boxes, const uint32_t *keys)
{
	bool differ = false;

	for (size_t i = 0; i < count; i++) {
		const struct box *box = &boxes[at[i].box];

		at[i].key = at[i].box ? keys[box->frame] : UINT32_MAX;
		at[i].box = box->parent;
		differ |= at[i].key != at[0].key;
	}
	return differ;
}

static void push_run(struct ids *runs, struct run run)
{
	ids_push(runs, run.first);
	ids_push(runs, run.end);
	ids_push(runs, run.depth);
}

/* A most-significant-digit sort, in which a frame is a digit. */
static void sort_from_leaves(struct stacks *stacks, struct reading *at,
			     const uint32_t *keys)
{
	struct ids todo = { 0 };

	push_run(&todo, (struct run){ 0, stacks->count, 0 });
	while (todo.len) {
		const uint32_t *top = todo.at + (todo.len -= 3);
		struct run run = { top[0], top[1], top[2] };
		size_t count = run.end - run.first;

		if (read_frames(at + run.first, count, stacks->boxes, keys))
			qsort(at + run.first, count, sizeof *at, by_key);
		for (uint32_t first = run.first, end; first < run.end;
		     first = end) {
			end = first + 1;
			while (end < run.end && at[end].key == at[first].key &&
			       at[end].key != UINT32_MAX)
				end++;
			if (end < run.end)
				stacks->shared[end] = run.depth;
			if (end - first > 1)
				push_run(&todo, (struct run){ first, end,
							      run.depth + 1 });
		}
	}
	ids_deinit(&todo);
}

uint32_t *stacks_init_reversed(struct stacks *stacks, const struct stacks *from,
			       const uint32_t *keys)
{
	struct reading *at = mem_alloc(from->count, sizeof *at);
	uint32_t *order = mem_alloc(from->count, sizeof *order);

	*stacks = (struct stacks){ from->boxes, from->jumps, true,
				   .count = from->count };
	allocate(stacks);
	for (uint32_t i = 0; i < from->count; i++)
		at[i] = (struct reading){ .box = from->leaves[i], .stack = i };
	sort_from_leaves(stacks, at, keys);
	for (uint32_t i = 0; i < from->count; i++) {
		order[i] = at[i].stack;
		stacks->leaves[i] = from->leaves[at[i].stack];
	}
	free(at);
	index_shared(stacks);
	return order;
}

void stacks_deinit(struct stacks *stacks)
{
	free(stacks->leaves);
	free(stacks->shared);
	free(stacks->least);
	free(stacks->sums[AFTER]);
	free(stacks->sums[BEFORE]);
}

void stacks_weigh(struct stacks *stacks, enum side side,
		  const uint64_t *weights, const uint32_t *order)
{
	uint64_t sum = 0, *sums = stacks->sums[side];

	if (!sums)
		sums = stacks->sums[side] =
			mem_alloc((size_t)stacks->count + 1, sizeof sum);
	for (uint32_t i = 0; i < stacks->count; i++) {
		sum += weights[order ? order[i] : i];
		sums[i + 1] = sum;
	}
}

/* The first and the last entry of `shared` are 0, which ends both loops. */
struct run stacks_run(const struct stacks *stacks, uint32_t stack,
		      uint32_t depth)
{
	const uint32_t *shared = stacks->shared, *least = stacks->least;
	uint32_t first = stack, end = stack + 1;

	if (!depth)
		return (struct run){ 0, stacks->count, 0 };
	while (shared[first] >= depth)
		first -= least[first / CHUNK] >= depth ? first % CHUNK + 1 : 1;
	while (shared[end] >= depth)
		end += least[end / CHUNK] >= depth ? CHUNK - end % CHUNK : 1;
	return (struct run){ first, end, depth };
}

uint32_t stacks_frame(const struct stacks *stacks, struct run run)
{
	const struct box *boxes = stacks->boxes;
	uint32_t box = stacks->leaves[run.first];
	uint32_t depth =
		stacks->reversed ? boxes[box].depth + 1 - run.depth : run.depth;

	if (!run.depth)
		return PROFILE_NONE;
	while (boxes[box].depth > depth)
		box = boxes[stacks->jumps[box]].depth >= depth
			      ? stacks->jumps[box]
			      : boxes[box].parent;
	return boxes[box].frame;
}

uint32_t stacks_at(const struct stacks *stacks, uint64_t weight)
{
	return (uint32_t)search_upper_bound(stacks->sums[AFTER], stacks->count,
					    sizeof weight, 0, weight) -
	       1;
}
