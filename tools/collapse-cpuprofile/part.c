#include "part.h"

static void read_time(struct input *in, int64_t *time, int64_t *e6)
{
	struct span text;

	json_stream_text(&in->json, &text);
	if (!json_stream_number(text, 0, time) || !run_time_fits(*time))
		*time = 0;
	if (!json_stream_number(text, 6, e6) || !run_time_fits(*e6))
		*e6 = 0;
}

bool part_read_timing(struct part *part, struct input *in, struct span key)
{
	if (span_is(key, "timeDeltas"))
		input_numbers(in, &part->deltas, false);
	else if (in->lines && span_is(key, "lines"))
		input_numbers(in, &part->lines, true);
	else if (span_is(key, "startTime"))
		read_time(in, &part->start, &part->start_e6);
	else if (span_is(key, "endTime"))
		read_time(in, &part->end, &part->end_e6);
	else
		return false;
	return true;
}

static void read_calls(struct part *part, struct input *in, bool nested)
{
	if (!input_has_value(in))
		return;
	if (part->has_nodes || part->has_head)
		json_stream_fail(&in->json, "a second call tree, under a "
					    "duplicate object key");
	*(nested ? &part->has_head : &part->has_nodes) = true;
	(nested ? nodes_read_tree : nodes_read_list)(in, &part->calls);
}

bool part_read_member(struct part *part, struct input *in, struct span key)
{
	if (span_is(key, "nodes") || span_is(key, "head"))
		read_calls(part, in, span_is(key, "head"));
	else if (span_is(key, "samples"))
		input_numbers(in, &part->samples, true);
	else if (span_is(key, "timestamps"))
		input_numbers(in, &part->timestamps, false);
	else
		return part_read_timing(part, in, key);
	return true;
}

static void move_numbers(struct json_ints *to, struct json_ints *from)
{
	if (!to->at) {
		*to = *from;
		*from = (struct json_ints){ 0 };
	}
	for (size_t i = 0; i < from->len; i++)
		json_ints_push(to, from->at[i]);
}

static bool move_times(struct part *part, struct run *run, struct reader *in)
{
	bool deltas = part->deltas.present;
	struct numbers *from = deltas ? &part->deltas : &part->timestamps;
	const char *key = deltas ? "timeDeltas" : "timestamps";
	size_t i = run->times.len;

	if (!numbers_check(from, in, key))
		return false;
	move_numbers(&run->times, &from->list);
	for (int64_t *times = run->times.at; i < run->times.len; i++) {
		if (deltas)
			times[i] += i ? times[i - 1] : run->start;
		if (!run_time_fits(times[i]))
			return reader_fail(
				in, "\"%s\" holds a time that is out of range",
				key);
	}
	return true;
}

bool part_move(struct part *part, struct run *run, struct reader *in)
{
	int64_t end = part->has_head ? part->end_e6 : part->end;

	if (!numbers_check(&part->samples, in, "samples"))
		return false;
	run_set_start(run, part->has_head ? part->start_e6 : part->start);
	if (end)
		run->end = end;
	if (run->calls.at) {
		calls_append(&run->calls, &part->calls);
	} else {
		run->calls = part->calls;
		part->calls = (struct calls){ 0 };
	}
	/* V8 leaves the lines out of a chunk in which all are 0. */
	if (part->lines.list.len &&
	    part->lines.list.len == part->samples.list.len) {
		while (run->lines.len < run->samples.len)
			json_ints_push(&run->lines, 0);
		move_numbers(&run->lines, &part->lines.list);
	}
	move_numbers(&run->samples, &part->samples.list);
	return move_times(part, run, in);
}

void part_deinit(struct part *part)
{
	calls_deinit(&part->calls);
	free(part->samples.list.at);
	free(part->lines.list.at);
	free(part->deltas.list.at);
	free(part->timestamps.list.at);
}
