#include "jfr.h"

int main(int argc, char **argv)
{
	struct jfr_options o = { 0 };
	const struct option_row options[] = {
		{ "include-tid", 0, NULL,
		  "keep the number that ends a thread's name, as in worker-7",
		  option_flag, &o.numbers },
		{ "classes", 0, NULL,
		  "end each stack in the class that was allocated or locked",
		  option_flag, &o.classes },
		{ 0 },
	};
	const struct collapser collapser = {
		.name = "collapse-jfr",
		.summary =
			"Turn Java Flight Recorder files into folded stacks.",
		.format = FORMAT_JFR,
		.options = options,
		.weights = (const char *const[]){ "samples", "alloc", "lock",
						  "wall", NULL },
		.weight_help = "samples (the default), alloc (bytes), lock "
			       "(time blocked) or wall (async-profiler's)",
		.has_times = true,
		.parse = jfr_parse,
	};

	return collapse_main(&collapser, &o, argc, argv);
}
