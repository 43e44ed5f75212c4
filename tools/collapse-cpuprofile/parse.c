#include "parse.h"

#include "trace.h"

/* {"nodes": [...], "samples": [...], "timeDeltas": [...], ...} */
static bool read_listed(struct run *run, const json_t *top)
{
	run->start = run_time(top, "startTime", 0);
	run->end = run_time(top, "endTime", 0);
	return calls_add_list(&run->calls, json_member(top, "nodes"));
}

/* {"head": {...}, "samples": [...], "timestamps": [...], ...} */
static bool read_nested(struct run *run, const json_t *top)
{
	/* Unlike its timestamps, these two are in seconds. */
	run->start = run_time(top, "startTime", 6);
	run->end = run_time(top, "endTime", 6);
	return calls_add_tree(&run->calls, json_member(top, "head"));
}

static bool read_profile(struct collapse *c, struct run *run, const json_t *top)
{
	bool listed = json_member(top, "nodes") != NULL;
	const json_t *deltas = json_member(top, "timeDeltas");
	int64_t first = INT64_MAX;

	if (!listed && !json_member(top, "head"))
		return reader_fail(c->in,
				   "unknown layout: a V8 profile has "
				   "\"nodes\", \"head\" or \"traceEvents\"");
	if (!(listed ? read_listed(run, top) : read_nested(run, top)) ||
	    !run_add_samples(run, json_member(top, "samples")) ||
	    !run_add_times(run,
			   deltas ? deltas : json_member(top, "timestamps"),
			   deltas != NULL))
		return false;
	run_find_first(run, &first);
	return run_collapse(run, c, PROFILE_ROOT, first);
}

static bool read_file(struct collapse *c, struct run *run, const json_t *top)
{
	if (!collapse_unit(c, run_counts_time(c) ? "microseconds" : "samples"))
		return false;
	if (json_member(top, "traceEvents"))
		return trace_collapse(c, run, json_member(top, "traceEvents"));
	if (json_is_array(top))
		return trace_collapse(c, run, top);
	/* The inspector protocol wraps a profile in its reply. */
	if (json_member(top, "result"))
		top = json_member(top, "result");
	if (json_member(top, "profile"))
		top = json_member(top, "profile");
	return read_profile(c, run, top);
}

bool cpuprofile_parse(struct collapse *c, struct reader *in, void *arg)
{
	static const char *const lazy[] = { "nodes", "traceEvents", NULL };
	const struct cpuprofile_options *options = arg;
	struct json_doc doc;
	struct run run = { .calls = { .doc = &doc,
				      .profile = &c->profile,
				      .sources = options->sources } };
	bool ok = json_doc_init(&doc, in, lazy) && read_file(c, &run, doc.root);

	run_deinit(&run);
	json_doc_deinit(&doc);
	return ok;
}
