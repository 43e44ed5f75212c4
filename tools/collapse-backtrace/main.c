#include "parse.h"

int main(int argc, char **argv)
{
	const struct collapser collapser = {
		.name = "collapse-backtrace",
		.summary = "Fold the backtraces of gdb, pstack, eu-stack and "
			   "lldb into stacks.",
		.format = FORMAT_BACKTRACE,
		.weights = (const char *const[]){ "samples", NULL },
		.weight_help = "samples, one for each thread of each dump",
		.has_order = true,
		.parse = backtrace_parse,
	};

	return collapse_main(&collapser, NULL, argc, argv);
}
