#include "pair.h"

#include "lib/cli/share.h"
#include "lib/io/diag.h"
#include "lib/names/names.h"
#include "lib/profile/walk.h"
#include "lib/view/table.h"

#define ADDRESS_DIGITS 6

static void take_unit(struct profile *to, const struct profile *from)
{
	if (from->unit)
		profile_set_unit(to, span_of(from->unit));
	if (from->type)
		profile_set_type(to, span_of(from->type));
}

/* "m0x4" is no number, but "sub0x7f12a0c4" is: an address has many digits. */
static bool is_size(struct span name, size_t at)
{
	size_t digits = 0;

	while (digits < ADDRESS_DIGITS && at + 2 + digits < name.len &&
	       char_hex(name.ptr[at + 2 + digits]) >= 0)
		digits++;
	return at && char_is_alpha(name.ptr[at - 1]) && digits < ADDRESS_DIGITS;
}

size_t find_hex(struct span name)
{
	for (size_t i = 0; i + 2 < name.len; i++)
		if (name.ptr[i] == '0' && name.ptr[i + 1] == 'x' &&
		    char_hex(name.ptr[i + 2]) >= 0 &&
		    !(i && char_is_digit(name.ptr[i - 1])) && !is_size(name, i))
			return i;
	return SPAN_NONE;
}

static void strip_frame(struct profile *profile, uint32_t frame,
			struct ids *out, void *arg)
{
	struct span name = profile_name(profile, frame);
	struct buf *stripped = arg;
	size_t at;

	stripped->len = 0;
	while ((at = find_hex(name)) != SPAN_NONE) {
		buf_add(stripped, span_head(name, at));
		buf_str(stripped, "0x...");
		for (at += 2; at < name.len && char_hex(name.ptr[at]) >= 0;)
			at++;
		name = span_from(name, at);
	}
	buf_add(stripped, name);
	ids_push(out, profile_frame(profile, buf_span(stripped)));
}

static bool has_marks(const struct profile *profile)
{
	for (uint32_t i = 0; i < profile->frame_count; i++)
		if (name_mark(profile_name(profile, i)))
			return true;
	return false;
}

/* For each name without its mark, the one spelling that both sides get. */
struct spellings {
	struct strtab bare;
	struct span *chosen;
	size_t cap;
};

static void respell_frame(struct profile *profile, uint32_t frame,
			  struct ids *out, void *arg)
{
	const struct spellings *spellings = arg;
	uint32_t id;

	if (strtab_find(&spellings->bare,
			name_unmarked(profile_name(profile, frame)), &id))
		frame = profile_frame(profile, spellings->chosen[id]);
	ids_push(out, frame);
}

static void add_spellings(struct spellings *spellings,
			  const struct profile *from)
{
	for (uint32_t i = 0; i < from->frame_count; i++) {
		struct span name = profile_name(from, i);
		uint32_t known = spellings->bare.count;
		uint32_t id =
			strtab_intern(&spellings->bare, name_unmarked(name));

		spellings->chosen = mem_grow(spellings->chosen, &spellings->cap,
					     (size_t)id + 1, sizeof name);
		if (id < known && !span_equal(spellings->chosen[id], name))
			name = strtab_get(&spellings->bare, id);
		spellings->chosen[id] = name;
	}
}

/* Keeps a name's mark only where every use has it, so that both sides agree. */
static void share_marks(struct runs *runs, enum side marked)
{
	struct spellings spellings = { 0 };

	for (size_t i = 0; i < runs->len; i++)
		if (runs->at[i].side == marked)
			add_spellings(&spellings, &runs->at[i].profile);
	for (size_t i = 0; i < runs->len; i++)
		profile_map(&runs->at[i].profile, respell_frame, &spellings);
	strtab_deinit(&spellings.bare);
	free(spellings.chosen);
}

void pair_align(struct runs *runs, bool strip_hex)
{
	bool marked[SIDES] = { false, false };
	struct buf scratch = { 0 };

	for (size_t i = 0; i < runs->len; i++)
		marked[runs->at[i].side] |= has_marks(&runs->at[i].profile);
	if (marked[BEFORE] != marked[AFTER])
		share_marks(runs, marked[AFTER] ? AFTER : BEFORE);
	for (size_t i = 0; strip_hex && i < runs->len; i++)
		profile_map(&runs->at[i].profile, strip_frame, &scratch);
	buf_deinit(&scratch);
}

static bool add_run(struct profile *pair, const struct run *run)
{
	const struct tree *tree = &run->profile.tree;
	uint32_t *to = profile_import(pair, &run->profile);
	bool fits = true;

	for (uint32_t i = 1; fits && i < tree->node_count; i++) {
		uint64_t weight = tree->nodes[i].self;

		fits = run->side == BEFORE
			       ? profile_add_pair(pair, to[i], weight, 0)
			       : profile_add(pair, to[i], weight);
	}
	free(to);
	return fits ||
	       diag_error("%s: the runs of one side add up to more than "
			  "the limit of 2^64 - 1",
			  run->path);
}

static void average(struct tree *tree, const size_t count[SIDES])
{
	tree->before_total = tree->total = 0;
	for (uint32_t i = 1; i < tree->node_count; i++) {
		uint64_t *weights[SIDES] = { &tree->before[i],
					     &tree->nodes[i].self };

		for (int side = 0; side < SIDES; side++)
			if (*weights[side])
				*weights[side] =
					(*weights[side] - 1) / count[side] + 1;
		tree->before_total += *weights[BEFORE];
		tree->total += *weights[AFTER];
	}
}

bool pair_join(struct profile *pair, struct runs *runs)
{
	struct profile *last = &runs->at[runs->len - 1].profile, empty = *pair;
	bool repeat = runs_repeat(runs);

	if (repeat) {
		take_unit(pair, last);
		pair->decimals = last->decimals;
	} else {
		*pair = *last;
		*last = empty;
		/* The sampling figures described AFTER alone. */
		pair->sampling = (struct sampling){ 0 };
	}
	profile_pair(pair);
	for (size_t i = 0; i < (repeat ? runs->len : 1); i++)
		if (!add_run(pair, &runs->at[i]))
			return false;
	if (repeat)
		average(&pair->tree, runs->count);
	return true;
}

/*
 * Rounding each stack by itself could turn thousands of 1s into 0s. Rounding
 * the running sum along a walk leaves every subtree within 1 of its exact
 * value.
 */
void pair_normalize(struct profile *pair)
{
	struct tree *tree = &pair->tree;
	uint64_t sum = 0, scaled_sum = 0, vanished = 0;
	struct walk walk;

	walk_init(&walk, pair, walk_by_name, pair);
	for (uint32_t at = 1; at < tree->node_count; at++) {
		uint32_t node = walk.nodes[at];
		uint64_t *weight = &tree->before[node];

		if (!*weight)
			continue;
		sum += *weight;
		*weight = share_scale(sum, tree->before_total, tree->total) -
			  scaled_sum;
		scaled_sum += *weight;
		vanished += !*weight && !tree->nodes[node].self;
	}
	tree->before_total = scaled_sum;
	walk_deinit(&walk);
	if (vanished)
		diag_warn("normalizing rounded %llu of the stacks that only "
			  "BEFORE has to 0",
			  (unsigned long long)vanished);
}

static void warn_of_losses(const struct profile *pair, uint64_t stacks,
			   uint64_t lost, struct span worst)
{
	struct buf amount = { 0 };

	table_amount(&amount, pair, lost);
	diag_warn("%llu %s below zero, by %s in all, and %s left out; the "
		  "largest loss is in %.*s",
		  (unsigned long long)stacks,
		  stacks == 1 ? "stack went" : "stacks went",
		  buf_string(&amount), stacks == 1 ? "is" : "are",
		  SPAN_ARG(worst));
	buf_deinit(&amount);
}

bool pair_subtract(const struct profile *pair, struct profile *rest)
{
	const struct tree *tree = &pair->tree;
	uint32_t *to = profile_import(rest, pair);
	uint64_t stacks = 0, lost = 0, most = 0;
	struct span worst = SPAN("");

	rest->decimals = pair->decimals;
	take_unit(rest, pair);
	for (uint32_t i = 1; i < tree->node_count; i++) {
		uint64_t before = tree->before[i], after = tree->nodes[i].self;
		struct span name = profile_name(pair, tree->nodes[i].frame);

		if (after > before)
			profile_add(rest, to[i], after - before);
		if (after >= before)
			continue;
		stacks++;
		lost += before - after;
		if (before - after > most ||
		    (before - after == most && span_compare(name, worst) < 0)) {
			most = before - after;
			worst = name;
		}
	}
	free(to);
	if (stacks)
		warn_of_losses(pair, stacks, lost, worst);
	return rest->tree.total ||
	       diag_error("--subtract leaves nothing: no stack weighs more in "
			  "AFTER than in BEFORE");
}
