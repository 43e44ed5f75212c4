#include "parse.h"

int main(int argc, char **argv)
{
	static const char *const weights[] = { "samples", NULL };
	struct sample_options o = { .modules = true };
	const struct option_row options[] = {
		{ "no-modules", 0, NULL,
		  "write frames as function, not as module`function",
		  option_unflag, &o.modules },
		{ "processes", 0, NULL,
		  "start each stack with the name of the process", option_flag,
		  &o.processes },
		{ "program", 0, "NAME", "the same, unless it is called NAME",
		  option_string, &o.program },
		{ "wall", 0, NULL,
		  "count nanoseconds, and end waiting stacks in [waiting]",
		  option_flag, &o.wall },
		{ 0 },
	};
	const struct collapser collapser = {
		.name = "collapse-sample",
		.summary = "Turn reports of macOS sample into folded stacks.",
		.format = FORMAT_SAMPLE,
		.options = options,
		.weights = weights,
		.weight_help = "samples, the only choice",
		.parse = sample_parse,
	};

	return collapse_main(&collapser, &o, argc, argv);
}
