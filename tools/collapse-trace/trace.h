/* One file in the Trace Event Format. Times are in nanoseconds. */
#pragma once

#include "lib/codec/json_stream.h"
#include "lib/collapse/collapse.h"

enum slice_kind {
	SLICE_BEGIN,	/* a "B" event; `end` is set when its "E" is found */
	SLICE_END,	/* an "E" event */
	SLICE_COMPLETE, /* an "X" event */
	SLICE_INCLUDE,	/* clang's "b" and "e" around a header */
};

/* A named stretch of one thread's time. */
struct slice {
	int64_t start, end;
	uint32_t frame;
	enum slice_kind kind;
};

/* The events of one thread, in the order of the file. */
struct track {
	uint32_t pid, tid; /* in the trace's `words` */
	uint32_t name;	   /* a frame, or PROFILE_NONE */
	struct slice *slices;
	size_t count, cap;
	struct ids includes; /* the slices that await their "e" */
};

/* An entry of "stackFrames". */
struct stack_frame {
	uint32_t frame;	 /* PROFILE_NONE for Hermes' "[root]" */
	uint32_t parent; /* an index, or PROFILE_NONE */
	bool defined;
};

struct trace_sample {
	int64_t time;
	uint64_t weight;
	uint32_t track,
		leaf; /* the leaf indexes `frames`, or is PROFILE_NONE */
};

/* Zero all but the first two fields. */
struct trace {
	struct collapse *c;
	bool details;
	struct strtab words; /* process and thread ids, which may be any text */
	struct map64 track_ids, process_names;
	struct track *tracks;
	size_t track_count, track_cap;
	uint64_t async_events;
	bool has_v8_samples, has_untimed_samples;
	struct strtab frame_ids;
	struct stack_frame *frames; /* one for each of `frame_ids` */
	struct trace_sample *samples;
	size_t frame_cap, sample_count, sample_cap;
};

bool trace_read(struct trace *t, struct reader *in);
void trace_deinit(struct trace *t);

/* Takes an id, which may be text or a number. Empty if it is neither. */
struct span trace_id(struct json_stream *s);
/* Takes the value of a "pid" or a "tid". Returns its index in `words`. */
uint32_t trace_word(struct trace *t, struct json_stream *s);
/* Takes a number of microseconds. */
bool trace_time(struct json_stream *s, const char *key, int64_t *time);
/* The index of a thread's track, which is made if it is new. */
uint32_t trace_track(struct trace *t, uint32_t pid, uint32_t tid);
/* The node under which a thread's stacks stand. Sets c->thread too. */
uint32_t trace_root(struct trace *t, const struct track *track);

/* These take the value of "traceEvents", "samples" and "stackFrames". */
void events_read(struct trace *t, struct json_stream *s, bool unclosed);
void samples_read(struct trace *t, struct json_stream *s);
void samples_read_frames(struct trace *t, struct json_stream *s);

/* These add the self time of the slices, or the samples, to the profile. */
bool slices_collapse(struct trace *t);
bool samples_collapse(struct trace *t);
