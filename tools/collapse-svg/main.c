/* collapse-svg: the stacks that flamegraph embedded in an SVG. */
#include "parse.h"

int main(int argc, char **argv)
{
	static const char *const weights[] = { "count", NULL };
	static const struct collapser collapser = {
		.name = "collapse-svg",
		.summary = "Read the folded stacks back from an SVG that "
			   "flamegraph wrote.",
		.format = FORMAT_SVG,
		.weights = weights,
		.weight_help = "only count, as the graph has it",
		.has_times = true,
		.parse = svg_parse,
	};

	return collapse_main(&collapser, NULL, argc, argv);
}
