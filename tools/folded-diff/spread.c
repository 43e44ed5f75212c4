#include "spread.h"

#include "student.h"

#include <math.h>

/*
 * The yardsticks are the heaviest functions. They tell how fast each run was,
 * and how much a function usually varies.
 */
#define MAX_YARDSTICKS 64
#define MIN_YARDSTICKS 8
#define YARDSTICK_SAMPLES 8 /* at least, in a run */
/* The degrees of freedom that the yardsticks lend to a function like them. */
#define MAX_LENT_FREEDOM 16
/* It is like them up to this multiple of their standard deviation. */
#define ALIKE 1.35
/* Means are comparable while one is less than this multiple of the other. */
#define COMPARABLE 2
/* The chance at which the sides count as of different speeds. */
#define SPEEDS_DIFFER 0.01
/* The relative error of weights that were scaled and rounded. */
#define ROUNDING 1e-3

/* The sums of one side's values, and of their squares. */
struct moments {
	double sum, squares;
};

struct series {
	struct moments sides[SIDES];
};

struct spread {
	const struct spread_input *in;
	size_t run_count, freedom;
	struct student student;
	struct ids yardsticks;
	/* By run: its yardsticks' weight relative to that in other runs. */
	double *speeds;
	/* Set if dividing by the speeds is sound; then the rest is valid. */
	bool levelled;
	double usual; /* the relative variance beyond that of sampling */
	size_t lent;
};

static void series_add(struct series *series, enum side side, double value)
{
	series->sides[side].sum += value;
	series->sides[side].squares += value * value;
}

static double series_mean(const struct spread *s, const struct series *series,
			  enum side side)
{
	return series->sides[side].sum / (double)s->in->runs[side];
}

/*
 * The variance of one run's value, pooled over both sides. Noise grows with the
 * weight, so where the means are comparable both are scaled to their middle.
 */
static double series_variance(const struct spread *s,
			      const struct series *series)
{
	double before = series_mean(s, series, BEFORE),
	       after = series_mean(s, series, AFTER);
	bool scales = fmax(before, after) < COMPARABLE * fmin(before, after);
	double sum = 0;

	for (int side = 0; side < SIDES; side++) {
		struct moments moments = series->sides[side];
		double mean = series_mean(s, series, side);
		double scale = scales ? (before + after) / 2 / mean : 1;

		sum += (moments.squares - moments.sum * mean) * scale * scale;
	}
	return fmax(sum, 0) / (double)s->freedom;
}

static double series_middle(const struct spread *s, const struct series *series)
{
	return (series_mean(s, series, BEFORE) +
		series_mean(s, series, AFTER)) /
	       2;
}

/* The standard error of the difference of the means, given a run's variance. */
static double error_of(const struct spread *s, double variance)
{
	return sqrt(variance * (1 / (double)s->in->runs[BEFORE] +
				1 / (double)s->in->runs[AFTER]));
}

static double series_error(const struct spread *s, const struct series *series)
{
	return error_of(s, series_variance(s, series));
}

static double weight_of(struct sum sum, bool total)
{
	return (double)(total ? sum.total : sum.self);
}

/* A function's weight on both sides, which does not tell whether it changed. */
static double size_of(const struct spread_input *in, uint32_t frame, bool total)
{
	return weight_of(in->means[BEFORE][frame], total) +
	       weight_of(in->means[AFTER][frame], total);
}

/* The weight of one sample in one run; 0 if unknown. */
static double step_of(const struct spread *s, enum side side)
{
	return noise_is_known(s->in->noise)
		       ? s->in->noise->step[side] * (double)s->in->runs[side]
		       : 0;
}

/* By frame, the series of every run's weight, over its speed if `level`. */
static struct series *gather(const struct spread *s, bool total, bool level)
{
	struct series *all = mem_alloc(s->in->frame_count, sizeof *all);

	for (size_t run = 0; run < s->run_count; run++) {
		const struct tally *tally = &s->in->tallies[run];
		double scale = tally->scale / (level ? s->speeds[run] : 1);

		for (uint32_t i = 0; i < tally->count; i++)
			if (tally->frames[i] != PROFILE_NONE)
				series_add(&all[tally->frames[i]], tally->side,
					   weight_of(tally->sums[i], total) *
						   scale);
	}
	return all;
}

static int heavier_first(uint32_t a, uint32_t b, void *arg)
{
	double x = size_of(arg, a, false), y = size_of(arg, b, false);

	return (x < y) - (x > y);
}

static void choose_yardsticks(struct spread *s)
{
	const struct spread_input *in = s->in;

	for (size_t i = 0; i < in->frames->len; i++) {
		uint32_t frame = in->frames->at[i];

		if (in->means[BEFORE][frame].self &&
		    in->means[AFTER][frame].self &&
		    size_of(in, frame, false) >=
			    YARDSTICK_SAMPLES *
				    (step_of(s, BEFORE) + step_of(s, AFTER)))
			ids_push(&s->yardsticks, frame);
	}
	ids_sort(s->yardsticks.at, s->yardsticks.len, heavier_first,
		 (void *)in);
	if (s->yardsticks.len > MAX_YARDSTICKS)
		s->yardsticks.len = MAX_YARDSTICKS;
}

static int ascending(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

/* The mean of the middle half, which a few wild values do not move. */
static double middle_mean(double *values, size_t count)
{
	size_t cut = count / 4;
	double sum = 0;

	qsort(values, count, sizeof *values, ascending);
	for (size_t i = cut; i < count - cut; i++)
		sum += values[i];
	return sum / (double)(count - 2 * cut);
}

/* `places` holds, by frame, 1 more than the index of a yardstick. */
static double speed_of(const struct spread *s, const struct tally *tally,
		       const uint8_t *places)
{
	double ratios[MAX_YARDSTICKS] = { 0 };

	for (uint32_t i = 0; i < tally->count; i++) {
		uint32_t frame = tally->frames[i];

		if (frame != PROFILE_NONE && places[frame])
			ratios[places[frame] - 1] =
				(double)tally->sums[i].self * tally->scale * 2 /
				size_of(s->in, frame, false);
	}
	return middle_mean(ratios, s->yardsticks.len);
}

/* False if the sides differ in speed, which is then a change and no noise. */
static bool find_speeds(struct spread *s)
{
	uint8_t *places = mem_alloc(s->in->frame_count, sizeof *places);
	struct series speeds = { 0 };
	double before, after, least = INFINITY;

	for (size_t i = 0; i < s->yardsticks.len; i++)
		places[s->yardsticks.at[i]] = (uint8_t)(i + 1);
	for (size_t run = 0; run < s->run_count; run++) {
		s->speeds[run] = speed_of(s, &s->in->tallies[run], places);
		series_add(&speeds, s->in->tallies[run].side, s->speeds[run]);
		least = fmin(least, s->speeds[run]);
	}
	free(places);
	if (least <= 0)
		return false;
	before = series_mean(s, &speeds, BEFORE);
	after = series_mean(s, &speeds, AFTER);
	for (size_t run = 0; run < s->run_count; run++)
		s->speeds[run] /= before;
	return fabs(after - before) <=
	       student_limit(&s->student, SPEEDS_DIFFER, s->freedom) *
		       series_error(s, &speeds);
}

/* The median of the yardsticks' relative variances, less that of sampling. */
static void find_usual(struct spread *s)
{
	struct series *all = gather(s, false, true);
	double excesses[MAX_YARDSTICKS];
	/* A variance's median is this much of its mean (Wilson and Hilferty).
	 */
	double median = pow(1 - 2 / (9.0 * (double)s->freedom), 3);
	size_t count = s->yardsticks.len;

	for (size_t i = 0; i < count; i++) {
		const struct series *series = &all[s->yardsticks.at[i]];
		double mean = series_middle(s, series);
		double sampling =
			mean * (step_of(s, BEFORE) + step_of(s, AFTER)) / SIDES;

		excesses[i] = (series_variance(s, series) / median - sampling) /
			      (mean * mean);
	}
	qsort(excesses, count, sizeof *excesses, ascending);
	s->usual = fmax(excesses[count / 2], 0);
	s->lent = (count - 1) * s->freedom / 4;
	if (s->lent > MAX_LENT_FREEDOM)
		s->lent = MAX_LENT_FREEDOM;
	free(all);
}

static double sampling_error(const struct spread *s,
			     const struct series *series)
{
	return noise_deviation(s->in->noise, series_mean(s, series, BEFORE),
			       series_mean(s, series, AFTER), false);
}

/* A t-test of the function's weights, and never less than sampling explains. */
static double limit_alone(struct spread *s, const struct series *series,
			  double chance)
{
	return fmax(student_limit(&s->student, chance, s->freedom) *
			    series_error(s, series),
		    student_limit(&s->student, chance, SIZE_MAX) *
			    sampling_error(s, series));
}

/*
 * A t-test of the weights over their runs' speeds. A function counts as no
 * steadier than the usual one, and in return its variance is better known, the
 * more so the nearer it is to the usual.
 */
static double limit_levelled(struct spread *s, const struct series *series,
			     double chance)
{
	double own = series_error(s, series);
	double mean = series_middle(s, series);
	double usual = hypot(sampling_error(s, series),
			     error_of(s, s->usual * mean * mean));
	double likeness = own > ALIKE * usual ? pow(ALIKE * usual / own, 4) : 1;

	return fmax(own, usual) *
	       student_limit(&s->student, chance,
			     s->freedom + (size_t)((double)s->lent * likeness));
}

/*
 * The limit of the levelled test, as one on the change that the user sees. It
 * takes both that change and the levelled one to pass it.
 */
static double limit_as_seen(struct spread *s, const struct series *raw,
			    const struct series *level, double chance)
{
	double seen = series_mean(s, raw, AFTER) - series_mean(s, raw, BEFORE);
	double change =
		series_mean(s, level, AFTER) - series_mean(s, level, BEFORE);

	return limit_levelled(s, level, chance) +
	       fmax(seen > 0 ? seen - change : change - seen, 0);
}

static void find_limits(struct spread *s, struct sum *limits, bool total)
{
	const struct ids *frames = s->in->frames;
	struct series *raw = gather(s, total, false);
	struct series *level = s->levelled ? gather(s, total, true) : NULL;
	double sizes = 0, tested = 0;

	for (size_t i = 0; i < frames->len; i++) {
		sizes += size_of(s->in, frames->at[i], total);
		tested += size_of(s->in, frames->at[i], total) > 0;
	}
	for (size_t i = 0; i < frames->len; i++) {
		uint32_t frame = frames->at[i];
		double size = size_of(s->in, frame, total), limit;
		/*
		 * Half of the chance is shared out equally, and half by size.
		 * Growth and shrinkage each get that much.
		 */
		double chance = FALSE_ALARM * (1 / tested + size / sizes);

		if (size <= 0)
			continue;
		limit = level ? fmin(limit_alone(s, &raw[frame], chance / 2),
				     limit_as_seen(s, &raw[frame],
						   &level[frame], chance / 2))
			      : limit_alone(s, &raw[frame], chance);
		limit = fmax(limit, ROUNDING * size / SIDES);
		*(total ? &limits[frame].total : &limits[frame].self) =
			limit < 0x1p64 ? (uint64_t)limit : UINT64_MAX;
	}
	free(level);
	free(raw);
}

struct sum *spread_limits(const struct spread_input *input)
{
	struct spread s = { .in = input,
			    .run_count =
				    input->runs[BEFORE] + input->runs[AFTER] };
	struct sum *limits = mem_alloc(input->frame_count, sizeof *limits);

	s.freedom = s.run_count - SIDES;
	s.speeds = mem_alloc(s.run_count, sizeof *s.speeds);
	choose_yardsticks(&s);
	s.levelled = s.yardsticks.len >= MIN_YARDSTICKS && find_speeds(&s);
	if (s.levelled)
		find_usual(&s);
	find_limits(&s, limits, false);
	find_limits(&s, limits, true);
	student_deinit(&s.student);
	ids_deinit(&s.yardsticks);
	free(s.speeds);
	return limits;
}
