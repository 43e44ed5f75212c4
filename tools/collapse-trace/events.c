/* Reads "traceEvents" into the tracks. */
#include "trace.h"

/* {"name": "f", "ph": "X", "ts": 1.5, "dur": 2, "pid": 1, "tid": 1} */
struct trace_event {
	char phase;
	bool has_time, has_length, is_include;
	bool has_cpu_time; /* it stands in for a missing length */
	bool is_total;	   /* it has the arguments of clang's "Total" rows */
	uint32_t pid, tid;
	int64_t time, length;
	struct buf name, label, detail; /* the last two are from "args" */
};

static void copy_text(struct json_stream *s, struct buf *to)
{
	struct span text;

	to->len = 0;
	if (json_stream_text(s, &text))
		buf_add(to, text);
}

static void read_args(struct json_stream *s, struct trace_event *e)
{
	struct span key;

	json_stream_enter(s, '{', "\"args\"");
	while (json_stream_member(s, &key)) {
		e->is_total |= span_is(key, "avg ms");
		if (span_is(key, "name"))
			copy_text(s, &e->label);
		else if (span_is(key, "detail"))
			copy_text(s, &e->detail);
		else
			json_stream_skip(s);
	}
}

static void read_member(struct trace *t, struct json_stream *s, struct span key,
			struct trace_event *e)
{
	struct span text;

	if (span_is(key, "name")) {
		copy_text(s, &e->name);
	} else if (span_is(key, "ph")) {
		if (json_stream_text(s, &text) && text.len == 1)
			e->phase = text.ptr[0];
	} else if (span_is(key, "ts")) {
		e->has_time = trace_time(s, "ts", &e->time);
	} else if (span_is(key, "dur")) {
		e->has_length = trace_time(s, "dur", &e->length);
	} else if (span_is(key, "tdur") && !e->has_length) {
		e->has_cpu_time = trace_time(s, "tdur", &e->length);
	} else if (span_is(key, "pid")) {
		e->pid = trace_word(t, s);
	} else if (span_is(key, "tid")) {
		e->tid = trace_word(t, s);
	} else if (span_is(key, "cat")) {
		e->is_include =
			json_stream_text(s, &text) && span_is(text, "Source");
	} else if (span_is(key, "args") && json_stream_peek(s) == '{') {
		read_args(s, e);
	} else {
		json_stream_skip(s);
	}
}

static struct track *track_of(struct trace *t, const struct trace_event *e)
{
	uint32_t index = trace_track(t, e->pid, e->tid);

	return &t->tracks[index];
}

static void add_metadata(struct trace *t, const struct trace_event *e)
{
	struct span kind = buf_span(&e->name);
	uint32_t frame;

	if (!e->label.len)
		return;
	frame = profile_frame(&t->c->profile, buf_span(&e->label));
	if (span_is(kind, "thread_name"))
		track_of(t, e)->name = frame;
	else if (span_is(kind, "process_name"))
		map64_set(&t->process_names, e->pid, frame);
}

/* Function tracers, and clang's back end, write linker names. */
static struct span readable(struct trace *t, struct span name)
{
	if (!span_starts(name, "_Z") && !span_starts(name, "_R"))
		return name;
	return profile_name(&t->c->profile, collapse_symbol(t->c, name));
}

static uint32_t frame_of(struct trace *t, struct trace_event *e)
{
	if (t->details && e->detail.len) {
		buf_str(&e->name, " (");
		buf_add(&e->name, readable(t, buf_span(&e->detail)));
		buf_char(&e->name, ')');
		return profile_frame(&t->c->profile, buf_span(&e->name));
	}
	return profile_frame(&t->c->profile, readable(t, buf_span(&e->name)));
}

static void add_slice(struct trace *t, struct json_stream *s,
		      struct trace_event *e, enum slice_kind kind)
{
	struct track *track = track_of(t, e);
	/* A slice that ends before it starts was still running at the end. */
	struct slice slice = { e->time, e->time - 1, PROFILE_NONE, kind };

	if (!e->has_time || track->count == UINT32_MAX) {
		json_stream_fail(s, e->has_time
					    ? "a thread passes the limit of "
					      "2^32 events"
					    : "an event has no \"ts\"");
		return;
	}
	if (kind != SLICE_END)
		slice.frame = frame_of(t, e);
	if (kind == SLICE_COMPLETE && (e->has_length || e->has_cpu_time))
		slice.end = e->time + e->length;
	if (kind == SLICE_INCLUDE)
		ids_push(&track->includes, (uint32_t)track->count);
	track->slices = mem_grow(track->slices, &track->cap, track->count + 1,
				 sizeof slice);
	track->slices[track->count++] = slice;
}

static void end_include(struct trace *t, const struct trace_event *e)
{
	struct track *track = track_of(t, e);
	struct ids *open = &track->includes;

	if (open->len && e->has_time)
		track->slices[open->at[--open->len]].end = e->time;
}

static void add_event(struct trace *t, struct json_stream *s,
		      struct trace_event *e)
{
	struct span name = buf_span(&e->name);

	if (e->phase == 'X' && !(e->is_total && span_starts(name, "Total ")))
		add_slice(t, s, e, SLICE_COMPLETE);
	else if (e->phase == 'B')
		add_slice(t, s, e, SLICE_BEGIN);
	else if (e->phase == 'E')
		add_slice(t, s, e, SLICE_END);
	else if (e->phase == 'b' && e->is_include)
		add_slice(t, s, e, SLICE_INCLUDE);
	else if (e->phase == 'e' && e->is_include)
		end_include(t, e);
	else if (e->phase == 'b' || e->phase == 'S')
		t->async_events++;
	else if (e->phase == 'M')
		add_metadata(t, e);
	else if (span_is(name, "ProfileChunk") || span_is(name, "CpuProfile"))
		t->has_v8_samples = true;
}

void events_read(struct trace *t, struct json_stream *s, bool unclosed)
{
	struct trace_event e = { 0 };
	struct span key;

	json_stream_enter(s, '[', "\"traceEvents\"");
	while (json_stream_logged_item(s, unclosed) &&
	       json_stream_enter(s, '{', "an event")) {
		e = (struct trace_event){ .name = e.name,
					  .label = e.label,
					  .detail = e.detail };
		e.name.len = e.label.len = e.detail.len = 0;
		while (json_stream_member(s, &key))
			read_member(t, s, key, &e);
		add_event(t, s, &e);
	}
	buf_deinit(&e.name);
	buf_deinit(&e.label);
	buf_deinit(&e.detail);
}
