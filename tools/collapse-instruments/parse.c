/* "1.20 s  96.0%<TAB>30.00 ms<TAB> <TAB>  parse", indented by its depth. */
#include "parse.h"

#include "amount.h"
#include "lib/base/text.h"
#include "lib/codec/csv.h"
#include "lib/profile/stack.h"
#include "tree.h"

struct parser {
	struct collapse *c;
	struct csv csv;
	size_t total_column, self_column, name_column;
	const char *self_suffix, *unit;
	struct rows rows;
	struct ids path, indents; /* the last row and those above it */
	struct buf text;
};

static size_t find_column(const struct csv *csv, const char *const *titles)
{
	size_t column = CSV_NONE;

	while (*titles && column == CSV_NONE)
		column = csv_column(csv, *titles++);
	return column;
}

/* Instruments 16 changed the title of the names. */
static const char *names_title(struct reader *in)
{
	struct span head = span_head(reader_peek(in, 1 << 16), 1 << 16);

	return span_has(head, "Symbol Names") ? "Symbol Names" : "Symbol Name";
}

static bool read_header(struct parser *p, struct reader *in)
{
	static const char *const totals[] = { "Weight", "Running Time",
					      "Bytes Used", "Cycles", NULL };
	static const char *const selves[] = { "Self Weight", "Self (ms)",
					      "Self",	     "Self Bytes",
					      "Self Cycles", NULL };
	const char *title = names_title(in);
	struct csv *csv = &p->csv;

	if (!csv_init(csv, in, title))
		return false;
	p->name_column = csv_column(csv, title);
	p->total_column = find_column(csv, totals);
	p->self_column = find_column(csv, selves);
	p->rows.has_self = p->self_column != CSV_NONE;
	p->self_suffix =
		csv_column(csv, "Running Time") == CSV_NONE ? "" : "ms";
	return p->total_column != CSV_NONE ||
	       reader_fail(in, "no column \"Weight\", \"Running Time\" or "
			       "\"Bytes Used\"");
}

static bool read_cell(struct parser *p, size_t column, const char *suffix,
		      struct amount *amount)
{
	struct span cell = csv_field(&p->csv, column);

	if (!amount_parse(cell, suffix, amount))
		return reader_fail(p->csv.in,
				   "expected a weight such as \"1.20 s\", not "
				   "\"%.*s\"",
				   SPAN_ARG(cell));
	if (!amount->value)
		return true;
	if (!amount->unit)
		amount->unit = "samples";
	if (!p->unit)
		p->unit = amount->unit;
	return !strcmp(p->unit, amount->unit) ||
	       reader_fail(p->csv.in,
			   "\"%.*s\" is not in %s, as the rows above",
			   SPAN_ARG(cell), p->unit);
}

/* Takes the id from "demo (410)" and "Main Thread  0x1f2e". */
static bool take_thread_id(struct span *name)
{
	struct span rest = *name, id;
	uint64_t number;

	if (!span_take_last_word(&rest, &id) || !span_trim(rest).len)
		return false;
	if (span_take(&id, "(") && span_take_last(&id, ")") &&
	    span_is_digits(id))
		id.len = 0;
	else if (!span_take(&id, "0x") || !span_take_hex(&id, &number))
		return false;
	if (!id.len)
		*name = span_trim(rest);
	return !id.len;
}

static bool place_row(struct parser *p, struct row *row, struct span name)
{
	struct span symbol = span_trim(name);
	size_t indent = name.len - span_trim_left(name).len;
	struct ids *indents = &p->indents;

	if (indents->len && indent > indents->at[indents->len - 1] + 1u)
		return reader_fail(p->csv.in,
				   "this row is more than one level below the "
				   "one before; rows are missing, or were "
				   "sorted");
	if (indents->len && indent < indents->at[0])
		return reader_fail(
			p->csv.in,
			"this row is above the first one, whose "
			"callers are missing; rows were cut, or were sorted");
	while (indents->len && indents->at[indents->len - 1] >= indent)
		p->path.len = --indents->len;
	row->parent = p->path.len ? p->path.at[p->path.len - 1] : PROFILE_NONE;
	row->is_thread = (!p->path.len || p->rows.at[row->parent].is_thread) &&
			 take_thread_id(&symbol);
	if (!row->is_thread)
		row->frame = collapse_symbol(p->c, symbol);
	else if (p->c->threads)
		row->frame = profile_frame(&p->c->profile, symbol);
	ids_push(indents, (uint32_t)indent);
	return stack_push(p->csv.in, &p->path, (uint32_t)p->rows.len);
}

static bool add_row(struct parser *p)
{
	struct csv *csv = &p->csv;
	struct row row = { .frame = PROFILE_NONE };
	struct amount total, self;
	struct rows *rows = &p->rows;

	if (csv->count <= p->name_column) {
		reader_skip(csv->in,
			    "expected a weight and a name, in columns");
		return true;
	}
	/* A name may hold commas that no quotes protect. */
	while (csv->count > csv->columns && csv->separator == ',')
		csv_join(csv, p->name_column);
	if (span_starts(span_trim(csv->fields[p->name_column]),
			"Symbol Name")) {
		p->path.len = p->indents.len = 0;
		return true;
	}
	if (!read_cell(p, p->total_column, "", &total) ||
	    !read_cell(p, p->self_column, p->self_suffix, &self) ||
	    !place_row(
		    p, &row,
		    text_plain_spaces(&p->text, csv->fields[p->name_column])))
		return false;
	row.total = total.value;
	row.total_step = total.step;
	row.self = self.value;
	row.self_step = self.step;
	rows->at = mem_grow(rows->at, &rows->cap, rows->len + 1, sizeof row);
	rows->at[rows->len++] = row;
	return true;
}

/* A spreadsheet or a mail program may have dropped the leading spaces. */
static bool check_indented(const struct rows *rows, struct reader *in)
{
	bool has_callees = false;

	for (size_t i = 0; i < rows->len; i++) {
		const struct row *row = &rows->at[i];

		if (row->parent != PROFILE_NONE)
			return true;
		has_callees |= row->self + row->total_step < row->total;
	}
	return !has_callees || !rows->has_self || rows->len < 2 ||
	       reader_fail(in, "no name is indented, so the calls are lost; "
			       "copy the tree with Edit > Deep Copy, and paste "
			       "it into a text editor");
}

bool instruments_parse(struct collapse *c, struct reader *in, void *arg)
{
	struct parser p = { .c = c };
	bool ok = read_header(&p, in);

	(void)arg;
	while (ok && csv_next(&p.csv))
		ok = add_row(&p);
	in->line = 0;
	ok = ok && !in->failed && check_indented(&p.rows, in) &&
	     (!p.unit || collapse_unit(c, p.unit)) && tree_collapse(&p.rows, c);
	csv_deinit(&p.csv);
	free(p.rows.at);
	ids_deinit(&p.path);
	ids_deinit(&p.indents);
	buf_deinit(&p.text);
	return ok;
}
