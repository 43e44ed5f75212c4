#include "parse.h"

int main(int argc, char **argv)
{
	const struct collapser collapser = {
		.name = "collapse-heaptrack",
		.summary = "Turn heaptrack's recordings into folded stacks.",
		.format = FORMAT_HEAPTRACK,
		.weights = heap_weights,
		.weight_help = "bytes at the peak (peak, the default), leaked, "
			       "allocated, or allocations",
		.has_times = true,
		.prepare = heaptrack_prepare,
		.parse = heaptrack_parse,
	};

	return collapse_main(&collapser, NULL, argc, argv);
}
