#include "stacks.h"

#include "lib/names.h"

/* Among frames: one that stacks go without. */
#define LEFT_OUT (PROFILE_NONE - 1)

static void forget(struct ids *ids, size_t len)
{
	ids->at = mem_grow(ids->at, &ids->cap, len + 1, sizeof *ids->at);
	ids->len = len;
	memset(ids->at, 0xff, len * sizeof *ids->at);
}

void stacks_reset(struct stacks *s)
{
	forget(&s->frames, s->tables->name.len);
	forget(&s->nodes, s->tables->parent.len);
	forget(&s->roots, s->tables->parent.len);
	if (!s->saved_frames.at)
		forget(&s->saved_frames, s->libs->names.count);
}

void stacks_deinit(struct stacks *s)
{
	ids_deinit(&s->frames);
	ids_deinit(&s->nodes);
	ids_deinit(&s->roots);
	ids_deinit(&s->path);
	ids_deinit(&s->saved_frames);
	buf_deinit(&s->name);
	buf_deinit(&s->scratch);
}

/* What samply calls a function that it has no name for: "0x11f1". */
static bool is_address(struct span name)
{
	uint64_t address;

	return span_take(&name, "0x") && span_take_hex(&name, &address) &&
	       !name.len;
}

/*
 * samply drops one leading underscore, which Pepper's "_P" needs. Many C names
 * start with "P" too, so it returns only to one that holds an escape.
 */
static uint32_t symbol_frame(struct stacks *s, struct span symbol)
{
	if (span_starts(symbol, "P") && span_has(symbol, "_")) {
		s->name.len = s->scratch.len = 0;
		buf_char(&s->name, '_');
		buf_add(&s->name, symbol);
		if (name_from_pepper(&s->scratch, buf_span(&s->name)))
			symbol = buf_span(&s->name);
	}
	return collapse_symbol(s->c, symbol);
}

static uint32_t unnamed_frame(struct stacks *s, const struct lib *lib,
			      int64_t address)
{
	uint32_t name, *frame;

	if (lib && libs_symbol(s->libs, lib, (uint64_t)address, &name)) {
		frame = &s->saved_frames.at[name];
		if (*frame == PROFILE_NONE)
			*frame = symbol_frame(
				s, strtab_get(&s->libs->names, name));
		return *frame;
	}
	s->name.len = 0;
	name_from_module(&s->name, lib ? lib->name : SPAN(""));
	return profile_frame(&s->c->profile, buf_span(&s->name));
}

/* A label, or a name from a JIT map. */
static uint32_t text_frame(struct stacks *s, struct span text, bool is_js)
{
	s->name.len = 0;
	/* " app.js:3:78" */
	if (is_js && span_starts(text, " "))
		buf_str(&s->name, "(anonymous)");
	buf_add(&s->name, text);
	return profile_frame(&s->c->profile, buf_span(&s->name));
}

static uint32_t marked_frame(struct stacks *s, uint32_t frame, const char *mark)
{
	s->name.len = 0;
	buf_add(&s->name, profile_name(&s->c->profile, frame));
	buf_str(&s->name, mark);
	return profile_frame(&s->c->profile, buf_span(&s->name));
}

static uint32_t make_frame(struct stacks *s, size_t row)
{
	const struct tables *t = s->tables;
	struct span text = tables_string(t, (size_t)t->name.at[row]);
	struct lib *lib = t->lib.at[row] == TABLE_NONE
				  ? NULL
				  : &s->libs->at[t->lib.at[row]];
	int64_t address = t->address.at[row];
	bool jit = lib && lib->kind == LIB_JIT;
	bool located = s->locations && lib && lib->kind == LIB_FILE &&
		       address != TABLE_NONE;
	uint32_t frame;

	/* symbolize finds the inlined calls again, from the outer frame. */
	if (located && t->inline_depth.at[row] > 0)
		return LEFT_OUT;
	if (is_address(text))
		frame = unnamed_frame(s, lib, address);
	else if (!lib || jit)
		frame = text_frame(s, text, t->is_js.at[row] == 1);
	else
		frame = symbol_frame(s, text);
	if (s->mark_jit && jit)
		frame = marked_frame(s, frame, "_[j]");
	else if (s->mark_kernel && (t->category.at[row] == s->kernel_category ||
				    (lib && lib->kind == LIB_KERNEL)))
		frame = marked_frame(s, frame, "_[k]");
	if (!located)
		return frame;
	return profile_locate(&s->c->profile, frame,
			      lib_module(lib, &s->c->profile),
			      (uint64_t)address);
}

uint32_t stacks_node(struct stacks *s, uint32_t root, int64_t row)
{
	const struct tables *t = s->tables;
	uint32_t node;

	/* Threads may share a table, so a node is good for one root only. */
	for (; row != TABLE_NONE && s->roots.at[row] != root;
	     row = t->parent.at[row])
		ids_push(&s->path, (uint32_t)row);
	node = row == TABLE_NONE ? root : s->nodes.at[row];
	while (s->path.len) {
		uint32_t next = s->path.at[--s->path.len];
		uint32_t *frame = &s->frames.at[t->frame.at[next]];

		if (*frame == PROFILE_NONE)
			*frame = make_frame(s, (size_t)t->frame.at[next]);
		if (*frame != LEFT_OUT)
			node = profile_child(&s->c->profile, node, *frame);
		s->nodes.at[next] = node;
		s->roots.at[next] = root;
	}
	return node;
}
