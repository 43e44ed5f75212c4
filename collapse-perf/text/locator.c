#include "locator.h"

#include "lib/base/hash/hash.h"
#include "lib/names/names.h"
#include "lib/profile/source.h"

/* How many modules without a place are named. */
#define WARNINGS 5

/* A frame's address is its row's index, shifted to make room for these. */
enum {
	RETURNS = 1,
	INLINED = 2,
	SHIFT = 2
};

void locator_deinit(struct text_locator *locator)
{
	free(locator->at);
	free(locator->mappings);
	ids_deinit(&locator->callers);
	strtab_deinit(&locator->paths);
	buf_deinit(&locator->name);
}

static uint64_t offset_into_function(struct span symbol)
{
	struct span tail = span_from(symbol, span_find_last(symbol, '+'));
	uint64_t offset;

	/* Before 4.17, perf printed garbage such as +0xffff018fd5dce000. */
	if (span_take(&tail, "+0x") && span_take_hex(&tail, &offset) &&
	    !tail.len && offset <= UINT32_MAX)
		return offset;
	return NOT_PRINTED;
}

/* perf's names for the kernel, JIT code and the vDSO are all there is. */
static bool names_a_file(struct span module)
{
	return span_starts(module, "/") && !span_starts(module, "//") &&
	       !perf_module_is_kernel(module) && !perf_module_is_jit(module) &&
	       span_find_char(module, '\0') == SPAN_NONE;
}

static uint32_t push_row(struct text_locator *locator, struct printed_frame row)
{
	if (!locator->module)
		locator->module = profile_module(
			locator->profile,
			&(struct module){ .kind_text = "printed" });
	locator->at = mem_grow(locator->at, &locator->cap, locator->len + 1,
			       sizeof row);
	locator->at[locator->len] = row;
	return (uint32_t)locator->len++;
}

uint32_t locator_add(struct text_locator *locator, uint32_t frame,
		     const struct text_row *text, uint64_t position)
{
	const struct perf_row *printed = &text->row;
	struct printed_frame row = {
		.position = position,
		.printed = printed->address,
		.into_function = offset_into_function(printed->symbol),
		.file_offset =
			text->has_file_offset ? text->file_offset : NOT_PRINTED,
		.path = PROFILE_NONE,
		.function = PROFILE_NONE,
		.inlined = text->inlined,
		.kernel = perf_module_is_kernel(printed->module) ||
			  printed->address >> 63,
		.jit = perf_module_is_jit(printed->module),
	};
	uint64_t index;

	if (names_a_file(printed->module))
		row.path = strtab_intern(&locator->paths, printed->module);
	if (printed->symbol.len && !span_is(printed->symbol, "[unknown]")) {
		locator->name.len = 0;
		name_from_symbol(&locator->name, printed->symbol, 0);
		row.function = profile_frame(locator->profile,
					     buf_span(&locator->name));
	}
	index = push_row(locator, row);
	return profile_locate(locator->profile, frame, locator->module,
			      index << SHIFT);
}

static struct printed_frame *row_of(const struct text_locator *locator,
				    uint32_t index)
{
	const struct frame *frame = &locator->profile->frames[index];

	if (!frame->module || frame->module != locator->module)
		return NULL;
	return &locator->at[frame->address >> SHIFT];
}

void locator_set_inlined(struct text_locator *locator, uint32_t frame)
{
	struct printed_frame *row = row_of(locator, frame);

	if (row)
		row->inlined = true;
}

static bool take_number(struct span *text, uint64_t *value)
{
	span_take(text, "0x");
	return span_take_hex(text, value);
}

static void push_mapping(struct text_locator *locator,
			 struct text_mapping mapping)
{
	locator->mappings =
		mem_grow(locator->mappings, &locator->mapping_cap,
			 locator->mapping_count + 1, sizeof mapping);
	locator->mappings[locator->mapping_count++] = mapping;
}

void locator_add_mapping(struct text_locator *locator, struct span record,
			 uint64_t position)
{
	struct span text = span_from(record, span_find(record, ": [")), id,
		    rights;
	struct text_mapping mapping = { .build_id = "", .position = position };

	if (!span_take(&text, ": [") || !take_number(&text, &mapping.start) ||
	    !span_take(&text, "(") || !take_number(&text, &mapping.length) ||
	    !span_take(&text, ") @ ") ||
	    !take_number(&text, &mapping.file_offset))
		return;
	if (span_take(&text, " <") && span_take_until(&text, '>', &id))
		mapping.build_id = profile_string(locator->profile, id);
	text = span_from(text, span_find(text, "]: "));
	if (!span_take(&text, "]: ") || !span_take_word(&text, &rights) ||
	    !span_has(rights, "x") || !names_a_file(span_trim(text)))
		return;
	mapping.path = strtab_intern(&locator->paths, span_trim(text));
	push_mapping(locator, mapping);
}

/* The index of the frame that holds the inlined one at `at`, or `at` itself. */
static size_t find_container(const struct text_locator *locator,
			     const struct ids *frames, size_t at)
{
	const struct printed_frame *first = row_of(locator, frames->at[at]);

	while (first && row_of(locator, frames->at[at])->inlined &&
	       at + 1 < frames->len) {
		const struct printed_frame *next =
			row_of(locator, frames->at[at + 1]);

		if (!next || next->printed != first->printed)
			break;
		at++;
	}
	return at;
}

/* The frame at `address`. Most are callers, and those are remembered. */
static uint32_t flagged(struct text_locator *locator, uint32_t frame,
			uint64_t address)
{
	struct profile *profile = locator->profile;
	struct ids *callers = &locator->callers;
	uint64_t own = profile->frames[frame].address;

	if (address == own)
		return frame;
	if (address != (own | RETURNS))
		return profile_locate(profile, frame, locator->module, address);
	while (callers->len <= frame)
		ids_push(callers, PROFILE_NONE);
	if (callers->at[frame] == PROFILE_NONE)
		callers->at[frame] = profile_locate(profile, frame,
						    locator->module, address);
	return callers->at[frame];
}

void locator_mark_chain(struct text_locator *locator, struct ids *frames)
{
	bool after_kernel = false;

	for (size_t at = 0, last; at < frames->len; at = last + 1) {
		const struct printed_frame *row;
		uint64_t address;

		last = find_container(locator, frames, at);
		row = row_of(locator, frames->at[last]);
		if (!row) {
			after_kernel = false;
			continue;
		}
		/* The kernel interrupted the first user frame below it. */
		address = (uint64_t)(row - locator->at) << SHIFT |
			  (at && !after_kernel ? RETURNS : 0);
		after_kernel = row->kernel;
		for (size_t i = at; i <= last; i++)
			frames->at[i] =
				flagged(locator, frames->at[i],
					address | (i < last ? INLINED : 0));
	}
}

static uint32_t import_path(struct text_locator *to,
			    const struct text_locator *from, uint32_t path)
{
	if (path == PROFILE_NONE)
		return path;
	return strtab_intern(&to->paths, strtab_get(&from->paths, path));
}

static bool same_row(const struct printed_frame *a,
		     const struct printed_frame *b)
{
	return a->printed == b->printed &&
	       a->into_function == b->into_function &&
	       a->file_offset == b->file_offset && a->path == b->path &&
	       a->function == b->function && a->inlined == b->inlined &&
	       a->kernel == b->kernel;
}

static uint64_t hash_row(const struct printed_frame *row)
{
	uint64_t names = (uint64_t)row->path << 32 | row->function;

	return hash_u64(hash_u64(row->printed) ^ names) + row->inlined;
}

/* The index in `to` of each row of `from`. The caller frees them. */
static uint32_t *import_rows(struct text_locator *to,
			     const struct text_locator *from)
{
	uint32_t *indexes = mem_alloc(from->len, sizeof *indexes);
	struct map64 known = { 0 };

	for (uint32_t i = 0; from->len && i < to->len; i++)
		map64_set(&known, hash_row(&to->at[i]), i);
	for (size_t i = 0; i < from->len; i++) {
		struct printed_frame row = from->at[i];

		row.path = import_path(to, from, row.path);
		if (row.function != PROFILE_NONE)
			row.function = profile_frame(
				to->profile,
				profile_name(from->profile, row.function));
		if (!map64_get(&known, hash_row(&row), &indexes[i]) ||
		    !same_row(&to->at[indexes[i]], &row))
			indexes[i] = push_row(to, row);
		else if (row.position < to->at[indexes[i]].position)
			to->at[indexes[i]].position = row.position;
	}
	map64_deinit(&known);
	return indexes;
}

void locator_absorb(struct text_locator *to, struct text_locator *from)
{
	uint32_t *indexes = import_rows(to, from);

	for (uint32_t i = 0; i < from->profile->frame_count; i++) {
		uint64_t *address = &from->profile->frames[i].address;

		if (row_of(from, i))
			*address = (uint64_t)indexes[*address >> SHIFT]
					   << SHIFT |
				   (*address & (RETURNS | INLINED));
	}
	for (size_t i = 0; i < from->mapping_count; i++) {
		struct text_mapping mapping = from->mappings[i];

		mapping.path = import_path(to, from, mapping.path);
		mapping.build_id =
			profile_string(to->profile, span_of(mapping.build_id));
		push_mapping(to, mapping);
	}
	free(indexes);
}

static int by_position(uint64_t a, uint64_t b)
{
	return (a > b) - (a < b);
}

static int rows_by_path(uint32_t a, uint32_t b, void *arg)
{
	const struct printed_frame *at = arg;

	if (at[a].path != at[b].path)
		return at[a].path < at[b].path ? -1 : 1;
	return by_position(at[a].position, at[b].position);
}

static int mappings_by_start(const void *left, const void *right)
{
	const struct text_mapping *a = left, *b = right;

	if (a->path != b->path)
		return a->path < b->path ? -1 : 1;
	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return by_position(a->position, b->position);
}

/* A file whose rows have no place, and the line that first named it. */
struct failure {
	const char *path, *problem;
	uint64_t position;
};

static struct failure failure_of(const struct text_locator *locator,
				 const struct text_group *group,
				 const char *problem)
{
	struct failure failure = { group->path, problem,
				   locator->at[group->rows[0]].position };

	for (size_t i = 0; i < group->mapping_count; i++)
		if (group->mappings[i].position < failure.position)
			failure.position = group->mappings[i].position;
	return failure;
}

static int failures_in_order(const void *left, const void *right)
{
	const struct failure *a = left, *b = right;

	return by_position(a->position, b->position);
}

static void report(struct failure *failures, size_t count, struct reader *in)
{
	qsort(failures, count, sizeof *failures, failures_in_order);
	for (size_t i = 0; i < count && i < WARNINGS; i++)
		reader_warn(in, "%s %s; its frames keep perf's names",
			    failures[i].path, failures[i].problem);
	if (count > WARNINGS)
		reader_warn(in, "so do those of %zu more files",
			    count - WARNINGS);
}

static void place_all(struct text_locator *locator, struct reader *in)
{
	uint32_t *order = ids_order(locator->len, rows_by_path, locator->at);
	struct failure *failures =
		mem_alloc(locator->paths.count, sizeof *failures);
	size_t row = 0, map = 0, failed = 0;

	if (!locator->mappings)
		locator->mappings = mem_alloc(1, sizeof *locator->mappings);
	qsort(locator->mappings, locator->mapping_count,
	      sizeof *locator->mappings, mappings_by_start);
	for (uint32_t path = 0; path < locator->paths.count; path++) {
		struct text_group group = {
			strtab_get(&locator->paths, path).ptr, order + row,
			locator->mappings + map, 0, 0
		};
		const char *problem;

		for (;
		     row < locator->len && locator->at[order[row]].path == path;
		     row++)
			group.row_count++;
		for (; map < locator->mapping_count &&
		       locator->mappings[map].path == path;
		     map++)
			group.mapping_count++;
		problem = group.row_count ? text_place(locator, &group) : NULL;
		if (problem)
			failures[failed++] =
				failure_of(locator, &group, problem);
	}
	report(failures, failed, in);
	free(failures);
	free(order);
}

/* A row with no address to look up still says whose code it is; 0 if not. */
static uint32_t owner_of(const struct text_locator *locator,
			 const struct printed_frame *row)
{
	struct module owner = { 0 };

	if (row->path != PROFILE_NONE)
		owner.path = strtab_get(&locator->paths, row->path).ptr;
	else if (row->kernel || row->jit)
		owner.code = row->kernel ? "kernel" : "jit";
	else
		return 0;
	return profile_module(locator->profile, &owner);
}

static void locate(struct profile *profile, uint32_t frame, struct ids *out,
		   void *arg)
{
	const struct printed_frame *row = row_of(arg, frame);
	uint64_t flags = profile->frames[frame].address;
	uint32_t module = row ? row->module : 0;

	if (!row) {
		ids_push(out, frame);
		return;
	}
	if (!module) {
		ids_push(out, profile_at_line(profile, frame,
					      owner_of(arg, row), SPAN(""), 0));
		return;
	}
	/* symbolize drops these when it finds the same frames by itself. */
	if (flags & INLINED) {
		struct module inlined = profile->modules[module];

		inlined.inlined_by_perf = true;
		inlined.fields_text = NULL;
		module = profile_module(profile, &inlined);
	}
	ids_push(out, profile_locate(profile, frame, module,
				     row->address - (row->address &&
						     (flags & RETURNS))));
}

void locator_finish(struct text_locator *locator, struct reader *in)
{
	place_all(locator, in);
	profile_map(locator->profile, locate, locator);
}
