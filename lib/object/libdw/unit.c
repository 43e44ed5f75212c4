/* Finds the functions and inlined calls at some addresses of one unit. */
#include "lib/object/libdw/reader.h"

#include "lib/base/ids.h"

/* A function or an inlined call that holds one of the addresses. */
struct call {
	Dwarf_Die entry;
	uint32_t caller; /* the call that it was inlined into; 0 is none */
	uint32_t depth;
	bool named;
	struct answer_call names;
	struct line_place place; /* where its caller calls it */
};

struct search {
	struct reader *reader;
	const uint64_t *addresses;
	size_t count, found;
	uint32_t *innermost; /* a call for each address */
	struct call *calls;  /* from index 1 */
	size_t call_count, call_cap;
	struct line_table lines;
	uint32_t *files; /* by the table's index: a string, once known */
	struct buf path;
	int language;
};

static uint32_t add_call(struct search *s, Dwarf_Die *entry, uint32_t caller)
{
	s->calls = mem_grow(s->calls, &s->call_cap, s->call_count + 1,
			    sizeof *s->calls);
	s->calls[s->call_count] = (struct call){
		.entry = *entry,
		.caller = caller,
		.depth = caller ? s->calls[caller].depth + 1 : 0,
	};
	return (uint32_t)s->call_count++;
}

/* Gives the entry the addresses of `caller` that it holds. Returns its call. */
static uint32_t take_addresses(struct search *s, Dwarf_Die *entry,
			       uint32_t caller)
{
	Dwarf_Addr base, start, end;
	uint32_t call = 0;

	if (caller && s->calls[caller].depth + 1 == MAX_INLINED)
		return 0;
	for (ptrdiff_t at = 0;
	     (at = dwarf_ranges(entry, at, &base, &start, &end)) > 0;) {
		if (start < s->reader->query->code_start)
			continue;
		for (size_t i =
			     first_at_or_above(s->addresses, s->count, start);
		     i < s->count && s->addresses[i] < end; i++) {
			if (s->innermost[i] != caller)
				continue;
			if (!call)
				call = add_call(s, entry, caller);
			s->innermost[i] = call;
			s->found += !caller;
		}
	}
	return call;
}

/*
 * Most entries describe types. A function's code is seldom described inside a
 * type or another function, so only a `thorough` search looks there.
 */
static void find_calls(struct search *s, Dwarf_Die *unit, bool thorough)
{
	uint32_t within[MAX_NESTING] = { 0 }; /* the call at each depth */
	size_t open = 0; /* the depth of the outermost call that we are in */
	struct walk walk;
	bool enter = true;

	if (!walk_start(&walk, unit))
		s->reader->damaged = true;
	while (walk.end && walk_next(&walk, enter)) {
		uint32_t caller = within[walk.depth - 1], call = 0;
		int tag = dwarf_tag(&walk.entry);

		if (walk.depth <= open)
			open = 0;
		if (!open && s->found == s->count)
			break;
		if (tag == DW_TAG_subprogram)
			call = take_addresses(s, &walk.entry, 0);
		else if (tag == DW_TAG_inlined_subroutine && caller)
			call = take_addresses(s, &walk.entry, caller);
		else if (tag == DW_TAG_lexical_block ||
			 tag == DW_TAG_try_block || tag == DW_TAG_catch_block)
			call = caller;
		within[walk.depth] = call;
		if (call && !open)
			open = walk.depth;
		enter = call || tag == DW_TAG_namespace ||
			tag == DW_TAG_module ||
			(thorough && tag != DW_TAG_inlined_subroutine);
	}
	s->reader->damaged |= walk.damaged;
}

static void set_place(struct search *s, struct answer_call *call,
		      struct line_place place)
{
	if (!place.line || place.file >= s->lines.files.len)
		return;
	if (!s->files[place.file]) {
		s->path.len = 0;
		line_table_path(&s->path, &s->lines, place.file);
		s->files[place.file] = strtab_intern(
			&s->reader->namer.answers->strings, buf_span(&s->path));
	}
	call->file = s->files[place.file];
	call->line = call->file ? place.line : 0;
}

static const struct call *named_call(struct search *s, uint32_t index)
{
	struct call *call = &s->calls[index];

	if (!call->named) {
		call->named = true;
		call->names = namer_name(&s->reader->namer, &call->entry,
					 s->language);
		call->place = (struct line_place){
			(uint32_t)entry_number(&call->entry, DW_AT_call_file),
			(uint32_t)entry_number(&call->entry, DW_AT_call_line),
		};
	}
	return call;
}

/* The line table has the innermost function's line; each call has the next. */
static void answer(struct search *s, size_t index, struct line_place place)
{
	struct answers *answers = s->reader->namer.answers;
	struct answer_call calls[MAX_INLINED];
	size_t count = 0;

	for (uint32_t at = s->innermost[index]; at; at = s->calls[at].caller) {
		const struct call *call = named_call(s, at);

		calls[count] = call->names;
		set_place(s, &calls[count++], place);
		place = call->place;
	}
	/* Assembly code has lines, but often no functions. */
	if (!count && place.line) {
		calls[0] = (struct answer_call){ 0 };
		set_place(s, &calls[count++], place);
	}
	answers_start(answers, s->addresses[index]);
	while (count--)
		answers_add_call(answers, calls[count]);
}

static void find_lines(struct search *s, Dwarf_Die *unit,
		       struct line_place *places)
{
	Dwarf_Attribute attribute;
	const char *folder =
		dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));

	if (dwarf_hasattr(unit, DW_AT_stmt_list) &&
	    !(line_table_init(&s->lines, &s->reader->lines,
			      entry_number(unit, DW_AT_stmt_list),
			      span_of(folder ? folder : "")) &&
	      line_table_find(&s->lines, s->reader->query->code_start,
			      s->addresses, s->count, places)))
		s->reader->damaged = true;
	s->files = mem_alloc(s->lines.files.len, sizeof *s->files);
}

void unit_answer(struct reader *reader, Dwarf_Die *unit,
		 const uint64_t *addresses, size_t count)
{
	struct line_place *places = mem_alloc(count, sizeof *places);
	struct search s = {
		.reader = reader,
		.addresses = addresses,
		.count = count,
		.innermost = mem_alloc(count, sizeof *s.innermost),
		.call_count = 1,
		.language = dwarf_srclang(unit),
	};

	find_calls(&s, unit, false);
	if (s.found < count)
		find_calls(&s, unit, true);
	find_lines(&s, unit, places);
	for (size_t i = 0; i < count; i++)
		answer(&s, i, places[i]);
	line_table_deinit(&s.lines);
	buf_deinit(&s.path);
	free(s.files);
	free(s.calls);
	free(s.innermost);
	free(places);
}
