/* What the pclntab says of one address: frame size, line and inlined calls. */
#include "lib/object/go/table.h"

#include "lib/base/cursor.h"

enum {
	FLAG_TOP_FRAME = 1,
	FLAG_WRITES_SP = 2,
	/* Bounds the search in a damaged table; real ones have thousands. */
	MAX_STEPS = 1 << 20,
	TREES_CHECKED = 32,
};

/*
 * Finds the value for `vaddr` in a list of steps, each a change of the value in
 * zigzag form and how far the new value holds. False past the list's end.
 */
static bool value_at(const struct go_table *t, const struct go_function *f,
		     uint32_t list, uint64_t vaddr, int32_t *value)
{
	struct cursor in = cursor_at(t->steps, list);
	uint64_t reach = f->start;
	uint32_t sum = UINT32_MAX;

	for (unsigned i = 0; list && i < MAX_STEPS; i++) {
		uint32_t change = (uint32_t)cursor_varint(&in);

		if (!change && i)
			break;
		sum += (change >> 1) ^ -(change & 1);
		reach += cursor_varint(&in) * t->quantum;
		if (in.failed)
			break;
		if (vaddr < reach) {
			*value = (int32_t)sum;
			return true;
		}
	}
	return false;
}

/* Go 1.17 was the first to flag these. */
static bool is_root(const char *name)
{
	return strcmp(name, "runtime.goexit") == 0 ||
	       strcmp(name, "runtime.mstart") == 0 ||
	       strcmp(name, "runtime.rt0_go") == 0;
}

bool go_frame_at(const struct go_table *t, uint64_t vaddr,
		 struct go_frame *frame)
{
	struct go_function f;
	int32_t size;

	if (!go_function_at(t, vaddr, &f) ||
	    !value_at(t, &f, f.frame_sizes, vaddr, &size) || size < 0)
		return false;
	*frame = (struct go_frame){
		.start = f.start,
		.name = f.name,
		.size = (uint32_t)size,
		.root = f.flags & FLAG_TOP_FRAME || is_root(f.name),
		.switches_stack = f.flags & FLAG_WRITES_SP,
	};
	return true;
}

static struct go_call call_at(const struct go_table *t,
			      const struct go_function *f, uint64_t vaddr)
{
	struct go_call call = { f->name, "", 0 };
	int32_t file, line;
	uint64_t at;

	if (!value_at(t, f, f->files, vaddr, &file) || file < 0 ||
	    !value_at(t, f, f->lines, vaddr, &line) || line <= 0)
		return call;
	at = 4 * ((uint64_t)f->unit + (uint32_t)file);
	if (!bytes_slice(t->units, at, 4).len)
		return call;
	at = go_number(t, t->units, at, 4);
	if (at < t->files.len) {
		call.file = t->files.ptr + at;
		call.line = (uint32_t)line;
	}
	return call;
}

/*
 * Reads a node of a function's inline tree: the inlined function's name, and an
 * address whose line is that of the call. False if it makes no sense.
 */
static bool inlined_call(const struct go_table *t, const struct go_function *f,
			 uint32_t index, const char **name, uint64_t *caller)
{
	uint64_t size = t->layout >= GO_1_20 ? 16 : 20;
	uint64_t name_at = t->layout >= GO_1_20 ? 4 : 12, at;
	struct span node;

	if (!f->has_inline_tree || (t->layout >= GO_1_18 && !t->inline_base))
		return false;
	node = elf_bytes_at(&t->image,
			    t->inline_base + f->inline_tree + index * size);
	at = go_number(t, node, name_at, 4);
	*caller = f->start + go_number(t, node, name_at + 4, 4);
	if (node.len < size || at >= t->names.len || !t->names.ptr[at] ||
	    (at && t->names.ptr[at - 1]) || *caller >= f->end)
		return false;
	*name = t->names.ptr + at;
	return true;
}

bool go_inline_trees_fit(const struct go_table *t)
{
	unsigned checked = 0, distinct = 0;
	const char *name, *last = NULL;
	uint64_t caller;

	for (size_t i = 0; i < t->count && checked < TREES_CHECKED; i++) {
		struct go_function f = go_function(t, i);

		if (!f.has_inline_tree)
			continue;
		if (!inlined_call(t, &f, 0, &name, &caller))
			return false;
		checked++;
		distinct += name != last;
		last = name;
	}
	/* A run of zeros would pass for calls of the first function. */
	return distinct > 1;
}

size_t go_calls_at(const struct go_table *t, uint64_t vaddr,
		   struct go_call *calls, size_t room)
{
	int32_t index, inner = INT32_MAX;
	struct go_function f;
	size_t count = 0;

	if (!room || !go_function_at(t, vaddr, &f))
		return 0;
	for (;; inner = index) {
		struct go_call *call = &calls[count++];

		*call = call_at(t, &f, vaddr);
		if (!value_at(t, &f, f.inline_indexes, vaddr, &index) ||
		    index < 0)
			return count;
		/* A node comes after its parent, so the walk ends. */
		if (count == room || index >= inner ||
		    !inlined_call(t, &f, (uint32_t)index, &call->name, &vaddr))
			break;
	}
	/* The line would be some inlined function's. */
	calls[0] = (struct go_call){ f.name, "", 0 };
	return 1;
}
