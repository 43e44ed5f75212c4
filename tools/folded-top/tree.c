/* The hot paths: the heaviest nodes that fit, laid out as a tree. */
#include "view.h"

#include "lib/cli/share.h"
#include "lib/profile/walk.h"

/* A path with this share is always shown, eliding call chains to make room. */
#define HOT_SHARE (SHARE_WHOLE / 20)
/* A frame with this share of its own is never elided. */
#define NOTABLE_SHARE (SHARE_WHOLE / 100)

struct paths {
	struct view *view;
	const struct node *nodes;
	uint32_t node_count;
	uint64_t *selves, *totals;
	struct walk walk;
	uint32_t *ranks; /* by node: 0 for the heaviest */
	uint32_t shown;	 /* nodes that rank below this are shown */
	bool elide;
};

/* For each node, the outermost match on its stack, or the root. */
static uint32_t *outermost_matches(const struct tree *tree, const bool *matches)
{
	uint32_t *found = mem_alloc(tree->node_count, sizeof *found);

	for (uint32_t i = 1; i < tree->node_count; i++) {
		found[i] = found[tree->nodes[i].parent];
		if (!found[i] && matches[tree->nodes[i].frame])
			found[i] = i;
	}
	return found;
}

static uint32_t path_to_callers(struct profile *profile, const struct tree *old,
				uint32_t node)
{
	uint32_t path = PROFILE_ROOT;

	for (; node != PROFILE_ROOT; node = old->nodes[node].parent)
		path = profile_child(profile, path, old->nodes[node].frame);
	return path;
}

/*
 * Rebuilds the tree with the matches as roots. Returns each new node's self
 * weight; under --callers, that of the matches when called along that path.
 */
static uint64_t *reroot(struct view *view)
{
	struct profile *profile = view->profile;
	uint32_t *match = outermost_matches(&profile->tree, view->matches);
	bool callers = view->relation == CALLERS;
	struct tree old;
	uint32_t *to = profile_detach(profile, &old);
	uint64_t *selves;

	for (uint32_t i = 1; i < old.node_count; i++) {
		struct node node = old.nodes[i];

		if (!match[i])
			to[i] = PROFILE_NONE;
		else if (callers && match[i] == i)
			to[i] = path_to_callers(profile, &old, i);
		else if (callers)
			to[i] = to[match[i]];
		else
			to[i] = profile_child(profile,
					      match[i] == i ? PROFILE_ROOT
							    : to[node.parent],
					      node.frame);
	}
	selves = mem_alloc(profile->tree.node_count, sizeof *selves);
	for (uint32_t i = 1; i < old.node_count; i++)
		if (callers ? view->matches[old.nodes[i].frame] : match[i] != 0)
			selves[to[i]] += old.nodes[i].self;
	profile_refill(profile, &old, to);
	for (uint32_t i = profile->tree.node_count - 1; callers && i > 0; i--)
		selves[profile->tree.nodes[i].parent] += selves[i];
	free(match);
	return selves;
}

static uint64_t *own_weights(const struct tree *tree)
{
	uint64_t *selves = mem_alloc(tree->node_count, sizeof *selves);

	for (uint32_t i = 1; i < tree->node_count; i++)
		selves[i] = tree->nodes[i].self;
	return selves;
}

static int heavier_first(uint32_t a, uint32_t b, void *arg)
{
	const uint64_t *totals = ((struct paths *)arg)->totals;

	return (totals[a] < totals[b]) - (totals[a] > totals[b]);
}

static int sibling_order(uint32_t a, uint32_t b, void *arg)
{
	struct paths *paths = arg;
	int order = heavier_first(a, b, paths);

	return order ? order : walk_by_name(a, b, paths->view->profile);
}

/*
 * Ranks the nodes by total. Ties keep depth-first order, so a node ranks after
 * its parent and any top N form a tree. Returns how many nodes have weight, and
 * in `hot` how many have HOT_SHARE.
 */
static uint32_t rank_nodes(struct paths *paths, uint32_t *hot)
{
	uint32_t count = paths->node_count - 1, weighted = 0;
	uint32_t *order = mem_alloc(paths->node_count, sizeof *order);

	memcpy(order, paths->walk.nodes + 1, count * sizeof *order);
	ids_sort(order, count, heavier_first, paths);
	paths->ranks = mem_alloc(paths->node_count, sizeof *paths->ranks);
	*hot = 0;
	for (uint32_t i = 0; i < count; i++) {
		uint64_t total = paths->totals[order[i]];

		paths->ranks[order[i]] = i;
		weighted += total > 0;
		*hot += share_compare(total, paths->totals[PROFILE_ROOT],
				      HOT_SHARE) >= 0;
	}
	free(order);
	return weighted;
}

/* Whether a place in the walk holds a child of `parent` that is shown. */
static bool shows_child(const struct paths *paths, uint32_t parent, uint32_t at)
{
	return at < paths->node_count &&
	       paths->nodes[paths->walk.nodes[at]].parent == parent &&
	       paths->ranks[paths->walk.nodes[at]] < paths->shown;
}

static bool has_later_sibling(const struct paths *paths, uint32_t at)
{
	uint32_t node = paths->walk.nodes[at];

	return shows_child(paths, paths->nodes[node].parent,
			   at + paths->walk.sizes[node]);
}

static bool has_sibling(const struct paths *paths, uint32_t at)
{
	const uint32_t *walk = paths->walk.nodes;

	return walk[at - 1] != paths->nodes[walk[at]].parent ||
	       has_later_sibling(paths, at);
}

/* True for a frame in the middle of a chain, with little weight of its own. */
static bool only_passes_on(const struct paths *paths, uint32_t at)
{
	uint32_t node = paths->walk.nodes[at];

	return at > 1 && !has_sibling(paths, at) &&
	       shows_child(paths, node, at + 1) &&
	       !has_later_sibling(paths, at + 1) &&
	       share_compare(paths->nodes[node].self,
			     paths->totals[PROFILE_ROOT], NOTABLE_SHARE) < 0;
}

/* How many frames from here on are elided into one row; 0 for none. */
static uint32_t elided_from(const struct paths *paths, uint32_t at)
{
	uint32_t count = 0;

	while (paths->elide && only_passes_on(paths, at + count))
		count++;
	return count > 1 ? count : 0;
}

/* The place of the row after the one at `at`, or the end of the walk. */
static uint32_t next_row(const struct paths *paths, uint32_t at)
{
	uint32_t elided = at ? elided_from(paths, at) : 0;

	at += elided ? elided : 1;
	while (at < paths->node_count &&
	       paths->ranks[paths->walk.nodes[at]] >= paths->shown)
		at += paths->walk.sizes[paths->walk.nodes[at]];
	return at;
}

static bool rows_fit(const struct paths *paths, size_t limit)
{
	for (uint32_t at = 0; (at = next_row(paths, at)) < paths->node_count;)
		if (!limit--)
			return false;
	return true;
}

static void choose_nodes(struct paths *paths)
{
	const struct table_options *options = paths->view->options;
	uint32_t hot, weighted = rank_nodes(paths, &hot);
	uint32_t limit = (uint32_t)table_limit(options, weighted);
	uint32_t fits = limit, too_many = weighted + 1;

	paths->elide = table_is_prose(options) && hot > limit;
	while (paths->elide && too_many - fits > 1) {
		paths->shown = fits + (too_many - fits) / 2;
		if (rows_fit(paths, limit))
			fits = paths->shown;
		else
			too_many = paths->shown;
	}
	paths->shown = fits;
	paths->view->left_out = weighted - fits;
}

/* Only a branch indents, so that a deep stack keeps room for its names. */
static void add_rows(struct paths *paths)
{
	struct view *view = paths->view;
	uint32_t *depths = mem_alloc(paths->node_count, sizeof *depths);
	struct ids ends = { 0 }; /* where the walk leaves each open branch */
	struct buf open = { 0 };

	for (uint32_t i = 1; i < paths->node_count; i++)
		depths[i] = depths[paths->nodes[i].parent] + 1;
	for (uint32_t at = 0; (at = next_row(paths, at)) < paths->node_count;) {
		uint32_t node = paths->walk.nodes[at];
		struct row row = {
			.frame = paths->nodes[node].frame,
			.sum = { paths->selves[node], paths->totals[node] },
			.depth = depths[node] - 1,
			.elided = elided_from(paths, at),
			.branches_at = view->branches.len,
		};

		while (ends.len && ends.at[ends.len - 1] <= at)
			open.len = --ends.len;
		buf_add(&view->branches, buf_span(&open));
		if (has_sibling(paths, at)) {
			bool more = has_later_sibling(paths, at);

			buf_char(&view->branches, more ? '+' : '`');
			buf_char(&open, more ? '|' : ' ');
			ids_push(&ends, at + paths->walk.sizes[node]);
		}
		row.branches_len = view->branches.len - row.branches_at;
		view->rows = mem_grow(view->rows, &view->row_cap,
				      view->row_count + 1, sizeof row);
		view->rows[view->row_count++] = row;
	}
	buf_deinit(&open);
	ids_deinit(&ends);
	free(depths);
}

void view_tree(struct view *view)
{
	struct profile *profile = view->profile;
	struct paths paths = { .view = view };

	paths.selves = view->relation == ALL_FUNCTIONS
			       ? own_weights(&profile->tree)
			       : reroot(view);
	paths.nodes = profile->tree.nodes;
	paths.node_count = profile->tree.node_count;
	paths.totals = profile_totals(profile);
	walk_init(&paths.walk, profile, sibling_order, &paths);
	choose_nodes(&paths);
	add_rows(&paths);
	walk_deinit(&paths.walk);
	free(paths.ranks);
	free(paths.totals);
	free(paths.selves);
}
