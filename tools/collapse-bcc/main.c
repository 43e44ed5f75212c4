#include "parse.h"

int main(int argc, char **argv)
{
	const char *unit = NULL;
	const struct option_row options[] = {
		{ "unit", 0, "NAME",
		  "what the values count, if the tool's first line is "
		  "missing: samples, microseconds and so on",
		  option_string, &unit },
		{ 0 },
	};
	const struct collapser collapser = {
		.name = "collapse-bcc",
		.summary = "Fold the stacks of bcc's profile, offcputime and "
			   "their relatives.",
		.format = FORMAT_BCC,
		.options = options,
		.weights = (const char *const[]){ "value", NULL },
		.weight_help = "value, the number under each stack",
		.parse = bcc_parse,
	};

	return collapse_main(&collapser, &unit, argc, argv);
}
