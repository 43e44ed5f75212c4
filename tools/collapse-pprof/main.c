#include "dialect.h"

static bool parse(struct collapse *c, struct reader *in, void *arg)
{
	struct pprof *pprof = arg;

	pprof->c = c;
	pprof->in = in;
	return dialect_read(pprof);
}

int main(int argc, char **argv)
{
	struct pprof pprof = { 0 };
	const struct option_row options[] = {
		{ "all-frames", 0, NULL,
		  "keep the allocator's frames, and those that the profile "
		  "asks to drop",
		  option_flag, &pprof.all_frames },
		{ "addresses", 0, NULL,
		  "give a profile.proto's frames their addresses rather than "
		  "their lines",
		  option_flag, &pprof.addresses },
		{ "mark-inlined", 0, NULL,
		  "end the names of a profile.proto's inlined calls with _[i]",
		  option_flag, &pprof.mark_inlined },
		{ 0 },
	};
	const struct collapser collapser = {
		.name = "collapse-pprof",
		.summary = "Fold the profiles of gperftools, Go and pprof into "
			   "stacks.",
		.format = FORMAT_PPROF,
		.options = options,
		.weight_help = "a sample type of the profile, such as samples, "
			       "cpu, inuse_space, alloc_objects or delay; the "
			       "default is pprof's",
		.parse = parse,
	};

	return collapse_main(&collapser, &pprof, argc, argv);
}
