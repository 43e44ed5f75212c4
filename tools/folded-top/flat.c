/* The tables with one row for each function. */
#include "view.h"

void view_deinit(struct view *view)
{
	free(view->rows);
	buf_deinit(&view->branches);
}

bool view_matches(struct view *view)
{
	const struct profile *profile = view->profile;
	const struct tree *tree = &profile->tree;
	uint64_t *totals;
	bool *within, *seen;

	view->whole = tree->total;
	if (!view->whole)
		return diag_error("every stack's second count is 0");
	if (view->relation == ALL_FUNCTIONS)
		return true;
	totals = profile_totals(profile);
	within = mem_alloc(tree->node_count, sizeof *within);
	seen = mem_alloc(profile->frame_count, sizeof *seen);
	for (uint32_t i = 1; i < tree->node_count; i++) {
		struct node node = tree->nodes[i];
		bool match = view->matches[node.frame] && totals[i];

		within[i] = match || within[node.parent];
		view->matched.total += within[i] ? node.self : 0;
		view->matched.self += match ? node.self : 0;
		if (match && !seen[node.frame] && !view->match_count++)
			view->first_match = node.frame;
		seen[node.frame] |= match;
	}
	free(seen);
	free(within);
	free(totals);
	return view->match_count ||
	       diag_error("--%s '%s' matches no function",
			  view->relation == CALLERS ? "callers" : "callees",
			  view->pattern);
}

/* Each call to or from a match counts for the function at its other end. */
static uint32_t *keys_of_calls(const struct view *view)
{
	const struct tree *tree = &view->profile->tree;
	uint32_t *keys = mem_alloc(tree->node_count, sizeof *keys);

	for (uint32_t i = 1; i < tree->node_count; i++) {
		uint32_t parent = tree->nodes[i].parent;
		uint32_t caller = tree->nodes[parent].frame;
		uint32_t callee = tree->nodes[i].frame;

		keys[i] = PROFILE_NONE;
		if (parent == PROFILE_ROOT)
			continue;
		if (view->relation == CALLERS && view->matches[callee])
			keys[i] = caller;
		if (view->relation == CALLEES && view->matches[caller])
			keys[i] = callee;
	}
	return keys;
}

struct ranking {
	const struct view *view;
	const struct sum *sums;
};

static int hotter_first(uint32_t a, uint32_t b, void *arg)
{
	const struct ranking *ranking = arg;
	const struct view *view = ranking->view;
	struct sum x = ranking->sums[a], y = ranking->sums[b];
	int by_self = (x.self < y.self) - (x.self > y.self);
	int by_total = (x.total < y.total) - (x.total > y.total);

	if (by_total && (view->options->by_total || !by_self))
		return by_total;
	return by_self ? by_self
		       : span_compare(profile_name(view->profile, a),
				      profile_name(view->profile, b));
}

static uint64_t heat_key(uint32_t frame, unsigned level, void *arg)
{
	const struct ranking *ranking = arg;
	const struct view *view = ranking->view;
	struct sum sum = ranking->sums[frame];

	if (level >= 2)
		return ids_text_key(profile_name(view->profile, frame),
				    level - 2);
	return ~((level == 0) == view->options->by_total ? sum.total
							 : sum.self);
}

bool view_flat(struct view *view)
{
	const struct profile *profile = view->profile;
	uint32_t *keys =
		view->relation == ALL_FUNCTIONS ? NULL : keys_of_calls(view);
	struct sum *sums =
		functions_sum(profile, keys, profile->frame_count,
			      view->occurrences ? SUM_OCCURRENCES : 0);
	struct ids frames = { 0 };

	free(keys);
	if (!sums)
		return diag_error("a function's occurrences weigh more than "
				  "the limit of 2^64 - 1");
	for (uint32_t i = 0; i < profile->frame_count; i++)
		if (sums[i].total)
			ids_push(&frames, i);
	ids_sort_keyed(frames.at, frames.len, heat_key, hotter_first,
		       &(struct ranking){ view, sums });
	view->row_count = table_limit(view->options, frames.len);
	view->left_out = frames.len - view->row_count;
	view->rows = mem_alloc(view->row_count, sizeof *view->rows);
	for (size_t i = 0; i < frames.len && i < view->row_count; i++)
		view->rows[i] = (struct row){ .frame = frames.at[i],
					      .sum = sums[frames.at[i]] };
	ids_deinit(&frames);
	free(sums);
	return true;
}
