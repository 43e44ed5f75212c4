#include "parse.h"

static bool parse(struct collapse *c, struct reader *in, void *arg)
{
	const bool *modules = arg;

	return collapse_unit(c, "microseconds") && parse_vtune(c, in, *modules);
}

int main(int argc, char **argv)
{
	bool modules = true;
	const struct option_row options[] = {
		{ "no-modules", 0, NULL, "leave the module out of names",
		  option_unflag, &modules },
		{ 0 },
	};
	const struct collapser collapser = {
		.name = "collapse-vtune",
		.summary = "Fold VTune's top-down report into stacks.",
		.format = FORMAT_VTUNE,
		.options = options,
		.weights = (const char *const[]){ "time", NULL },
		.weight_help = "time: CPU time, in microseconds",
		.parse = parse,
	};

	return collapse_main(&collapser, &modules, argc, argv);
}
