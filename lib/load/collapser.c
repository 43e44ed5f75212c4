#include "lib/load/collapser.h"

#include "lib/os/os.h"

#include <errno.h>

static void push_flag(struct strings *argv, const char *name, bool given)
{
	if (given)
		strings_push(argv, name);
}

static void push_value(struct strings *argv, const char *name,
		       const char *value)
{
	if (value) {
		strings_push(argv, name);
		strings_push(argv, value);
	}
}

/* The options by which every format's graph looks alike. */
static void push_defaults(struct strings *argv, enum format format)
{
	bool perf = format == FORMAT_PERF || format == FORMAT_PERF_DATA;

	strings_push(argv, "--meta");
	push_flag(argv, "--kernel", perf || format == FORMAT_SAMPLY);
	push_value(argv, "--weight", perf ? "auto" : NULL);
	push_flag(argv, "--idle", format == FORMAT_SAMPLE);
	push_flag(argv, "--no-modules", format == FORMAT_SAMPLE);
}

/* Of two that disagree, the later one holds. */
static void push_options(struct strings *argv,
			 const struct collapser_options *o, enum format format,
			 bool summed)
{
	bool bare = o->meta == 0;

	push_flag(argv, "--quiet", diag_quiet());
	if (o->defaults)
		push_defaults(argv, format);
	push_flag(argv, "--meta", o->meta == 1 || summed);
	push_flag(argv, "--no-meta", bare && !summed);
	push_flag(argv, "--times", o->times);
	push_flag(argv, "--times-if-any", o->times_if_any);
	push_flag(argv, "--locations",
		  o->locations == 1 || (o->defaults && !bare));
	push_flag(argv, "--no-locations",
		  o->locations == 0 || (o->locations < 0 && bare));
	/* A graph is collapsed already. */
	if (format == FORMAT_SVG)
		return;
	push_value(argv, "--weight", o->weight);
	push_value(argv, "--from", o->from);
	push_value(argv, "--to", o->to);
	push_flag(argv, "--no-threads", o->no_threads);
	push_flag(argv, "--idle", o->idle);
	push_flag(argv, "--no-demangle", o->no_demangle);
	push_flag(argv, "--time-order", o->time_order);
	push_flag(argv, "--verbose", o->verbose);
	if (format == FORMAT_PERF || format == FORMAT_PERF_DATA)
		push_value(argv, "--nthreads", o->nthreads);
}

/* A tool that stops reading has failed, and says why by itself. */
static void feed(struct os_child *child, struct reader *in)
{
	struct span bytes;

	while ((bytes = reader_peek(in, 1)).len && os_write(child->in, bytes))
		reader_consume(in, bytes.len);
	os_close(child->in);
	child->in = -1;
}

/* Every tool reads all of its input before it writes, so nothing deadlocks. */
static bool gather(struct os_child *child, const char *name,
		   struct folded_inputs *sum)
{
	struct reader stacks;
	bool ok;

	reader_init_fd(&stacks, name, child->out);
	ok = !reader_peek(&stacks, 1).len || folded_inputs_read(sum, &stacks);
	return reader_close(&stacks) && ok;
}

static int run(const char *const *argv, struct input *input,
	       struct folded_inputs *sum)
{
	unsigned pipes =
		(input->piped ? OS_PIPE_IN : 0) | (sum ? OS_PIPE_OUT : 0);
	const char *tool = format_tool(input->format);
	struct os_child child;
	bool ok = true;
	int status;

	if (!os_spawn(&child, argv, pipes)) {
		diag_error("cannot run %s: %s", argv[0], strerror(errno));
		return STATUS_FAILED;
	}
	if (input->piped) {
		feed(&child, &input->reader);
		ok = !input->reader.failed;
	}
	if (ok && sum)
		ok = gather(&child,
			    input->piped ? input->reader.name : input->path,
			    sum);
	status = os_wait(&child);
	if (status > STATUS_USAGE)
		diag_error("%s ended with status %d", tool, status);
	if (status == STATUS_USAGE)
		return status;
	return ok && !status ? STATUS_OK : STATUS_FAILED;
}

static int run_tool(const struct collapser_options *options,
		    struct input *inputs, size_t count,
		    struct folded_inputs *sum)
{
	const char *tool = format_tool(inputs->format);
	struct strings argv = { 0 };
	struct buf path = { 0 };
	int status = STATUS_FAILED;

	if (os_find_sibling(&path, tool)) {
		strings_push(&argv, buf_string(&path));
		push_options(&argv, options, inputs->format, sum);
		strings_push(&argv, "--");
		for (size_t i = 0; i < count; i++)
			strings_push(&argv,
				     inputs[i].piped ? "-" : inputs[i].path);
		strings_push(&argv, NULL);
		status = run(argv.at, inputs, sum);
	} else {
		diag_error("%s: this is %s, but %s is not installed beside "
			   "this program",
			   inputs->path, format_description(inputs->format),
			   tool);
	}
	free(argv.at);
	buf_deinit(&path);
	return status;
}

int collapser_print(const struct collapser_options *options,
		    struct input *inputs, size_t count)
{
	return run_tool(options, inputs, count, NULL);
}

int collapser_add(const struct collapser_options *options, struct input *input,
		  struct folded_inputs *sum)
{
	if (input->format > FORMAT_FOLDED)
		return run_tool(options, input, 1, sum);
	if (!input->open)
		input->open = reader_open(&input->reader, input->path);
	return input->open && folded_inputs_read(sum, &input->reader)
		       ? STATUS_OK
		       : STATUS_FAILED;
}
