#include "changes.h"

#include "spread.h"

#include "lib/base/units.h"
#include "lib/cli/share.h"

#define CULPRITS_SHOWN 5

size_t comparison_notes(const struct comparison *c,
			const struct buf *notes[MAX_NOTES])
{
	const struct buf *all[MAX_NOTES] = {
		&c->basis.doubts[0],   &c->basis.doubts[1],
		&c->basis.doubts[2],   &c->likeness.notes[0],
		&c->likeness.notes[1], &c->renumbering,
	};
	size_t count = 0;

	for (size_t i = 0; i < MAX_NOTES; i++)
		if (all[i]->len)
			notes[count++] = all[i];
	return count;
}

/* Each function's weights, and after them the whole as one more total. */
static struct sum *sum_functions(const struct profile *profile, unsigned flags)
{
	struct sum *sums =
		functions_sum(profile, NULL, profile->frame_count + 1, flags);

	sums[profile->frame_count].total = flags & SUM_BEFORE
						   ? profile->tree.before_total
						   : profile->tree.total;
	return sums;
}

/* `whole` is where the pair's sums have the whole. */
static struct tally tally_run(struct comparison *c, struct run *run,
			      uint32_t whole)
{
	struct profile *profile = &run->profile;
	struct tally tally = { .side = run->side, .scale = 1 };

	likeness_match_roots(&c->likeness, &c->pair, profile);
	functions_merge(profile);
	tally.count = profile->frame_count + 1;
	tally.sums = sum_functions(profile, 0);
	tally.frames = mem_alloc(tally.count, sizeof *tally.frames);
	for (uint32_t i = 0; i < profile->frame_count; i++)
		tally.frames[i] =
			tally.sums[i].total
				? profile_frame(&c->pair,
						profile_name(profile, i))
				: PROFILE_NONE;
	tally.frames[profile->frame_count] = whole;
	return tally;
}

/* `scale` is what BEFORE's weights were multiplied by. */
static void judge_spread(struct changes *changes, struct comparison *c,
			 double scale)
{
	struct tally *tallies = mem_alloc(c->runs.len, sizeof *tallies);
	uint32_t whole = c->pair.frame_count;
	struct noise noise = c->noise;

	for (size_t i = 0; i < c->runs.len; i++) {
		tallies[i] = tally_run(c, &c->runs.at[i], whole);
		if (tallies[i].side == BEFORE)
			tallies[i].scale = scale;
	}
	noise.step[BEFORE] *= scale;
	ids_push(&changes->frames, whole);
	changes->limits = spread_limits(&(struct spread_input){
		.tallies = tallies,
		.runs = { c->runs.count[BEFORE], c->runs.count[AFTER] },
		.means = { changes->sums[BEFORE], changes->sums[AFTER] },
		.frame_count = whole + 1,
		.frames = &changes->frames,
		.noise = &noise,
	});
	changes->frames.len--;
	for (size_t i = 0; i < c->runs.len; i++) {
		free(tallies[i].frames);
		free(tallies[i].sums);
	}
	free(tallies);
}

void changes_init(struct changes *changes, struct comparison *c, bool normalize)
{
	const struct profile *pair = &c->pair;
	uint64_t from = pair->tree.before_total, to = pair->tree.total;
	struct sum *before = sum_functions(pair, SUM_BEFORE);
	struct sum *after = sum_functions(pair, 0);

	*changes = (struct changes){
		.of = c,
		.pair = pair,
		.normalized = normalize,
		.whole = { normalize ? to : from, to },
		.sums = { before, after },
	};
	for (uint32_t i = 0; i < pair->frame_count; i++)
		if (before[i].total || after[i].total)
			ids_push(&changes->frames, i);
	for (uint32_t i = 0; normalize && i <= pair->frame_count; i++)
		before[i] = (struct sum){
			share_scale(before[i].self, from, to),
			share_scale(before[i].total, from, to),
		};
	changes->deviations = noise_deviations(changes->frames.len);
	if (runs_repeat(&c->runs))
		judge_spread(changes, c,
			     (double)changes->whole[BEFORE] / (double)from);
}

void changes_deinit(struct changes *changes)
{
	free(changes->sums[BEFORE]);
	free(changes->sums[AFTER]);
	free(changes->limits);
	ids_deinit(&changes->frames);
	ids_deinit(&changes->culprits);
}

static uint64_t weight_of(struct sum sum, bool total)
{
	return total ? sum.total : sum.self;
}

static uint64_t sampling_limit(const struct changes *changes,
			       struct change change)
{
	double limit =
		changes->deviations *
		noise_deviation(&changes->of->noise, (double)change.before,
				(double)change.after, changes->normalized);

	return limit < 0x1p64 ? (uint64_t)limit : UINT64_MAX;
}

struct change changes_get(const struct changes *changes, uint32_t frame,
			  bool total)
{
	uint64_t before = weight_of(changes->sums[BEFORE][frame], total);
	uint64_t after = weight_of(changes->sums[AFTER][frame], total);
	struct change change = {
		.before = before,
		.after = after,
		.size = after > before ? after - before : before - after,
	};

	change.noise = changes->limits
			       ? weight_of(changes->limits[frame], total)
			       : sampling_limit(changes, change);
	return change;
}

struct change changes_overall(const struct changes *changes)
{
	return changes_get(changes, changes->pair->frame_count, true);
}

void changes_add_weight(struct buf *out, const struct changes *changes,
			uint64_t weight, bool with_unit)
{
	uint64_t one = units_scale(changes->of->basis.added_decimals);

	/* The decimals that scaling added are kept only where they matter. */
	for (uint64_t step = one; step > 1; step /= 10)
		if (weight / step >= 10 && weight < UINT64_MAX - step) {
			weight = (weight + step / 2) / step * step;
			break;
		}
	(with_unit ? table_amount : table_weight)(out, changes->pair, weight);
}

void changes_add_range(struct buf *out, const struct changes *changes,
		       struct change change)
{
	changes_add_weight(out, changes, change.before,
			   units_is_measure(changes->pair->unit));
	buf_str(out, " to ");
	changes_add_weight(out, changes, change.after, true);
	if (changes->of->basis.per_second)
		buf_str(out, " per second");
}

static uint64_t growth(struct change change)
{
	return change.after > change.before ? change.size : 0;
}

/* Orders regressions innermost first, since their callers grow with them. */
static int likelier_culprit_first(uint32_t a, uint32_t b, void *arg)
{
	const struct changes *changes = arg;
	uint64_t x = growth(changes_get(changes, a, false));
	uint64_t y = growth(changes_get(changes, b, false));

	if (x != y)
		return x > y ? -1 : 1;
	x = changes->sums[AFTER][a].total;
	y = changes->sums[AFTER][b].total;
	if (x != y)
		return x < y ? -1 : 1;
	return span_compare(profile_name(changes->pair, a),
			    profile_name(changes->pair, b));
}

void changes_judge(struct changes *changes, uint64_t share)
{
	changes->judged = true;
	for (size_t i = 0; i < changes->frames.len; i++) {
		uint32_t frame = changes->frames.at[i];
		struct change change = changes_get(changes, frame, true);

		if (share_compare(growth(change), changes->whole[BEFORE],
				  share) <= 0)
			continue;
		if (change_is_real(change))
			ids_push(&changes->culprits, frame);
		else
			changes->excused++;
	}
	ids_sort(changes->culprits.at, changes->culprits.len,
		 likelier_culprit_first, changes);
}

void changes_add_culprit(struct buf *out, const struct changes *changes,
			 uint32_t frame)
{
	struct change change = changes_get(changes, frame, true);
	struct span name = profile_name(changes->pair, frame);

	buf_printf(out, "%.*s grew by ", SPAN_ARG(name));
	units_percent(out, change.size, changes->whole[BEFORE]);
	buf_str(out, " of BEFORE's whole, from ");
	changes_add_range(out, changes, change);
}

bool changes_pass(const struct changes *changes)
{
	size_t count = changes->culprits.len;
	struct buf text = { 0 };

	for (size_t i = 0; i < count && i < CULPRITS_SHOWN; i++) {
		text.len = 0;
		changes_add_culprit(&text, changes, changes->culprits.at[i]);
		diag_error("%s", buf_string(&text));
	}
	if (count > CULPRITS_SHOWN)
		diag_error("%llu more grew past --fail-above; --report --sort "
			   "total lists them",
			   (unsigned long long)(count - CULPRITS_SHOWN));
	if (!count && changes->excused)
		diag_warn("passed, as what grew past --fail-above lies within "
			  "%s would tell",
			  changes->limits
				  ? "the noise between runs; more runs"
				  : "sampling noise; longer recordings");
	buf_deinit(&text);
	return !count;
}
