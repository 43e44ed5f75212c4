#include "maps.h"

#include "frame.h"
#include "lib/profile/stack.h"

void maps_deinit(struct maps *maps)
{
	strtab_deinit(&maps->names);
	strtab_deinit(&maps->lines);
	free(maps->at);
	free(maps->entries);
	ids_deinit(&maps->frames);
	ids_deinit(&maps->line_frames);
	ids_deinit(&maps->line_sides);
}

void maps_begin(struct maps *maps, struct span name)
{
	uint32_t count = maps->names.count;
	uint32_t map = strtab_intern(&maps->names, name);

	if (map == count) {
		maps->at = mem_grow(maps->at, &maps->cap, (size_t)count + 1,
				    sizeof *maps->at);
		maps->at[map] = (struct map){ 0 };
	}
	maps->frames.len = maps->entry_count
				   ? maps->entries[maps->entry_count - 1].end
				   : 0;
	maps->open = (struct entry){
		.map = map,
		.first = maps->frames.len,
		.second = maps->frames.len,
	};
	maps->in_stack = false;
	maps->braces = 0;
	maps->sides[0] = maps->sides[1] = 0;
}

/* ".comm =" */
static bool take_field_name(struct span *key)
{
	struct span rest = span_trim_left(*key), name;

	if (!span_take(&rest, ".") || !span_has(rest, "=") ||
	    !span_take_until(&rest, '=', &name) ||
	    span_has(span_trim(name), " "))
		return false;
	*key = span_trim_left(rest);
	return true;
}

/* Strips a key of the syntax of any record that it opens, lies in or closes. */
static struct span field_value(struct maps *maps, struct span key)
{
	struct span rest;

	if (maps->braces)
		take_field_name(&key);
	for (rest = key; span_take(&rest, "{") && take_field_name(&rest);
	     key = rest)
		maps->braces++;
	for (; maps->braces && span_take_last(&key, "}"); maps->braces--)
		key = span_trim_right(key);
	return key;
}

void maps_keys(struct maps *maps, struct span text, const char *separator)
{
	struct profile *profile = &maps->c->profile;

	maps->in_stack = false;
	while (text.len && maps->c->threads) {
		size_t end = span_find(text, separator);
		struct span key = span_trim(span_head(text, end));

		/* An empty stack leaves nothing between its commas. */
		span_take_last(&key, ",");
		key = field_value(maps, key);
		if (key.len)
			maps->open.root =
				profile_child(profile, maps->open.root,
					      profile_frame(profile, key));
		text = span_from(span_from(text, end), strlen(separator));
	}
}

bool maps_frame(struct maps *maps, struct span line)
{
	struct entry *open = &maps->open;
	uint32_t id = strtab_intern(&maps->lines, line);

	if (id == maps->line_frames.len) {
		enum side side;
		struct span symbol = frame_parse(line, &side);

		ids_push(&maps->line_frames, collapse_symbol(maps->c, symbol));
		ids_push(&maps->line_sides, side);
	}
	if (!maps->in_stack && open->second == open->first)
		open->second = maps->frames.len;
	maps->in_stack = true;
	maps->at[open->map].has_stacks = true;
	maps->sides[open->second > open->first] +=
		(int64_t)maps->line_sides.at[id] - SIDE_UNKNOWN;
	return stack_push_from(maps->c->in, &maps->frames, open->first,
			       maps->line_frames.at[id]);
}

void maps_end(struct maps *maps, uint64_t value)
{
	struct entry *open = &maps->open;

	open->value = value;
	open->end = maps->frames.len;
	if (open->second > open->first)
		maps->at[open->map].kernel_first +=
			maps->sides[0] - maps->sides[1];
	maps->entries = mem_grow(maps->entries, &maps->entry_cap,
				 maps->entry_count + 1, sizeof *open);
	maps->entries[maps->entry_count++] = *open;
}

void maps_end_unweighable(struct maps *maps)
{
	maps->at[maps->open.map].unweighable = true;
}

/* Lists the maps but `except`: those with stacks, or all. */
static const char *list(const struct maps *maps, struct buf *out,
			uint32_t except, bool all)
{
	for (uint32_t i = 0; i < maps->names.count && out->len < 400; i++)
		if (i != except && (all || maps->at[i].has_stacks))
			buf_printf(out, "%s@%.*s", out->len ? ", " : "",
				   SPAN_ARG(strtab_get(&maps->names, i)));
	return buf_string(out);
}

static bool find_named(struct maps *maps, const char *wanted, uint32_t *map,
		       struct buf *text)
{
	struct span name = span_of(wanted);

	span_take(&name, "@");
	return strtab_find(&maps->names, name, map) ||
	       reader_fail(
		       maps->c->in, "no map @%.*s with keys; --map takes %s",
		       SPAN_ARG(name), list(maps, text, PROFILE_NONE, true));
}

static bool find_default(struct maps *maps, uint32_t *map, struct buf *text)
{
	struct reader *in = maps->c->in;

	*map = PROFILE_NONE;
	for (uint32_t i = maps->names.count; i--;)
		if (maps->at[i].has_stacks &&
		    (*map == PROFILE_NONE || !maps->at[i].unweighable))
			*map = i;
	if (*map == PROFILE_NONE)
		return reader_fail(in,
				   "no map has a stack among its keys; add "
				   "kstack or ustack, or name one of %s with "
				   "--map",
				   list(maps, text, PROFILE_NONE, true));
	if (*list(maps, text, *map, false))
		reader_warn(in, "using the map @%.*s; --map chooses %s instead",
			    SPAN_ARG(strtab_get(&maps->names, *map)),
			    buf_string(text));
	return true;
}

static bool add_entry(struct maps *maps, const struct entry *e)
{
	struct profile *profile = &maps->c->profile;
	uint32_t node = e->root;

	if (maps->at[e->map].kernel_first >= 0) {
		node = stack_node(profile, node, &maps->frames, e->first,
				  e->end);
	} else {
		node = stack_node(profile, node, &maps->frames, e->first,
				  e->second);
		node = stack_node(profile, node, &maps->frames, e->second,
				  e->end);
	}
	return collapse_add(maps->c, node, e->value);
}

bool maps_add(struct maps *maps, const char *wanted)
{
	struct reader *in = maps->c->in;
	struct buf text = { 0 };
	uint32_t map;
	bool ok;

	in->line = 0;
	if (!maps->names.count)
		return reader_fail(in, "no map; expected entries such as "
				       "\"@[STACK]: COUNT\"");
	ok = wanted ? find_named(maps, wanted, &map, &text)
		    : find_default(maps, &map, &text);
	buf_deinit(&text);
	if (ok && maps->at[map].unweighable)
		return reader_fail(in,
				   "the values of @%.*s are not numbers; use "
				   "count() or sum() instead of a histogram",
				   SPAN_ARG(strtab_get(&maps->names, map)));
	for (size_t i = 0; ok && i < maps->entry_count; i++)
		if (maps->entries[i].map == map)
			ok = add_entry(maps, &maps->entries[i]);
	return ok;
}
