#include "lib/folded/recording.h"

#include "lib/base/units.h"
#include "lib/io/diag.h"
#include "lib/profile/fields.h"

#define NANO_DECIMALS 9
#define RATE_DECIMALS 3
/* A list of words stops growing at this many bytes. */
#define MAX_LIST 1000

/* The words of two lists such as "perf,samply", in byte order, once each. */
static const char *unite(struct profile *profile, const char *a, const char *b)
{
	struct span lists[] = { span_of(a ? a : ""), span_of(b ? b : "") },
		    word;
	struct strtab words = { 0 };
	struct buf all = { 0 };
	const char *united;
	uint32_t *order;

	for (size_t i = 0; i < COUNT_OF(lists); i++)
		while (span_take_until(&lists[i], ',', &word))
			if (word.len)
				strtab_intern(&words, word);
	order = strtab_order(&words);
	for (uint32_t i = 0; i < words.count && all.len < MAX_LIST; i++) {
		if (i)
			buf_char(&all, ',');
		buf_add(&all,
			span_head(strtab_get(&words, order[i]), MAX_LIST));
	}
	united = all.len ? profile_string(profile, buf_span(&all)) : NULL;
	free(order);
	strtab_deinit(&words);
	buf_deinit(&all);
	return united;
}

static uint64_t sum(uint64_t a, uint64_t b)
{
	return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

/* Adds facts that may be more of the same recording, so a gap means nothing. */
static void add_known(struct profile *profile, struct recording *to,
		      struct recording more)
{
	to->profiler = unite(profile, to->profiler, more.profiler);
	to->event = unite(profile, to->event, more.event);
	to->mixed_rates |= more.mixed_rates ||
			   (to->rate && more.rate && to->rate != more.rate);
	if (!to->rate)
		to->rate = more.rate;
	if (to->mixed_rates)
		to->rate = 0;
	to->length = sum(to->length, more.length);
	to->span = sum(to->span, more.span);
	if (!to->lead)
		to->lead = more.lead;
	to->cut |= more.cut;
}

/* Rates that are a few percent apart move no share by much. */
static void warn_of_rates(const struct profile *profile, double rate)
{
	double earlier = profile->recording.rate;

	if (rate && earlier &&
	    (rate > 1.05 * earlier || earlier > 1.05 * rate) &&
	    (!profile->unit || strcmp(profile->unit, "samples") == 0))
		diag_warn(
			"adding samples taken at %g Hz to samples taken at %g "
			"Hz, so the faster count for too much; record at one "
			"rate",
			rate, earlier);
}

void recording_add(struct profile *profile, struct recording more, bool first)
{
	struct recording *to = &profile->recording;

	if (!first) {
		warn_of_rates(profile, more.rate);
		more.mixed_rates |= !to->rate != !more.rate;
		if (!recording_length(to) || !recording_length(&more))
			to->length = to->span = more.length = more.span = 0;
		if (to->length || more.length) {
			to->length = recording_length(to);
			more.length = recording_length(&more);
		}
	}
	add_known(profile, to, more);
}

static uint64_t get_fixed(struct span fields, const char *name,
			  unsigned decimals)
{
	struct buf text = { 0 };
	struct span digits;
	uint64_t value;

	fields_get(fields, name, &text);
	digits = buf_span(&text);
	if (!span_take_fixed(&digits, decimals, &value) || digits.len)
		value = 0;
	buf_deinit(&text);
	return value;
}

void recording_read(struct profile *profile, struct recording *to,
		    struct span fields)
{
	struct buf profiler = { 0 }, event = { 0 }, rate = { 0 };

	fields_get(fields, "profiler", &profiler);
	fields_get(fields, "event", &event);
	fields_get(fields, "rate", &rate);
	add_known(profile, to,
		  (struct recording){
			  .profiler = buf_string(&profiler),
			  .event = buf_string(&event),
			  .rate = (double)get_fixed(fields, "rate",
						    RATE_DECIMALS) /
				  (double)units_scale(RATE_DECIMALS),
			  .mixed_rates = span_is(buf_span(&rate), "mixed"),
			  .length = get_fixed(fields, "length", NANO_DECIMALS),
			  .span = get_fixed(fields, "span", NANO_DECIMALS),
			  .lead = get_fixed(fields, "lead", NANO_DECIMALS),
			  .cut = get_fixed(fields, "cut", 0) });
	buf_deinit(&profiler);
	buf_deinit(&event);
	buf_deinit(&rate);
}

static void add_fixed(struct buf *fields, const char *name, uint64_t value,
		      unsigned decimals)
{
	if (!value)
		return;
	fields_add(fields, name, SPAN(""));
	units_plain(fields, value, decimals);
}

void recording_write(const struct recording *recording, struct buf *fields)
{
	double rate = recording->rate * (double)units_scale(RATE_DECIMALS);

	if (recording->profiler)
		fields_add(fields, "profiler", span_of(recording->profiler));
	if (recording->event)
		fields_add(fields, "event", span_of(recording->event));
	if (recording->mixed_rates)
		fields_add(fields, "rate", SPAN("mixed"));
	else if (rate > 0 && rate < 1e18)
		add_fixed(fields, "rate", (uint64_t)(rate + 0.5),
			  RATE_DECIMALS);
	add_fixed(fields, "length", recording->length, NANO_DECIMALS);
	add_fixed(fields, "span", recording->span, NANO_DECIMALS);
	add_fixed(fields, "lead", recording->lead, NANO_DECIMALS);
	add_fixed(fields, "cut", recording->cut, 0);
}
