#include "calls.h"

#include "lib/names/v8.h"

#include <inttypes.h>

#define NO_PARENT UINT32_MAX

/* An edge of the call tree, by node id: either node may be defined later. */
struct link {
	uint64_t parent, child;
};

static uint32_t make_frame(struct calls *calls, const json_t *where)
{
	struct span function = json_text(json_member(where, "functionName"));
	const json_t *number = json_member(where, "lineNumber");
	uint64_t line = 0;

	if (span_is(function, "(root)"))
		return PROFILE_NONE;
	/* Lines count from 0, but from 1 in the older form with a callUID. */
	if (json_is_integer(number) && json_integer_value(number) >= 0)
		line = (uint64_t)json_integer_value(number) +
		       !json_member(where, "callUID");
	calls->name.len = 0;
	name_from_v8(&calls->name, function,
		     json_text(json_member(where, "url")), line,
		     calls->sources);
	return profile_frame(calls->profile, buf_span(&calls->name));
}

static void add_link(struct calls *calls, uint64_t parent, uint64_t child)
{
	calls->links = mem_grow(calls->links, &calls->link_cap,
				calls->link_count + 1, sizeof *calls->links);
	calls->links[calls->link_count++] = (struct link){ parent, child };
}

static bool add_call(struct calls *calls, const json_t *node, uint64_t id)
{
	const json_t *frame = json_member(node, "callFrame");
	const json_t *where = frame ? frame : node;
	const json_t *function = json_member(where, "functionName");
	struct call call = { .id = id, .node = PROFILE_NONE };

	if (!json_is_string(function))
		return reader_fail(calls->doc->in,
				   "node %" PRIu64 " has no \"functionName\"",
				   id);
	if (calls_find(calls, id))
		return reader_fail(calls->doc->in,
				   "two nodes have the id %" PRIu64, id);
	if (json_member(node, "hitCount") &&
	    !json_member_u64(calls->doc, node, "hitCount", "a node",
			     &call.hits))
		return false;
	call.frame = make_frame(calls, where);
	call.idle = span_is(json_text(function), "(idle)");
	map64_set(&calls->by_id, id, (uint32_t)calls->len);
	calls->at = mem_grow(calls->at, &calls->cap, calls->len + 1,
			     sizeof *calls->at);
	calls->at[calls->len++] = call;
	return true;
}

/* {"id":3,"callFrame":{...},"hitCount":1,"children":[4,15]}, or "parent":1 */
static bool add_listed(struct calls *calls, const json_t *node)
{
	const json_t *children = json_member(node, "children");
	uint64_t id, parent;

	if (!json_member_u64(calls->doc, node, "id", "a node", &id) ||
	    !add_call(calls, node, id))
		return false;
	if (json_member(node, "parent")) {
		if (!json_member_u64(calls->doc, node, "parent", "a node",
				     &parent))
			return false;
		add_link(calls, parent, id);
	}
	if (!children)
		return true;
	if (!json_ints_read(&calls->children, calls->doc, children,
			    "\"children\" of a node"))
		return false;
	for (size_t i = 0; i < calls->children.len; i++)
		add_link(calls, id, (uint64_t)calls->children.at[i]);
	return true;
}

bool calls_add_list(struct calls *calls, const json_t *list)
{
	struct json_items nodes;

	json_items_init(&nodes, calls->doc, list, "\"nodes\"");
	while (json_items_next(&nodes) && add_listed(calls, nodes.item))
		continue;
	json_items_deinit(&nodes);
	return !calls->doc->in->failed;
}

/* The oldest profiles have no ids, and no samples that would need them. */
static bool add_nested(const json_t *node, uint32_t parent, uint32_t *index,
		       void *arg)
{
	struct calls *calls = arg;
	uint64_t id = UINT64_MAX - calls->len;

	if (json_member(node, "id") &&
	    !json_member_u64(calls->doc, node, "id", "a node", &id))
		return false;
	if (parent != NO_PARENT)
		add_link(calls, calls->at[parent].id, id);
	*index = (uint32_t)calls->len;
	return add_call(calls, node, id);
}

bool calls_add_tree(struct calls *calls, const json_t *head)
{
	return json_walk_tree(calls->doc, head, NO_PARENT, add_nested, calls);
}

static bool find_parents(struct calls *calls, uint32_t *parents)
{
	memset(parents, 0xff, calls->len * sizeof *parents);
	for (size_t i = 0; i < calls->link_count; i++) {
		struct link link = calls->links[i];
		uint32_t parent, child;
		bool has_parent =
			map64_get(&calls->by_id, link.parent, &parent);

		if (!has_parent ||
		    !map64_get(&calls->by_id, link.child, &child))
			return reader_fail(calls->doc->in,
					   "the tree names node %" PRId64
					   ", which is not in \"nodes\"",
					   (int64_t)(has_parent ? link.child
								: link.parent));
		if (parents[child] != NO_PARENT && parents[child] != parent)
			return reader_fail(calls->doc->in,
					   "node %" PRIu64 " has two parents",
					   link.child);
		parents[child] = parent;
	}
	return true;
}

static bool make_stack(struct calls *calls, const uint32_t *parents,
		       uint32_t root, uint32_t index, struct ids *path)
{
	uint32_t node;

	for (; index != NO_PARENT && calls->at[index].node == PROFILE_NONE;
	     index = parents[index]) {
		if (path->len == calls->len)
			return reader_fail(calls->doc->in,
					   "the tree has a cycle through node "
					   "%" PRIu64,
					   calls->at[index].id);
		ids_push(path, index);
	}
	node = index == NO_PARENT ? root : calls->at[index].node;
	while (path->len) {
		struct call *call = &calls->at[path->at[--path->len]];

		if (call->frame != PROFILE_NONE)
			node = profile_child(calls->profile, node, call->frame);
		call->node = node;
	}
	return true;
}

bool calls_make_stacks(struct calls *calls, uint32_t root)
{
	uint32_t *parents = mem_alloc(calls->len + 1, sizeof *parents);
	bool ok = find_parents(calls, parents);
	struct ids path = { 0 };

	for (uint32_t i = 0; ok && i < calls->len; i++)
		ok = make_stack(calls, parents, root, i, &path);
	ids_deinit(&path);
	free(parents);
	return ok;
}

const struct call *calls_find(const struct calls *calls, uint64_t id)
{
	uint32_t index;

	return map64_get(&calls->by_id, id, &index) ? &calls->at[index] : NULL;
}

void calls_deinit(struct calls *calls)
{
	free(calls->at);
	free(calls->links);
	free(calls->children.at);
	map64_deinit(&calls->by_id);
	buf_deinit(&calls->name);
}
