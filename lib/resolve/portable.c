/*
 * The "# symbol" records of a portable profile: "# symbol 735b3751+0x1173
 * depth=0 name=work file=w.c line=4 0"
 */
#include "lib/resolve/sources.h"

#include "lib/folded/folded.h"
#include "lib/names/names.h"

struct symbol_row {
	struct target *target;
	struct site *site;
	uint32_t depth;
	struct call call;
	struct span line; /* the whole record */
};

struct reading {
	struct targets *targets;
	struct map64 by_key;
	struct symbol_row *rows;
	size_t count, cap;
	struct buf value;
};

static uint32_t read_string(struct reading *r, struct target *target,
			    struct span fields, const char *name)
{
	if (!fields_get(fields, name, &r->value))
		return 0;
	return strtab_intern(&target->strings, buf_span(&r->value));
}

static void read_record(struct reading *r, struct span line)
{
	struct symbol_row row = { .line = line };
	struct folded_record record;
	uint64_t address, depth, number;
	uint32_t key, module;
	size_t site;

	if (!folded_record_parse(line, &record) ||
	    !span_is(record.type, "symbol") ||
	    !location_parse(record.id, &key, &address) ||
	    !map64_get(&r->by_key, key, &module) ||
	    !fields_get_u64(record.fields, "depth", &depth) ||
	    depth >= MAX_INLINED)
		return;
	row.target = &r->targets->at[module];
	site = target_seek(row.target, address);
	if (site == row.target->site_count ||
	    row.target->sites[site].address != address)
		return;
	row.site = &row.target->sites[site];
	row.depth = (uint32_t)depth;
	row.call.name = read_string(r, row.target, record.fields, "name");
	row.call.file = read_string(r, row.target, record.fields, "file");
	if (fields_get_u64(record.fields, "line", &number) &&
	    number <= UINT32_MAX)
		row.call.line = (uint32_t)number;
	r->rows = mem_grow(r->rows, &r->cap, r->count + 1, sizeof row);
	r->rows[r->count++] = row;
}

static int detail(const struct symbol_row *row)
{
	return 2 * (row->call.name != 0) + (row->call.line != 0);
}

/* Joined files may disagree; the most detailed record sorts first. */
static int by_site_and_depth(const void *left, const void *right)
{
	const struct symbol_row *a = left, *b = right;

	if (a->site != b->site)
		return a->site < b->site ? -1 : 1;
	if (a->depth != b->depth)
		return a->depth < b->depth ? -1 : 1;
	if (detail(a) != detail(b))
		return detail(b) - detail(a);
	return span_compare(a->line, b->line);
}

/* Whether the user gave a source of names that the writer may have lacked. */
static bool wants_retry(const struct resolve_options *options)
{
	return options->dirs.len || options->kallsyms || options->server;
}

void portable_read(struct targets *targets, const struct profile *profile)
{
	struct reading r = { .targets = targets };

	for (uint32_t i = 1; i < targets->count; i++)
		if (targets->at[i].site_count &&
		    !targets->at[i].module->inlined_by_perf)
			map64_set(&r.by_key, profile->modules[i].key, i);
	for (uint32_t i = 0; i < profile->records.count; i++)
		read_record(&r, strtab_get(&profile->records, i));
	if (r.count)
		qsort(r.rows, r.count, sizeof *r.rows, by_site_and_depth);
	for (size_t i = 0; i < r.count; i++) {
		struct symbol_row *row = &r.rows[i];

		if (row->depth != row->site->count)
			continue;
		if (wants_retry(row->target->options) && !row->depth &&
		    name_is_made_up(strtab_get(&row->target->strings,
					       row->call.name))) {
			row->site->made_name = row->call.name;
			continue;
		}
		if (row->call.name)
			site_add_call(row->target, row->site, row->call);
		if (row->call.name || !wants_retry(row->target->options))
			row->site->settled = true;
	}
	map64_deinit(&r.by_key);
	free(r.rows);
	buf_deinit(&r.value);
}

static void add_call(struct buf *fields, const struct target *target,
		     struct call call)
{
	fields_add(fields, "name", strtab_get(&target->strings, call.name));
	if (call.line) {
		fields_add(fields, "file",
			   strtab_get(&target->strings, call.file));
		fields_add_u64(fields, "line", call.line);
	}
}

/* A site with no name gets a record too, so that no reader looks for a file. */
static void write_target(const struct target *target, struct profile *profile)
{
	struct buf id = { 0 }, fields = { 0 };

	for (size_t i = 0; i < target->site_count; i++) {
		const struct site *site = &target->sites[i];

		if (site->settled)
			continue;
		id.len = 0;
		location_format(&id, target->module->key, site->address);
		for (uint32_t depth = 0; !depth || depth < site->count;
		     depth++) {
			fields.len = 0;
			fields_add_u64(&fields, "depth", depth);
			if (site->count)
				add_call(&fields, target,
					 target->calls[site->first + depth]);
			folded_record_keep(
				profile, &(struct folded_record){
						 SPAN("symbol"), buf_span(&id),
						 buf_span(&fields) });
		}
	}
	buf_deinit(&id);
	buf_deinit(&fields);
}

void portable_write(const struct targets *targets, struct profile *profile)
{
	for (size_t i = 1; i < targets->count; i++)
		write_target(&targets->at[i], profile);
}
