#include "parse.h"

static bool parse(struct collapse *c, struct reader *in, void *arg)
{
	struct thread *thread = arg;

	thread->c = c;
	return collapse_unit(c, "samples") && parse_dumps(thread, in);
}

int main(int argc, char **argv)
{
	struct thread thread = { 0 };
	const struct option_row options[] = {
		{ "include-tid", 0, NULL,
		  "keep the number that ends a thread's name, as in worker-7",
		  option_flag, &thread.numbers },
		{ 0 },
	};
	const struct collapser collapser = {
		.name = "collapse-jstack",
		.summary = "Fold Java thread dumps into stacks.",
		.format = FORMAT_JSTACK,
		.options = options,
		.weights = (const char *const[]){ "samples", NULL },
		.weight_help = "samples, one for each thread of each dump",
		.has_times = true,
		.parse = parse,
	};
	int status = collapse_main(&collapser, &thread, argc, argv);

	thread_deinit(&thread);
	return status;
}
