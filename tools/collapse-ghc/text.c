/* The reports of +RTS -p, -P and -pa. */
#include "row.h"

#include "lib/profile/stack.h"

#include <inttypes.h>

/* Rounding explains a smaller shortfall in a -p report: up to 1%. */
#define SHORTFALL_SHOWN 10

/* A row whose children are still being read. */
struct level {
	uint32_t node;
	/* Its inherited time and allocation that no row has accounted for. */
	int64_t rest[2];
	int64_t children;
};

struct parser {
	struct collapse *c;
	struct reader *in;
	struct layout layout;
	enum weight weight;
	/* What the head of the report says, and what the rows add up to. */
	uint64_t totals[WEIGHT_COUNT], sums[WEIGHT_COUNT];
	bool in_tree, has_total_ticks, has_rows;
	struct level *levels;
	size_t depth, cap;
	struct buf name;
};

/* "1,000,000" */
static uint64_t grouped_number(struct span text)
{
	uint64_t value = 0;

	for (size_t i = 0; i < text.len && !char_is_alpha(text.ptr[i]); i++)
		if (char_is_digit(text.ptr[i]))
			value = value * 10 + (uint64_t)(text.ptr[i] - '0');
	return value;
}

/*
 *	total time  =        0.20 secs   (200 ticks @ 1000 us, 1 processor)
 *	total alloc =   1,000,000 bytes  (excludes profiling overheads)
 */
static bool read_total(struct parser *p, struct span line)
{
	line = span_trim_left(line);
	if (span_starts(line, "total time ") && span_has(line, " ticks")) {
		p->totals[WEIGHT_TICKS] = grouped_number(
			span_from(line, span_find_char(line, '(')));
		p->has_total_ticks = true;
		if (span_has(line, " us"))
			weight_note_tick(
				p->c,
				grouped_number(span_from(
					line, span_find_char(line, '@'))));
		return true;
	}
	if (!span_take(&line, "total alloc "))
		return false;
	p->totals[WEIGHT_BYTES] = grouped_number(line);
	return true;
}

static bool start_tree(struct parser *p)
{
	p->in_tree = true;
	return weight_choose(p->c, p->layout.has_ticks, &p->weight) &&
	       (!p->has_total_ticks ||
		weight_check_ticks(p->c, p->weight, p->totals[WEIGHT_TICKS]));
}

/* Every percentage is rounded, so each row may add half a step of error. */
static bool has_room(const struct level *level, const struct row *row)
{
	int64_t slack = (level->children + 3) / 2;

	return (int64_t)row->inherited[0] <= level->rest[0] + slack &&
	       (int64_t)row->inherited[1] <= level->rest[1] + slack;
}

/*
 * An empty label has no indentation to read. Its parent is the row above whose
 * inherited cost still has room for it.
 */
static size_t infer_depth(struct parser *p, const struct row *row)
{
	/* The column of labels is wider than the deepest row's indentation. */
	size_t limit = p->layout.module_column - p->layout.margin - 1;
	size_t deepest = p->depth < limit ? p->depth : limit;
	size_t depth = 0, fitting = 0;

	for (size_t i = deepest; i > 0 && fitting < 2; i--) {
		if (!has_room(&p->levels[i - 1], row))
			continue;
		if (!fitting++)
			depth = i;
	}
	if (fitting != 1 && row->costs[p->weight])
		reader_caution(p->in, "doubtful",
			       "this cost centre has an empty label, so its "
			       "caller is a guess");
	return fitting ? depth : deepest;
}

static bool add_row(struct parser *p, const struct row *row, size_t depth)
{
	struct level level = {
		.node = PROFILE_ROOT,
		.rest = { (int64_t)row->inherited[0] -
				  (int64_t)row->costs[WEIGHT_TIME],
			  (int64_t)row->inherited[1] -
				  (int64_t)row->costs[WEIGHT_ALLOC] },
	};

	if (depth) {
		struct level *parent = &p->levels[depth - 1];

		parent->rest[0] -= (int64_t)row->inherited[0];
		parent->rest[1] -= (int64_t)row->inherited[1];
		parent->children++;
		level.node = parent->node;
	}
	level.node = profile_child(
		&p->c->profile, level.node,
		centre_frame(p->c, &p->name, row->module, row->label));
	p->levels = mem_grow(p->levels, &p->cap, depth + 1, sizeof *p->levels);
	p->levels[depth] = level;
	p->depth = depth + 1;
	p->has_rows = true;
	for (int i = 0; i < WEIGHT_COUNT; i++)
		p->sums[i] += row->costs[i];
	return centre_add(p->c, level.node, p->weight, row->costs[p->weight],
			  row->costs[WEIGHT_TICKS]);
}

/* Adds [unknown] callers, down to `depth`, for missing or damaged rows. */
static bool fill_to(struct parser *p, size_t depth)
{
	struct profile *profile = &p->c->profile;

	if (depth >= PROFILE_MAX_DEPTH)
		return stack_too_deep(p->in);
	if (depth <= p->depth)
		return true;
	reader_caution(p->in, "truncated",
		       "the caller of this row is missing; it is shown as "
		       "[unknown]");
	p->levels = mem_grow(p->levels, &p->cap, depth, sizeof *p->levels);
	for (; p->depth < depth; p->depth++)
		p->levels[p->depth] = (struct level){
			.node = profile_child(
				profile,
				p->depth ? p->levels[p->depth - 1].node
					 : PROFILE_ROOT,
				profile_frame(profile, SPAN("")))
		};
	return true;
}

static bool is_share(enum weight weight)
{
	return weight == WEIGHT_TIME || weight == WEIGHT_ALLOC;
}

static void warn_total(struct parser *p, enum weight weight)
{
	reader_caution(
		p->in, "incomplete",
		"the rows add up to %" PRIu64 " %s, but the report's total "
		"is %" PRIu64 "; it is cut short or damaged",
		p->sums[weight], weight_names[weight], p->totals[weight]);
}

/* Compares the rows with the totals, and starts afresh. */
static bool end_tree(struct parser *p)
{
	enum weight share = is_share(p->weight) ? p->weight : WEIGHT_ALLOC;
	uint64_t missing = p->sums[share] < PER_MILLE && p->has_rows
				   ? PER_MILLE - p->sums[share]
				   : 0;
	bool ok = true;

	if (p->layout.has_ticks && p->has_total_ticks &&
	    p->sums[WEIGHT_TICKS] != p->totals[WEIGHT_TICKS])
		warn_total(p, WEIGHT_TICKS);
	else if (p->layout.has_ticks && p->totals[WEIGHT_BYTES] &&
		 p->sums[WEIGHT_BYTES] != p->totals[WEIGHT_BYTES])
		warn_total(p, WEIGHT_BYTES);
	if (missing >= SHORTFALL_SHOWN &&
	    (is_share(p->weight) || !p->layout.has_ticks))
		reader_caution(
			p->in, "incomplete",
			"%" PRIu64 ".%" PRIu64 "%% of the cost is in no row: "
			"the report is cut short, or many rows round to 0.0 "
			"(+RTS -P gives exact counts)",
			missing / 10, missing % 10);
	if (missing >= SHORTFALL_SHOWN && is_share(p->weight))
		ok = collapse_add(p->c, PROFILE_ROOT, missing);
	memset(p->sums, 0, sizeof p->sums);
	memset(p->totals, 0, sizeof p->totals);
	p->in_tree = p->has_total_ticks = p->has_rows = false;
	p->depth = 0;
	return ok;
}

static bool tree_line(struct parser *p, struct span line)
{
	struct row row;

	if (row_parse(&p->layout, line, &row)) {
		size_t depth = row.label.len ? row.depth : infer_depth(p, &row);

		if (!depth && p->has_rows && !span_is(row.label, "MAIN"))
			return reader_fail(
				p->in,
				"\"%.*s\" is not indented under MAIN; without "
				"its leading spaces the tree is lost",
				SPAN_ARG(row.label));
		return fill_to(p, depth) && add_row(p, &row, depth);
	}
	if (span_has(line, "Profiling Report"))
		return end_tree(p);
	if (!span_trim(line).len)
		return true;
	reader_skip(p->in, "%s",
		    p->in->unterminated ? "the report is cut short in this row"
					: "expected a cost centre, its module "
					  "and its costs");
	/* Keep its children from being attached to the row before it. */
	if (row.depth < p->depth)
		p->depth = row.depth;
	return true;
}

bool ghc_parse_text(struct collapse *c, struct reader *in)
{
	struct parser p = { .c = c, .in = in };
	bool ok = true, found = false;
	struct span line;

	while (ok && reader_next_spaced(in, &line)) {
		if (p.in_tree)
			ok = tree_line(&p, line);
		else if (!read_total(&p, line) && layout_parse(line, &p.layout))
			found = ok = start_tree(&p);
	}
	if (ok && !in->failed && p.in_tree)
		ok = end_tree(&p);
	else if (ok && !in->failed && !found)
		ok = reader_fail(in,
				 "found no tree of cost centres, whose header "
				 "has \"COST CENTRE\" and \"entries\"; is "
				 "this a whole GHC profile?");
	else if (ok && !in->failed)
		reader_caution(in, "incomplete",
			       "the last report is cut short before its tree");
	free(p.levels);
	buf_deinit(&p.name);
	return ok;
}
