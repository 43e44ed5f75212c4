#include "basis.h"

#include "lib/base/units.h"
#include "lib/folded/recording.h"
#include "lib/io/diag.h"

#include <math.h>

#define SECOND 1e9
/* A weight that is scaled keeps this many steps, so rounding loses little. */
#define MIN_STEPS 1000
/* Lengths that are further apart than this factor are pointed out. */
#define UNEQUAL_LENGTHS 1.25

enum {
	DOUBT_KIND,
	DOUBT_RATE,
	DOUBT_LENGTH,
};

static bool is(const char *text, const char *want)
{
	return text && strcmp(text, want) == 0;
}

static bool differ(const char *a, const char *b)
{
	return a && b && strcmp(a, b) != 0;
}

static bool is_among(const char *text, const char *const *list, size_t count)
{
	while (count--)
		if (is(text, list[count]))
			return true;
	return false;
}

/* The event, with one name for all that measure CPU time, and for wall time. */
static const char *event_of(const struct profile *profile)
{
	static const char *const cpu[] = {
		"cpu",
		"cpu-clock",
		"task-clock",
		"cycles",
		"cpu-cycles",
		"jdk.ExecutionSample",
		"jdk.CPUTimeSample",
		"datadog.ExecutionSample",
	};
	static const char *const wall[] = { "wall", "wall-clock",
					    "profiler.WallClockSample" };
	const char *event = profile->recording.event;

	if (is_among(event, cpu, COUNT_OF(cpu)))
		return "CPU time";
	return is_among(event, wall, COUNT_OF(wall)) ? "wall time" : event;
}

static bool counts_samples(const struct profile *profile)
{
	return !profile->unit || is(profile->unit, "samples");
}

/* The nanoseconds that a weight of 1 stands for; 0 if it is no known time. */
static double tick_of(const struct profile *profile)
{
	static const char *const units[] = { "nanoseconds", "microseconds",
					     "milliseconds", "seconds" };
	double rate = profile->recording.rate;

	for (unsigned i = 0; i < COUNT_OF(units); i++)
		if (is(profile->unit, units[i]))
			return (double)units_scale(3 * i);
	return counts_samples(profile) && rate > 0 ? SECOND / rate : 0;
}

static const char *unit_of(const struct profile *profile)
{
	return profile->unit;
}

static const char *type_of(const struct profile *profile)
{
	return profile->type;
}

/* What time is called, "cpu" or "samples", follows the unit that it came in. */
static const char *type_of_time(const struct profile *profile)
{
	return is(profile->type, "cpu") || is(profile->type, "samples")
		       ? NULL
		       : profile->type;
}

typedef const char *fact_fn(const struct profile *profile);

/* Two runs that state different facts, or else the first that states one. */
static bool find_clash(const struct runs *runs, fact_fn *fact,
		       const struct run **first, const struct run **other)
{
	*first = NULL;
	for (size_t i = 0; i < runs->len; i++) {
		*other = &runs->at[i];
		if (*first &&
		    differ(fact(&(*first)->profile), fact(&(*other)->profile)))
			return true;
		if (!*first && fact(&(*other)->profile))
			*first = *other;
	}
	return false;
}

/* Sets *agreed to what the runs state, or NULL. False, reported, on a clash. */
static bool agree(const struct runs *runs, fact_fn *fact, const char **agreed)
{
	const struct run *a, *b;

	if (find_clash(runs, fact, &a, &b))
		return diag_error("different units: %s counts %s and %s counts "
				  "%s; collapse both with one --weight",
				  runs_name(runs, a), fact(&a->profile),
				  runs_name(runs, b), fact(&b->profile));
	*agreed = a ? fact(&a->profile) : NULL;
	return true;
}

static bool agree_on_event(struct basis *basis, const struct runs *runs)
{
	struct buf *doubt = &basis->doubts[DOUBT_KIND];
	const struct run *a, *b;

	if (!find_clash(runs, event_of, &a, &b))
		return true;
	buf_printf(doubt, "%s measures %s and %s measures %s",
		   runs_name(runs, a), event_of(&a->profile),
		   runs_name(runs, b), event_of(&b->profile));
	/* Sizes have several events, and their type tells them apart. */
	return basis->shares || is(a->profile.unit, "bytes") ||
	       diag_error("%s; record both alike, or compare their shares with "
			  "--normalize",
			  buf_string(doubt));
}

typedef bool test_fn(const struct profile *profile);

static bool is_time(const struct profile *profile)
{
	return tick_of(profile) > 0;
}

static bool has_length(const struct profile *profile)
{
	return recording_length(&profile->recording);
}

static bool has_type(const struct profile *profile)
{
	return profile->type;
}

static bool is_cut(const struct profile *profile)
{
	return profile->recording.cut;
}

/* A recorder that timed the run also knew whether the program ended. */
static bool was_timed(const struct profile *profile)
{
	return profile->recording.length && profile->recording.profiler;
}

static bool mixes_rates(const struct profile *profile)
{
	return counts_samples(profile) && profile->recording.mixed_rates;
}

/* False for what a program holds at one moment, such as the memory in use. */
static bool accumulates(const struct profile *profile)
{
	static const char *const levels[] = { "inuse", "peak",	    "leak",
					      "live",  "goroutine", "thread" };

	for (size_t i = 0; profile->type && i < COUNT_OF(levels); i++)
		if (span_starts(span_of(profile->type), levels[i]))
			return false;
	return true;
}

/* The first run for which `test` gives `want`, or NULL. */
static const struct run *find_run(const struct runs *runs, test_fn *test,
				  bool want)
{
	for (size_t i = 0; i < runs->len; i++)
		if (test(&runs->at[i].profile) == want)
			return &runs->at[i];
	return NULL;
}

static void note_gaps(struct basis *basis, const struct runs *runs,
		      const char *unit)
{
	const struct run *mixed = find_run(runs, mixes_rates, true);
	const struct run *untimed = find_run(runs, is_time, false);
	const struct run *untyped = find_run(runs, has_type, false);

	if (is(unit, "bytes") && untyped && find_run(runs, has_type, true))
		buf_printf(&basis->doubts[DOUBT_KIND],
			   "%s does not say whether its bytes are in use or "
			   "allocated",
			   runs_name(runs, untyped));
	if (basis->shares)
		return;
	if (mixed)
		buf_printf(&basis->doubts[DOUBT_RATE],
			   "%s adds up samples of several rates, so they are "
			   "compared as counts and not in time",
			   runs_name(runs, mixed));
	else if (untimed && find_run(runs, is_time, true) &&
		 is(unit, "samples"))
		buf_printf(
			&basis->doubts[DOUBT_RATE],
			"%s does not state its sampling rate, so samples are "
			"compared as if all were taken at one",
			runs_name(runs, untimed));
}

static bool choose_length(struct basis *basis, const struct runs *runs)
{
	const struct run *cut = find_run(runs, is_cut, true);
	const struct run *endless = find_run(runs, has_length, false);
	const struct run *level = find_run(runs, accumulates, false);

	if (basis->per == PER_SECOND && endless)
		return diag_error("--per second needs the length of %s, which "
				  "it does not state",
				  runs_name(runs, endless));
	if (basis->per == PER_SECOND && level)
		return diag_error("--per second: %s does not grow with the "
				  "length of a recording",
				  level->profile.type);
	if (basis->per != PER_AUTO || !cut || level || basis->shares) {
		basis->per_second = basis->per == PER_SECOND;
		return true;
	}
	basis->per_second = !endless;
	if (endless)
		buf_printf(
			&basis->doubts[DOUBT_LENGTH],
			"a duration cut %s, but %s does not state its length, "
			"so they are compared whole and not per second",
			runs_name(runs, cut), runs_name(runs, endless));
	return true;
}

static double length_of(const struct profile *profile)
{
	return (double)recording_length(&profile->recording);
}

typedef double measure_fn(const struct profile *profile);

static double mean_of(const struct runs *runs, enum side side,
		      measure_fn *measure)
{
	double sum = 0;

	for (size_t i = 0; i < runs->len; i++)
		if (runs->at[i].side == side)
			sum += measure(&runs->at[i].profile);
	return sum / (double)runs->count[side];
}

static void add_time(struct buf *out, double nanoseconds)
{
	units_format(out, (uint64_t)fmin(nanoseconds + 0.5, 0x1p63), 0,
		     "nanoseconds");
}

static void add_means(struct buf *out, const struct runs *runs,
		      measure_fn *measure)
{
	add_time(out, mean_of(runs, BEFORE, measure));
	buf_str(out, " and ");
	add_time(out, mean_of(runs, AFTER, measure));
}

static bool ticks_differ(const struct runs *runs)
{
	for (size_t i = 1; i < runs->len; i++)
		if (tick_of(&runs->at[i].profile) !=
		    tick_of(&runs->at->profile))
			return true;
	return false;
}

/* "Compared in time (samples of 5 ms and 1 ms), whole run with whole run" */
static void describe(struct basis *basis, const struct runs *runs)
{
	struct buf *how = &basis->how;
	bool sampled = !find_run(runs, counts_samples, false);
	bool lengths = !find_run(runs, has_length, false) &&
		       !find_run(runs, accumulates, false);
	double ratio = lengths ? mean_of(runs, BEFORE, length_of) /
					 mean_of(runs, AFTER, length_of)
			       : 1;

	if (basis->shares || (!basis->in_time && !lengths))
		return;
	buf_str(how, basis->in_time ? "Compared in time" : "Compared");
	if (basis->in_time && sampled) {
		bool differ = ticks_differ(runs);

		buf_str(how, differ ? " (samples of " : " (each sample is ");
		if (differ)
			add_means(how, runs, tick_of);
		else
			add_time(how, tick_of(&runs->at->profile));
		buf_char(how, ')');
	}
	buf_str(how, basis->in_time ? ", " : " ");
	if (basis->per_second) {
		buf_str(how, "per second of recordings of ");
		add_means(how, runs, length_of);
		return;
	}
	buf_str(how, "whole run with whole run");
	if (basis->per == PER_AUTO && find_run(runs, was_timed, false) &&
	    fmax(ratio, 1 / ratio) > UNEQUAL_LENGTHS) {
		buf_str(how, ", of ");
		add_means(how, runs, length_of);
		buf_str(how, "; if a timer ended them, give --per second");
	}
}

static double total_of(const struct profile *profile)
{
	return (double)profile->tree.total /
	       (double)units_scale(profile->decimals);
}

/* What a run's weights are multiplied by. */
static double *find_factors(const struct basis *basis, const struct runs *runs,
			    bool converts)
{
	double *factors = mem_alloc(runs->len, sizeof *factors);
	double means[SIDES] = { 0 };

	for (size_t i = 0; i < runs->len; i++) {
		const struct run *run = &runs->at[i];

		factors[i] = converts ? tick_of(&run->profile) : 1;
		if (basis->per_second)
			factors[i] *= SECOND / length_of(&run->profile);
		means[run->side] += factors[i] * total_of(&run->profile) /
				    (double)runs->count[run->side];
	}
	for (size_t i = 0; basis->shares && i < runs->len; i++)
		if (runs->count[runs->at[i].side] > 1)
			factors[i] = means[runs->at[i].side] /
				     total_of(&runs->at[i].profile);
	return factors;
}

static double lightest_stack(const struct profile *profile)
{
	uint64_t least = profile->tree.total;

	for (uint32_t i = 1; i < profile->tree.node_count; i++)
		if (profile->tree.nodes[i].self &&
		    profile->tree.nodes[i].self < least)
			least = profile->tree.nodes[i].self;
	return (double)least / (double)units_scale(profile->decimals);
}

/* Enough decimals for the lightest stack, once its side's runs are averaged. */
static unsigned refine(const struct runs *runs, const double *factors,
		       unsigned decimals)
{
	double least = INFINITY, sum = 0;

	for (size_t i = 0; i < runs->len; i++) {
		const struct run *run = &runs->at[i];

		least = fmin(least, lightest_stack(&run->profile) * factors[i] /
					    (double)runs->count[run->side]);
		sum += total_of(&run->profile) * factors[i];
	}
	while (decimals < UNITS_MAX_DECIMALS &&
	       least * (double)units_scale(decimals) < MIN_STEPS &&
	       sum * (double)units_scale(decimals + 1) < 0x1p63)
		decimals++;
	return decimals;
}

/* False on overflow. A stack that had weight keeps some. */
static bool scale(struct profile *profile, double factor, unsigned decimals)
{
	struct tree *tree = &profile->tree;

	if (factor == 1)
		return profile_set_decimals(profile, decimals);
	factor *= (double)units_scale(decimals) /
		  (double)units_scale(profile->decimals);
	profile->decimals = decimals;
	tree->total = 0;
	for (uint32_t i = 1; i < tree->node_count; i++) {
		uint64_t *self = &tree->nodes[i].self;
		double weight = fmax(round((double)*self * factor), 1);

		if (!*self)
			continue;
		if (weight >= 0x1p64)
			return false;
		*self = (uint64_t)weight;
		if (__builtin_add_overflow(tree->total, *self, &tree->total))
			return false;
	}
	return true;
}

static bool scale_runs(struct basis *basis, struct runs *runs, bool converts)
{
	double *factors = find_factors(basis, runs, converts);
	unsigned had = 0, decimals;
	bool ok = true;

	for (size_t i = 0; !converts && i < runs->len; i++)
		if (runs->at[i].profile.decimals > had)
			had = runs->at[i].profile.decimals;
	basis->scaled = converts || basis->per_second || runs_repeat(runs);
	decimals = basis->scaled ? refine(runs, factors, had) : had;
	basis->added_decimals = decimals - had;
	for (size_t i = 0; ok && i < runs->len; i++)
		ok = scale(&runs->at[i].profile, factors[i], decimals) ||
		     diag_error(
			     "with the other profile's decimals and unit, %s "
			     "passes the limit of 2^64 - 1",
			     runs_name(runs, &runs->at[i]));
	free(factors);
	return ok;
}

static const char *copy_or_null(struct profile *profile, const char *text)
{
	return text ? profile_string(profile, span_of(text)) : NULL;
}

bool basis_apply(struct basis *basis, struct runs *runs)
{
	const char *unit = "nanoseconds", *type = NULL;
	const struct run *a, *b;
	bool converts;

	basis->in_time = !find_run(runs, is_time, false);
	converts = basis->in_time && find_clash(runs, unit_of, &a, &b);
	if ((!converts && !agree(runs, unit_of, &unit)) ||
	    !agree(runs, converts ? type_of_time : type_of, &type) ||
	    !agree_on_event(basis, runs) || !choose_length(basis, runs))
		return false;
	/* Samples of one rate are a unit of time, and stay as they are. */
	converts |= basis->in_time && (basis->per_second || ticks_differ(runs));
	note_gaps(basis, runs, unit);
	describe(basis, runs);
	if (!scale_runs(basis, runs, converts))
		return false;
	for (size_t i = 0; i < runs->len; i++) {
		struct profile *profile = &runs->at[i].profile;

		profile->unit =
			copy_or_null(profile, converts ? "nanoseconds" : unit);
		profile->type = copy_or_null(profile, type);
	}
	return true;
}

void basis_deinit(struct basis *basis)
{
	buf_deinit(&basis->how);
	for (size_t i = 0; i < COUNT_OF(basis->doubts); i++)
		buf_deinit(&basis->doubts[i]);
}
