/*
 * The JSON of jcmd PID Thread.dump_to_file:
 *
 * {"threadDump": {"time": "2026-03-02T10:15:01.38Z", "threadContainers": [
 *   {"threads": [{"tid": "3", "name": "main", "state": "RUNNABLE",
 *                 "stack": ["App.spin(App.java:4)"]}]}]}}
 */
#include "parse.h"

#include "lib/codec/json_stream.h"

struct parser {
	struct json_stream s;
	struct dumps *dumps;
};

static void read_stack(struct parser *p)
{
	struct span frame;

	json_stream_enter(&p->s, '[', "\"stack\"");
	while (json_stream_item(&p->s) && json_stream_text(&p->s, &frame))
		thread_frame(p->dumps->thread, frame);
}

static void read_thread(struct parser *p)
{
	struct thread *thread = p->dumps->thread;
	struct span key, text;

	if (!json_stream_enter(&p->s, '{', "a thread") ||
	    !dumps_begin_thread(p->dumps, SPAN(""), SPAN("")))
		return;
	thread->from_file = true;
	while (json_stream_member(&p->s, &key)) {
		bool is_name = span_is(key, "name"),
		     is_id = span_is(key, "tid");
		bool is_state = span_is(key, "state");

		if (span_is(key, "stack"))
			read_stack(p);
		else if (json_stream_text(&p->s, &text) && is_name)
			thread_name(thread, text);
		else if (is_state)
			thread_state(thread, text);
		else if (is_id)
			span_to_u64(text, &thread->id);
	}
	thread_end(thread, p->dumps->time);
}

/* Calls `read` for each item of an array. */
static void read_each(struct parser *p, const char *what,
		      void (*read)(struct parser *p))
{
	json_stream_enter(&p->s, '[', what);
	while (!p->s.in->failed && json_stream_item(&p->s))
		read(p);
}

static void read_container(struct parser *p)
{
	struct span key;

	json_stream_enter(&p->s, '{', "a thread container");
	while (json_stream_member(&p->s, &key))
		if (span_is(key, "threads"))
			read_each(p, "\"threads\"", read_thread);
		else
			json_stream_skip(&p->s);
}

static void read_dump(struct parser *p)
{
	struct span key, text;
	uint64_t date = 0;

	json_stream_enter(&p->s, '{', "\"threadDump\"");
	while (json_stream_member(&p->s, &key)) {
		bool is_time = span_is(key, "time");

		if (span_is(key, "threadContainers")) {
			dumps_begin(p->dumps, date);
			read_each(p, "\"threadContainers\"", read_container);
		} else if (json_stream_text(&p->s, &text) && is_time) {
			date_parse(text, 'T', &date);
		}
	}
}

bool parse_json(struct dumps *dumps, struct reader *in)
{
	struct parser p = { .s = { .in = in }, .dumps = dumps };
	struct span key;

	/* A profile is many dumps, joined with cat. */
	while (!in->failed && json_stream_peek(&p.s)) {
		json_stream_enter(&p.s, '{', "a dump");
		while (json_stream_member(&p.s, &key))
			if (span_is(key, "threadDump"))
				read_dump(&p);
			else
				json_stream_skip(&p.s);
	}
	json_stream_deinit(&p.s);
	return !in->failed;
}
