#include "sites.h"

#include "lib/names/names.h"

/* How many modules without a place are named. */
#define WARNINGS 5

/* A frame's address is its site's index, shifted to make room for these. */
enum {
	RETURNS = 1,
	INLINED = 2,
	SHIFT = 2
};

void text_sites_deinit(struct text_sites *sites)
{
	free(sites->at);
	free(sites->mappings);
	strtab_deinit(&sites->paths);
	buf_deinit(&sites->name);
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

uint32_t text_sites_add(struct text_sites *sites, uint32_t frame,
			const struct text_row *text)
{
	const struct perf_row *row = &text->row;
	struct text_site site = {
		.printed = row->address,
		.into_function = offset_into_function(row->symbol),
		.file_offset =
			text->has_file_offset ? text->file_offset : NOT_PRINTED,
		.path = PROFILE_NONE,
		.function = PROFILE_NONE,
		.inlined = text->inlined,
		.kernel = perf_module_is_kernel(row->module) ||
			  row->address >> 63,
	};

	if (names_a_file(row->module))
		site.path = strtab_intern(&sites->paths, row->module);
	if (row->symbol.len && !span_is(row->symbol, "[unknown]")) {
		sites->name.len = 0;
		name_from_symbol(&sites->name, row->symbol, 0);
		site.function =
			profile_frame(sites->profile, buf_span(&sites->name));
	}
	if (!sites->module)
		sites->module = profile_module(
			sites->profile, &(struct module){ .addr = "site" });
	sites->at =
		mem_grow(sites->at, &sites->cap, sites->len + 1, sizeof site);
	sites->at[sites->len] = site;
	return profile_locate(sites->profile, frame, sites->module,
			      (uint64_t)sites->len++ << SHIFT);
}

static struct text_site *site_of(const struct text_sites *sites, uint32_t index)
{
	const struct frame *frame = &sites->profile->frames[index];

	if (!frame->module || frame->module != sites->module)
		return NULL;
	return &sites->at[frame->address >> SHIFT];
}

void text_sites_set_inlined(struct text_sites *sites, uint32_t frame)
{
	struct text_site *site = site_of(sites, frame);

	if (site)
		site->inlined = true;
}

static bool take_number(struct span *text, uint64_t *value)
{
	span_take(text, "0x");
	return span_take_hex(text, value);
}

void text_sites_add_mapping(struct text_sites *sites, struct span record)
{
	struct span text = span_from(record, span_find(record, ": [")), id,
		    rights;
	struct text_mapping mapping = { .build_id = "" };

	if (!span_take(&text, ": [") || !take_number(&text, &mapping.start) ||
	    !span_take(&text, "(") || !take_number(&text, &mapping.length) ||
	    !span_take(&text, ") @ ") ||
	    !take_number(&text, &mapping.file_offset))
		return;
	if (span_take(&text, " <") && span_take_until(&text, '>', &id))
		mapping.build_id = profile_string(sites->profile, id);
	text = span_from(text, span_find(text, "]: "));
	if (!span_take(&text, "]: ") || !span_take_word(&text, &rights) ||
	    !span_has(rights, "x") || !names_a_file(span_trim(text)))
		return;
	mapping.path = strtab_intern(&sites->paths, span_trim(text));
	sites->mappings = mem_grow(sites->mappings, &sites->mapping_cap,
				   sites->mapping_count + 1, sizeof mapping);
	sites->mappings[sites->mapping_count++] = mapping;
}

/* The index of the frame that holds the inlined one at `at`, or `at` itself. */
static size_t find_container(const struct text_sites *sites,
			     const struct ids *frames, size_t at)
{
	const struct text_site *first = site_of(sites, frames->at[at]);

	while (first && site_of(sites, frames->at[at])->inlined &&
	       at + 1 < frames->len) {
		const struct text_site *next =
			site_of(sites, frames->at[at + 1]);

		if (!next || next->printed != first->printed)
			break;
		at++;
	}
	return at;
}

void text_sites_mark_chain(struct text_sites *sites, struct ids *frames)
{
	bool after_kernel = false;

	for (size_t at = 0, last; at < frames->len; at = last + 1) {
		const struct text_site *site;
		uint64_t address;

		last = find_container(sites, frames, at);
		site = site_of(sites, frames->at[last]);
		if (!site) {
			after_kernel = false;
			continue;
		}
		/* The kernel interrupted the first user frame below it. */
		address = (uint64_t)(site - sites->at) << SHIFT |
			  (at && !after_kernel ? RETURNS : 0);
		after_kernel = site->kernel;
		for (size_t i = at; i <= last; i++)
			frames->at[i] = profile_locate(
				sites->profile, frames->at[i], sites->module,
				address | (i < last ? INLINED : 0));
	}
}

static int sites_by_path(uint32_t a, uint32_t b, void *arg)
{
	const struct text_site *at = arg;

	return (at[a].path > at[b].path) - (at[a].path < at[b].path);
}

static int mappings_by_start(uint32_t a, uint32_t b, void *arg)
{
	const struct text_mapping *at = arg;

	if (at[a].path != at[b].path)
		return at[a].path < at[b].path ? -1 : 1;
	return (at[a].start > at[b].start) - (at[a].start < at[b].start);
}

static uint32_t *sorted_indexes(size_t count, ids_compare_fn *compare,
				void *arg)
{
	uint32_t *order = mem_alloc(count, sizeof *order);

	for (size_t i = 0; i < count; i++)
		order[i] = (uint32_t)i;
	ids_sort(order, count, compare, arg);
	return order;
}

static void place_all(struct text_sites *sites, struct reader *in)
{
	uint32_t *order = sorted_indexes(sites->len, sites_by_path, sites->at);
	uint32_t *maps = sorted_indexes(sites->mapping_count, mappings_by_start,
					sites->mappings);
	size_t site = 0, map = 0, failures = 0;

	for (uint32_t path = 0; path < sites->paths.count; path++) {
		struct text_group group = { strtab_get(&sites->paths, path).ptr,
					    order + site, maps + map, 0, 0 };
		const char *problem;

		for (; site < sites->len && sites->at[order[site]].path == path;
		     site++)
			group.site_count++;
		for (; map < sites->mapping_count &&
		       sites->mappings[maps[map]].path == path;
		     map++)
			group.mapping_count++;
		problem = group.site_count ? text_place(sites, &group) : NULL;
		if (problem && failures++ < WARNINGS)
			reader_warn(in, "%s %s; its frames keep perf's names",
				    group.path, problem);
	}
	if (failures > WARNINGS)
		reader_warn(in, "so do those of %zu more files",
			    failures - WARNINGS);
	free(order);
	free(maps);
}

static void locate(struct profile *profile, uint32_t frame, struct ids *out,
		   void *arg)
{
	const struct text_site *site = site_of(arg, frame);
	uint64_t flags = profile->frames[frame].address;
	uint32_t module = site ? site->module : 0;

	if (!site) {
		ids_push(out, frame);
		return;
	}
	/* symbolize drops these when it finds the same frames by itself. */
	if (module && (flags & INLINED)) {
		struct module twin = profile->modules[module];

		twin.extra = "inlined=1";
		module = profile_module(profile, &twin);
	}
	ids_push(out, profile_locate(profile, frame, module,
				     site->address - (site->address &&
						      (flags & RETURNS))));
}

void text_sites_resolve(struct text_sites *sites, struct reader *in)
{
	place_all(sites, in);
	profile_map(sites->profile, locate, sites);
}
