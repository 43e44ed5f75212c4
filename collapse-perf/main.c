#include "expand.h"
#include "perf.h"

#include "lib/folded.h"
#include "lib/names.h"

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
	return true;
}

static bool parse(struct collapse *c, struct reader *in, void *arg)
{
	if (format_detect(in) == FORMAT_PERF_DATA)
		return perf_data_parse(c, in, arg);
	return perf_text_parse(c, in, arg);
}

/* A symbol may be given as perf prints it, or as its frame is named. */
static void skip_after(struct collapse *c, const struct strings *symbols)
{
	const char **names = mem_alloc(symbols->len, sizeof *names);
	struct buf name = { 0 };

	for (size_t i = 0; i < symbols->len; i++) {
		name.len = 0;
		name_from_symbol(&name, span_of(symbols->at[i]), c->name_flags);
		names[i] = profile_string(&c->profile, buf_span(&name));
	}
	buf_deinit(&name);
	profile_drop_callers(&c->profile, names, symbols->len);
	free(names);
}

static int print(struct collapse *c, unsigned flags, void *arg)
{
	const struct perf_options *options = arg;

	if (options->inlines) {
		if (!perf_expand(&c->profile, options->context))
			return STATUS_FAILED;
		flags = c->meta ? FOLDED_META : 0;
	}
	if (options->skip_after.len)
		skip_after(c, &options->skip_after);
	return folded_print(&c->profile, flags);
}

int main(int argc, char **argv)
{
	static const char *const weights[] = { "period", "samples", NULL };
	struct perf_options o = { 0 };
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
		{ "inline", 0, NULL, "add inlined frames, through symbolize",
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
