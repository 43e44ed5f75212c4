#include "heap.h"

#include "lib/collapse/addresses.h"
#include "lib/profile/stack.h"

void heap_deinit(struct heap *heap)
{
	free(heap->stacks);
	free(heap->addresses);
	buf_deinit(&heap->symbols);
	buf_deinit(&heap->map);
}

/* Where unwinding failed, the allocator's frames are all there is. */
static size_t skip_allocator(const struct heap *heap, struct addresses *a,
			     const struct heap_stack *stack)
{
	size_t at = stack->first;

	while (at + 1 < stack->end &&
	       span_starts(span_base_name(
				   addresses_path(a, heap->addresses[at] - 1)),
			   "libjemalloc"))
		at++;
	return at;
}

/* All are return addresses, but jeprof names the first as it stands. */
static bool push_frames(const struct heap *heap, struct addresses *a,
			const struct heap_stack *stack, size_t from,
			struct ids *frames)
{
	frames->len = 0;
	for (size_t at = from; at < stack->end; at++) {
		uint64_t address = heap->addresses[at];

		if (address &&
		    !(at == stack->first && addresses_has_symbol(a, address)))
			address--;
		if (!addresses_push(a, frames, address))
			return false;
	}
	return true;
}

bool heap_collapse(const struct heap *heap, struct collapse *c, bool all_frames)
{
	struct addresses a = { .c = c, .symbolized = heap->symbols.len > 0 };
	struct span symbols = buf_span(&heap->symbols), line;
	struct ids frames = { 0 }, trail = { 0 };
	bool ok = true;

	while (span_take_until(&symbols, '\n', &line))
		addresses_add_symbol(&a, line);
	addresses_read_map(&a, buf_span(&heap->map));
	for (size_t i = 0; ok && i < heap->stack_count; i++) {
		const struct heap_stack *stack = &heap->stacks[i];
		uint32_t node = PROFILE_ROOT;

		ok = push_frames(heap, &a, stack,
				 all_frames ? stack->first
					    : skip_allocator(heap, &a, stack),
				 &frames);
		for (size_t depth = 0; depth < frames.len; depth++)
			node = profile_follow(
				&c->profile, &trail, depth, node,
				frames.at[frames.len - 1 - depth]);
		ok = ok && collapse_add(c, node, stack->weight);
	}
	addresses_deinit(&a);
	ids_deinit(&frames);
	ids_deinit(&trail);
	return ok;
}
