/* One event of a trace, whose members may come in any order. */
#pragma once

#include "part.h"

enum event_kind {
	EVENT_OTHER,
	EVENT_THREAD_NAME,
	EVENT_START, /* "Profile" */
	EVENT_CHUNK, /* "ProfileChunk" */
	EVENT_WHOLE, /* "CpuProfile" */
};

/* Zeroed, it is empty. */
struct trace_event {
	enum event_kind kind;
	int64_t pid, tid, time;
	struct buf id, name; /* the latter is args.name */
	bool has_data;
	struct part data; /* args.data, with its "cpuProfile" */
};

/* Replaces what the event held. */
void event_read(struct trace_event *event, struct input *in);
void event_deinit(struct trace_event *event);
