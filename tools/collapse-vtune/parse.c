/*
 * Function Stack,CPU Time:Self,Module
 * Total,0.0,[Unknown]
 *  main,0.010,app.exe
 *   "sum<int, long>",0.250,app.exe
 */
#include "parse.h"

#include "lib/codec/csv.h"
#include "lib/collapse/outline.h"
#include "lib/names/names.h"

#define STACK_TITLE "Function Stack"
#define TIME_TITLE "CPU Time:Self"

/*
 * "CPU Time:Total" may be in seconds or in percent. A leaf's total is its own
 * time, so the heaviest leaf gives the scale. All are times a million.
 */
struct totals {
	size_t column;
	uint64_t top, sum; /* the top rows' totals; all rows' own times */
	uint64_t last_total, last_time, leaf_total, leaf_time;
};

struct parser {
	struct collapse *c;
	struct reader *in;
	bool modules;
	struct csv csv;
	size_t stack, time, module; /* columns */
	struct totals totals;
	struct outline outline;
	bool under_total, has_mended;
	size_t total_depth;
	/* Whether the last row has no self time; whether any leaf had none. */
	bool timeless, has_timeless_leaf;
	/* Each distinct module and function, and its frame. */
	struct strtab keys;
	struct ids frames;
	struct buf text;
};

static bool read_header(struct parser *p)
{
	p->stack = csv_column(&p->csv, STACK_TITLE);
	p->time = csv_column(&p->csv, TIME_TITLE);
	p->module = p->modules ? csv_column(&p->csv, "Module") : CSV_NONE;
	p->totals.column = csv_column(&p->csv, "CPU Time:Total");
	p->outline.path.len = 0;
	p->under_total = false;
	return p->time != CSV_NONE ||
	       reader_fail(p->in, "no column \"" TIME_TITLE "\"; export with "
				  "-column=\"" TIME_TITLE "\",\"Module\"");
}

/*
 * VTune indents outside the quotes. A spreadsheet takes those quotes for text,
 * and splits the name at its commas.
 */
static bool mend_name(struct parser *p, struct span *name)
{
	struct csv *csv = &p->csv;

	*name = span_trim(csv_field(csv, p->stack));
	if (!span_starts(*name, "\""))
		return true;
	while (name->len < 2 || !span_ends(*name, "\"")) {
		if (p->stack + 1 == csv->count)
			return p->in->unterminated ||
			       reader_fail(p->in, "the quote before this row's "
						  "function is never closed");
		if (!p->has_mended)
			reader_warn(p->in,
				    "joining names that a spreadsheet split at "
				    "commas; if it also moved columns, use "
				    "VTune's own file");
		p->has_mended = true;
		csv_join(csv, p->stack);
		*name = span_trim(csv_field(csv, p->stack));
	}
	span_take(name, "\"");
	span_take_last(name, "\"");
	return true;
}

static uint32_t frame_of(struct parser *p, struct span name)
{
	struct span module = span_trim(csv_field(&p->csv, p->module));
	size_t prefix;
	uint32_t id;

	if (!module.len || span_is(module, "[Unknown]"))
		return collapse_symbol(p->c, name);
	p->text.len = 0;
	buf_add(&p->text, module);
	buf_char(&p->text, '`');
	prefix = p->text.len;
	buf_add(&p->text, name);
	id = strtab_intern(&p->keys, buf_span(&p->text));
	if (id == p->frames.len) {
		p->text.len = prefix;
		name_from_symbol(&p->text, name, p->c->name_flags);
		ids_push(&p->frames,
			 profile_frame(&p->c->profile, buf_span(&p->text)));
	}
	return p->frames.at[id];
}

/* Seconds; copied from the window, they have a unit: "0.250s", "12ms". */
static bool read_time(struct parser *p, struct span text, uint64_t *time)
{
	unsigned decimals = 6;

	if (span_take_last(&text, "usec"))
		decimals = 0;
	else if (span_take_last(&text, "ms"))
		decimals = 3;
	else if (!span_take_last(&text, "s"))
		span_take_last(&text, "%");
	return csv_decimal(&p->csv, span_trim(text), decimals, time);
}

/* Call when the last row turns out to have no callees. */
static void note_leaf(struct totals *t)
{
	if (t->last_total && t->last_time > t->leaf_time) {
		t->leaf_time = t->last_time;
		t->leaf_total = t->last_total;
	}
}

static void note_total(struct parser *p, uint64_t time)
{
	struct totals *t = &p->totals;

	t->sum += t->last_time = time;
	if (!read_time(p, span_trim(csv_field(&p->csv, t->column)),
		       &t->last_total))
		t->last_total = 0;
	if (p->outline.path.len == 1)
		t->top += t->last_total;
}

/* True if the rows hold clearly less than the top rows' totals. */
static bool falls_short(const struct totals *t)
{
	/* Seconds have a scale of 1, and a percentage is rounded to 0.1. */
	double leaf = (double)t->leaf_total +
		      (t->leaf_total == t->leaf_time ? 0 : 50000);

	return t->leaf_total && (double)t->sum < 0.99 * (double)t->top *
							 (double)t->leaf_time /
							 leaf;
}

static bool add_time(struct parser *p, uint32_t node)
{
	struct span field = span_trim(csv_field(&p->csv, p->time));
	uint64_t time;

	p->timeless = false;
	if (!field.len && p->time < p->csv.count) {
		note_total(p, 0);
		return true;
	}
	if (!span_ends(field, "%") && read_time(p, field, &time)) {
		p->timeless = !time;
		note_total(p, time);
		return collapse_add(p->c, node, time);
	}
	if (p->has_mended)
		return reader_fail(p->in,
				   "expected seconds, not \"%.*s\"; the "
				   "spreadsheet has shifted the columns",
				   SPAN_ARG(field));
	reader_skip(p->in,
		    "expected seconds as the row's own time, not \"%.*s\"",
		    SPAN_ARG(field));
	return !p->in->failed;
}

static size_t last_needed(const struct parser *p)
{
	size_t last = p->stack > p->time ? p->stack : p->time;

	return p->module != CSV_NONE && p->module > last ? p->module : last;
}

static bool is_message(struct span text)
{
	return span_starts(text, "vtune: ") || span_starts(text, "amplxe: ") ||
	       span_starts(text, "war:");
}

static bool add_row(struct parser *p)
{
	struct span cell = csv_field(&p->csv, p->stack), name;
	size_t depth = cell.len - span_trim_left(cell).len;
	uint32_t frame = PROFILE_NONE, node;

	if (is_message(p->csv.fields[0]))
		return true;
	if (!depth && csv_column(&p->csv, STACK_TITLE) != CSV_NONE)
		return read_header(p);
	if (!mend_name(p, &name) || !csv_check_row(&p->csv, last_needed(p)))
		return !p->in->failed;
	if (!depth && p->csv.count < 2) {
		reader_skip(p->in, "expected a function and its time");
		return true;
	}
	if (span_is(name, "Total") && p->totals.sum && p->under_total &&
	    depth <= p->total_depth) {
		reader_skip(p->in, "a second \"Total\", as a spreadsheet adds");
		return true;
	}
	if (span_is(name, "Total") &&
	    (!p->outline.path.len || depth <= p->outline.base)) {
		p->under_total = true;
		p->total_depth = depth;
	} else if (p->under_total && depth <= p->total_depth) {
		return reader_fail(
			p->in,
			"\"%.*s\" is not indented under \"Total\"; "
			"without its leading spaces the tree is lost",
			SPAN_ARG(name));
	} else {
		frame = frame_of(p, name);
	}
	if (depth < p->outline.base + p->outline.path.len) {
		p->has_timeless_leaf |= p->timeless;
		note_leaf(&p->totals);
	}
	return outline_place(&p->outline, p->in, &p->c->profile, depth, frame,
			     &node) &&
	       add_time(p, node);
}

bool parse_vtune(struct collapse *c, struct reader *in, bool modules)
{
	struct parser p = { .c = c, .in = in, .modules = modules };
	bool ok = csv_init(&p.csv, in, STACK_TITLE) && read_header(&p);

	while (ok && csv_next(&p.csv))
		ok = add_row(&p);
	/* With no finished leaf, a total other than 100 is taken as seconds. */
	if (!p.totals.leaf_total)
		p.totals.leaf_total = p.totals.leaf_time =
			p.totals.top != 100000000;
	if (ok && falls_short(&p.totals))
		reader_caution(in, "incomplete",
			       "the rows hold less than the top row's \"CPU "
			       "Time:Total\"; the report is cut short or "
			       "trimmed");
	/* VTune lists no leaf without time, so callees are missing. */
	else if (ok && p.timeless && !p.has_timeless_leaf &&
		 p.outline.path.len > 1)
		reader_caution(in, "incomplete",
			       "the last row has neither time nor callees; "
			       "the report may be cut short");
	ok = ok && csv_finish(&p.csv);
	csv_deinit(&p.csv);
	ids_deinit(&p.outline.path);
	strtab_deinit(&p.keys);
	ids_deinit(&p.frames);
	buf_deinit(&p.text);
	return ok;
}
