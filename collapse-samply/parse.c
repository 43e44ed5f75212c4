#include "parse.h"

#include "stacks.h"

#include <inttypes.h>
#include <stdio.h>

/* Times are in milliseconds, and kept in nanoseconds. */
#define TIME_DECIMALS 6

#define PER_CPU "that --per-cpu-threads repeated under the process \"CPU\""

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
	bool timed;
	int64_t first_time;
	uint64_t interval; /* between samples; 0 if unknown */
	/* The columns of one thread's samples. */
	struct json_ints stack, weight, cpu, time;
	bool counts_samples;
	struct buf name;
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

static bool read_times(struct parser *p, const struct columns *samples)
{
	bool deltas = !columns_has(samples, "time") &&
		      columns_has(samples, "timeDeltas");
	const char *column = deltas ? "timeDeltas" : "time";
	int64_t *time;

	if (!columns_scaled(samples, column, TIME_DECIMALS, &p->time))
		return false;
	time = p->time.at;
	for (size_t row = 0; row < p->time.len; row++) {
		if (time[row] == JSON_INT_NULL)
			return columns_fail(samples, column, row, "is null");
		if (deltas && row)
			time[row] += time[row - 1];
		if (time[row] > INT64_MAX / 2 || time[row] < -INT64_MAX / 2)
			return columns_fail(samples, column, row,
					    "is out of range");
	}
	return true;
}

static bool find_first_time(struct parser *p, const struct table_place *thread,
			    const struct columns *samples)
{
	(void)thread;
	if (!samples->length)
		return true;
	if (!read_times(p, samples))
		return false;
	for (size_t row = 0; row < p->time.len; row++)
		if (p->time.at[row] < p->first_time)
			p->first_time = p->time.at[row];
	return true;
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

/* Without a column of weights, `weight` is left empty and each row counts 1. */
static bool read_weights(struct parser *p, const struct columns *samples)
{
	struct span type =
		json_text(json_member(samples->object, "weightType"));
	const char *unit = "samples";
	int decimals = 0;

	p->weight.len = 0;
	p->counts_samples = true;
	if (!samples->length)
		return true;
	if (!columns_has(samples, "weight"))
		return collapse_unit(p->c, unit);
	if (span_is(type, "tracing-ms")) {
		unit = "microseconds";
		decimals = 3;
	} else if (span_is(type, "bytes")) {
		unit = "bytes";
	} else if (type.len && !span_is(type, "samples")) {
		return reader_fail(p->doc.in,
				   "unknown layout: the weightType of %s is "
				   "\"%.*s\"",
				   samples->place->name, SPAN_ARG(type));
	}
	p->counts_samples = strcmp(unit, "samples") == 0;
	return collapse_unit(p->c, unit) &&
	       (decimals ? columns_scaled(samples, "weight", decimals,
					  &p->weight)
			 : columns_ints(samples, "weight", &p->weight));
}

static bool read_samples(struct parser *p, const struct columns *samples)
{
	p->cpu.len = 0;
	return columns_indexes(samples, "stack", p->tables.parent.len, true,
			       &p->stack) &&
	       read_weights(p, samples) &&
	       (!columns_has(samples, "threadCPUDelta") ||
		columns_scaled(samples, "threadCPUDelta", 3, &p->cpu)) &&
	       (!p->timed || read_times(p, samples));
}

/* "4242.1" is 4242 again, after an exec. Other producers write numbers. */
static void add_id(struct buf *out, char separator, const json_t *id)
{
	struct span text = json_text(id);

	buf_char(out, separator);
	if (json_is_integer(id))
		buf_u64(out, (uint64_t)json_integer_value(id));
	else if (text.len)
		buf_add(out, span_head(text, span_find_char(text, '.')));
	else
		buf_char(out, '?');
}

static uint32_t thread_root(struct parser *p, const json_t *thread)
{
	struct profile *profile = &p->c->profile;

	if (!p->c->threads)
		return PROFILE_ROOT;
	p->name.len = 0;
	buf_add(&p->name, json_text(json_member(thread, "name")));
	if (!p->name.len)
		buf_add(&p->name,
			json_text(json_member(thread, "processName")));
	if (p->options->pid || p->options->tid)
		add_id(&p->name, '-', json_member(thread, "pid"));
	if (p->options->tid)
		add_id(&p->name, '/', json_member(thread, "tid"));
	return profile_child(profile, PROFILE_ROOT,
			     profile_frame(profile, buf_span(&p->name)));
}

/* A program that is really called CPU has a process id. */
static bool is_per_cpu(const json_t *thread)
{
	const json_t *pid = json_member(thread, "pid");

	return span_is(json_text(json_member(thread, "processName")), "CPU") &&
	       (span_is(json_text(pid), "0") ||
		span_starts(json_text(pid), "0.") ||
		(json_is_integer(pid) && !json_integer_value(pid)));
}

/* How many of `count` samples, `step` apart up to `last`, precede `time`. */
static uint64_t count_before(uint64_t time, uint64_t count, uint64_t step,
			     uint64_t last)
{
	uint64_t gaps;

	if (time > last)
		return count;
	if (!time || !step)
		return 0;
	gaps = (last - time) / step;
	return gaps < count ? count - gaps - 1 : 0;
}

/*
 * One row stands for all the samples of a wait, and has the time of the last.
 * --from and --to may keep any part of them.
 */
static bool add_wait(struct parser *p, uint32_t node, size_t row,
		     uint64_t count)
{
	struct collapse *c = p->c;
	const int64_t *time = p->time.at;
	uint64_t last = (uint64_t)(time[row] - p->first_time);
	uint64_t step = p->interval, kept;

	if (row && time[row] >= time[row - 1])
		step = (uint64_t)(time[row] - time[row - 1]) / count;
	kept = count_before(c->to, count, step, last) -
	       count_before(c->from, count, step, last);
	collapse_leave_out(c, COLLAPSE_OUTSIDE, count - kept);
	return !kept || collapse_add_timed(c, node, kept, kept,
					   last < c->to ? last : c->to - 1);
}

static bool add_row(struct parser *p, uint32_t root, size_t row,
		    uint64_t weight, uint64_t count)
{
	bool waits = p->cpu.len && !p->cpu.at[row];
	int64_t time = p->timed ? p->time.at[row] - p->first_time : 0;
	uint32_t node;

	if (waits && !p->c->idle) {
		collapse_leave_out(p->c, COLLAPSE_IDLE, count);
		return true;
	}
	node = stacks_node(&p->stacks, root, p->stack.at[row]);
	if (waits && p->timed && count > 1)
		return add_wait(p, node, row, count);
	return collapse_add_timed(p->c, node, weight, count, (uint64_t)time);
}

static bool add_samples(struct parser *p, const json_t *thread,
			const struct columns *samples)
{
	uint32_t root = thread_root(p, thread);
	bool per_cpu = is_per_cpu(thread);

	for (size_t row = 0; row < p->stack.len; row++) {
		int64_t weight = p->weight.len ? p->weight.at[row] : 1;
		uint64_t count = p->counts_samples ? (uint64_t)weight : 1;

		if (weight < 0)
			return columns_fail(samples, "weight", row,
					    "is negative or null");
		if (per_cpu)
			collapse_leave_out(p->c, PER_CPU, count);
		else if (!add_row(p, root, row, (uint64_t)weight, count))
			return false;
	}
	return true;
}

static bool add_thread(struct parser *p, const struct table_place *thread,
		       const struct columns *samples)
{
	const json_t *markers = json_member(thread->owner, "markers");

	return json_items_check(&p->doc, json_member(markers, "data")) &&
	       read_tables(p, thread) && read_samples(p, samples) &&
	       add_samples(p, thread->owner, samples);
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

static bool read_profile(struct parser *p)
{
	const json_t *meta = json_member(p->doc.root, "meta");
	struct collapse *c = p->c;
	struct json_number interval;

	if (!check_kind(p, meta) || !libs_read(&p->libs, &p->doc) ||
	    !read_symbols(p))
		return false;
	p->shared = (struct table_place){ &p->doc,
					  json_member(p->doc.root, "shared"),
					  "\"shared\"" };
	p->stacks = (struct stacks){
		.c = c,
		.libs = &p->libs,
		.tables = &p->tables,
		.locations = collapse_locations(
			c, !json_is_true(json_member(meta, "symbolicated"))),
		.mark_kernel = p->options->kernel,
		.mark_jit = p->options->jit,
		.kernel_category = find_kernel_category(&p->doc, meta),
	};
	p->timed = collapse_needs_times(c);
	p->first_time = INT64_MAX;
	if (!json_number_of(json_member(meta, "interval"), &interval) ||
	    !json_number_u64(interval, TIME_DECIMALS, &p->interval))
		p->interval = 0;
	return (!p->timed || each_thread(p, find_first_time)) &&
	       each_thread(p, add_thread);
}

bool samply_parse(struct collapse *c, struct reader *in, void *arg)
{
	/* "data" holds the markers' payloads, which can outweigh the samples.
	 */
	static const char *const lazy[] = { "stringArray", "data", NULL };
	struct parser p = { .c = c, .options = arg };
	bool ok = json_doc_init(&p.doc, in, lazy) && read_profile(&p);

	stacks_deinit(&p.stacks);
	tables_deinit(&p.tables);
	libs_deinit(&p.libs);
	json_doc_deinit(&p.doc);
	free(p.stack.at);
	free(p.weight.at);
	free(p.cpu.at);
	free(p.time.at);
	buf_deinit(&p.name);
	return ok;
}
