#include "trace.h"

static bool parse(struct collapse *c, struct reader *in, void *arg)
{
	struct trace t = { .c = c, .details = *(const bool *)arg };
	bool ok = trace_read(&t, in), sampled = t.sample_count > 0;

	in->line = 0;
	if (c->weight)
		sampled = !strcmp(c->weight, "samples");
	ok = ok && (sampled ? samples_collapse(&t) : slices_collapse(&t));
	if (ok && t.has_v8_samples)
		reader_warn(in,
			    "the trace also holds JavaScript samples, which "
			    "collapse-cpuprofile reads");
	trace_deinit(&t);
	return ok;
}

int main(int argc, char **argv)
{
	bool details = false;
	const struct option_row options[] = {
		{ "details", 0, NULL,
		  "add each event's detail, such as clang's file or template, "
		  "to its name",
		  option_flag, &details },
		{ 0 },
	};
	const struct collapser collapser = {
		.name = "collapse-trace",
		.summary =
			"Turn trace events, from Chrome, clang, viztracer or "
			"Hermes, into folded stacks.",
		.format = FORMAT_TRACE,
		.options = options,
		.weights = (const char *const[]){ "time", "samples", NULL },
		.weight_help = "time, or samples, the default if there are any",
		.has_times = true,
		.parse = parse,
	};

	return collapse_main(&collapser, &details, argc, argv);
}
