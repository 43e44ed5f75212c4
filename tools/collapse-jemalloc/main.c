#include "parse.h"

int main(int argc, char **argv)
{
	bool all_frames = false;
	const struct option_row options[] = {
		{ "all-frames", 0, NULL,
		  "keep the allocator's own frames, which end each stack",
		  option_flag, &all_frames },
		{ 0 },
	};
	const struct collapser collapser = {
		.name = "collapse-jemalloc",
		.summary = "Turn jemalloc's heap profiles into folded stacks.",
		.format = FORMAT_JEMALLOC,
		.options = options,
		.weights =
			(const char *const[]){ "inuse_space", "inuse_objects",
					       "alloc_space", "alloc_objects",
					       NULL },
		.weight_help = "inuse_space (the default), inuse_objects, "
			       "alloc_space or alloc_objects",
		.parse = jemalloc_parse,
	};

	return collapse_main(&collapser, &all_frames, argc, argv);
}
