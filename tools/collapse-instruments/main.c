#include "parse.h"

int main(int argc, char **argv)
{
	const struct collapser collapser = {
		.name = "collapse-instruments",
		.summary = "Fold a call tree that was copied from Instruments "
			   "into stacks.",
		.format = FORMAT_INSTRUMENTS,
		.weights = (const char *const[]){ "weight", NULL },
		.weight_help = "weight, in the unit of the first column",
		.parse = instruments_parse,
	};

	return collapse_main(&collapser, NULL, argc, argv);
}
