/*
 * The "# symbol" records of a portable profile: "# symbol 735b3751+0x1173
 * depth=0 name=work file=w.c line=4 0"
 */
#include "lib/resolve/sources.h"

#include "lib/base/hash/hash.h"
#include "lib/folded/notes.h"
#include "lib/names/names.h"
#include "lib/profile/code.h"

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

/* The part of a path after a user's home folder; all of it if it is in none. */
static struct span after_home(struct span path)
{
	static const char *const homes[] = { "/home/", "/Users/", "C:\\Users\\",
					     "C:/Users/" };
	const char *own = getenv("HOME");
	struct span rest = path;

	if ((own && strlen(own) > 1 && span_take(&rest, own)) &&
	    span_starts(rest, "/"))
		return rest;
	for (size_t i = 0; i < COUNT_OF(homes); i++) {
		rest = path;
		if (span_take(&rest, homes[i]))
			return span_from(
				rest,
				span_find_char(rest,
					       homes[i][strlen(homes[i]) - 1]));
	}
	return path;
}

void resolve_portable_path(struct buf *out, struct span path)
{
	struct span rest = after_home(path);

	if (rest.len < path.len)
		buf_char(out, '~');
	buf_add(out, rest);
}

static void add_call(struct buf *fields, const struct target *target,
		     struct call call)
{
	struct buf file = { 0 };

	fields_add(fields, "name", strtab_get(&target->strings, call.name));
	if (call.line) {
		resolve_portable_path(&file,
				      strtab_get(&target->strings, call.file));
		fields_add(fields, "file", buf_span(&file));
		fields_add_u64(fields, "line", call.line);
	}
	buf_deinit(&file);
}

/* A site with no name gets a record too, so that no reader looks for a file. */
static void write_target(const struct target *target, struct profile *profile)
{
	struct buf id = { 0 }, fields = { 0 };

	for (size_t i = 0; i < target->site_count; i++) {
		const struct site *site = &target->sites[i];

		id.len = 0;
		location_format(&id, profile->modules[target->portable].key,
				site->address);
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

/*
 * Tells a module from others of its name. With no build id, two builds at one
 * path have one key, so the names that were found count too.
 */
static uint64_t origin_of(const struct module *module,
			  const struct target *target)
{
	struct buf text = { 0 };
	uint64_t hash;

	buf_hex(&text, module->key);
	for (size_t i = 0; !*module->build_id && i < target->site_count; i++) {
		const struct site *site = &target->sites[i];

		buf_hex(&text, site->address);
		for (uint32_t k = 0; k < site->count; k++)
			add_call(&text, target, target->calls[site->first + k]);
	}
	hash = hash_stable(buf_span(&text));
	buf_deinit(&text);
	return hash;
}

/* A copy of the module with nothing that tells of the machine or its user. */
static uint32_t portable_module(struct profile *profile, uint32_t index,
				const struct target *target)
{
	struct module module = profile->modules[index];
	struct span path = span_of(module.path), name = span_base_name(path);
	struct span rest = span_of(module.fields_text), field;
	struct buf fields = { 0 }, file = { 0 };

	if (span_has(rest, "origin="))
		return index;
	while (span_take_word(&rest, &field)) {
		if (span_starts(field, "debug-path=") ||
		    span_starts(field, "inode=") ||
		    span_starts(field, "pid=") || span_starts(field, "source="))
			continue;
		if (fields.len)
			buf_char(&fields, ' ');
		buf_add(&fields, field);
	}
	resolve_portable_path(&file, span_of(module.source));
	if (file.len)
		fields_add(&fields, "source", buf_span(&file));
	if (name.len < path.len && !*module.code)
		fields_add(&fields, "code", span_of(module_code_name(&module)));
	fields_add(&fields, "origin", SPAN("0x"));
	buf_hex(&fields, origin_of(&module, target));
	module.path = name.ptr;
	module.fields_text = buf_string(&fields);
	index = profile_module(profile, &module);
	buf_deinit(&fields);
	buf_deinit(&file);
	return index;
}

void portable_write(struct targets *targets, struct profile *profile)
{
	for (uint32_t i = 1; i < targets->count; i++) {
		struct target *target = &targets->at[i];

		target->portable = portable_module(profile, i, target);
		if (!targets->modules[i].inlined_by_perf)
			write_target(target, profile);
	}
}

static void add_source(struct profile *profile, struct span path, uint32_t line,
		       struct span text)
{
	struct buf file = { 0 };

	resolve_portable_path(&file, path);
	folded_add_source(profile, buf_span(&file), line, text);
	buf_deinit(&file);
}

void portable_drop_records(struct profile *profile,
			   const struct resolve_options *options)
{
	struct strtab old = profile->records;
	struct buf kind = { 0 }, file = { 0 }, text = { 0 };
	uint32_t number;

	profile->records = (struct strtab){ 0 };
	for (uint32_t i = 0; i < old.count; i++) {
		struct span line = strtab_get(&old, i);

		if (span_starts(line, "# symbol "))
			continue;
		if (wants_retry(options) &&
		    folded_parse_warning(line, &kind, &text) &&
		    span_is(buf_span(&kind), "unnamed"))
			continue;
		if (options->portable &&
		    folded_parse_source(line, &file, &number, &text))
			add_source(profile, buf_span(&file), number,
				   buf_span(&text));
		else
			strtab_intern(&profile->records, line);
	}
	strtab_deinit(&old);
	buf_deinit(&file);
	buf_deinit(&kind);
	buf_deinit(&text);
}
