#include "changes.h"

#include "lib/base/units.h"
#include "lib/cli/share.h"

#define CULPRITS_SHOWN 5

void changes_init(struct changes *changes, const struct profile *pair,
		  const struct noise *noise, bool normalize)
{
	uint64_t from = pair->tree.before_total, to = pair->tree.total;
	struct sum *before =
		functions_sum(pair, NULL, pair->frame_count, SUM_BEFORE);
	struct sum *after = functions_sum(pair, NULL, pair->frame_count, 0);

	*changes = (struct changes){
		.pair = pair,
		.noise = noise,
		.normalized = normalize,
		.whole = { normalize ? to : from, to },
		.sums = { before, after },
	};
	for (uint32_t i = 0; i < pair->frame_count; i++) {
		if (before[i].total || after[i].total)
			ids_push(&changes->frames, i);
		if (normalize)
			before[i] = (struct sum){
				share_scale(before[i].self, from, to),
				share_scale(before[i].total, from, to),
			};
	}
	changes->deviations = noise_deviations(changes->frames.len);
}

void changes_deinit(struct changes *changes)
{
	free(changes->sums[BEFORE]);
	free(changes->sums[AFTER]);
	ids_deinit(&changes->frames);
}

static struct change weigh(const struct changes *changes, uint64_t before,
			   uint64_t after)
{
	double noise = changes->deviations *
		       noise_deviation(changes->noise, before, after,
				       changes->normalized);

	return (struct change){
		.before = before,
		.after = after,
		.size = after > before ? after - before : before - after,
		.noise = noise < 0x1p64 ? (uint64_t)noise : UINT64_MAX,
	};
}

struct change changes_get(const struct changes *changes, uint32_t frame,
			  bool total)
{
	struct sum before = changes->sums[BEFORE][frame];
	struct sum after = changes->sums[AFTER][frame];

	return total ? weigh(changes, before.total, after.total)
		     : weigh(changes, before.self, after.self);
}

struct change changes_overall(const struct changes *changes)
{
	return weigh(changes, changes->whole[BEFORE], changes->whole[AFTER]);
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

static void report_culprit(const struct changes *changes, uint32_t frame)
{
	struct change change = changes_get(changes, frame, true);
	struct span name = profile_name(changes->pair, frame);
	struct buf text = { 0 };

	units_percent(&text, change.size, changes->whole[BEFORE]);
	buf_str(&text, " of BEFORE's whole, from ");
	table_weight(&text, changes->pair, change.before);
	buf_str(&text, " to ");
	table_amount(&text, changes->pair, change.after);
	diag_error("%.*s grew by %s", SPAN_ARG(name), buf_string(&text));
	buf_deinit(&text);
}

bool changes_pass(const struct changes *changes, uint64_t share)
{
	struct ids culprits = { 0 };
	size_t excused = 0, count;

	for (size_t i = 0; i < changes->frames.len; i++) {
		uint32_t frame = changes->frames.at[i];
		struct change change = changes_get(changes, frame, true);

		if (share_compare(growth(change), changes->whole[BEFORE],
				  share) <= 0)
			continue;
		if (change_is_real(change))
			ids_push(&culprits, frame);
		else
			excused++;
	}
	count = culprits.len;
	ids_sort(culprits.at, count, likelier_culprit_first, (void *)changes);
	for (size_t i = 0; i < count && i < CULPRITS_SHOWN; i++)
		report_culprit(changes, culprits.at[i]);
	if (count > CULPRITS_SHOWN)
		diag_error("%llu more grew past --fail-above; --report --sort "
			   "total lists them",
			   (unsigned long long)(count - CULPRITS_SHOWN));
	if (!count && excused)
		diag_warn("passed, as what grew past --fail-above lies within "
			  "sampling noise; longer recordings would tell");
	ids_deinit(&culprits);
	return !count;
}
