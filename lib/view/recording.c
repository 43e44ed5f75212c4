#include "lib/view/recording.h"

#include <math.h>

#include "lib/base/units.h"
#include "lib/folded/notes.h"
#include "lib/folded/recording.h"
#include "lib/profile/code.h"
#include "lib/profile/times.h"

/* Adds the text, if there is any, and empties it. */
static void add(struct strtab *list, struct buf *text)
{
	if (text->len)
		strtab_intern(list, buf_span(text));
	text->len = 0;
}

const char *recording_weight_type(const struct profile *profile)
{
	struct span type = span_of(profile->type ? profile->type : "");

	return span_starts(type, "inuse_")    ? "in use"
	       : span_starts(type, "peak_")   ? "in use at the peak"
	       : span_starts(type, "leaked_") ? "never freed"
	       : span_starts(type, "alloc_")  ? "allocated"
					      : NULL;
}

static bool has_waiting(const struct profile *profile)
{
	for (uint32_t i = 0; i < profile->frame_count; i++)
		if (code_is_waiting(profile, i))
			return true;
	return false;
}

/* A chart without times looks like a time line, so it says what it is. */
static const char *width_of_chart(const struct profile *profile)
{
	bool is_time = !profile->unit || !strcmp(profile->unit, "samples") ||
		       !strcmp(profile->unit, "cycles") ||
		       span_ends(span_of(profile->unit), "seconds");

	return is_time && !has_waiting(profile)
		       ? "width is CPU time: pauses are not shown"
		       : "width is weight, not elapsed time";
}

void recording_list_facts(struct strtab *facts, const struct profile *profile)
{
	const struct recording *recording = &profile->recording;
	struct buf text = { 0 };

	if (profile->ordered)
		strtab_intern(facts, span_of(width_of_chart(profile)));
	if (profile->type && !recording_weight_type(profile))
		strtab_intern(facts, span_of(profile->type));
	if (profile->sampling.samples && profile->unit &&
	    strcmp(profile->unit, "samples") != 0)
		units_format(&text, profile->sampling.samples, 0, NULL);
	add(facts, &text);
	if (recording->profiler)
		strtab_intern(facts, span_of(recording->profiler));
	if (recording->event)
		buf_str(&text, recording->event);
	if (recording->rate || recording->mixed_rates)
		buf_str(&text, text.len ? " at " : "");
	if (recording->mixed_rates) {
		buf_str(&text, "mixed rates");
	} else if (recording->rate) {
		double rate = fmin(recording->rate, 1e15);
		unsigned decimals = rate < 10 ? 2 : 0;

		units_grouped(&text,
			      (uint64_t)round(rate * (decimals ? 100 : 1)),
			      decimals);
		buf_str(&text, " Hz");
	}
	add(facts, &text);
	if (recording_length(recording)) {
		buf_str(&text, "recorded for ");
		units_format(&text, recording_length(recording), 0,
			     "nanoseconds");
	}
	add(facts, &text);
	buf_deinit(&text);
}

static void add_untimed(struct buf *text, const struct profile *profile)
{
	uint64_t untimed = profile->tree.total;

	for (size_t i = 0; i < profile->tree.sample_count; i++)
		untimed -= profile->tree.samples[i].weight;
	if (!profile_has_times(profile) || !untimed)
		return;
	units_percent(text, untimed, profile->tree.total);
	buf_str(text, " of the weight has no time: it counts in the whole, but "
		      "in no span or thread");
}

void recording_list_warnings(struct strtab *warnings,
			     const struct profile *profile)
{
	uint32_t *order = strtab_order(&profile->records);
	struct buf kind = { 0 }, text = { 0 };
	bool told_of_lost = false;

	for (uint32_t i = 0; i < profile->records.count; i++) {
		if (!folded_parse_warning(
			    strtab_get(&profile->records, order[i]), &kind,
			    &text))
			continue;
		told_of_lost |= span_is(buf_span(&kind), "lost");
		add(warnings, &text);
	}
	text.len = 0;
	if (profile->sampling.lost && !told_of_lost) {
		buf_str(&text, "The recorder lost ");
		units_format(&text, profile->sampling.lost, 0, NULL);
	}
	add(warnings, &text);
	add_untimed(&text, profile);
	add(warnings, &text);
	buf_deinit(&kind);
	buf_deinit(&text);
	free(order);
}
