#include "parse.h"

static const char *set_profile(void *target, const char *value)
{
	uint64_t *number = target;

	if (!span_to_u64(span_of(value), number) || !*number)
		return "a whole number, from 1";
	return NULL;
}

int main(int argc, char **argv)
{
	static const char *const weights[] = { "time", "bytes", "samples",
					       NULL };
	struct speedscope_options o = { 0 };
	const struct option_row options[] = {
		{ "profile", 0, "N", "read only the file's Nth profile, from 1",
		  set_profile, &o.profile },
		{ "sources", 0, NULL,
		  "add each frame's file and line to its name", option_flag,
		  &o.sources },
		{ 0 },
	};
	const struct collapser collapser = {
		.name = "collapse-speedscope",
		.summary = "Turn speedscope's JSON, as py-spy and others write "
			   "it, into folded stacks.",
		.format = FORMAT_SPEEDSCOPE,
		.options = options,
		.weights = weights,
		.weight_help =
			"time, bytes or samples; the default is what the "
			"file's active profile counts",
		.has_times = true,
		.parse = speedscope_parse,
	};

	return collapse_main(&collapser, &o, argc, argv);
}
