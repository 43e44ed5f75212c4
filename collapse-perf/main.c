#include "perf.h"

#include "lib/folded/folded.h"
#include "lib/names/names.h"
#include "lib/os/output/output.h"

static const char *mark_all(void *target, const char *value)
{
	struct perf_options *options = target;

	(void)value;
	options->kernel = options->jit = true;
	return NULL;
}

static const char *set_threads(void *target, const char *value)
{
	if (option_u64(target, value) || !*(uint64_t *)target)
		return "a whole number from 1";
	return NULL;
}

static bool check_options(struct collapse *c,
			  const struct perf_options *options)
{
	const char *problem = NULL;

	if (options->wall && (options->event_filter || perf_counts_samples(c)))
		problem = "--wall counts nanoseconds, so it does not go with "
			  "--event-filter or --weight samples";
	else if (options->save_chains &&
		 path_kind(options->save_chains) == PATH_STREAM)
		problem = "--save-chains needs the name of a file, not a pipe "
			  "or a device";
	else if (options->inlines && c->locations > 0)
		problem = "--inline turns locations into names, so it does not "
			  "go with --locations";
	if (problem)
		diag_usage("%s", problem);
	return !problem && resolve_check_options(&options->resolve);
}

static bool prepare(struct collapse *c, void *arg)
{
	struct perf_options *options = arg;

	options->inlines |= options->context;
	if (!check_options(c, options))
		return false;
	options->started = os_milliseconds() * 1000000;
	if (options->wall)
		c->weight = "period";
	if (!options->inlines)
		return true;
	c->locations = 1;
	options->resolve.lines = options->resolve.colon_lines =
		options->context;
	options->resolve.demangle = !(c->name_flags & NAME_NO_DEMANGLE);
	return true;
}

static bool parse(struct collapse *c, struct reader *in, void *arg)
{
	struct perf_options *options = arg;

	if (options->save_chains && options->inputs++)
		return reader_fail(in, "--save-chains takes one recording");
	if (options->save_chains && in->path &&
	    path_same(in->path, options->save_chains))
		return reader_fail(in, "--save-chains would replace the "
				       "recording itself; give another name");
	if (format_detect(in) == FORMAT_PERF_DATA)
		return perf_data_parse(c, in, options);
	if (options->wall || options->save_chains)
		return reader_fail(
			in, "is perf's text, and %s needs perf.data itself",
			options->wall ? "--wall" : "--save-chains");
	return perf_text_parse(c, in, options);
}

/* "work:a.c:9" for "work", but not "work::step:a.c:9". */
static bool is_line_of(struct span frame, const char *function)
{
	size_t colon;

	if (!span_take(&frame, function) || !span_take(&frame, ":"))
		return false;
	colon = span_find_last(frame, ':');
	return colon != SPAN_NONE && frame.ptr[0] != ':' &&
	       span_is_digits(span_from(frame, colon + 1));
}

static void add_lines_of(struct strings *names, struct profile *profile,
			 const char *function)
{
	for (uint32_t i = 0; i < profile->frame_count; i++) {
		struct span name = profile_name(profile, i);

		if (is_line_of(name_unmarked(name), function))
			option_strings(names, profile_string(profile, name));
	}
}

/* A symbol may be given as perf prints it, or as its frame is named. */
static void skip_after(struct collapse *c, const struct perf_options *options)
{
	struct strings names = { 0 };
	struct buf name = { 0 };

	for (size_t i = 0; i < options->skip_after.len; i++) {
		const char *function;

		name.len = 0;
		name_from_symbol(&name, span_of(options->skip_after.at[i]),
				 c->name_flags);
		function = profile_string(&c->profile, buf_span(&name));
		option_strings(&names, function);
		if (options->srcline || options->context)
			add_lines_of(&names, &c->profile, function);
	}
	buf_deinit(&name);
	profile_drop_callers(&c->profile, names.at, names.len);
	free(names.at);
}

static int print(struct collapse *c, unsigned flags, void *arg)
{
	const struct perf_options *options = arg;
	int status;

	if (options->inlines) {
		if (!resolve_profile(&c->profile, &options->resolve))
			return STATUS_FAILED;
		flags = c->meta ? FOLDED_META : 0;
	}
	if (options->skip_after.len)
		skip_after(c, options);
	status = folded_print(&c->profile, flags);
	return options->unsaved ? STATUS_FAILED : status;
}

int main(int argc, char **argv)
{
	static const char *const weights[] = { "period", "samples", "auto",
					       NULL };
	struct perf_options o = { .resolve = RESOLVE_DEFAULTS };
	const struct option_row options[] = {
		{ "pid", 0, NULL, "add the process id to each root frame",
		  option_flag, &o.pid },
		{ "tid", 0, NULL, "add the process and thread ids", option_flag,
		  &o.tid },
		{ "processes", 0, NULL,
		  "start each stack with its process's program", option_flag,
		  &o.processes },
		{ "program", 0, "NAME",
		  "the same, but not for processes that run this program",
		  option_string, &o.program },
		{ "kernel", 0, NULL, "mark kernel frames with _[k]",
		  option_flag, &o.kernel },
		{ "jit", 0, NULL, "mark JIT frames with _[j]", option_flag,
		  &o.jit },
		{ "all", 0, NULL, "both --kernel and --jit", mark_all, &o },
		{ "addrs", 0, NULL,
		  "show the address of a frame with no symbol", option_flag,
		  &o.addrs },
		{ "event-filter", 0, "EVENT",
		  "count this event instead of the first one", option_string,
		  &o.event_filter },
		{ "skip-after", 0, "SYMBOL",
		  "drop the callers of this function; repeatable",
		  option_strings, &o.skip_after },
		{ "srcline", 0, NULL,
		  "add :FILE:LINE from the text of perf script -F +srcline",
		  option_flag, &o.srcline },
		{ "inline", 0, NULL, "add inlined frames, as symbolize does",
		  option_flag, &o.inlines },
		{ "context", 0, NULL, "as --inline, and add :FILE:LINE",
		  option_flag, &o.context },
		{ "wall", 0, NULL,
		  "count elapsed time, waiting included, from switch records",
		  option_flag, &o.wall },
		{ "after-exec", 0, NULL,
		  "leave out what the first process did before its exec",
		  option_flag, &o.after_exec },
		{ "save-chains", 0, "FILE",
		  "also write a perf.data with call chains in place of stack "
		  "copies",
		  option_string, &o.save_chains },
		{ "debug-dir", 0, "DIR",
		  "also look here for binaries and debug files; repeatable",
		  option_strings, &o.resolve.dirs },
		{ "kallsyms", 0, "FILE",
		  "a copy of the recorded kernel's /proc/kallsyms",
		  option_string, &o.resolve.kallsyms },
		{ "nthreads", 'n', "N",
		  "parse text with N threads (default: one for each core, up "
		  "to 8)",
		  set_threads, &o.threads },
		{ 0 },
	};
	const struct collapser collapser = {
		.name = "collapse-perf",
		.summary = "Turn the text of perf script, or perf.data itself, "
			   "into folded stacks.",
		.format = FORMAT_PERF,
		.options = options,
		.weights = weights,
		.weight_help = "period (the default), samples, or auto: "
			       "samples for CPU time and else period",
		.has_times = true,
		.prepare = prepare,
		.parse = parse,
		.print = print,
	};
	int status = collapse_main(&collapser, &o, argc, argv);

	free(o.skip_after.at);
	free(o.resolve.dirs.at);
	buf_deinit(&o.first_event);
	return status;
}
