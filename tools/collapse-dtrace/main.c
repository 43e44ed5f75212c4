#include "parse.h"

struct dtrace {
	struct frames frames;
	const char *unit;
};

static bool parse(struct collapse *c, struct reader *in, void *arg)
{
	struct dtrace *dtrace = arg;

	return collapse_unit(c, dtrace->unit) &&
	       parse_dtrace(c, in, &dtrace->frames);
}

int main(int argc, char **argv)
{
	struct dtrace dtrace = { .frames.modules = true, .unit = "samples" };
	uint64_t threads;
	const struct option_row options[] = {
		{ "includeoffset", 0, NULL,
		  "keep the offset of each frame but the leaf", option_flag,
		  &dtrace.frames.offsets },
		{ "no-modules", 0, NULL, "leave the module out of names",
		  option_unflag, &dtrace.frames.modules },
		{ "unit", 0, "NAME",
		  "what the values count, for --meta: samples (the default), "
		  "nanoseconds, bytes and so on",
		  option_string, &dtrace.unit },
		{ "nthreads", 'n', "N",
		  "accepted for inferno's sake; no effect", option_u64,
		  &threads },
		{ 0 },
	};
	const struct collapser collapser = {
		.name = "collapse-dtrace",
		.summary = "Fold DTrace's stack aggregations into stacks.",
		.format = FORMAT_DTRACE,
		.options = options,
		.weights = (const char *const[]){ "value", NULL },
		.weight_help = "value, which is what the script aggregated",
		.parse = parse,
	};
	int status = collapse_main(&collapser, &dtrace, argc, argv);

	frames_deinit(&dtrace.frames);
	return status;
}
