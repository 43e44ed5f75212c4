#include "trace.h"

#include <inttypes.h>

struct stream {
	struct run run;
	uint64_t thread; /* as from thread_key */
	int64_t first;	 /* the time of its first sample */
};

struct trace {
	struct collapse *c;
	const struct run *blank;
	struct strtab keys; /* of the streams, in their order */
	struct stream *streams;
	size_t cap;
	struct map64 thread_frames;
	struct buf key;
};

static uint64_t thread_key(const json_t *event)
{
	uint64_t pid = (uint64_t)json_integer_value(json_member(event, "pid"));
	uint64_t tid = (uint64_t)json_integer_value(json_member(event, "tid"));

	return pid << 32 ^ tid;
}

/*
 * An event's stream, by pid and id: the tid of a chunk is the profiler's own.
 */
static struct stream *stream_of(struct trace *t, const json_t *event)
{
	const json_t *id = json_member(event, "id");
	uint32_t known = t->keys.count, index;

	t->key.len = 0;
	buf_printf(&t->key, "%" PRId64 " %" PRId64 " ",
		   (int64_t)json_integer_value(json_member(event, "pid")),
		   (int64_t)json_integer_value(id));
	buf_add(&t->key, json_text(id));
	index = strtab_intern(&t->keys, buf_span(&t->key));
	if (index == known) {
		t->streams = mem_grow(t->streams, &t->cap, (size_t)index + 1,
				      sizeof *t->streams);
		t->streams[index] =
			(struct stream){ *t->blank, thread_key(event),
					 INT64_MAX };
	}
	return &t->streams[index];
}

/* A trace promises no order, so samples may come before their start. */
static void set_start(struct run *run, int64_t start)
{
	if (run->start || !start)
		return;
	for (size_t i = 0; i < run->times.len; i++)
		run->times.at[i] += start;
	run->start = start;
}

/* {"cpuProfile": {"nodes": [...], "samples": [...]}, "timeDeltas": [...]} */
static bool add_chunk(struct run *run, const json_t *data)
{
	const json_t *part = json_member(data, "cpuProfile");
	const json_t *nodes = json_member(part, "nodes");
	/* A "CpuProfile" event holds a whole .cpuprofile. */
	const json_t *timing = json_member(part, "timeDeltas") ? part : data;

	if (json_member(timing, "startTime"))
		set_start(run, run_time(timing, "startTime", 0));
	if (json_member(timing, "endTime"))
		run->end = run_time(timing, "endTime", 0);
	return (!nodes || calls_add_list(&run->calls, nodes)) &&
	       run_add_samples(run, json_member(part, "samples")) &&
	       run_add_times(run, json_member(timing, "timeDeltas"), true);
}

static bool add_event(struct trace *t, const json_t *event)
{
	struct span name = json_text(json_member(event, "name"));
	const json_t *args = json_member(event, "args");
	struct stream *stream;

	if (span_is(name, "thread_name"))
		map64_set(&t->thread_frames, thread_key(event),
			  profile_frame(&t->c->profile,
					json_text(json_member(args, "name"))));
	if (!json_member(args, "data") ||
	    !(span_is(name, "Profile") || span_is(name, "ProfileChunk") ||
	      span_is(name, "CpuProfile")))
		return true;
	stream = stream_of(t, event);
	if (span_is(name, "Profile"))
		stream->thread = thread_key(event);
	return add_chunk(&stream->run, json_member(args, "data"));
}

static uint32_t thread_root(struct trace *t, uint64_t thread)
{
	struct profile *profile = &t->c->profile;
	uint32_t frame;

	if (!t->c->threads)
		return PROFILE_ROOT;
	if (!map64_get(&t->thread_frames, thread, &frame))
		frame = profile_frame(profile, SPAN("[unnamed thread]"));
	return profile_child(profile, PROFILE_ROOT, frame);
}

static int by_thread_and_time(uint32_t a, uint32_t b, void *arg)
{
	const struct stream *streams = arg, *x = &streams[a], *y = &streams[b];

	if (x->thread != y->thread)
		return x->thread < y->thread ? -1 : 1;
	return (x->first > y->first) - (x->first < y->first);
}

/*
 * Two profilers, such as --cpu-prof's, may sample one thread at the same time.
 */
static void drop_overlaps(struct trace *t)
{
	int64_t covered = INT64_MIN;
	struct ids order = { 0 };

	for (uint32_t i = 0; i < t->keys.count; i++)
		ids_push(&order, i);
	ids_sort(order.at, order.len, by_thread_and_time, t->streams);
	for (size_t i = 0; i < order.len; i++) {
		struct stream *stream = &t->streams[order.at[i]];

		if (i && stream->thread != t->streams[order.at[i - 1]].thread)
			covered = INT64_MIN;
		run_follow(&stream->run, &covered);
	}
	ids_deinit(&order);
}

static bool add_streams(struct trace *t)
{
	int64_t first = INT64_MAX;

	if (!t->keys.count)
		return reader_fail(t->c->in,
				   "the trace holds no JavaScript samples; "
				   "record it with the category "
				   "disabled-by-default-v8.cpu_profiler");
	for (uint32_t i = 0; i < t->keys.count; i++) {
		struct stream *stream = &t->streams[i];

		run_find_first(&stream->run, &stream->first);
		if (stream->first < first)
			first = stream->first;
	}
	drop_overlaps(t);
	for (uint32_t i = 0; i < t->keys.count; i++)
		if (!run_collapse(&t->streams[i].run, t->c,
				  thread_root(t, t->streams[i].thread), first))
			return false;
	return true;
}

bool trace_collapse(struct collapse *c, const struct run *blank,
		    const json_t *events)
{
	struct trace t = { .c = c, .blank = blank };
	struct json_items items;
	bool ok;

	json_items_init(&items, blank->calls.doc, events, "\"traceEvents\"");
	while (json_items_next(&items) && add_event(&t, items.item))
		continue;
	json_items_deinit(&items);
	ok = !c->in->failed && add_streams(&t);
	for (uint32_t i = 0; i < t.keys.count; i++)
		run_deinit(&t.streams[i].run);
	free(t.streams);
	strtab_deinit(&t.keys);
	map64_deinit(&t.thread_frames);
	buf_deinit(&t.key);
	return ok;
}
