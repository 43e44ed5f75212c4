/* {"head": {"callFrame": {...}, "selfSize": 64, "children": [...]}} */
#include "parse.h"

#include "lib/codec/json_stream.h"
#include "lib/names/v8.h"
#include "lib/profile/stack.h"

/* A node's name may follow its children, so stacks are made at the end. */
struct call {
	uint32_t parent; /* an index; PROFILE_NONE for the head */
	uint32_t frame;	 /* PROFILE_NONE for "(root)" */
	uint32_t node;
	bool has_frame, has_size;
	uint64_t bytes;
};

struct parser {
	struct collapse *c;
	struct json_stream json;
	bool sources;
	struct call *calls;
	size_t count, cap, depth;
	struct buf function, url, name;
};

static uint32_t read_frame(struct parser *p)
{
	struct span key, text;
	int64_t line = -1;

	p->function.len = p->url.len = p->name.len = 0;
	json_stream_enter(&p->json, '{', "\"callFrame\"");
	while (json_stream_member(&p->json, &key)) {
		struct buf *to = span_is(key, "functionName") ? &p->function
				 : span_is(key, "url")	      ? &p->url
							      : NULL;
		bool is_line = span_is(key, "lineNumber");

		json_stream_text(&p->json, &text);
		if (to)
			buf_add(to, text);
		else if (is_line)
			json_stream_number(text, 0, &line);
	}
	if (span_is(buf_span(&p->function), "(root)"))
		return PROFILE_NONE;
	/* The file counts lines from 0. */
	name_from_v8(&p->name, buf_span(&p->function), buf_span(&p->url),
		     line < 0 ? 0 : (uint64_t)line + 1, p->sources);
	return profile_frame(&p->c->profile, buf_span(&p->name));
}

static void read_size(struct parser *p, struct call *call)
{
	struct span text;
	int64_t bytes = 0;

	if (json_stream_text(&p->json, &text) &&
	    (!json_stream_number(text, 0, &bytes) || bytes < 0))
		json_stream_fail(&p->json,
				 "\"selfSize\" is \"%.*s\"; expected a number "
				 "of bytes",
				 SPAN_ARG(text));
	call->bytes = (uint64_t)bytes;
	call->has_size = true;
}

static uint32_t enter_node(struct parser *p, uint32_t parent)
{
	json_stream_enter(&p->json, '{', "a node");
	if (p->depth++ > PROFILE_MAX_DEPTH)
		stack_too_deep(p->c->in);
	p->calls = mem_grow(p->calls, &p->cap, p->count + 1, sizeof *p->calls);
	p->calls[p->count] = (struct call){ .parent = parent };
	return (uint32_t)p->count++;
}

/* Reads a node's members until its children begin (true) or it ends. */
static bool read_members(struct parser *p, struct call *call)
{
	struct json_stream *json = &p->json;
	struct span key;

	while (json_stream_member(json, &key)) {
		if (span_is(key, "children"))
			return json_stream_enter(json, '[', "\"children\"");
		if (span_is(key, "callFrame")) {
			call->frame = read_frame(p);
			call->has_frame = true;
		} else if (span_is(key, "selfSize")) {
			read_size(p, call);
		} else {
			json_stream_skip(json);
		}
	}
	if (!call->has_frame || !call->has_size)
		json_stream_fail(json, "a node has no \"%s\"",
				 call->has_size ? "callFrame" : "selfSize");
	return false;
}

static void read_tree(struct parser *p)
{
	uint32_t at = enter_node(p, PROFILE_NONE);

	while (at != PROFILE_NONE && !p->c->in->failed) {
		if (!read_members(p, &p->calls[at])) {
			at = p->calls[at].parent;
			p->depth--;
		}
		if (at != PROFILE_NONE && json_stream_item(&p->json))
			at = enter_node(p, at);
	}
}

/* The inspector protocol wraps a profile: {"result": {"profile": {...}}} */
static bool read_document(struct parser *p)
{
	struct json_stream *json = &p->json;
	size_t depth = json_stream_enter(json, '{', "the profile");
	struct span key;

	while (depth) {
		if (!json_stream_member(json, &key))
			depth--;
		else if (span_is(key, "head"))
			read_tree(p);
		else if (span_is(key, "result") || span_is(key, "profile"))
			depth += json_stream_enter(json, '{', "the profile");
		else
			json_stream_skip(json);
	}
	return json_stream_finish(json) &&
	       (p->count || reader_fail(json->in, "no \"head\"; expected a "
						  ".heapprofile of V8"));
}

static bool add_stacks(struct parser *p)
{
	for (size_t i = 0; i < p->count; i++) {
		struct call *call = &p->calls[i];

		if (call->parent != PROFILE_NONE)
			call->node = p->calls[call->parent].node;
		if (call->frame != PROFILE_NONE)
			call->node = profile_child(&p->c->profile, call->node,
						   call->frame);
		if (call->bytes && !collapse_add(p->c, call->node, call->bytes))
			return false;
	}
	return true;
}

bool heapprofile_parse(struct collapse *c, struct reader *in, void *arg)
{
	struct parser p = { .c = c,
			    .json = { .in = in },
			    .sources = *(const bool *)arg };
	bool ok = collapse_heap_unit(c, "inuse_space") && read_document(&p) &&
		  add_stacks(&p);

	json_stream_deinit(&p.json);
	buf_deinit(&p.function);
	buf_deinit(&p.url);
	buf_deinit(&p.name);
	free(p.calls);
	return ok;
}
