#include "tables.h"

bool tables_read_strings(struct tables *t, const struct table_place *place)
{
	const json_t *array = json_member(place->owner, "stringArray");
	struct json_ints *ends = &t->string_ends;
	struct json_items rows;

	if (!array)
		return reader_fail(place->doc->in,
				   "unknown layout: %s has no stringArray",
				   place->name);
	t->strings.len = ends->len = 0;
	json_items_init(&rows, place->doc, array, "stringArray");
	while (json_items_next(&rows)) {
		buf_add(&t->strings, json_text(rows.item));
		json_ints_push(ends, (int64_t)t->strings.len);
	}
	json_items_deinit(&rows);
	return !place->doc->in->failed;
}

struct span tables_string(const struct tables *t, size_t index)
{
	struct span head = span_head(buf_span(&t->strings),
				     (size_t)t->string_ends.at[index]);

	return span_from(head,
			 index ? (size_t)t->string_ends.at[index - 1] : 0);
}

static void resize(struct json_ints *ints, size_t len)
{
	ints->at = mem_grow(ints->at, &ints->cap, len + 1, sizeof *ints->at);
	ints->len = len;
}

/* out[i] = values[rows[i]], or TABLE_NONE for no row. `out` may be `rows`. */
static void look_up(struct json_ints *out, const struct json_ints *rows,
		    const struct json_ints *values)
{
	resize(out, rows->len);
	for (size_t i = 0; i < rows->len; i++)
		out->at[i] = rows->at[i] == TABLE_NONE
				     ? TABLE_NONE
				     : values->at[rows->at[i]];
}

/* A column that may be missing, and then holds 0. Read another one first. */
static bool read_optional(const struct columns *table, const char *column,
			  struct json_ints *ints)
{
	if (columns_has(table, column))
		return columns_ints(table, column, ints);
	resize(ints, table->length);
	memset(ints->at, 0, ints->len * sizeof *ints->at);
	return true;
}

/* Since version 70 a frame names its library; before, its function did. */
static bool read_libs(struct tables *t, const struct columns *frames,
		      const struct columns *funcs, size_t lib_count)
{
	struct columns resources;

	if (columns_has(frames, "lib"))
		return columns_indexes(frames, "lib", lib_count, true, &t->lib);
	if (!columns_open(&resources, frames->place, "resourceTable") ||
	    !columns_indexes(&resources, "lib", lib_count, true,
			     &t->by_resource) ||
	    !columns_indexes(funcs, "resource", resources.length, true,
			     &t->by_func))
		return false;
	look_up(&t->lib, &t->func, &t->by_func);
	look_up(&t->lib, &t->lib, &t->by_resource);
	return true;
}

static bool read_symbol_starts(struct tables *t, const struct columns *frames)
{
	struct columns symbols;

	t->symbol_start.len = 0;
	if (!t->symbolicated || !columns_has(frames, "nativeSymbol") ||
	    !json_member(frames->place->owner, "nativeSymbols"))
		return true;
	if (!columns_open(&symbols, frames->place, "nativeSymbols") ||
	    !columns_ints(&symbols, "address", &t->by_func) ||
	    !columns_indexes(frames, "nativeSymbol", symbols.length, true,
			     &t->symbol_start))
		return false;
	look_up(&t->symbol_start, &t->symbol_start, &t->by_func);
	return true;
}

/* Since version 58, a function names its file through the table "sources". */
static bool read_lines(struct tables *t, const struct columns *frames,
		       const struct columns *funcs)
{
	struct table_place shared = {
		frames->place->doc,
		json_member(frames->place->doc->root, "shared"), "\"shared\""
	};
	bool direct = columns_has(funcs, "fileName");
	struct columns sources;

	t->line.len = 0;
	if (!t->symbolicated || !columns_has(frames, "line") ||
	    !(direct || (columns_has(funcs, "source") &&
			 json_member(shared.owner, "sources"))))
		return true;
	if (direct ? !columns_indexes(funcs, "fileName", t->string_ends.len,
				      true, &t->by_func)
		   : !columns_open(&sources, &shared, "sources") ||
			     !columns_indexes(&sources, "filename",
					      t->string_ends.len, true,
					      &t->by_resource) ||
			     !columns_indexes(funcs, "source", sources.length,
					      true, &t->by_func))
		return false;
	look_up(&t->file, &t->func, &t->by_func);
	if (!direct)
		look_up(&t->file, &t->file, &t->by_resource);
	return columns_indexes(frames, "line", UINT32_MAX, true, &t->line);
}

static bool read_frames(struct tables *t, const struct table_place *place,
			size_t lib_count)
{
	struct columns frames, funcs;

	if (!columns_open(&frames, place, "frameTable") ||
	    !columns_open(&funcs, place, "funcTable") ||
	    !columns_indexes(&funcs, "name", t->string_ends.len, false,
			     &t->by_func) ||
	    !columns_indexes(&frames, "func", funcs.length, false, &t->func))
		return false;
	look_up(&t->name, &t->func, &t->by_func);
	if (!read_optional(&funcs, "isJS", &t->by_func))
		return false;
	look_up(&t->is_js, &t->func, &t->by_func);
	return columns_indexes(&frames, "address", INT64_MAX, true,
			       &t->address) &&
	       read_optional(&frames, "inlineDepth", &t->inline_depth) &&
	       read_optional(&frames, "category", &t->category) &&
	       read_symbol_starts(t, &frames) &&
	       read_lines(t, &frames, &funcs) &&
	       read_libs(t, &frames, &funcs, lib_count);
}

/* Since version 66, a parent is given by how far back it is. */
static bool read_parents(struct tables *t, const struct columns *stacks)
{
	bool offsets = columns_has(stacks, "prefixOffset");
	const char *column = offsets ? "prefixOffset" : "prefix";

	if (!columns_indexes(stacks, column, stacks->length, !offsets,
			     &t->parent))
		return false;
	for (size_t row = 0; row < t->parent.len; row++) {
		int64_t *parent = &t->parent.at[row];

		if (offsets && *parent > (int64_t)row)
			return columns_fail(stacks, column, row,
					    "is out of range: it points before "
					    "the first row");
		if (offsets)
			*parent = *parent ? (int64_t)row - *parent : TABLE_NONE;
		if (*parent >= (int64_t)row)
			return columns_fail(stacks, column, row,
					    "is not an earlier row: the stack "
					    "table has a cycle, or is out of "
					    "order");
	}
	return true;
}

bool tables_read(struct tables *t, const struct table_place *place,
		 size_t lib_count)
{
	struct columns stacks;

	return columns_open(&stacks, place, "stackTable") &&
	       read_frames(t, place, lib_count) &&
	       columns_indexes(&stacks, "frame", t->name.len, false,
			       &t->frame) &&
	       read_parents(t, &stacks);
}

void tables_deinit(struct tables *t)
{
	struct json_ints *const columns[] = {
		&t->parent,	  &t->frame,	   &t->name,
		&t->lib,	  &t->address,	   &t->inline_depth,
		&t->category,	  &t->is_js,	   &t->func,
		&t->by_func,	  &t->by_resource, &t->string_ends,
		&t->symbol_start, &t->line,	   &t->file,
	};

	for (size_t i = 0; i < COUNT_OF(columns); i++)
		free(columns[i]->at);
	buf_deinit(&t->strings);
}
