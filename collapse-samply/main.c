#include "parse.h"

int main(int argc, char **argv)
{
	static const char *const weights[] = { "samples", NULL };
	struct samply_options o = { 0 };
	const struct option_row options[] = {
		{ "syms", 0, "FILE",
		  "take saved symbols from FILE, not from the .syms.json "
		  "beside the profile",
		  option_string, &o.syms },
		{ "pid", 0, NULL, "add the process id to the thread's frame",
		  option_flag, &o.pid },
		{ "tid", 0, NULL,
		  "add the process and thread ids to the thread's frame",
		  option_flag, &o.tid },
		{ "processes", 0, NULL,
		  "start each stack with its process's program", option_flag,
		  &o.processes },
		{ "program", 0, "NAME",
		  "the same, but not for the processes that run NAME",
		  option_string, &o.program },
		{ "attached", 0, NULL,
		  "the files are of processes that were attached to at once",
		  option_flag, &o.attached },
		{ "after-exec", 0, NULL,
		  "leave out what the first process did before its exec",
		  option_flag, &o.after_exec },
		{ "wall", 0, NULL,
		  "count nanoseconds, and end waiting stacks in [waiting]",
		  option_flag, &o.wall },
		{ "kernel", 0, NULL, "mark kernel frames with _[k]",
		  option_flag, &o.kernel },
		{ "jit", 0, NULL, "mark JIT frames with _[j]", option_flag,
		  &o.jit },
		{ 0 },
	};
	const struct collapser collapser = {
		.name = "collapse-samply",
		.summary = "Turn samply profiles into folded stacks.",
		.format = FORMAT_SAMPLY,
		.options = options,
		.weights = weights,
		.weight_help = "samples, the only choice",
		.has_times = true,
		.parse = samply_parse,
	};

	return collapse_main(&collapser, &o, argc, argv);
}
