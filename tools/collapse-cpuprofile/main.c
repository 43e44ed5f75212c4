#include "parse.h"

int main(int argc, char **argv)
{
	static const char *const weights[] = { "samples", "time", NULL };
	struct cpuprofile_options o = { 0 };
	const struct option_row options[] = {
		{ "sources", 0, NULL,
		  "add each function's file and line to its name", option_flag,
		  &o.sources },
		{ 0 },
	};
	const struct collapser collapser = {
		.name = "collapse-cpuprofile",
		.summary = "Turn V8's CPU profiles, from node or Chrome, into "
			   "folded stacks.",
		.format = FORMAT_CPUPROFILE,
		.options = options,
		.weights = weights,
		.weight_help = "samples (the default) or time",
		.has_times = true,
		.parse = cpuprofile_parse,
	};

	return collapse_main(&collapser, &o, argc, argv);
}
