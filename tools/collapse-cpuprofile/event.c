#include "event.h"

static void read_text(struct input *in, struct buf *to)
{
	struct span text;

	json_stream_text(&in->json, &text);
	to->len = 0;
	buf_add(to, text);
}

static enum event_kind read_kind(struct input *in)
{
	struct span name;

	json_stream_text(&in->json, &name);
	if (span_is(name, "thread_name"))
		return EVENT_THREAD_NAME;
	if (span_is(name, "Profile"))
		return EVENT_START;
	if (span_is(name, "ProfileChunk"))
		return EVENT_CHUNK;
	return span_is(name, "CpuProfile") ? EVENT_WHOLE : EVENT_OTHER;
}

static void read_profile(struct part *part, struct input *in)
{
	struct span key;

	while (json_stream_member(&in->json, &key))
		if (span_is(key, "head") || !part_read_member(part, in, key))
			json_stream_skip(&in->json);
}

/* {"cpuProfile": {"nodes": [...], "samples": [...]}, "timeDeltas": [...]} */
static void read_data(struct trace_event *event, struct input *in)
{
	struct span key;

	event->has_data = true;
	while (json_stream_member(&in->json, &key)) {
		if (span_is(key, "cpuProfile")) {
			if (input_enter_object(in))
				read_profile(&event->data, in);
		} else if (!part_read_timing(&event->data, in, key)) {
			json_stream_skip(&in->json);
		}
	}
}

static void read_args(struct trace_event *event, struct input *in)
{
	struct span key;

	while (json_stream_member(&in->json, &key)) {
		if (span_is(key, "name"))
			read_text(in, &event->name);
		else if (!span_is(key, "data"))
			json_stream_skip(&in->json);
		else if (input_enter_object(in))
			read_data(event, in);
	}
}

void event_read(struct trace_event *event, struct input *in)
{
	struct span key;

	part_deinit(&event->data);
	*event = (struct trace_event){ .id = event->id, .name = event->name };
	event->id.len = event->name.len = 0;
	if (!input_enter_object(in))
		return;
	while (json_stream_member(&in->json, &key)) {
		if (span_is(key, "name"))
			event->kind = read_kind(in);
		else if (span_is(key, "pid"))
			input_number(in, 0, &event->pid);
		else if (span_is(key, "tid"))
			input_number(in, 0, &event->tid);
		else if (span_is(key, "ts"))
			input_number(in, 0, &event->time);
		else if (span_is(key, "id"))
			read_text(in, &event->id);
		else if (!span_is(key, "args"))
			json_stream_skip(&in->json);
		else if (input_enter_object(in))
			read_args(event, in);
	}
}

void event_deinit(struct trace_event *event)
{
	part_deinit(&event->data);
	buf_deinit(&event->id);
	buf_deinit(&event->name);
}
