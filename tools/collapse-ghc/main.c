#include "ghc.h"

/* --ticks is --weight ticks. */
struct weight_flag {
	const char *name, **chosen;
};

static const char *set_weight(void *choice, const char *value)
{
	const struct weight_flag *flag = choice;

	(void)value;
	*flag->chosen = flag->name;
	return NULL;
}

static bool prepare(struct collapse *c, void *arg)
{
	const char *flag = *(const char **)arg;

	if (flag && c->weight && strcmp(flag, c->weight) != 0) {
		diag_usage("--%s and --weight %s disagree", flag, c->weight);
		return false;
	}
	if (flag)
		c->weight = flag;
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
	const char *chosen = NULL;
	struct weight_flag flags[WEIGHT_COUNT];
	const struct option_row options[] = {
		{ "time", 0, NULL, "count per mille of the time", set_weight,
		  &flags[WEIGHT_TIME] },
		{ "alloc", 0, NULL, "count per mille of the allocation",
		  set_weight, &flags[WEIGHT_ALLOC] },
		{ "entry", 0, NULL, "count entries into each cost centre",
		  set_weight, &flags[WEIGHT_ENTRY] },
		{ "ticks", 0, NULL, "count ticks; needs +RTS -P, -pa or -pj",
		  set_weight, &flags[WEIGHT_TICKS] },
		{ "bytes", 0, NULL,
		  "count bytes allocated; needs +RTS -P, -pa or -pj",
		  set_weight, &flags[WEIGHT_BYTES] },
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

	for (int i = 0; i < WEIGHT_COUNT; i++)
		flags[i] = (struct weight_flag){ weight_names[i], &chosen };
	return collapse_main(&collapser, &chosen, argc, argv);
}
