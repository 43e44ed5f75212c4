#include "tree.h"

#include "lib/base/units.h"

static bool is_top_function(const struct rows *rows, const struct row *row)
{
	return !row->is_thread &&
	       (row->parent == PROFILE_NONE || rows->at[row->parent].is_thread);
}

/*
 * "Invert Call Tree" puts the leaves on top, each with all of its weight as
 * its own. The callers below them have weight, but none of their own.
 */
static bool is_inverted(const struct rows *rows)
{
	bool has_callers = false;

	for (size_t i = 0; i < rows->len && rows->has_self; i++) {
		const struct row *row = &rows->at[i];

		if (row->is_thread)
			continue;
		if (is_top_function(rows, row)
			    ? row->self + row->total_step < row->total
			    : row->self > 0)
			return false;
		has_callers |= !is_top_function(rows, row) && row->total;
	}
	return has_callers;
}

/* What a row's children lack of its total. Less than its rounding is nothing.
 */
static void subtract_children(struct rows *rows)
{
	for (size_t i = 0; i < rows->len; i++) {
		struct row *row = &rows->at[i], *parent;

		row->self = row->total;
		row->self_step = row->total_step;
		if (row->parent == PROFILE_NONE)
			continue;
		parent = &rows->at[row->parent];
		parent->self -=
			parent->self < row->total ? parent->self : row->total;
		parent->self_step += row->total_step;
	}
	for (size_t i = 0; i < rows->len; i++)
		if (rows->at[i].self < rows->at[i].total &&
		    rows->at[i].self <= rows->at[i].self_step / 2)
			rows->at[i].self = 0;
}

/* Rows that were cut off or left closed show as weight that no row has. */
static void check_total(const struct rows *rows, struct collapse *c)
{
	double missing = 0, slack = 0;
	struct buf text = { 0 };

	for (size_t i = 0; i < rows->len; i++) {
		const struct row *row = &rows->at[i];

		if (row->parent == PROFILE_NONE) {
			missing += (double)row->total;
			slack += (double)row->total_step;
		}
		missing -= (double)row->self;
		slack += (double)row->self_step / 2;
	}
	if (missing <= slack || missing >= 0x1p63)
		return;
	units_format(&text, (uint64_t)missing, 0, c->profile.unit);
	reader_caution(
		c->in, "incomplete",
		"%s of the top rows' weight is in no row; the text is cut "
		"short, or was not made with Edit > Deep Copy",
		buf_string(&text));
	buf_deinit(&text);
}

/* From a row up to its thread, the rows name a stack from root to leaf. */
static uint32_t inverted_node(const struct rows *rows, const uint32_t *roots,
			      struct profile *profile, uint32_t at)
{
	uint32_t node = roots[at];

	for (; at != PROFILE_NONE && !rows->at[at].is_thread;
	     at = rows->at[at].parent)
		node = profile_child(profile, node, rows->at[at].frame);
	return node;
}

bool tree_collapse(struct rows *rows, struct collapse *c)
{
	uint32_t *nodes = mem_alloc(rows->len + 1, sizeof *nodes);
	bool inverted = is_inverted(rows), ok = true;

	if (inverted || !rows->has_self)
		subtract_children(rows);
	else
		check_total(rows, c);
	for (uint32_t i = 0; ok && i < rows->len; i++) {
		const struct row *row = &rows->at[i];
		uint32_t node = row->parent == PROFILE_NONE
					? PROFILE_ROOT
					: nodes[row->parent];

		if (row->frame != PROFILE_NONE && (!inverted || row->is_thread))
			node = profile_child(&c->profile, node, row->frame);
		nodes[i] = node;
		if (row->self && inverted)
			node = inverted_node(rows, nodes, &c->profile, i);
		ok = !row->self || collapse_add(c, node, row->self);
	}
	free(nodes);
	return ok;
}
