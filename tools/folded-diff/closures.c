#include "closures.h"

#include "lib/base/hash/hash.h"
#include "lib/names/closure.h"
#include "lib/profile/functions.h"

#include <math.h>

/* What a closure calls is hashed into this many parts of its weight. */
#define PARTS 24
/* How many closures, each calling the next, are credited with a callee. */
#define MAX_CHAIN 16
/* Larger families are not aligned, which takes quadratic time. */
#define MAX_ALIGNED 256
/* A closure that comes or goes is evidence if it has both of these. */
#define NOTABLE_SAMPLES 5
#define NOTABLE_SHARE 0.01
/* A closure has gone if less than this much of its weight is left. */
#define REMNANT 0.05
/* How much better than keeping its number another match must be. */
#define SAME_NAME_BONUS 1.1
#define NONE PROFILE_NONE

/* A closure, or a function with a closure among its template arguments. */
struct member {
	uint32_t family;
	/* By side: its mean weight, and that by the function that it calls. */
	double weight[SIDES];
	float parts[SIDES][PARTS];
	/* The member whose name it takes on each side; NONE for the family's.
	 */
	uint32_t becomes[SIDES];
};

struct closures {
	struct runs *runs;
	struct strtab names;	/* of the members */
	struct strtab families; /* those names without their numbers */
	struct member *members;
	size_t member_cap;
	uint32_t **member_of; /* by run and frame, or NONE */
	double step[SIDES];   /* what one sample adds to a mean; 0 if unknown */
	size_t run;	      /* the one that is being renamed */
	struct buf scratch;
};

/* Members whose names differ only in their numbers, in the order of those. */
struct family {
	struct member *all;
	const uint32_t *ids;
	size_t count;
	double weight[SIDES];
};

static uint32_t find_member(struct closures *c, struct span name)
{
	uint32_t known = c->names.count, id;
	struct closure closure;

	if (!name_find_closure(name, 0, &closure))
		return NONE;
	id = strtab_intern(&c->names, name);
	if (id < known)
		return id;
	c->scratch.len = 0;
	name_unnumbered(&c->scratch, name);
	c->members = mem_grow(c->members, &c->member_cap, (size_t)id + 1,
			      sizeof *c->members);
	c->members[id] = (struct member){
		.family = strtab_intern(&c->families, buf_span(&c->scratch)),
		.becomes = { id, id },
	};
	return id;
}

static void find_members(struct closures *c, size_t run)
{
	const struct profile *profile = &c->runs->at[run].profile;
	uint32_t *of = mem_alloc(profile->frame_count, sizeof *of);

	for (uint32_t i = 0; i < profile->frame_count; i++)
		of[i] = find_member(c, function_name(profile_name(profile, i)));
	c->member_of[run] = of;
}

/* Credits the closure at `node`, and the closures that lead straight to it. */
static void credit(struct closures *c, size_t run, uint32_t node, size_t part,
		   uint64_t weight)
{
	enum side side = c->runs->at[run].side;
	const struct node *nodes = c->runs->at[run].profile.tree.nodes;
	double share = (double)weight / (double)c->runs->count[side];

	for (int i = 0; i < MAX_CHAIN && node != PROFILE_ROOT; i++) {
		uint32_t id = c->member_of[run][nodes[node].frame];

		if (id == NONE)
			return;
		c->members[id].weight[side] += share;
		c->members[id].parts[side][part] += (float)share;
		node = nodes[node].parent;
	}
}

static void weigh_members(struct closures *c, size_t run)
{
	const struct run *from = &c->runs->at[run];
	const struct profile *profile = &from->profile;
	const struct node *nodes = profile->tree.nodes;
	const uint32_t *of = c->member_of[run];
	uint64_t *totals = profile_totals(profile);
	double count = (double)c->runs->count[from->side];

	c->step[from->side] += run_step(from) / (count * count);
	for (uint32_t i = 1; i < profile->tree.node_count; i++) {
		struct node node = nodes[i];
		struct span name = profile_name(profile, node.frame);

		if (of[node.frame] != NONE)
			credit(c, run, i, 0, node.self);
		else if (node.parent != PROFILE_ROOT &&
			 of[nodes[node.parent].frame] != NONE)
			credit(c, run, node.parent,
			       1 + hash_u64(hash_stable(function_name(name))) %
					       (PARTS - 1),
			       totals[i]);
	}
	free(totals);
}

/* Orders members by family, and then by their numbers. */
static int in_source_order(uint32_t a, uint32_t b, void *arg)
{
	const struct closures *c = arg;
	struct span names[] = { strtab_get(&c->names, a),
				strtab_get(&c->names, b) };
	struct closure x, y;
	size_t from[] = { 0, 0 };

	if (c->members[a].family != c->members[b].family)
		return c->members[a].family < c->members[b].family ? -1 : 1;
	while (name_find_closure(names[0], from[0], &x) &&
	       name_find_closure(names[1], from[1], &y)) {
		if (x.number != y.number)
			return x.number < y.number ? -1 : 1;
		if (x.digits.len != y.digits.len)
			return x.digits.len < y.digits.len ? -1 : 1;
		from[0] = (size_t)(x.digits.ptr - names[0].ptr) + x.digits.len +
			  1;
		from[1] = (size_t)(y.digits.ptr - names[1].ptr) + y.digits.len +
			  1;
	}
	return span_compare(names[0], names[1]);
}

static struct member *member_at(const struct family *f, size_t index)
{
	return &f->all[f->ids[index]];
}

static bool is_notable(const struct closures *c, const struct family *f,
		       double weight, enum side side)
{
	return weight > 0 && weight >= NOTABLE_SAMPLES * c->step[side] &&
	       weight >= NOTABLE_SHARE * f->weight[side];
}

/* The weight that two closures have in the same callees, `old` times `scale`.
 */
static double overlap(const struct member *old, const struct member *now,
		      double scale)
{
	double sum = 0;

	for (size_t i = 0; i < PARTS; i++)
		sum += fmin(old->parts[BEFORE][i] * scale,
			    now->parts[AFTER][i]);
	return sum;
}

/* True if some number names a closure on one side and next to nothing on the
 * other. */
static bool numbers_moved(const struct closures *c, const struct family *f)
{
	for (size_t i = 0; i < f->count; i++) {
		const double *weight = member_at(f, i)->weight;

		for (int side = 0; side < SIDES; side++)
			if (is_notable(c, f, weight[side], side) &&
			    weight[!side] < REMNANT * weight[side])
				return true;
	}
	return false;
}

/* How much speaks for one being the other: likeness, by weight or by share. */
static double score(const struct family *f, size_t from, size_t to)
{
	const struct member *old = member_at(f, from), *now = member_at(f, to);
	double scale = f->weight[AFTER] / f->weight[BEFORE];
	double was = old->weight[BEFORE], is = now->weight[AFTER], likeness;

	if (was <= 0 || is <= 0)
		return 0;
	likeness = fmax(overlap(old, now, 1) / fmax(was, is),
			overlap(old, now, scale) / fmax(was * scale, is));
	/* With nothing in common, two in the same place are still the best
	 * guess. */
	likeness = fmax(likeness, REMNANT);
	return likeness * (was / f->weight[BEFORE] + is / f->weight[AFTER]) *
	       (from == to ? SAME_NAME_BONUS : 1);
}

/*
 * Finds the matching with the best score among those that keep the order, as
 * diff does for lines. A closure with no match keeps its name if that is free.
 */
static void align(struct family *f)
{
	size_t side = f->count + 1;
	double *best = mem_alloc(side * side, sizeof *best);
	bool *taken = mem_alloc(f->count, sizeof *taken);

	for (size_t i = 1; i < side; i++)
		for (size_t j = 1; j < side; j++)
			best[i * side + j] =
				fmax(fmax(best[(i - 1) * side + j],
					  best[i * side + j - 1]),
				     best[(i - 1) * side + j - 1] +
					     score(f, i - 1, j - 1));
	for (size_t i = 0; i < f->count; i++)
		member_at(f, i)->becomes[BEFORE] = NONE;
	for (size_t i = f->count, j = f->count; i && j;) {
		if (best[i * side + j] == best[i * side + j - 1]) {
			j--;
		} else if (best[i * side + j] == best[(i - 1) * side + j]) {
			i--;
		} else {
			member_at(f, --i)->becomes[BEFORE] = f->ids[--j];
			taken[j] = true;
		}
	}
	for (size_t i = 0; i < f->count; i++) {
		struct member *m = member_at(f, i);

		if (m->becomes[BEFORE] == NONE && !taken[i] &&
		    m->weight[AFTER] <= 0)
			m->becomes[BEFORE] = f->ids[i];
	}
	free(taken);
	free(best);
}

/*
 * Adds to `change` how each part of a closure's weight changed, if it lost or
 * gained half of what it has. Either closure may be NULL.
 */
static bool add_upheaval(const struct closures *c, const struct family *f,
			 const struct member *old, const struct member *now,
			 double change[SIDES][PARTS])
{
	const struct member *pair[SIDES] = { old, now };
	double kept = old && now ? overlap(old, now, 1) : 0;
	bool upset = false;

	for (int side = 0; side < SIDES; side++)
		upset |=
			pair[side] && kept < pair[side]->weight[side] / 2 &&
			is_notable(c, f, pair[side]->weight[side] - kept, side);
	for (size_t i = 0; upset && i < PARTS; i++) {
		double growth = (now ? now->parts[AFTER][i] : 0) -
				(double)(old ? old->parts[BEFORE][i] : 0);

		change[growth > 0 ? AFTER : BEFORE][i] += fabs(growth);
	}
	return upset;
}

/* True if the same callees' weight left some closures and came to others. */
static bool weight_moved(double change[SIDES][PARTS])
{
	double lost = 0, gained = 0, moved = 0;

	for (size_t i = 0; i < PARTS; i++) {
		lost += change[BEFORE][i];
		gained += change[AFTER][i];
		moved += fmin(change[BEFORE][i], change[AFTER][i]);
	}
	return moved > 0 && moved >= fmin(lost, gained) / 2;
}

/*
 * Closures that traded weight may only have traded places, which no profile can
 * tell. So they are judged together. `sources` is scratch, by member.
 */
static void merge_traders(const struct closures *c, struct family *f,
			  uint32_t *sources)
{
	double change[SIDES][PARTS] = { 0 };
	struct ids upset = { 0 };

	for (size_t i = 0; i < f->count; i++)
		sources[f->ids[i]] = NONE;
	for (size_t i = 0; i < f->count; i++) {
		const struct member *old = member_at(f, i);

		if (old->becomes[BEFORE] != NONE)
			sources[old->becomes[BEFORE]] = f->ids[i];
		else
			add_upheaval(c, f, old, NULL, change);
	}
	for (size_t i = 0; i < f->count; i++) {
		uint32_t source = sources[f->ids[i]];

		if (add_upheaval(c, f, source == NONE ? NULL : &f->all[source],
				 member_at(f, i), change))
			ids_push(&upset, f->ids[i]);
	}
	if (!weight_moved(change))
		upset.len = 0;
	for (size_t i = 0; i < upset.len; i++) {
		f->all[upset.at[i]].becomes[AFTER] = NONE;
		if (sources[upset.at[i]] != NONE)
			f->all[sources[upset.at[i]]].becomes[BEFORE] = NONE;
	}
	ids_deinit(&upset);
}

static void match_family(const struct closures *c, struct family *f,
			 uint32_t *sources)
{
	for (size_t i = 0; i < f->count; i++)
		for (int side = 0; side < SIDES; side++)
			f->weight[side] += member_at(f, i)->weight[side];
	if (f->count < 2 || f->weight[BEFORE] <= 0 || f->weight[AFTER] <= 0)
		return;
	if (!numbers_moved(c, f)) {
		merge_traders(c, f, sources);
	} else if (f->count <= MAX_ALIGNED) {
		align(f);
		merge_traders(c, f, sources);
	} else {
		for (size_t i = 0; i < f->count; i++)
			for (int side = 0; side < SIDES; side++)
				member_at(f, i)->becomes[side] = NONE;
	}
}

static void match_families(struct closures *c)
{
	uint32_t count = c->names.count;
	uint32_t *order = ids_order(count, in_source_order, c);
	uint32_t *sources = mem_alloc(count, sizeof *sources);

	for (uint32_t start = 0, end = 0; start < count; start = end) {
		while (end < count && c->members[order[end]].family ==
					      c->members[order[start]].family)
			end++;
		match_family(c,
			     &(struct family){ .all = c->members,
					       .ids = order + start,
					       .count = end - start },
			     sources);
	}
	free(sources);
	free(order);
}

static struct span new_name(const struct closures *c, uint32_t id,
			    enum side side)
{
	const struct member *member = &c->members[id];

	return member->becomes[side] == NONE
		       ? strtab_get(&c->families, member->family)
		       : strtab_get(&c->names, member->becomes[side]);
}

static void rename_frame(struct profile *profile, uint32_t frame,
			 struct ids *out, void *arg)
{
	struct closures *c = arg;
	uint32_t id = c->member_of[c->run][frame];
	struct span name = profile_name(profile, frame);

	if (id != NONE) {
		c->scratch.len = 0;
		buf_add(&c->scratch, new_name(c, id, c->runs->at[c->run].side));
		buf_add(&c->scratch, span_from(name, function_name(name).len));
		frame = profile_frame(profile, buf_span(&c->scratch));
	}
	ids_push(out, frame);
}

/* The member that is renamed on `side` with the best claim to be shown. */
static uint32_t find_example(const struct closures *c, bool merged)
{
	uint32_t best = NONE;

	for (uint32_t i = 0; i < c->names.count; i++) {
		const struct member *m = &c->members[i];
		struct span name = strtab_get(&c->names, i);
		bool renumbered =
			m->becomes[BEFORE] != i && m->becomes[BEFORE] != NONE;
		bool bare =
			(m->weight[BEFORE] > 0 && m->becomes[BEFORE] == NONE) ||
			(m->weight[AFTER] > 0 && m->becomes[AFTER] == NONE);

		if (!(merged ? bare : renumbered))
			continue;
		if (best == NONE ||
		    name.len < strtab_get(&c->names, best).len ||
		    (name.len == strtab_get(&c->names, best).len &&
		     span_compare(name, strtab_get(&c->names, best)) < 0))
			best = i;
	}
	return best;
}

/* False if no closure changes its name. */
static bool describe(const struct closures *c, struct buf *note)
{
	uint32_t renumbered = find_example(c, false),
		 merged = find_example(c, true);
	struct span old, now;

	if (renumbered != NONE) {
		old = strtab_get(&c->names, renumbered);
		now = new_name(c, renumbered, BEFORE);
		buf_printf(note,
			   "renumbered closures are matched, such as %.*s "
			   "with AFTER's %.*s",
			   SPAN_ARG(old), SPAN_ARG(now));
	}
	if (merged != NONE) {
		now = strtab_get(&c->families, c->members[merged].family);
		buf_printf(note,
			   "%sclosures with no sure match count together, "
			   "with no number, such as %.*s",
			   note->len ? "; " : "", SPAN_ARG(now));
	}
	return note->len;
}

void closures_match(struct runs *runs, struct buf *note)
{
	struct closures c = {
		.runs = runs,
		.member_of = mem_alloc(runs->len, sizeof(uint32_t *)),
	};
	bool renames;

	for (size_t run = 0; run < runs->len; run++)
		find_members(&c, run);
	for (size_t run = 0;
	     c.names.count > c.families.count && run < runs->len; run++)
		weigh_members(&c, run);
	match_families(&c);
	renames = describe(&c, note);
	for (c.run = 0; c.run < runs->len; c.run++) {
		if (renames)
			profile_map(&runs->at[c.run].profile, rename_frame, &c);
		free(c.member_of[c.run]);
	}
	free(c.member_of);
	free(c.members);
	strtab_deinit(&c.names);
	strtab_deinit(&c.families);
	buf_deinit(&c.scratch);
}
