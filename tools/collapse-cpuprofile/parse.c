#include "parse.h"

#include "calls.h"

#include <inttypes.h>

/* The file's times are microseconds. About 73 years; sums cannot overflow. */
#define MAX_TIME (INT64_MAX / 4000)

struct parser {
	struct collapse *c;
	struct json_doc doc;
	const json_t *top;
	struct calls calls;
	bool by_time;
	struct json_ints samples, times;
	int64_t end; /* of the recording, on the scale of `times` */
};

static bool add(struct parser *p, const struct call *call, uint64_t weight,
		uint64_t samples, uint64_t time)
{
	if (call->idle && !p->c->idle) {
		collapse_leave_out(p->c, COLLAPSE_IDLE, samples);
		return true;
	}
	return collapse_add_timed(p->c, call->node, weight, samples, time);
}

/* 0 when it is missing. */
static int64_t time_of(const json_t *top, const char *key, int decimals)
{
	struct json_number number;
	int64_t time;

	if (!json_number_of(json_member(top, key), &number) ||
	    !json_number_i64(number, decimals, &time))
		return 0;
	return time;
}

/* Gaps before each sample, or in the older form the times themselves. */
static bool read_times(struct parser *p)
{
	bool deltas = !json_member(p->top, "timestamps");
	const char *key = deltas ? "timeDeltas" : "timestamps";
	int64_t *times;

	if (!json_member(p->top, key))
		return reader_fail(p->doc.in,
				   "has no times, which --from, --to, "
				   "--time-order and --weight time need");
	if (!json_ints_read_scaled(&p->times, &p->doc, json_member(p->top, key),
				   key, 0))
		return false;
	if (p->times.len < p->samples.len)
		return reader_fail(p->doc.in,
				   "%s has fewer entries than samples", key);
	times = p->times.at;
	for (size_t i = 0; i < p->samples.len; i++) {
		if (deltas && i && times[i] != JSON_INT_NULL)
			times[i] += times[i - 1];
		if (times[i] > MAX_TIME || times[i] < -MAX_TIME)
			return reader_fail(p->doc.in,
					   "%s[%" PRIu64 "] is out of range",
					   key, (uint64_t)i);
	}
	/* The older form gives its start and end in seconds. */
	p->end = deltas ? time_of(p->top, "endTime", 0) -
				  time_of(p->top, "startTime", 0)
			: time_of(p->top, "endTime", 6);
	return true;
}

static int by_time(uint32_t a, uint32_t b, void *arg)
{
	const int64_t *times = arg;

	return (times[a] > times[b]) - (times[a] < times[b]);
}

static const struct call *sampled(struct parser *p, size_t index)
{
	int64_t id = p->samples.at[index];
	const struct call *call =
		id < 0 ? NULL : calls_find(&p->calls, (uint64_t)id);

	if (!call)
		reader_fail(p->doc.in,
			    "samples[%" PRIu64 "] is out of range: no node has "
			    "the id %" PRId64,
			    (uint64_t)index, id);
	return call;
}

/* A sample lasts until the next. Gaps can be negative, so they are sorted. */
static bool add_timed(struct parser *p)
{
	size_t count = p->samples.len;
	uint32_t *order = mem_alloc(count, sizeof *order);
	const int64_t *times = p->times.at;
	bool ok = true;

	for (size_t i = 0; i < count; i++)
		order[i] = (uint32_t)i;
	ids_sort(order, count, by_time, p->times.at);
	for (size_t i = 0; ok && i < count; i++) {
		const struct call *call = sampled(p, order[i]);
		int64_t time = times[order[i]];
		int64_t next = i + 1 < count ? times[order[i + 1]] : p->end;
		uint64_t gap =
			next > time ? (uint64_t)next - (uint64_t)time : 0;

		ok = call && add(p, call, p->by_time ? gap : 1, 1,
				 (uint64_t)(time - times[order[0]]) * 1000);
	}
	free(order);
	return ok;
}

static bool add_untimed(struct parser *p)
{
	for (size_t i = 0; i < p->samples.len; i++) {
		const struct call *call = sampled(p, i);

		if (!call || !add(p, call, 1, 1, 0))
			return false;
	}
	return true;
}

/* These can disagree with the samples, so they count only without any. */
static bool add_hits(struct parser *p)
{
	for (size_t i = 0; i < p->calls.len; i++) {
		const struct call *call = &p->calls.at[i];

		if (call->hits && !add(p, call, call->hits, call->hits, 0))
			return false;
	}
	return true;
}

static bool read_profile(struct parser *p)
{
	bool timed = p->by_time || collapse_needs_times(p->c);
	const json_t *samples;

	/* The inspector protocol wraps a profile in its reply. */
	p->top = p->doc.root;
	if (json_member(p->top, "result"))
		p->top = json_member(p->top, "result");
	if (json_member(p->top, "profile"))
		p->top = json_member(p->top, "profile");
	if (json_is_array(p->top) || json_member(p->top, "traceEvents"))
		return reader_fail(p->doc.in,
				   "this looks like a trace of events, not a "
				   ".cpuprofile");
	if (!json_member(p->top, "nodes") && !json_member(p->top, "head"))
		return reader_fail(
			p->doc.in,
			"unknown layout: a .cpuprofile has \"nodes\" "
			"or \"head\"");
	samples = json_member(p->top, "samples");
	if (!collapse_unit(p->c, p->by_time ? "microseconds" : "samples") ||
	    !calls_read(&p->calls, p->top) ||
	    (samples &&
	     !json_ints_read(&p->samples, &p->doc, samples, "\"samples\"")))
		return false;
	if (timed)
		return read_times(p) && add_timed(p);
	return p->samples.len ? add_untimed(p) : add_hits(p);
}

bool cpuprofile_parse(struct collapse *c, struct reader *in, void *arg)
{
	static const char *const lazy[] = { "nodes", "traceEvents", NULL };
	const struct cpuprofile_options *options = arg;
	struct parser p = {
		.c = c,
		.calls = { .doc = &p.doc,
			   .profile = &c->profile,
			   .sources = options->sources },
		.by_time = c->weight && strcmp(c->weight, "time") == 0,
	};
	bool ok = json_doc_init(&p.doc, in, lazy) && read_profile(&p);

	calls_deinit(&p.calls);
	json_doc_deinit(&p.doc);
	free(p.samples.at);
	free(p.times.at);
	return ok;
}
