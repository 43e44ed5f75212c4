#include "parse.h"

int main(int argc, char **argv)
{
	static const char *const weights[] = { "samples", NULL };
	struct sample_options o = { .modules = true };
	const struct option_row options[] = {
		{ "no-modules", 0, NULL,
		  "write frames as function, not as module`function",
		  option_unflag, &o.modules },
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
