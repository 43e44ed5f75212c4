#include "parse.h"

int main(int argc, char **argv)
{
	static const char *const weights[] = { "samples", NULL };
	struct gxprof_options o = { 0 };
	const struct option_row options[] = {
		{ "ignore-kernel-frames", 'k', NULL,
		  "hide the frames of Gambit's kernel, as gxprof -k does",
		  option_flag, &o.hide_kernel },
		{ 0 },
	};
	const struct collapser collapser = {
		.name = "collapse-gxprof",
		.summary = "Turn Gerbil's gxprof.out into folded stacks.",
		.format = FORMAT_GXPROF,
		.options = options,
		.weights = weights,
		.has_order = true,
		.parse = gxprof_parse,
	};

	return collapse_main(&collapser, &o, argc, argv);
}
