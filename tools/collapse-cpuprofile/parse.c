#include "parse.h"

#include "part.h"
#include "trace.h"

/* Returns true if it held a trace, which is then added. */
static bool read_object(struct input *in, struct part *part)
{
	bool is_trace = false;
	struct span key;

	for (size_t depth = input_enter_object(in); depth;) {
		if (!json_stream_member(&in->json, &key)) {
			depth--;
		} else if (span_is(key, "result") || span_is(key, "profile")) {
			/* The inspector's reply wraps a profile. */
			depth += input_enter_object(in);
		} else if (span_is(key, "traceEvents")) {
			if (input_has_value(in)) {
				is_trace = true;
				trace_collapse(in, false);
			}
		} else if (!part_read_member(part, in, key)) {
			json_stream_skip(&in->json);
		}
	}
	return is_trace;
}

static bool add_profile(struct collapse *c, struct part *part)
{
	struct run run = { 0 };
	struct pace pace = { 0 };
	bool ok;

	if (!part->has_nodes && !part->has_head)
		return reader_fail(c->in,
				   "unknown layout: a V8 profile has "
				   "\"nodes\", \"head\" or \"traceEvents\"");
	ok = part_move(part, &run, c->in) &&
	     run_collapse(&run, c, PROFILE_ROOT, run_first(&run));
	run_describe(&run, c, run_first(&run), &pace);
	run_deinit(&run);
	return ok;
}

bool cpuprofile_parse(struct collapse *c, struct reader *reader, void *arg)
{
	const struct cpuprofile_options *options = arg;
	struct input in = { .json = { .in = reader },
			    .c = c,
			    .sources = options->sources,
			    .lines = collapse_locations(c, false) };
	struct part part = { 0 };
	bool is_trace;

	if (!json_expect(reader) ||
	    !collapse_unit(c, run_counts_time(c) ? "microseconds" : "samples"))
		return false;
	is_trace = json_stream_peek(&in.json) == '[';
	if (is_trace)
		trace_collapse(&in, true);
	else
		is_trace = read_object(&in, &part);
	if (json_stream_finish(&in.json) && !is_trace)
		add_profile(c, &part);
	part_deinit(&part);
	nodes_deinit(&in);
	json_stream_deinit(&in.json);
	return !reader->failed;
}
