/* The outer object of a trace, and its threads. */
#include "trace.h"

void trace_deinit(struct trace *t)
{
	for (size_t i = 0; i < t->track_count; i++) {
		free(t->tracks[i].slices);
		ids_deinit(&t->tracks[i].includes);
	}
	free(t->tracks);
	free(t->frames);
	free(t->samples);
	strtab_deinit(&t->words);
	strtab_deinit(&t->frame_ids);
	map64_deinit(&t->track_ids);
	map64_deinit(&t->process_names);
}

struct span trace_id(struct json_stream *s)
{
	bool quoted = json_stream_peek(s) == '"';
	struct span text;

	json_stream_text(s, &text);
	if (!quoted)
		span_take_last(&text, ".0");
	return text;
}

uint32_t trace_word(struct trace *t, struct json_stream *s)
{
	return strtab_intern(&t->words, trace_id(s));
}

bool trace_time(struct json_stream *s, const char *key, int64_t *time)
{
	struct span text;

	if (!json_stream_text(s, &text) || !text.len)
		return false;
	return json_stream_number(text, 3, time) ||
	       json_stream_fail(s,
				"\"%s\" is \"%.*s\"; expected microseconds, "
				"below the limit of 146 years",
				key, SPAN_ARG(text));
}

uint32_t trace_track(struct trace *t, uint32_t pid, uint32_t tid)
{
	uint64_t key = (uint64_t)pid << 32 | tid;
	uint32_t index;

	if (map64_get(&t->track_ids, key, &index))
		return index;
	index = (uint32_t)t->track_count++;
	map64_set(&t->track_ids, key, index);
	t->tracks = mem_grow(t->tracks, &t->track_cap, t->track_count,
			     sizeof *t->tracks);
	t->tracks[index] =
		(struct track){ .pid = pid, .tid = tid, .name = PROFILE_NONE };
	return index;
}

static uint32_t thread_frame(struct trace *t, const struct track *track)
{
	struct span tid = strtab_get(&t->words, track->tid);
	uint32_t frame;

	if (track->name != PROFILE_NONE)
		return track->name;
	if (tid.len && char_is_alpha(tid.ptr[0]))
		return profile_frame(&t->c->profile, tid);
	if (map64_get(&t->process_names, track->pid, &frame))
		return frame;
	return profile_frame(&t->c->profile, SPAN("[unnamed thread]"));
}

static int64_t id_of(const struct trace *t, uint32_t word)
{
	uint64_t id;

	return span_to_u64(strtab_get(&t->words, word), &id) && id <= INT64_MAX
		       ? (int64_t)id
		       : THREAD_NO_ID;
}

uint32_t trace_root(struct trace *t, const struct track *track)
{
	struct collapse *c = t->c;
	uint32_t frame = thread_frame(t, track);

	if (c->times)
		collapse_thread(c, id_of(t, track->pid), id_of(t, track->tid),
				profile_name(&c->profile, frame));
	return c->threads ? profile_child(&c->profile, PROFILE_ROOT, frame)
			  : PROFILE_ROOT;
}

static void read_object(struct trace *t, struct json_stream *s)
{
	struct span key;

	json_stream_enter(s, '{', "the trace");
	while (json_stream_member(s, &key)) {
		if (span_is(key, "traceEvents"))
			events_read(t, s, false);
		else if (span_is(key, "samples") && json_stream_peek(s) == '[')
			samples_read(t, s);
		else if (span_is(key, "stackFrames") &&
			 json_stream_peek(s) == '{')
			samples_read_frames(t, s);
		else
			json_stream_skip(s);
	}
}

bool trace_read(struct trace *t, struct reader *in)
{
	struct json_stream s = { .in = in, .lax = true };
	bool ok;

	/* Word 0 stands for an id that is missing. */
	strtab_intern(&t->words, SPAN(""));
	if (json_stream_peek(&s) == '[')
		events_read(t, &s, true);
	else
		read_object(t, &s);
	ok = json_stream_finish(&s);
	json_stream_deinit(&s);
	return ok;
}
