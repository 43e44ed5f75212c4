#include "calls.h"

#include <inttypes.h>

/* As a call's parent: it has one, which the trace lacks. */
#define LOST_PARENT (NO_PARENT - 1)

uint32_t calls_add(struct calls *calls, uint32_t parent)
{
	calls->at = mem_grow(calls->at, &calls->cap, calls->len + 1,
			     sizeof *calls->at);
	calls->at[calls->len] =
		(struct call){ .parent = parent, .node = PROFILE_NONE };
	return (uint32_t)calls->len++;
}

void calls_link(struct calls *calls, uint64_t parent, uint64_t child)
{
	calls->links = mem_grow(calls->links, &calls->link_cap,
				calls->link_count + 1, sizeof *calls->links);
	calls->links[calls->link_count++] = (struct link){ parent, child };
}

static void push_tick(struct calls *calls, struct tick tick)
{
	calls->ticks = mem_grow(calls->ticks, &calls->tick_cap,
				calls->tick_count + 1, sizeof tick);
	calls->ticks[calls->tick_count++] = tick;
}

void calls_tick(struct calls *calls, uint32_t index, int64_t line,
		int64_t ticks)
{
	struct call *call = &calls->at[index];
	uint64_t before;

	if (call->first_tick + call->tick_count != calls->tick_count) {
		call->first_tick = (uint32_t)calls->tick_count;
		call->tick_count = 0;
	}
	before = call->tick_count ? calls->ticks[calls->tick_count - 1].end : 0;
	if (ticks <= 0 || before + (uint64_t)ticks > UINT32_MAX)
		return;
	call->tick_count++;
	push_tick(calls, (struct tick){ before + (uint64_t)ticks, line });
}

void calls_append(struct calls *calls, const struct calls *more)
{
	for (size_t i = 0; i < more->len; i++) {
		uint32_t index = calls_add(calls, NO_PARENT);

		calls->at[index] = more->at[i];
		calls->at[index].first_tick += (uint32_t)calls->tick_count;
	}
	for (size_t i = 0; i < more->tick_count; i++)
		push_tick(calls, more->ticks[i]);
	for (size_t i = 0; i < more->link_count; i++)
		calls_link(calls, more->links[i].parent, more->links[i].child);
}

/* V8 numbers its nodes in order, so most are found without the map. */
static size_t usual_index(const struct calls *calls, uint64_t id)
{
	uint64_t index = calls->len ? id - calls->at[0].id : 0;

	return index < calls->len && calls->at[index].id == id ? (size_t)index
							       : SIZE_MAX;
}

struct call *calls_find(const struct calls *calls, uint64_t id)
{
	size_t usual = usual_index(calls, id);
	uint32_t index;

	if (usual != SIZE_MAX)
		return &calls->at[usual];
	return map64_get(&calls->by_id, id, &index) ? &calls->at[index] : NULL;
}

void calls_prefetch(const struct calls *calls, uint64_t id)
{
	uint64_t index = calls->len ? id - calls->at[0].id : 0;

	if (index < calls->len) {
		__builtin_prefetch(&calls->at[index].id);
		__builtin_prefetch(&calls->at[index].idle);
	}
}

static bool index_ids(struct calls *calls, struct reader *in)
{
	for (uint32_t i = 0; i < calls->len; i++) {
		uint64_t id = calls->at[i].id;

		if (usual_index(calls, id) == i)
			continue;
		if (calls_find(calls, id))
			return reader_fail(in, "two nodes have the id %" PRIu64,
					   id);
		map64_set(&calls->by_id, id, i);
	}
	return true;
}

static bool follow_link(struct calls *calls, struct reader *in,
			struct link link)
{
	struct call *parent = calls_find(calls, link.parent);
	struct call *child = calls_find(calls, link.child);
	uint32_t index = parent ? (uint32_t)(parent - calls->at) : LOST_PARENT;

	if ((!parent || !child) && !calls->may_lack)
		return reader_fail(in,
				   "the tree names node %" PRIu64
				   ", which is not in \"nodes\"",
				   parent ? link.child : link.parent);
	if (!child)
		return true;
	if (child->parent != NO_PARENT && child->parent != index)
		return reader_fail(in, "node %" PRIu64 " has two parents",
				   link.child);
	calls->orphans += !parent;
	child->parent = index;
	return true;
}

static bool make_stack(struct calls *calls, struct collapse *c, uint32_t root,
		       uint32_t index, struct ids *path)
{
	uint32_t node = root;

	for (; index < LOST_PARENT && calls->at[index].node == PROFILE_NONE;
	     index = calls->at[index].parent) {
		if (path->len == calls->len)
			return reader_fail(c->in,
					   "the tree has a cycle through node "
					   "%" PRIu64,
					   calls->at[index].id);
		ids_push(path, index);
	}
	if (index == LOST_PARENT)
		node = profile_child(&c->profile, root,
				     profile_frame(&c->profile, SPAN("")));
	else if (index != NO_PARENT)
		node = calls->at[index].node;
	while (path->len) {
		struct call *call = &calls->at[path->at[--path->len]];

		if (call->frame != PROFILE_NONE)
			node = profile_child(&c->profile, node, call->frame);
		call->node = node;
	}
	return true;
}

bool calls_make_stacks(struct calls *calls, struct collapse *c, uint32_t root)
{
	bool ok = index_ids(calls, c->in);
	struct ids path = { 0 };

	for (size_t i = 0; ok && i < calls->link_count; i++)
		ok = follow_link(calls, c->in, calls->links[i]);
	for (uint32_t i = 0; ok && i < calls->len; i++)
		ok = make_stack(calls, c, root, i, &path);
	ids_deinit(&path);
	return ok;
}

void calls_deinit(struct calls *calls)
{
	free(calls->at);
	free(calls->links);
	free(calls->ticks);
	map64_deinit(&calls->by_id);
	*calls = (struct calls){ 0 };
}
