#include "parse.h"

static bool parse(struct collapse *c, struct reader *in, void *arg)
{
	struct graph graph = { 0 };
	bool ok = callgrind_read(&graph, c, in) && graph_collapse(&graph, c);

	(void)arg;
	graph_deinit(&graph);
	return ok;
}

int main(int argc, char **argv)
{
	const struct collapser collapser = {
		.name = "collapse-callgrind",
		.summary = "Turn the output of callgrind, cachegrind or Xdebug "
			   "into folded stacks.",
		.format = FORMAT_CALLGRIND,
		.weight_help = "a word of the file's \"events:\" line; the "
			       "default is the first",
		.parse = parse,
	};

	return collapse_main(&collapser, NULL, argc, argv);
}
