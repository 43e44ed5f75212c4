#include "perf.h"

#include "lib/folded/folded.h"
#include "lib/names/names.h"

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

static bool prepare(struct collapse *c, void *arg)
{
	struct perf_options *options = arg;

	options->inlines |= options->context;
	if (!options->inlines)
		return true;
	if (c->locations > 0) {
		diag_usage("--inline turns locations into names, so it does "
			   "not go with --locations");
		return false;
	}
	c->locations = 1;
	options->resolve.lines = options->resolve.colon_lines =
		options->context;
	options->resolve.demangle = !(c->name_flags & NAME_NO_DEMANGLE);
	return true;
}

static bool parse(struct collapse *c, struct reader *in, void *arg)
{
	if (format_detect(in) == FORMAT_PERF_DATA)
		return perf_data_parse(c, in, arg);
	return perf_text_parse(c, in, arg);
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

	if (options->inlines) {
		if (!resolve_profile(&c->profile, &options->resolve))
			return STATUS_FAILED;
		flags = c->meta ? FOLDED_META : 0;
	}
	if (options->skip_after.len)
		skip_after(c, options);
	return folded_print(&c->profile, flags);
}

int main(int argc, char **argv)
{
	static const char *const weights[] = { "period", "samples", NULL };
	struct perf_options o = { .resolve = RESOLVE_DEFAULTS };
	const struct option_row options[] = {
		{ "pid", 0, NULL, "add the process id to each root frame",
		  option_flag, &o.pid },
		{ "tid", 0, NULL, "add the process and thread ids", option_flag,
		  &o.tid },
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
		.weight_help = "period (the default) or samples",
		.has_times = true,
		.prepare = prepare,
		.parse = parse,
		.print = print,
	};
	int status = collapse_main(&collapser, &o, argc, argv);

	free(o.skip_after.at);
	buf_deinit(&o.first_event);
	return status;
}
