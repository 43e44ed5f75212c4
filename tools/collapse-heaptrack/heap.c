#include "heap.h"

const char *const heap_weights[] = { "peak", "leaked", "allocated",
				     "allocations", NULL };

struct block_kind {
	uint64_t size;
	uint64_t live;	 /* blocks in use */
	uint64_t recent; /* blocks allocated since heap.time */
	/*
	 * `live` at the heap's last peak, saved just before its first change
	 * after that. While `peaks` is behind the heap's, it has not changed.
	 */
	uint64_t at_peak, peaks;
	uint32_t node;
};

enum heap_weight heap_weight_of(const struct collapse *c)
{
	enum heap_weight weight = HEAP_PEAK;

	while (c->weight && strcmp(heap_weights[weight], c->weight) != 0)
		weight++;
	return weight;
}

void heap_add_kind(struct heap *heap, uint64_t size, uint32_t node)
{
	heap->kinds = mem_grow(heap->kinds, &heap->cap, heap->len + 1,
			       sizeof *heap->kinds);
	heap->kinds[heap->len++] =
		(struct block_kind){ .size = size, .node = node };
}

static struct block_kind *touch(struct heap *heap, uint32_t index)
{
	struct block_kind *kind = &heap->kinds[index];

	if (kind->peaks != heap->peaks) {
		kind->peaks = heap->peaks;
		kind->at_peak = kind->live;
	}
	return kind;
}

bool heap_allocate(struct heap *heap, uint32_t index)
{
	struct block_kind *kind = touch(heap, index);

	if (heap->weight >= HEAP_ALLOCATED && !kind->recent++)
		ids_push(&heap->recent, index);
	kind->live++;
	if (__builtin_add_overflow(heap->in_use, kind->size, &heap->in_use))
		return collapse_overflow(heap->c);
	if (heap->in_use > heap->peak) {
		heap->peak = heap->in_use;
		heap->peaks++;
	}
	return true;
}

bool heap_free(struct heap *heap, uint32_t index)
{
	struct block_kind *kind = touch(heap, index);

	if (!kind->live)
		return false;
	kind->live--;
	heap->in_use -= kind->size;
	return true;
}

bool heap_set_time(struct heap *heap, uint64_t time)
{
	for (size_t i = 0; i < heap->recent.len; i++) {
		struct block_kind *kind = &heap->kinds[heap->recent.at[i]];
		uint64_t weight = kind->recent;

		if (heap->weight == HEAP_ALLOCATED &&
		    __builtin_mul_overflow(weight, kind->size, &weight))
			return collapse_overflow(heap->c);
		/* They are counted, not sampled, so they have no noise. */
		if (weight && collapse_covers(heap->c, heap->time) &&
		    !collapse_add_timed(heap->c, kind->node, weight, 0,
					heap->time))
			return false;
		if (!collapse_covers(heap->c, heap->time))
			collapse_leave_out(heap->c, COLLAPSE_OUTSIDE,
					   kind->recent);
		kind->recent = 0;
	}
	heap->recent.len = 0;
	if (time > heap->time)
		heap->time = time;
	return true;
}

bool heap_finish(struct heap *heap)
{
	heap->c->recording.span = heap->time;
	if (heap->weight >= HEAP_ALLOCATED)
		return heap_set_time(heap, heap->time);
	for (uint32_t i = 0; i < heap->len; i++) {
		const struct block_kind *kind = touch(heap, i);
		uint64_t blocks =
			heap->weight == HEAP_PEAK ? kind->at_peak : kind->live;

		if (blocks && kind->size &&
		    !collapse_add(heap->c, kind->node, blocks * kind->size))
			return false;
	}
	return true;
}

void heap_deinit(struct heap *heap)
{
	free(heap->kinds);
	ids_deinit(&heap->recent);
}
