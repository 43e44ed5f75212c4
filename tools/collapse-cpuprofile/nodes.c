/*
 * {"id": 3, "hitCount": 1, "children": [4, 15], "callFrame":
 *  {"functionName": "f", "url": "file:///a.js", "lineNumber": 4}}
 *
 * "parent": 1 may stand for "children". In the older form the call frame's
 * members are the node's own.
 */
#include "nodes.h"

#include "lines.h"

#include "lib/names/v8.h"
#include "lib/profile/stack.h"

/* A string that is kept in input.texts. */
struct kept {
	size_t at, len;
};

/* A node whose "}" is yet to come. */
struct open_node {
	uint32_t index; /* of its call */
	size_t texts;	/* the length of input.texts when it opened */
	struct kept function, url;
	int64_t line; /* negative if unknown */
	uint64_t parent;
	bool has_id, has_parent, has_function;
	bool counts_from_1; /* as the form with a callUID does its lines */
};

static bool keep_text(struct input *in, struct kept *kept)
{
	bool quoted = json_stream_peek(&in->json) == '"';
	struct span text;

	json_stream_text(&in->json, &text);
	*kept = (struct kept){ in->texts.len, quoted ? text.len : 0 };
	buf_add(&in->texts, text);
	return quoted;
}

static struct span text_of(const struct input *in, struct kept kept)
{
	return span_head(span_from(buf_span(&in->texts), kept.at), kept.len);
}

static void read_frame_member(struct input *in, struct open_node *node,
			      struct span key)
{
	if (span_is(key, "functionName")) {
		node->has_function = keep_text(in, &node->function);
	} else if (span_is(key, "url")) {
		keep_text(in, &node->url);
	} else if (span_is(key, "lineNumber")) {
		if (!input_number(in, 0, &node->line))
			node->line = -1;
	} else {
		node->counts_from_1 |= span_is(key, "callUID");
		json_stream_skip(&in->json);
	}
}

/* [{"line": 7, "ticks": 2}, ...] */
static void read_ticks(struct input *in, struct calls *calls, uint32_t index)
{
	struct span key;

	json_stream_enter(&in->json, '[', "\"positionTicks\"");
	while (json_stream_item(&in->json) &&
	       json_stream_enter(&in->json, '{', "a position")) {
		int64_t line = 0, ticks = 0, other;

		while (json_stream_member(&in->json, &key))
			input_number(in, 0,
				     span_is(key, "line")    ? &line
				     : span_is(key, "ticks") ? &ticks
							     : &other);
		calls_tick(calls, index, line, ticks);
	}
}

/* Any member but "children". */
static void read_member(struct input *in, struct calls *calls,
			struct open_node *node, struct span key)
{
	struct call *call = &calls->at[node->index];

	if (span_is(key, "id")) {
		node->has_id =
			input_has_value(in) && input_whole(in, "id", &call->id);
	} else if (span_is(key, "parent")) {
		node->has_parent = input_has_value(in) &&
				   input_whole(in, "parent", &node->parent);
	} else if (span_is(key, "hitCount")) {
		if (input_has_value(in))
			input_whole(in, "hitCount", &call->hits);
	} else if (in->lines && span_is(key, "positionTicks")) {
		if (input_has_value(in))
			read_ticks(in, calls, node->index);
	} else if (!span_is(key, "callFrame")) {
		read_frame_member(in, node, key);
	} else if (input_enter_object(in)) {
		while (json_stream_member(&in->json, &key))
			read_frame_member(in, node, key);
	}
}

static uint32_t make_frame(struct input *in, const struct open_node *node)
{
	struct span function = text_of(in, node->function);
	uint64_t line = node->line < 0
				? 0
				: (uint64_t)node->line + !node->counts_from_1;
	uint32_t frame;

	if (span_is(function, "(root)"))
		return PROFILE_NONE;
	in->name.len = 0;
	name_from_v8(&in->name, function, text_of(in, node->url), line,
		     in->sources);
	frame = profile_frame(&in->c->profile, buf_span(&in->name));
	if (!in->lines)
		return frame;
	return lines_locate(&in->c->profile, &in->name, frame,
			    text_of(in, node->url), line);
}

static bool open_node(struct input *in, struct calls *calls)
{
	uint32_t parent = in->depth ? in->open[in->depth - 1].index : NO_PARENT;

	if (in->depth > PROFILE_MAX_DEPTH)
		return stack_too_deep(in->json.in);
	if (!json_stream_enter(&in->json, '{', "a node"))
		return false;
	in->open =
		mem_grow(in->open, &in->cap, in->depth + 1, sizeof *in->open);
	in->open[in->depth++] =
		(struct open_node){ .index = calls_add(calls, parent),
				    .texts = in->texts.len,
				    .line = -1 };
	return true;
}

static void close_node(struct input *in, struct calls *calls)
{
	const struct open_node *node = &in->open[--in->depth];
	struct call *call = &calls->at[node->index];
	struct span function = text_of(in, node->function);

	/* The oldest profiles have no ids, and no samples that need them. */
	if (!node->has_id)
		call->id = UINT64_MAX - node->index;
	if (!node->has_function)
		json_stream_fail(&in->json, "a node has no \"functionName\"");
	if (node->has_parent)
		calls_link(calls, node->parent, call->id);
	call->frame = make_frame(in, node);
	call->idle = span_is(function, "(idle)");
	in->texts.len = node->texts;
}

static bool enter_children(struct input *in)
{
	return input_has_value(in) &&
	       json_stream_enter(&in->json, '[', "\"children\" of a node");
}

static void read_listed(struct input *in, struct calls *calls)
{
	size_t first_link = calls->link_count;
	struct open_node *node = in->open;
	struct span key;
	uint64_t child;

	while (json_stream_member(&in->json, &key)) {
		if (!span_is(key, "children"))
			read_member(in, calls, node, key);
		else if (enter_children(in))
			while (json_stream_item(&in->json) &&
			       input_whole(in, "children", &child))
				calls_link(calls, 0, child);
	}
	if (!node->has_id)
		json_stream_fail(&in->json, "\"id\" of a node is missing");
	for (size_t i = first_link; i < calls->link_count; i++)
		calls->links[i].parent = calls->at[node->index].id;
	close_node(in, calls);
}

void nodes_read_list(struct input *in, struct calls *calls)
{
	json_stream_enter(&in->json, '[', "\"nodes\"");
	while (json_stream_item(&in->json) && open_node(in, calls))
		read_listed(in, calls);
}

void nodes_read_tree(struct input *in, struct calls *calls)
{
	struct span key;

	open_node(in, calls);
	while (in->depth && !in->json.in->failed) {
		bool in_children;

		if (!json_stream_member(&in->json, &key)) {
			close_node(in, calls);
			in_children = in->depth > 0;
		} else if (span_is(key, "children")) {
			in_children = enter_children(in);
		} else {
			read_member(in, calls, &in->open[in->depth - 1], key);
			in_children = false;
		}
		if (in_children && json_stream_item(&in->json))
			open_node(in, calls);
	}
}

void nodes_deinit(struct input *in)
{
	free(in->open);
	buf_deinit(&in->texts);
	buf_deinit(&in->name);
}
