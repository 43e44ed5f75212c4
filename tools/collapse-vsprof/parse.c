/*
 * Level,Function Name,Inclusive Samples,Exclusive Samples,...,Module Name,
 * 0,"App.exe","8,735",0,100.00,0.00,"",
 * 1,"App.Sum(int32,bool&)","8,735",16,100.00,0.18,"App.exe",
 */
#include "parse.h"

#include "lib/codec/csv.h"
#include "lib/collapse/outline.h"

#include <inttypes.h>

#define NAME_TITLE "Function Name"
/* Rounding may explain this many steps of a shortfall: half a percent. */
#define MAX_ROUNDING 50

/* The columns that add up, in order of preference. */
static const struct measure {
	const char *weight, *own, *inclusive, *unit;
	unsigned decimals;
} measures[] = {
	{ "samples", "Exclusive Samples", "Inclusive Samples", "samples", 0 },
	{ "time", "Elapsed Exclusive Time", "Elapsed Inclusive Time",
	  "microseconds", 3 },
	{ "time", "Elapsed Exclusive Time %", "Elapsed Inclusive Time %",
	  "basis points", 2 },
	{ "calls", "Number of Calls", NULL, "calls", 0 },
};

struct parser {
	struct collapse *c;
	struct reader *in;
	struct csv csv;
	const struct measure *measure;
	size_t level, name, own, inclusive; /* columns */
	struct outline outline;
	uint64_t lost_line; /* of a row with no level, or 0 */
	/* The top rows' inclusive sum; all rows' own sum. */
	uint64_t promised, seen, rows;
	/* By depth: the last row's inclusive value not yet given to callees. */
	uint64_t *room;
	size_t room_cap;
	bool has_misfit;
};

static bool fail_measure(struct parser *p)
{
	const char *weight = p->c->weight;

	if (!weight)
		return reader_fail(p->in, "no column \"Exclusive Samples\" or "
					  "\"Elapsed Exclusive Time %%\"");
	return reader_fail(p->in, "no column for --weight %s; only %s has one",
			   weight,
			   strcmp(weight, "samples") != 0 ? "instrumentation"
							  : "sampling");
}

static bool read_header(struct parser *p)
{
	const struct measure *m = measures, *end = m + COUNT_OF(measures);
	const char *weight = p->c->weight;

	p->name = csv_column(&p->csv, NAME_TITLE);
	p->level = csv_column(&p->csv, "Level");
	if (p->level == CSV_NONE)
		return reader_fail(p->in, "no column \"Level\"; export the "
					  "Call Tree view");
	/* Calls are no cost, so they are counted only when asked for. */
	while (m < end &&
	       (csv_column(&p->csv, m->own) == CSV_NONE ||
		(weight ? strcmp(weight, m->weight) != 0 : !m->inclusive)))
		m++;
	if (m == end)
		return fail_measure(p);
	p->measure = m;
	p->own = csv_column(&p->csv, m->own);
	p->inclusive =
		m->inclusive ? csv_column(&p->csv, m->inclusive) : CSV_NONE;
	p->outline.path.len = 0;
	return collapse_unit(p->c, m->unit);
}

static bool read_number(struct parser *p, size_t column, uint64_t *value)
{
	struct span text = span_trim(csv_field(&p->csv, column));

	if (!p->measure->decimals)
		return csv_whole(text, value);
	span_take_last(&text, "%");
	return csv_decimal(&p->csv, span_trim(text), p->measure->decimals,
			   value);
}

/* Times are rounded to 0.01 ms, which is ten steps, and shares to one. */
static uint64_t rounding_step(const struct measure *measure)
{
	return measure->decimals == 3 ? 10 : measure->decimals > 0;
}

/*
 * Checks a row against its caller's inclusive value, which re-sorting breaks.
 */
static void check_fit(struct parser *p, uint64_t inclusive, uint64_t own)
{
	size_t depth = p->outline.path.len - 1;
	uint64_t step = rounding_step(p->measure);
	uint64_t least = inclusive > step ? inclusive - step : 0;

	if (inclusive >= own)
		p->room[depth] = inclusive - own + step;
	if (!depth || p->has_misfit)
		return;
	if (least <= p->room[depth - 1]) {
		p->room[depth - 1] -= least;
		return;
	}
	p->has_misfit = true;
	reader_caution(p->in, "doubtful",
		       "this row includes more than its caller has left; if "
		       "rows were sorted or removed, the stacks are wrong");
}

static bool add_weight(struct parser *p, uint32_t node)
{
	size_t depth = p->outline.path.len - 1;
	uint64_t weight, inclusive;
	bool has_inclusive = read_number(p, p->inclusive, &inclusive);

	p->room = mem_grow(p->room, &p->room_cap, depth + 1, sizeof *p->room);
	p->room[depth] = UINT64_MAX;
	if (has_inclusive && !depth)
		p->promised += inclusive;
	if (!read_number(p, p->own, &weight)) {
		reader_skip(
			p->in, "expected a number under \"%s\", not \"%.*s\"",
			p->measure->own, SPAN_ARG(csv_field(&p->csv, p->own)));
		return !p->in->failed;
	}
	if (has_inclusive)
		check_fit(p, inclusive, weight);
	p->seen += weight;
	p->rows++;
	if (p->measure == &measures[0])
		return collapse_add_samples(p->c, node, weight, weight);
	return collapse_add(p->c, node, weight);
}

static bool add_row(struct parser *p)
{
	struct span name = span_trim(csv_field(&p->csv, p->name));
	size_t need = p->own > p->name ? p->own : p->name;
	uint32_t frame = PROFILE_NONE, node;
	uint64_t level;

	if (!csv_check_row(&p->csv, need > p->level ? need : p->level))
		return !p->in->failed;
	if (!csv_whole(span_trim(csv_field(&p->csv, p->level)), &level)) {
		if (csv_column(&p->csv, NAME_TITLE) != CSV_NONE)
			return read_header(p);
		reader_skip(p->in, "expected a number under \"Level\"");
		p->lost_line = p->in->line;
		return true;
	}
	if (p->lost_line && level > p->outline.base)
		return reader_fail(p->in,
				   "this row's caller is unknown, as line "
				   "%" PRIu64 " has no level",
				   p->lost_line);
	p->lost_line = 0;
	if (level)
		frame = collapse_symbol(p->c, name);
	else if (p->c->threads)
		frame = profile_frame(&p->c->profile, name);
	return outline_place(&p->outline, p->in, &p->c->profile, level, frame,
			     &node) &&
	       add_weight(p, node);
}

static void check_total(struct parser *p)
{
	uint64_t slack = 0;

	if (p->measure->decimals == 3)
		slack = rounding_step(p->measure) / 2 * (p->rows + 1);
	else if (p->measure->decimals)
		slack = p->rows / 2 < MAX_ROUNDING ? p->rows / 2 + 1
						   : MAX_ROUNDING;
	p->in->line = 0;
	if (p->promised > p->seen && p->promised - p->seen > slack)
		reader_caution(p->in, "incomplete",
			       "the rows hold %" PRIu64 " of the %" PRIu64
			       " %s that the top row includes; the tree is cut "
			       "short or trimmed%s",
			       p->seen, p->promised, p->measure->unit,
			       slack ? ", or small rows were rounded to 0"
				     : "");
}

bool parse_vsprof(struct collapse *c, struct reader *in)
{
	struct parser p = { .c = c, .in = in };
	bool ok = csv_init(&p.csv, in, NAME_TITLE) && read_header(&p);

	while (ok && csv_next(&p.csv))
		ok = add_row(&p);
	ok = ok && csv_finish(&p.csv);
	if (ok)
		check_total(&p);
	csv_deinit(&p.csv);
	ids_deinit(&p.outline.path);
	free(p.room);
	return ok;
}
