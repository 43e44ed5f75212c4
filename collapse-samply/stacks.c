#include "stacks.h"

#include "lib/names/names.h"
#include "lib/profile/source.h"

/* Marks a frame that is omitted from stacks. */
#define LEFT_OUT PROFILE_NONE

/*
 * A row's cached node. Threads may share a table, so it is valid for one root.
 */
struct stack_node {
	uint32_t node, root;
};

void stacks_deinit(struct stacks *s)
{
	ids_deinit(&s->frames);
	free(s->nodes);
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
 * samply strips one leading underscore, which Pepper's "_P" prefix needs. Many
 * C names start with "P" too, so it is restored only if the name has an escape.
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
static uint32_t text_frame(struct stacks *s, struct span text, bool is_js,
			   bool from_map)
{
	s->name.len = 0;
	if (from_map) {
		name_from_symbol(&s->name, text,
				 s->c->name_flags | NAME_JIT | NAME_FROM_MAP);
		return profile_frame(&s->c->profile, buf_span(&s->name));
	}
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

static struct lib *lib_of(const struct stacks *s, size_t row)
{
	int64_t lib = s->tables->lib.at[row];

	return lib == TABLE_NONE ? NULL : &s->libs->at[lib];
}

/* In stripped code, samply calls the function at 0x1a20 "fun_1a20". */
static bool is_invented(const struct tables *t, size_t row, struct span name)
{
	uint64_t start;

	return row < t->symbol_start.len && span_take(&name, "fun_") &&
	       span_take_hex(&name, &start) && !name.len &&
	       start == (uint64_t)t->symbol_start.at[row];
}

static uint32_t stripped_frame(struct stacks *s, const struct lib *lib,
			       int64_t start)
{
	s->name.len = 0;
	buf_printf(&s->name, "[%.*s+0x", SPAN_ARG(lib->name));
	buf_hex(&s->name, (uint64_t)start);
	buf_char(&s->name, ']');
	return profile_frame(&s->c->profile, buf_span(&s->name));
}

static uint32_t named_frame(struct stacks *s, size_t row)
{
	const struct tables *t = s->tables;
	struct span text = tables_string(t, (size_t)t->name.at[row]);
	const struct lib *lib = lib_of(s, row);
	bool jit = lib && lib->kind == LIB_JIT;
	uint32_t frame;

	if (is_address(text))
		frame = unnamed_frame(s, lib, t->address.at[row]);
	else if (!lib || jit)
		frame = text_frame(s, text, t->is_js.at[row] == 1, jit);
	else if (is_invented(t, row, text))
		frame = stripped_frame(s, lib, t->symbol_start.at[row]);
	else
		frame = symbol_frame(s, text);
	if (s->mark_jit && jit)
		return marked_frame(s, frame, "_[j]");
	if (s->mark_kernel && (t->category.at[row] == s->kernel_category ||
			       (lib && lib->kind == LIB_KERNEL)))
		return marked_frame(s, frame, "_[k]");
	return frame;
}

/* The PATH of "git:REPO:PATH:REV" and of "cargo:REGISTRY:CRATE:PATH". */
static struct span source_path(struct span file)
{
	struct span skipped;

	if (span_take(&file, "cargo:"))
		return span_from(file, span_find_last(file, ':') + 1);
	if (!span_take(&file, "git:"))
		return file;
	span_take_until(&file, ':', &skipped);
	return span_head(file, span_find_last(file, ':'));
}

/* A profile that holds its own lines needs no binary. */
static uint32_t frame_at_line(struct stacks *s, size_t row, uint32_t frame)
{
	const struct tables *t = s->tables;
	struct lib *lib = lib_of(s, row);

	return profile_at_line(
		&s->c->profile, frame,
		lib && lib->kind == LIB_FILE ? lib_module(lib, s->c) : 0,
		source_path(tables_string(t, (size_t)t->file.at[row])),
		(uint32_t)t->line.at[row]);
}

static uint32_t located_frame(struct stacks *s, size_t row, uint32_t frame)
{
	int64_t address = s->tables->address.at[row];
	struct lib *lib = lib_of(s, row);

	if (row < s->tables->line.len &&
	    s->tables->line.at[row] != TABLE_NONE &&
	    s->tables->file.at[row] != TABLE_NONE)
		return frame_at_line(s, row, frame);
	if (!lib || lib->kind != LIB_FILE || address == TABLE_NONE)
		return frame;
	/* symbolize finds the inlined calls again, from the outer frame. */
	if (s->tables->inline_depth.at[row] > 0)
		return LEFT_OUT;
	return profile_locate(&s->c->profile, frame, lib_module(lib, s->c),
			      (uint64_t)address);
}

/* One loop for each pass, which keeps that pass's tables in the CPU's cache. */
void stacks_reset(struct stacks *s)
{
	size_t frames = s->tables->name.len, stacks = s->tables->parent.len;

	while (s->saved_frames.len < s->libs->names.count)
		ids_push(&s->saved_frames, PROFILE_NONE);
	s->has_jit = false;
	for (size_t i = 0; i < s->libs->len; i++)
		s->has_jit |= s->libs->at[i].kind == LIB_JIT;
	s->frames.len = 0;
	for (size_t row = 0; row < frames; row++)
		ids_push(&s->frames, named_frame(s, row));
	for (size_t row = 0; s->locations && row < frames; row++)
		s->frames.at[row] = located_frame(s, row, s->frames.at[row]);
	s->nodes =
		mem_grow(s->nodes, &s->node_cap, stacks + 1, sizeof *s->nodes);
	for (size_t row = 0; row < stacks; row++)
		s->nodes[row].root = PROFILE_NONE;
}

/* samply puts a label for a script's function above its compiled code. */
static bool repeats_label(const struct stacks *s, uint32_t row)
{
	const struct tables *t = s->tables;
	const struct lib *lib = lib_of(s, (size_t)t->frame.at[row]);
	size_t caller;

	if (!lib || lib->kind != LIB_JIT || t->parent.at[row] == TABLE_NONE)
		return false;
	caller = (size_t)t->frame.at[t->parent.at[row]];
	return t->is_js.at[caller] == 1 && !lib_of(s, caller);
}

uint32_t stacks_node(struct stacks *s, uint32_t root, int64_t row)
{
	const struct tables *t = s->tables;
	uint32_t node;

	for (; row != TABLE_NONE && s->nodes[row].root != root;
	     row = t->parent.at[row])
		ids_push(&s->path, (uint32_t)row);
	node = row == TABLE_NONE ? root : s->nodes[row].node;
	while (s->path.len) {
		uint32_t next = s->path.at[--s->path.len];
		uint32_t frame = s->frames.at[t->frame.at[next]];

		if (s->has_jit && repeats_label(s, next))
			node = s->c->profile.tree.nodes[node].parent;
		if (frame != LEFT_OUT)
			node = profile_child(&s->c->profile, node, frame);
		s->nodes[next] = (struct stack_node){ node, root };
	}
	return node;
}
