#include "values.h"

#include "lib/base/gcd.h"

#include <inttypes.h>
#include <math.h>

/* What pprof assumes when a profile does not say. */
#define USUAL_HEAP_RATE 131072
#define USUAL_CYCLES_PER_SECOND 2.8e9
/* A pattern that chance gives less than once in so many times is believed. */
#define CHANCE_ODDS 1000

enum {
	INUSE_OBJECTS,
	INUSE_SPACE,
	ALLOC_OBJECTS,
	ALLOC_SPACE
};
enum {
	DELAY,
	CONTENTIONS
};

static bool is_contention_header(struct span line)
{
	return span_starts(line, "--- contention") ||
	       span_starts(line, "--- mutex") ||
	       span_starts(line, "--- Stacks:");
}

/* "goroutine profile: total 4" */
static bool parse_count_header(struct span line, struct span *name,
			       uint64_t *total)
{
	return span_take_word(&line, name) &&
	       span_take(&line, " profile: total ") &&
	       span_to_u64(span_trim(line), total);
}

bool values_is_header(struct span line)
{
	struct span name;
	uint64_t total;

	return span_starts(line, "heap profile:") ||
	       is_contention_header(line) ||
	       parse_count_header(line, &name, &total);
}

static bool take_number(struct span *text, uint64_t *value, const char *then)
{
	*text = span_trim_left(*text);
	if (!span_take_u64(text, value))
		return false;
	*text = span_trim_left(*text);
	return span_take(text, then);
}

/* "  3:  4224 [   5:  8320]" */
static bool take_heap_numbers(struct span *text, uint64_t numbers[4])
{
	return take_number(text, &numbers[INUSE_OBJECTS], ":") &&
	       take_number(text, &numbers[INUSE_SPACE], "[") &&
	       take_number(text, &numbers[ALLOC_OBJECTS], ":") &&
	       take_number(text, &numbers[ALLOC_SPACE], "]");
}

/* "heap_v2/524288" */
static bool read_heap_kind(struct values *values, struct reader *in,
			   struct span kind, bool has_map)
{
	struct span name = kind, rate = kind;

	span_take_until(&rate, '/', &name);
	if (!name.len || span_is(name, "heapprofile") ||
	    span_starts(name, "growth") || span_starts(name, "fragmentation"))
		return true;
	values->rate = USUAL_HEAP_RATE;
	if (rate.len && !span_to_u64(rate, &values->rate))
		name.len = 0;
	if (span_is(name, "heap_v2") || span_is(name, "heapz_v2")) {
		values->sampling = HEAP_POISSON;
	} else if (span_is(name, "heap")) {
		values->sampling = has_map ? HEAP_UNIFORM : HEAP_POISSON;
		if (rate.len)
			values->rate /= 2;
	} else {
		return reader_fail(in,
				   "unknown kind of heap profile \"%.*s\", "
				   "whose sampling cannot be corrected",
				   SPAN_ARG(kind));
	}
	return true;
}

static bool init_heap(struct values *values, struct pprof *pprof,
		      struct span header, bool has_map)
{
	const struct sample_type types[] = {
		[INUSE_OBJECTS] = { SPAN("inuse_objects"), SPAN("count") },
		[INUSE_SPACE] = { SPAN("inuse_space"), SPAN("bytes") },
		[ALLOC_OBJECTS] = { SPAN("alloc_objects"), SPAN("count") },
		[ALLOC_SPACE] = { SPAN("alloc_space"), SPAN("bytes") },
	};
	uint64_t totals[4];

	values->kind = VALUES_HEAP;
	values->type = INUSE_SPACE;
	if (!take_heap_numbers(&header, totals))
		return reader_fail(pprof->in, "expected \"heap profile: N: "
					      "BYTES [N: BYTES] @ KIND\"");
	header = span_trim(header);
	span_take(&header, "@");
	if (!read_heap_kind(values, pprof->in, span_trim(header), has_map) ||
	    !pprof_choose(pprof, types, COUNT_OF(types), &values->type))
		return false;
	values->promised = totals[values->type];
	if (!values->promised && values->type <= INUSE_SPACE &&
	    totals[ALLOC_SPACE])
		reader_warn(pprof->in,
			    "nothing is in use; --weight alloc_space "
			    "shows what was allocated");
	return true;
}

bool values_init(struct values *values, struct pprof *pprof, struct span header,
		 bool has_map)
{
	struct sample_type types[] = {
		[DELAY] = { SPAN("delay"), SPAN("nanoseconds") },
		[CONTENTIONS] = { SPAN("contentions"), SPAN("count") },
	};
	struct sample_type counted = { .unit = SPAN("count") };

	*values = (struct values){ .kind = VALUES_CONTENTION, .period = 1 };
	if (is_contention_header(header))
		return pprof_choose(pprof, types, COUNT_OF(types),
				    &values->type);
	if (parse_count_header(header, &counted.name, &values->promised)) {
		values->kind = VALUES_COUNT;
		return pprof_choose(pprof, &counted, 1, &values->type);
	}
	span_take(&header, "heap profile:");
	return init_heap(values, pprof, header, has_map);
}

bool values_setting(struct values *values, struct span line)
{
	struct span key;

	if (span_find_char(line, '=') == SPAN_NONE)
		return false;
	span_take_until(&line, '=', &key);
	if (values->kind != VALUES_CONTENTION)
		return span_is(key, "build");
	key = span_trim(key);
	line = span_trim(line);
	if (span_is(key, "cycles/second"))
		return span_to_u64(line, &values->rate);
	if (span_is(key, "sampling period"))
		return span_to_u64(line, &values->period);
	return true;
}

/* Each row is truncated, as Go's pprof does, so that the totals agree. */
static bool to_weight(double value, uint64_t *weight)
{
	if (!(value < 0x1p64))
		return false;
	*weight = (uint64_t)value;
	return true;
}

/* The chance that an object of this size was sampled. */
static double chance(const struct values *values, double size)
{
	double ratio = size / (double)values->rate;

	if (values->sampling == HEAP_POISSON)
		return 1 - exp(-ratio);
	return ratio < 1 ? ratio : 1;
}

static bool weigh_heap(struct values *values, struct span text,
		       uint64_t *weight)
{
	size_t pair = values->type & ALLOC_OBJECTS;
	uint64_t numbers[4], objects, bytes;

	if (!take_heap_numbers(&text, numbers) || span_trim(text).len)
		return false;
	objects = numbers[pair];
	bytes = numbers[pair + 1];
	*weight = numbers[values->type];
	values->seen += *weight;
	if (values->sampling == HEAP_EXACT || values->rate <= 1 || !objects ||
	    !bytes)
		return true;
	return to_weight(
		(double)*weight *
			(1 / chance(values, (double)bytes / (double)objects)),
		weight);
}

/* Mutex.Unlock lay at these lines until some releases after Go 1.20. */
static bool may_be_old_go(struct span line)
{
	uint64_t number;

	line = span_from(line, span_find(line, "sync/mutex.go:"));
	return span_take(&line, "sync/mutex.go:") &&
	       span_take_u64(&line, &number) && number >= 100 && number <= 223;
}

void values_survey_mutex(struct values *values, struct span text)
{
	struct span line;
	uint64_t cycles, count;

	while (span_take_until(&text, '\n', &line)) {
		values->may_be_old |= may_be_old_go(line);
		if (!take_number(&line, &cycles, "") ||
		    !take_number(&line, &count, "@"))
			continue;
		values->rows++;
		values->common = gcd(gcd(values->common, count), cycles);
	}
}

/*
 * Since 1.20, Go multiplies a mutex's contentions by the period as it records
 * them; before, that was left to the reader. The text does not say which, but
 * in the first case every number is a multiple of the period.
 */
static bool has_multiples(const struct values *values)
{
	return values->period > 1 && values->common &&
	       values->common % values->period == 0;
}

/* True when an old Go could well have written such multiples by chance. */
static bool is_in_doubt(const struct values *values)
{
	return values->may_be_old &&
	       pow((double)values->period, 2 * (double)values->rows) <
		       CHANCE_ODDS;
}

static bool weigh_contention(struct values *values, struct span text,
			     uint64_t *weight)
{
	uint64_t cycles, count = 1;
	uint64_t period = values->period ? values->period : 1;
	double rate =
		values->rate ? (double)values->rate : USUAL_CYCLES_PER_SECOND;

	if (has_multiples(values) && !is_in_doubt(values))
		period = 1;
	if (!take_number(&text, &cycles, ""))
		return false;
	/* The oldest form has no count: each row is one contention. */
	if (text.len && (!take_number(&text, &count, "") || text.len))
		return false;
	if (values->type == CONTENTIONS)
		return !__builtin_mul_overflow(count, period, weight);
	return to_weight((double)cycles * (double)period / (rate / 1e9),
			 weight);
}

bool values_weigh(struct values *values, struct span numbers, uint64_t *weight)
{
	if (values->kind == VALUES_HEAP)
		return weigh_heap(values, numbers, weight);
	if (values->kind == VALUES_CONTENTION)
		return weigh_contention(values, numbers, weight);
	if (!span_to_u64(span_trim(numbers), weight))
		return false;
	values->seen += *weight;
	return true;
}

void values_finish(const struct values *values, struct reader *in)
{
	if (values->seen < values->promised)
		reader_caution(
			in, "incomplete",
			"the rows hold %" PRIu64 " of the %" PRIu64
			" that the header counts; the profile is cut short",
			values->seen, values->promised);
	if (has_multiples(values) && is_in_doubt(values))
		reader_caution(
			in, "doubtful",
			"too few rows to tell if Go has scaled them: from Go "
			"1.20 on, the weights here are %" PRIu64
			" times too large; its profile.proto leaves no doubt",
			values->period);
	if (values->kind == VALUES_CONTENTION && values->type == DELAY &&
	    !values->rate)
		reader_caution(in, "doubtful",
			       "no cycles/second line; assuming 2.8 GHz");
}
