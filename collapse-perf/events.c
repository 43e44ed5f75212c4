/* Which of a recording's events counts, and in what unit. */
#include "perf.h"

#include <inttypes.h>

/* How many of the events that were left out are named. */
#define OTHERS_SHOWN 20

bool perf_counts_samples(const struct collapse *c)
{
	return c->weight && strcmp(c->weight, "samples") == 0;
}

/* "cycles" for "cycles:u", "cycles/period=9/" and "cpu_core/cycles/P". */
static struct span plain_name(struct span event)
{
	struct span name = event, terms = event, first;

	span_take_until(&terms, '/', &name);
	if (span_take_until(&terms, '/', &first)) {
		first = span_head(first, span_find_char(first, ','));
		if (first.len && !span_has(first, "="))
			name = first;
	}
	return span_head(name, span_find_char(name, ':'));
}

bool perf_event_is_clock(struct span event)
{
	return span_is(plain_name(event), "cpu-clock") ||
	       span_is(plain_name(event), "task-clock");
}

/* perf -F 999 gives the period 1001001, which should read as 999 again. */
double perf_clock_rate(uint64_t period)
{
	const uint64_t second = 1000000000;
	uint64_t whole = second / period;

	return whole && second / whole == period
		       ? (double)whole
		       : (double)second / (double)period;
}

bool perf_event_counts_samples(const struct collapse *c, struct span event)
{
	struct span name = plain_name(event);

	if (!c->weight || strcmp(c->weight, "auto") != 0)
		return perf_counts_samples(c);
	return !name.len || perf_event_is_clock(event) ||
	       span_is(name, "cycles") || span_is(name, "cpu-cycles");
}

static bool matches(struct span event, const char *filter)
{
	struct span rest = event;

	if (span_take(&rest, filter) &&
	    (!rest.len || rest.ptr[0] == ':' || rest.ptr[0] == '/'))
		return true;
	return span_is(plain_name(event), filter);
}

/*
 * On a CPU with several kinds of core, perf splits an event into one for each.
 * Turns "cpu_atom/cycles/P" and "cpu_core/cycles/P" alike into "cycles/P".
 */
static bool take_core_kind(struct span *event)
{
	size_t slash = span_find_char(*event, '/');

	if (slash == SPAN_NONE ||
	    !(span_starts(*event, "cpu_") || span_starts(*event, "armv") ||
	      span_starts(*event, "apple_")))
		return false;
	*event = span_from(*event, slash + 1);
	return true;
}

static bool is_same_event(struct span a, struct span b)
{
	return span_equal(a, b) ||
	       (take_core_kind(&a) && take_core_kind(&b) && span_equal(a, b));
}

bool perf_event_wanted(struct perf_options *options, struct span event)
{
	if (options->event_filter)
		return matches(event, options->event_filter);
	if (!options->first_event.ptr) {
		buf_add(&options->first_event, event);
		buf_string(&options->first_event);
	}
	return is_same_event(event, buf_span(&options->first_event));
}

/* "sched:sched_switch", where "cycles:ppp" only has modifiers. */
static bool is_tracepoint(struct span event)
{
	struct span part;

	event = span_head(event, span_find_char(event, '/'));
	span_take_until(&event, ':', &part);
	if (!span_take_until(&event, ':', &part))
		return false;
	for (size_t i = 0; i < part.len; i++)
		if (!strchr("ukhpPGHSDIWebRX", part.ptr[i]))
			return true;
	return false;
}

bool perf_event_unit(struct collapse *c, struct span event, bool counts_samples)
{
	struct span name = plain_name(event);

	c->recording.profiler = "perf";
	if (name.len)
		c->recording.event = profile_string(
			&c->profile,
			is_tracepoint(event)
				? span_head(event, span_find_char(event, '/'))
				: name);
	if (counts_samples)
		return collapse_unit(c, "samples");
	if (perf_event_is_clock(event) || span_is(name, "offcpu-time"))
		return collapse_unit(c, "nanoseconds");
	if (span_is(name, "cpu-cycles"))
		return collapse_unit(c, "cycles");
	if (!name.len || is_tracepoint(event))
		return collapse_unit(c, "events");
	return collapse_unit(c, profile_string(&c->profile, name));
}

void perf_others_add(struct perf_others *others, struct span event,
		     uint64_t samples)
{
	uint32_t count = others->events.count;
	uint32_t id = strtab_intern(&others->events, event);

	if (id == count) {
		others->samples = mem_grow(others->samples, &others->cap,
					   (size_t)id + 1, sizeof samples);
		others->samples[id] = 0;
	}
	others->samples[id] += samples;
}

void perf_others_report(const struct perf_others *others, struct reader *in,
			const struct perf_options *options)
{
	struct span kept = options->event_filter
				   ? span_of(options->event_filter)
				   : buf_span(&options->first_event);
	struct span bare = kept;
	bool every_core = !options->event_filter && take_core_kind(&bare);
	uint32_t *order;
	struct buf list = { 0 };
	uint64_t rest = 0;

	if (!others->events.count)
		return;
	if (!kept.len)
		kept = SPAN("the samples that name no event");
	order = strtab_order(&others->events);
	for (size_t i = 0; i < others->events.count; i++) {
		struct span name = strtab_get(&others->events, order[i]);
		uint64_t samples = others->samples[order[i]];

		if (!name.len)
			name = SPAN("an unnamed event");
		if (i < OTHERS_SHOWN)
			buf_printf(&list, "%s%" PRIu64 " sample%s of %.*s",
				   i ? ", " : "", samples,
				   samples == 1 ? "" : "s", SPAN_ARG(name));
		else
			rest += samples;
	}
	if (rest)
		buf_printf(&list, ", %" PRIu64 " of further events", rest);
	reader_warn(in, "counting only %.*s%s; left out %s; see --event-filter",
		    SPAN_ARG(kept), every_core ? ", on every kind of core" : "",
		    buf_string(&list));
	buf_deinit(&list);
	free(order);
}

void perf_others_deinit(struct perf_others *others)
{
	strtab_deinit(&others->events);
	free(others->samples);
	*others = (struct perf_others){ 0 };
}
