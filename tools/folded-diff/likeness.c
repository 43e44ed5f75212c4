#include "likeness.h"

#include "lib/base/units.h"
#include "lib/cli/share.h"
#include "lib/io/diag.h"
#include "lib/view/table.h"

/* The share below which an overlap, or a root frame, is negligible. */
#define LITTLE (SHARE_WHOLE / 10)
#define MOST (SHARE_WHOLE / 2)
/* Totals that differ by this factor suggest different units. */
#define UNIT_RATIO 100

static uint64_t side_total(const struct tree *tree, enum side side)
{
	return side == BEFORE ? tree->before_total : tree->total;
}

static bool has_share(uint64_t part, uint64_t whole, uint64_t share)
{
	return part && share_compare(part, whole, share) >= 0;
}

/* For each node, the one at the bottom of its stack. */
static uint32_t *find_roots(const struct tree *tree)
{
	uint32_t *roots = mem_alloc(tree->node_count, sizeof *roots);

	for (uint32_t i = 1; i < tree->node_count; i++)
		roots[i] = tree->nodes[i].parent == PROFILE_ROOT
				   ? i
				   : roots[tree->nodes[i].parent];
	return roots;
}

/* The heaviest root that the other side lacks, or PROFILE_NONE. */
static uint32_t lone_root(const struct profile *pair, const uint64_t *totals,
			  const uint64_t *others)
{
	const struct node *nodes = pair->tree.nodes;
	uint32_t best = PROFILE_NONE;

	for (uint32_t i = 1; i < pair->tree.node_count; i++) {
		if (nodes[i].parent != PROFILE_ROOT || others[i] ||
		    !has_share(totals[i], totals[PROFILE_ROOT], LITTLE))
			continue;
		if (best == PROFILE_NONE || totals[i] > totals[best] ||
		    (totals[i] == totals[best] &&
		     span_compare(profile_name(pair, nodes[i].frame),
				  profile_name(pair, nodes[best].frame)) < 0))
			best = i;
	}
	return best;
}

/*
 * True when most of either side's weight ends in functions in which the other's
 * does too. Given `under`, it looks only beneath those two roots.
 */
static bool same_functions(const struct profile *pair, const uint32_t *under)
{
	const struct tree *tree = &pair->tree;
	uint32_t *roots = find_roots(tree);
	uint64_t(*selves)[SIDES] = mem_alloc(pair->frame_count, sizeof *selves);
	bool same = false;

	for (uint32_t i = 1; i < tree->node_count; i++)
		for (int side = 0; side < SIDES; side++)
			if (!under || roots[i] == under[side])
				selves[tree->nodes[i].frame][side] +=
					side_weight(tree, i, side);
	for (int side = 0; side < SIDES; side++) {
		uint64_t shared = 0, whole = 0;

		for (uint32_t i = 0; i < pair->frame_count; i++) {
			whole += selves[i][side];
			shared += selves[i][!side] ? selves[i][side] : 0;
		}
		same |= has_share(shared, whole, MOST);
	}
	free(selves);
	free(roots);
	return same;
}

static bool calls(const struct tree *tree, uint32_t node, uint32_t frame)
{
	for (uint32_t i = node + 1; i < tree->node_count; i++)
		if (tree->nodes[i].parent == node &&
		    tree->nodes[i].frame == frame)
			return true;
	return false;
}

/* "app;main;work" against "main;work" */
static bool is_extra_root(const struct tree *tree, uint32_t root,
			  uint32_t other)
{
	uint32_t frame = tree->nodes[other].frame;

	return calls(tree, root, frame) && !calls(tree, other, frame);
}

void likeness_init(struct likeness *likeness, const struct profile *pair)
{
	const struct tree *tree = &pair->tree;
	uint64_t *before = profile_totals_before(pair);
	uint64_t *after = profile_totals(pair);
	uint32_t lone[SIDES] = { lone_root(pair, before, after),
				 lone_root(pair, after, before) };

	free(after);
	free(before);
	*likeness =
		(struct likeness){ .roots = { PROFILE_NONE, PROFILE_NONE } };
	if (lone[BEFORE] == PROFILE_NONE || lone[AFTER] == PROFILE_NONE ||
	    !same_functions(pair, lone))
		return;
	likeness->extra_root = is_extra_root(tree, lone[BEFORE], lone[AFTER]) ||
			       is_extra_root(tree, lone[AFTER], lone[BEFORE]);
	for (int side = 0; side < SIDES && !likeness->extra_root; side++)
		likeness->roots[side] = tree->nodes[lone[side]].frame;
}

void likeness_deinit(struct likeness *likeness)
{
	for (size_t i = 0; i < LIKENESS_NOTES; i++)
		buf_deinit(&likeness->notes[i]);
}

void likeness_match_roots(const struct likeness *likeness,
			  const struct profile *pair, struct profile *profile)
{
	uint32_t roots[SIDES], *to;
	struct tree old;

	if (likeness->roots[BEFORE] == PROFILE_NONE)
		return;
	for (int side = 0; side < SIDES; side++)
		roots[side] = profile_frame(
			profile, profile_name(pair, likeness->roots[side]));
	to = profile_detach(profile, &old);
	for (uint32_t i = 1; i < old.node_count; i++) {
		struct node node = old.nodes[i];

		if (node.parent == PROFILE_ROOT && node.frame == roots[BEFORE])
			node.frame = roots[AFTER];
		to[i] = profile_child(profile, to[node.parent], node.frame);
	}
	profile_refill(profile, &old, to);
}

static bool shares_little(const struct tree *tree)
{
	uint64_t shared[SIDES] = { 0 };

	for (uint32_t i = 1; i < tree->node_count; i++)
		if (tree->before[i] && tree->nodes[i].self) {
			shared[BEFORE] += tree->before[i];
			shared[AFTER] += tree->nodes[i].self;
		}
	return !has_share(shared[BEFORE], tree->before_total, LITTLE) &&
	       !has_share(shared[AFTER], tree->total, LITTLE);
}

/* True when most of one side's stacks hold a frame that passes `test`. */
static bool mostly(const struct profile *pair, enum side side,
		   bool (*test)(struct span name))
{
	const struct tree *tree = &pair->tree;
	bool *passes = mem_alloc(pair->frame_count, sizeof *passes);
	bool *holds = mem_alloc(tree->node_count, sizeof *holds);
	uint64_t weight = 0;

	for (uint32_t i = 0; i < pair->frame_count; i++)
		passes[i] = test(profile_name(pair, i));
	for (uint32_t i = 1; i < tree->node_count; i++) {
		holds[i] = holds[tree->nodes[i].parent] ||
			   passes[tree->nodes[i].frame];
		weight += holds[i] ? side_weight(tree, i, side) : 0;
	}
	free(holds);
	free(passes);
	return has_share(weight, side_total(tree, side), MOST);
}

static bool holds_address(struct span name)
{
	return find_hex(name) != SPAN_NONE;
}

static bool lacks_symbol(struct span name)
{
	return span_starts(name, "[");
}

static const char *why_unlike(const struct likeness *likeness,
			      const struct profile *pair)
{
	if (likeness->extra_root)
		return "only one seems to start its stacks with a thread's "
		       "name; collapse both with --no-threads, or neither";
	if (mostly(pair, BEFORE, holds_address) &&
	    mostly(pair, AFTER, holds_address))
		return "their frames hold addresses, which -s strips";
	if (same_functions(pair, NULL))
		return "the same functions have other callers, as with another "
		       "profiler or another way of unwinding";
	if (mostly(pair, BEFORE, lacks_symbol) !=
	    mostly(pair, AFTER, lacks_symbol))
		return "one of them seems to lack symbols";
	return "they name different functions; are they of one program?";
}

static void explain_stacks(struct buf *note, const struct likeness *likeness,
			   const struct profile *pair, bool matched)
{
	bool renamed = likeness->roots[BEFORE] != PROFILE_NONE;
	bool little = shares_little(&pair->tree);

	if (little && (matched || !renamed))
		buf_printf(note, "the profiles share almost nothing: %s%s",
			   why_unlike(likeness, pair),
			   renamed ? "; also " : "");
	if (renamed) {
		struct span old = profile_name(pair, likeness->roots[BEFORE]);
		struct span now = profile_name(pair, likeness->roots[AFTER]);

		if (little && !matched)
			buf_str(note, "the profiles share almost nothing: ");
		buf_printf(note,
			   "the process seems renamed from '%.*s' to '%.*s'%s",
			   SPAN_ARG(old), SPAN_ARG(now),
			   matched ? ", so their stacks would share nothing; "
				     "comparing the two as one"
				   : "; --match-roots compares the two as one");
	}
}

static uint64_t ratio_of(uint64_t a, uint64_t b)
{
	return a > b ? a / b : b / a;
}

static double total_of(const struct run *run)
{
	return (double)run->profile.tree.total /
	       (double)units_scale(run->profile.decimals);
}

bool likeness_check_units(const struct runs *runs)
{
	const struct run *named = NULL;

	for (size_t i = 0; !named && i < runs->len; i++)
		if (runs->at[i].profile.unit)
			named = &runs->at[i];
	for (size_t i = 0; named && i < runs->len; i++) {
		const struct run *run = &runs->at[i];
		double ratio = total_of(run) / total_of(named);

		if (!run->profile.unit &&
		    (ratio >= UNIT_RATIO || 1 / ratio >= UNIT_RATIO))
			return diag_error(
				"only %s names its unit, and the total of "
				"%s is too far from its own to assume the "
				"same; "
				"collapse both with --meta",
				runs_name(runs, named), runs_name(runs, run));
	}
	return true;
}

static void explain_totals(struct buf *note, const struct profile *pair)
{
	uint64_t before = pair->tree.before_total, after = pair->tree.total;
	uint64_t ratio = ratio_of(before, after);

	if (ratio < UNIT_RATIO)
		return;
	buf_str(note, before > after ? "BEFORE weighs " : "AFTER weighs ");
	units_grouped(note, ratio, 0);
	buf_str(note, " times as much as the other; they may have different "
		      "units, such as periods and samples");
}

void likeness_explain(struct likeness *likeness, const struct profile *pair,
		      bool matched)
{
	explain_stacks(&likeness->notes[0], likeness, pair, matched);
	explain_totals(&likeness->notes[1], pair);
}
