#include "parse.h"

int main(int argc, char **argv)
{
	bool sources = false;
	const struct option_row options[] = {
		{ "sources", 0, NULL,
		  "add each function's file and line to its name", option_flag,
		  &sources },
		{ 0 },
	};
	const struct collapser collapser = {
		.name = "collapse-heapprofile",
		.summary = "Turn V8's sampling heap profiles, from node or "
			   "Chrome, into folded stacks.",
		.format = FORMAT_HEAPPROFILE,
		.options = options,
		.weights = (const char *const[]){ "bytes", NULL },
		.weight_help = "bytes",
		.parse = heapprofile_parse,
	};

	return collapse_main(&collapser, &sources, argc, argv);
}
