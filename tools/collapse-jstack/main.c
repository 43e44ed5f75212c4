#include "parse.h"

static bool parse(struct collapse *c, struct reader *in, void *arg)
{
	struct dumps dumps = { .thread = arg };
	struct span head = span_trim_left(span_head(reader_peek(in, 64), 64));
	bool json = span_take(&head, "{") &&
		    span_starts(span_trim_left(head), "\"threadDump\"");

	dumps.thread->c = c;
	return collapse_unit(c, "samples") &&
	       (json ? parse_json : parse_text)(&dumps, in) &&
	       dumps_finish(&dumps);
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
