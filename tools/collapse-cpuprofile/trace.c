#include "trace.h"

#include "event.h"

#include <inttypes.h>

/* The events of one run of a profiler. */
struct stream {
	struct run run;
	uint64_t thread; /* as from thread_key */
	int64_t pid, tid;
	int64_t first;	 /* the time of its first sample */
	int64_t written; /* the time of its latest chunk; 0 if unknown */
	bool started;	 /* its "Profile" event has come */
};

struct trace {
	struct collapse *c;
	struct stream *streams;
	size_t count, cap;
	struct strtab keys;
	struct ids current; /* by key: the stream that it now stands for */
	struct map64 thread_frames;
	struct buf key;
};

static uint64_t thread_key(const struct trace_event *event)
{
	return (uint64_t)event->pid << 32 ^ (uint64_t)event->tid;
}

static void set_thread(struct stream *stream, const struct trace_event *event)
{
	stream->thread = thread_key(event);
	stream->pid = event->pid < 0 ? THREAD_NO_ID : event->pid;
	stream->tid = event->tid < 0 ? THREAD_NO_ID : event->tid;
}

static uint32_t add_stream(struct trace *t, const struct trace_event *event)
{
	t->streams =
		mem_grow(t->streams, &t->cap, t->count + 1, sizeof *t->streams);
	t->streams[t->count] = (struct stream){ 0 };
	set_thread(&t->streams[t->count], event);
	return (uint32_t)t->count++;
}

/* A trace promises no order, so chunks may precede their own "Profile". */
static bool starts_anew(const struct stream *stream,
			const struct trace_event *event)
{
	return event->kind == EVENT_START &&
	       (stream->started ||
		(stream->written && stream->written < event->data.start));
}

/* An event's stream, by pid and id: the tid of a chunk is the profiler's own.
 */
static uint32_t stream_of(struct trace *t, const struct trace_event *event)
{
	uint32_t key;

	if (event->kind == EVENT_WHOLE)
		return add_stream(t, event);
	t->key.len = 0;
	buf_printf(&t->key, "%" PRId64 " ", event->pid);
	buf_add(&t->key, buf_span(&event->id));
	key = strtab_intern(&t->keys, buf_span(&t->key));
	if (key == t->current.len)
		ids_push(&t->current, add_stream(t, event));
	else if (starts_anew(&t->streams[t->current.at[key]], event))
		t->current.at[key] = add_stream(t, event);
	return t->current.at[key];
}

static void add_event(struct trace *t, struct trace_event *event)
{
	struct stream *stream;
	uint32_t index;

	if (event->kind == EVENT_THREAD_NAME)
		map64_set(
			&t->thread_frames, thread_key(event),
			profile_frame(&t->c->profile, buf_span(&event->name)));
	if (event->kind < EVENT_START || !event->has_data)
		return;
	index = stream_of(t, event);
	stream = &t->streams[index];
	if (event->kind != EVENT_CHUNK) {
		set_thread(stream, event);
		stream->started = true;
	} else if (event->time > stream->written &&
		   run_time_fits(event->time)) {
		stream->written = event->time;
	}
	part_move(&event->data, &stream->run, t->c->in);
}

/* Makes it the current thread, and returns the node that its stacks go under.
 */
static uint32_t enter_thread(struct trace *t, const struct stream *stream)
{
	struct profile *profile = &t->c->profile;
	uint32_t frame;
	bool named = map64_get(&t->thread_frames, stream->thread, &frame);

	collapse_thread(t->c, stream->pid, stream->tid,
			named ? profile_name(profile, frame) : SPAN(""));
	if (!t->c->threads)
		return PROFILE_ROOT;
	if (!named)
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

	for (uint32_t i = 0; i < t->count; i++)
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

/* Copes with a run that began before the trace, or that lost events. */
static void mend(struct trace *t, struct stream *stream)
{
	struct run *run = &stream->run;

	run->calls.may_lack = true;
	if (!run->calls.len) {
		collapse_leave_out(t->c,
				   "of a profile whose call tree is not in the "
				   "trace",
				   run->samples.len);
		run->samples.len = run->times.len = 0;
	}
	/* With no start time, its last sample is put at its last chunk. */
	if (!stream->started && stream->written && run->times.len)
		run_set_start(run, stream->written -
					   run->times.at[run->times.len - 1]);
	stream->first = run_first(run);
}

static void add_streams(struct trace *t)
{
	int64_t first = INT64_MAX;
	struct pace pace = { 0 };

	if (!t->count)
		reader_fail(t->c->in,
			    "the trace holds no JavaScript samples, which need "
			    "the category disabled-by-default-v8.cpu_profiler; "
			    "collapse-trace reads its other events");
	for (size_t i = 0; i < t->count; i++) {
		mend(t, &t->streams[i]);
		if (t->streams[i].first < first)
			first = t->streams[i].first;
	}
	drop_overlaps(t);
	for (size_t i = 0; i < t->count && !t->c->in->failed; i++) {
		struct stream *stream = &t->streams[i];

		run_collapse(&stream->run, t->c, enter_thread(t, stream),
			     first);
		run_describe(&stream->run, t->c, first, &pace);
	}
}

void trace_collapse(struct input *in, bool bare)
{
	struct trace t = { .c = in->c };
	struct trace_event event = { 0 };
	struct reader *reader = in->c->in;
	char next;

	json_stream_enter(&in->json, '[', "\"traceEvents\"");
	while ((next = json_stream_peek(&in->json)),
	       !reader->failed && json_stream_logged_item(&in->json, bare)) {
		event_read(&event, in);
		add_event(&t, &event);
	}
	if (bare && next != ']')
		reader_caution(reader, "incomplete",
			       "no \"]\" follows the last event; the trace "
			       "may be cut short");
	if (!reader->failed)
		add_streams(&t);
	for (size_t i = 0; i < t.count; i++)
		run_deinit(&t.streams[i].run);
	free(t.streams);
	event_deinit(&event);
	strtab_deinit(&t.keys);
	ids_deinit(&t.current);
	map64_deinit(&t.thread_frames);
	buf_deinit(&t.key);
}
