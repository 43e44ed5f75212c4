#include "parse.h"

#include "samples.h"

#include <inttypes.h>
#include <stdio.h>

struct parser {
	struct collapse *c;
	const struct samply_options *options;
	struct json_doc doc;
	struct libs libs;
	struct tables tables;
	struct stacks stacks;
	struct table_place shared;
	/* Whether `tables` holds the shared ones. */
	bool shared_strings, shared_tables;
	struct samples samples;
};

typedef bool thread_fn(struct parser *p, const struct table_place *thread,
		       const struct columns *samples);

static bool each_thread(struct parser *p, thread_fn *each)
{
	struct table_place thread = { .doc = &p->doc };
	struct json_items threads;
	struct columns samples;

	json_items_init(&threads, &p->doc, json_member(p->doc.root, "threads"),
			"\"threads\"");
	while (json_items_next(&threads)) {
		thread.owner = threads.item;
		snprintf(thread.name, sizeof thread.name,
			 "threads[%" PRIu64 "]", (uint64_t)threads.count - 1);
		if (!columns_open(&samples, &thread, "samples") ||
		    !each(p, &thread, &samples))
			break;
	}
	json_items_deinit(&threads);
	return !p->doc.in->failed;
}

static bool survey(struct parser *p, const struct table_place *thread,
		   const struct columns *samples)
{
	return samples_survey(&p->samples, thread->owner, samples);
}

static bool find_first_time(struct parser *p, const struct table_place *thread,
			    const struct columns *samples)
{
	(void)thread;
	return samples_find_first(&p->samples, samples);
}

/* The strings moved to "shared" in version 56, and the tables in 60. */
static bool read_tables(struct parser *p, const struct table_place *thread)
{
	bool strings = !json_member(thread->owner, "stringArray") &&
		       json_member(p->shared.owner, "stringArray");
	bool tables = !json_member(thread->owner, "stackTable") &&
		      json_member(p->shared.owner, "stackTable");
	bool have_strings = strings && p->shared_strings;

	if (have_strings && tables && p->shared_tables)
		return true;
	if (!have_strings &&
	    !tables_read_strings(&p->tables, strings ? &p->shared : thread))
		return false;
	if (!tables_read(&p->tables, tables ? &p->shared : thread, p->libs.len))
		return false;
	p->shared_strings = strings;
	p->shared_tables = tables;
	stacks_reset(&p->stacks);
	return true;
}

static bool add_thread(struct parser *p, const struct table_place *thread,
		       const struct columns *samples)
{
	const json_t *markers = json_member(thread->owner, "markers");

	return json_items_check(&p->doc, json_member(markers, "data")) &&
	       read_tables(p, thread) &&
	       samples_add(&p->samples, thread->owner, samples);
}

static int64_t find_kernel_category(struct json_doc *doc, const json_t *meta)
{
	const json_t *categories = json_member(meta, "categories");
	int64_t found = TABLE_NONE;
	struct json_items rows;

	if (!json_is_array(categories))
		return found;
	json_items_init(&rows, doc, categories, "meta.categories");
	while (json_items_next(&rows))
		if (span_is(json_text(json_member(rows.item, "name")),
			    "Kernel"))
			found = (int64_t)rows.count - 1;
	json_items_deinit(&rows);
	return found;
}

static bool check_kind(struct parser *p, const json_t *meta)
{
	const json_t *root = p->doc.root;

	if (!meta || !json_member(root, "threads"))
		return reader_fail(p->doc.in,
				   "unknown layout: a samply profile has "
				   "\"meta\" and \"threads\"");
	if (!json_member(meta, "preprocessedProfileVersion") &&
	    json_member(root, "processes"))
		return reader_fail(p->doc.in,
				   "unknown layout: this is a raw Gecko "
				   "profile; load it in the Firefox Profiler "
				   "and download it from there");
	return true;
}

static bool read_symbols(struct parser *p)
{
	if (p->options->syms)
		return libs_read_symbols(&p->libs, p->options->syms);
	return !p->doc.in->path || libs_find_symbols(&p->libs, p->doc.in->path);
}

/* Without a wait, it may be that the program never waited, but not on Linux. */
static bool check_waits(struct parser *p, const json_t *meta)
{
	struct span system = json_text(json_member(meta, "oscpu"));

	if (!p->options->wall || p->samples.saw_wait ||
	    span_starts(system, "macOS") || span_starts(system, "Windows"))
		return true;
	return reader_fail(p->doc.in, "holds no waits, which --wall needs; on "
				      "Linux record them with perf");
}

/*
 * True if samply was attached to processes that outlived the recording. Other
 * producers of this format never say when a process ended.
 */
static bool was_cut(const struct parser *p, const json_t *meta)
{
	struct span product = json_text(json_member(meta, "product"));

	return (span_starts(product, "PID ") ||
		span_is(product, "All processes")) &&
	       p->samples.running_rows > p->samples.ended_rows;
}

static bool read_profile(struct parser *p)
{
	const json_t *meta = json_member(p->doc.root, "meta");
	struct collapse *c = p->c;

	if (!check_kind(p, meta) || !libs_read(&p->libs, &p->doc) ||
	    !read_symbols(p))
		return false;
	p->shared = (struct table_place){ &p->doc,
					  json_member(p->doc.root, "shared"),
					  "\"shared\"" };
	p->tables.symbolicated =
		json_is_true(json_member(meta, "symbolicated"));
	p->stacks = (struct stacks){
		.c = c,
		.libs = &p->libs,
		.tables = &p->tables,
		.locations = collapse_locations(c, !p->tables.symbolicated),
		.mark_kernel = p->options->kernel,
		.mark_jit = p->options->jit,
		.kernel_category = find_kernel_category(&p->doc, meta),
	};
	samples_init(&p->samples, &p->stacks, p->options, meta);
	if (!each_thread(p, survey))
		return false;
	c->recording.cut = was_cut(p, meta);
	return (!(p->samples.timed || c->recording.cut) ||
		each_thread(p, find_first_time)) &&
	       each_thread(p, add_thread) && check_waits(p, meta);
}

bool samply_parse(struct collapse *c, struct reader *in, void *arg)
{
	/* "data" holds the markers' payloads, which can outweigh the samples.
	 */
	static const char *const lazy[] = { "stringArray", "data", NULL };
	struct parser p = { .c = c, .options = arg };
	bool ok = json_doc_init(&p.doc, in, lazy) && read_profile(&p);

	c->may_be_empty = p.options->attached;
	samples_deinit(&p.samples);
	stacks_deinit(&p.stacks);
	tables_deinit(&p.tables);
	libs_deinit(&p.libs);
	json_doc_deinit(&p.doc);
	return ok;
}
