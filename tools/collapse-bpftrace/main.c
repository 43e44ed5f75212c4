#include "parse.h"

struct settings {
	const char *map, *unit;
};

static bool parse(struct collapse *c, struct reader *in, void *arg)
{
	const struct settings *settings = arg;
	struct maps maps = { .c = c };
	bool ok = collapse_unit(c, settings->unit) &&
		  parse_bpftrace(&maps, in) && maps_add(&maps, settings->map);

	maps_deinit(&maps);
	return ok;
}

int main(int argc, char **argv)
{
	struct settings settings = { .unit = "samples" };
	const struct option_row options[] = {
		{ "map", 0, "NAME",
		  "the map to read, such as @cpu or @; the default is the "
		  "first with stacks",
		  option_string, &settings.map },
		{ "unit", 0, "NAME",
		  "what the values count, for --meta: samples (the default), "
		  "nanoseconds, bytes and so on",
		  option_string, &settings.unit },
		{ 0 },
	};
	const struct collapser collapser = {
		.name = "collapse-bpftrace",
		.summary = "Fold a bpftrace map into stacks.",
		.format = FORMAT_BPFTRACE,
		.options = options,
		.weights = (const char *const[]){ "value", NULL },
		.weight_help = "value, which is what the script put in the map",
		.parse = parse,
	};

	return collapse_main(&collapser, &settings, argc, argv);
}
