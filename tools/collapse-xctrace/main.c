#include "parse.h"

static bool parse(struct collapse *c, struct reader *in, void *arg)
{
	struct export export;
	bool ok = export_init(&export, c) && parse_export(&export, in);

	(void)arg;
	export_deinit(&export);
	return ok;
}

int main(int argc, char **argv)
{
	const struct collapser collapser = {
		.name = "collapse-xctrace",
		.summary = "Fold the XML that Instruments exports into stacks.",
		.format = FORMAT_XCTRACE,
		.weights = (const char *const[]){ "samples", "time", "cycles",
						  NULL },
		.weight_help = "samples (the default), time, or for the CPU "
			       "Profiler cycles",
		.has_times = true,
		.parse = parse,
	};

	return collapse_main(&collapser, NULL, argc, argv);
}
