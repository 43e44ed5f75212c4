#include "steps.h"
#include "demangle.h"

#include "lib/cli/share.h"
#include "lib/io/diag.h"
#include "lib/names/names.h"
#include "lib/profile/code.h"
#include "lib/profile/functions.h"
#include "lib/profile/source.h"

/* Keeps the stacks that hold a match, or those that do not. */
static bool select_stacks(struct profile *profile, struct pattern *pattern,
			  bool wanted)
{
	bool *matches = pattern_match_frames(pattern, profile);
	struct tree old;
	uint32_t *to = profile_detach(profile, &old);
	bool *holds = mem_alloc(old.node_count, sizeof *holds);
	bool *needed = mem_alloc(old.node_count, sizeof *needed);
	bool matched = false;

	for (uint32_t i = 1; i < old.node_count; i++) {
		holds[i] = holds[old.nodes[i].parent] ||
			   matches[old.nodes[i].frame];
		matched |= holds[i];
	}
	for (uint32_t i = old.node_count - 1; i > 0; i--) {
		needed[i] |= holds[i] == wanted;
		needed[old.nodes[i].parent] |= needed[i];
	}
	for (uint32_t i = 1; i < old.node_count; i++)
		if (needed[i])
			to[i] = profile_child(profile, to[old.nodes[i].parent],
					      old.nodes[i].frame);
	for (uint32_t i = 1; i < old.node_count; i++)
		if (holds[i] != wanted)
			to[i] = PROFILE_NONE;
	profile_refill(profile, &old, to);
	free(needed);
	free(holds);
	free(matches);
	return matched;
}

bool step_focus(struct profile *profile, struct step *step)
{
	return select_stacks(profile, &step->pattern, true);
}

bool step_ignore(struct profile *profile, struct step *step)
{
	return select_stacks(profile, &step->pattern, false);
}

struct hiding {
	bool *matches;
	bool matched;
};

static void hide_frame(struct profile *profile, uint32_t frame, struct ids *out,
		       void *arg)
{
	struct hiding *hiding = arg;

	(void)profile;
	if (hiding->matches[frame])
		hiding->matched = true;
	else
		ids_push(out, frame);
}

bool step_hide(struct profile *profile, struct step *step)
{
	struct hiding hiding = {
		.matches = pattern_match_frames(&step->pattern, profile),
	};

	profile_map(profile, hide_frame, &hiding);
	free(hiding.matches);
	return hiding.matched;
}

bool step_base(struct profile *profile, struct step *step)
{
	profile_base(profile, &step->value, 1);
	return profile->tree.total || profile->tree.before_total;
}

static bool same_function(const struct profile *profile, uint32_t a, uint32_t b)
{
	return span_equal(function_name(profile_name(profile, a)),
			  function_name(profile_name(profile, b)));
}

/*
 * A run keeps its first frame's name, as that says how it was called, and its
 * last frame's location, as that says where the time went.
 */
bool step_fold_recursion(struct profile *profile, struct step *step)
{
	struct tree old;
	uint32_t *to = profile_detach(profile, &old);

	(void)step;
	for (uint32_t i = 1; i < old.node_count; i++) {
		uint32_t parent = to[old.nodes[i].parent];
		uint32_t frame = old.nodes[i].frame;
		struct node caller = profile->tree.nodes[parent];

		if (parent != PROFILE_ROOT &&
		    same_function(profile, caller.frame, frame)) {
			struct frame last = profile->frames[frame];

			parent = caller.parent;
			frame = profile_locate(profile, caller.frame,
					       last.module, last.address);
		}
		to[i] = profile_child(profile, parent, frame);
	}
	profile_refill(profile, &old, to);
	return true;
}

static bool has_addresses(const struct profile *profile)
{
	const struct tree *tree = &profile->tree;

	for (uint32_t i = 1; i < tree->node_count; i++)
		if (profile->frames[tree->nodes[i].frame].module &&
		    !profile_is_named(profile, tree->nodes[i].frame))
			return true;
	return false;
}

/* Drops addresses, which symbolize would expand in the unreversed order. */
bool step_reverse(struct profile *profile, struct step *step)
{
	(void)step;
	if (has_addresses(profile)) {
		diag_warn("--reverse drops the tags; run symbolize first to "
			  "get names and inlined frames from them");
		profile_drop_locations(profile);
	}
	profile_reverse(profile);
	return true;
}

/* The frame with the same location and another name. */
static uint32_t with_name(struct profile *profile, uint32_t frame,
			  struct span name)
{
	struct frame old = profile->frames[frame];

	return profile_locate(profile, profile_frame(profile, name), old.module,
			      old.address);
}

struct renaming {
	struct step *step;
	struct buf name;
	bool matched;
};

/* A renamed frame keeps no address, from which symbolize would name it anew. */
static void rename_frame(struct profile *profile, uint32_t frame,
			 struct ids *out, void *arg)
{
	struct renaming *r = arg;
	struct span name = profile_name(profile, frame);
	struct span bare = name_unmarked(name);

	r->name.len = 0;
	if (pattern_replace(&r->step->pattern, &r->name, bare, r->step->text)) {
		r->matched = true;
		if (r->name.len)
			buf_add(&r->name, span_from(name, bare.len));
		frame = profile_is_named(profile, frame)
				? with_name(profile, frame, buf_span(&r->name))
				: profile_frame(profile, buf_span(&r->name));
	}
	ids_push(out, frame);
}

bool step_rename(struct profile *profile, struct step *step)
{
	struct renaming renaming = { .step = step };

	profile_map(profile, rename_frame, &renaming);
	buf_deinit(&renaming.name);
	return renaming.matched;
}

bool step_root(struct profile *profile, struct step *step)
{
	uint32_t root = profile_frame(profile, span_of(step->value));
	struct tree old;
	uint32_t *to = profile_detach(profile, &old);

	to[PROFILE_ROOT] = profile_child(profile, PROFILE_ROOT, root);
	for (uint32_t i = 1; i < old.node_count; i++)
		to[i] = profile_child(profile, to[old.nodes[i].parent],
				      old.nodes[i].frame);
	profile_refill(profile, &old, to);
	return true;
}

/*
 * For each node, the first one with the same names: the box that a graph would
 * draw for it, whatever the locations.
 */
static uint32_t *find_boxes(const struct profile *profile)
{
	const struct tree *tree = &profile->tree;
	uint32_t *boxes = mem_alloc(tree->node_count, sizeof *boxes);
	struct map64 seen = { 0 };

	for (uint32_t i = 1; i < tree->node_count; i++) {
		uint64_t key = (uint64_t)boxes[tree->nodes[i].parent] << 32 |
			       profile->frames[tree->nodes[i].frame].name;

		if (!map64_get(&seen, key, &boxes[i]))
			map64_set(&seen, key, boxes[i] = i);
	}
	map64_deinit(&seen);
	return boxes;
}

/* Sets `wide` for the nodes whose box has the share. Frees `totals`. */
static void mark_wide(bool *wide, uint64_t *totals, const uint32_t *boxes,
		      uint32_t count, uint64_t share)
{
	uint64_t whole = totals[PROFILE_ROOT];

	for (uint32_t i = 1; i < count; i++)
		if (boxes[i] != i)
			totals[boxes[i]] += totals[i];
	for (uint32_t i = 1; whole && i < count; i++)
		wide[i] |= share_compare(totals[boxes[i]], whole, share) >= 0;
	free(totals);
}

/*
 * Small calls go to [other]: in the caller they would look like its self time.
 */
bool step_min_share(struct profile *profile, struct step *step)
{
	uint32_t count = profile->tree.node_count;
	uint32_t other = profile_frame(profile, SPAN("[other]"));
	uint32_t *boxes = find_boxes(profile), *to;
	bool *wide = mem_alloc(count, sizeof *wide);
	struct tree old;

	wide[PROFILE_ROOT] = true;
	mark_wide(wide, profile_totals(profile), boxes, count, step->share);
	if (profile->tree.before)
		mark_wide(wide, profile_totals_before(profile), boxes, count,
			  step->share);
	to = profile_detach(profile, &old);
	for (uint32_t i = 1; i < count; i++) {
		struct node node = old.nodes[i];

		to[i] = to[node.parent];
		if (wide[node.parent])
			to[i] = profile_child(profile, to[i],
					      wide[i] ? node.frame : other);
	}
	profile_refill(profile, &old, to);
	free(wide);
	free(boxes);
	return true;
}

static void unmark_frame(struct profile *profile, uint32_t frame,
			 struct ids *out, void *arg)
{
	struct span name = name_unmarked(profile_name(profile, frame));

	(void)arg;
	ids_push(out, with_name(profile, frame, name));
}

bool step_no_marks(struct profile *profile, struct step *step)
{
	(void)step;
	profile_map(profile, unmark_frame, NULL);
	return true;
}

static void demangle_frame(struct profile *profile, uint32_t frame,
			   struct ids *out, void *arg)
{
	struct span name = profile_name(profile, frame);
	struct span bare = name_unmarked(name);
	struct buf *text = arg;

	text->len = 0;
	demangle_words(text, bare);
	buf_add(text, span_from(name, bare.len));
	ids_push(out, with_name(profile, frame, buf_span(text)));
}

bool step_demangle(struct profile *profile, struct step *step)
{
	struct buf text = { 0 };

	(void)step;
	profile_map(profile, demangle_frame, &text);
	buf_deinit(&text);
	return true;
}

bool step_own(struct profile *profile, struct step *step)
{
	(void)step;
	profile_keep_own(profile);
	return true;
}
