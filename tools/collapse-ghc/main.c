#include "ghc.h"

#include "lib/io/diag.h"

/* `arg` has a flag for each weight: --ticks is --weight ticks. */
static bool prepare(struct collapse *c, void *arg)
{
	const bool *flags = arg;

	for (int i = 0; i < WEIGHT_COUNT; i++) {
		if (!flags[i])
			continue;
		if (c->weight && strcmp(c->weight, weight_names[i]) != 0) {
			diag_usage("cannot count both %s and %s", c->weight,
				   weight_names[i]);
			return false;
		}
		c->weight = weight_names[i];
	}
	return true;
}

/* Every RTS flag writes PROGRAM.prof, so only the content tells the kind. */
static bool parse(struct collapse *c, struct reader *in, void *arg)
{
	(void)arg;
	if (span_starts(span_trim_left(reader_peek(in, 4096)), "{"))
		return ghc_parse_json(c, in);
	return ghc_parse_text(c, in);
}

int main(int argc, char **argv)
{
	bool flags[WEIGHT_COUNT] = { 0 };
	const struct option_row options[] = {
		{ "time", 0, NULL, "count per mille of the time", option_flag,
		  &flags[WEIGHT_TIME] },
		{ "alloc", 0, NULL, "count per mille of the allocation",
		  option_flag, &flags[WEIGHT_ALLOC] },
		{ "entry", 0, NULL, "count entries into each cost centre",
		  option_flag, &flags[WEIGHT_ENTRY] },
		{ "ticks", 0, NULL, "count ticks; needs +RTS -P, -pa or -pj",
		  option_flag, &flags[WEIGHT_TICKS] },
		{ "bytes", 0, NULL,
		  "count bytes allocated; needs +RTS -P, -pa or -pj",
		  option_flag, &flags[WEIGHT_BYTES] },
		{ 0 },
	};
	const struct collapser collapser = {
		.name = "collapse-ghc",
		.summary =
			"Turn GHC's time and allocation profiles into folded "
			"stacks.",
		.format = FORMAT_GHC,
		.options = options,
		.weights = weight_names,
		.weight_help =
			"ticks, time, alloc, entry or bytes; the default "
			"is ticks if the file has them, or else time",
		.prepare = prepare,
		.parse = parse,
	};

	return collapse_main(&collapser, flags, argc, argv);
}
