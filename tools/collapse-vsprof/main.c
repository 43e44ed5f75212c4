#include "parse.h"

static bool parse(struct collapse *c, struct reader *in, void *arg)
{
	(void)arg;
	return parse_vsprof(c, in);
}

int main(int argc, char **argv)
{
	const struct collapser collapser = {
		.name = "collapse-vsprof",
		.summary = "Fold a Visual Studio call tree into stacks.",
		.format = FORMAT_VSPROF,
		.weights = (const char *const[]){ "samples", "time", "calls",
						  NULL },
		.weight_help = "samples or time, whichever the file has (the "
			       "default), or calls",
		.parse = parse,
	};

	return collapse_main(&collapser, NULL, argc, argv);
}
