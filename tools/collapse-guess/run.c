#include <errno.h>

#include "guess.h"
#include "lib/base/mem.h"
#include "lib/folded/folded.h"
#include "lib/os/os.h"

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

static void push_options(struct strings *argv, const struct settings *s,
			 enum format format, bool summed)
{
	push_flag(argv, "--quiet", diag_quiet());
	if (format == FORMAT_FOLDED)
		push_flag(argv, "--no-locations", s->locations == 0);
	/* Folded stacks and SVGs are already collapsed, and take no options. */
	if (format == FORMAT_FOLDED || format == FORMAT_SVG) {
		push_flag(argv, "--meta",
			  format == FORMAT_SVG && (s->meta || summed));
		return;
	}
	push_value(argv, "--weight", s->weight);
	push_value(argv, "--from", s->from);
	push_value(argv, "--to", s->to);
	push_flag(argv, "--meta", s->meta || summed);
	push_flag(argv, "--locations", s->locations == 1);
	push_flag(argv, "--no-locations", s->locations == 0);
	push_flag(argv, "--no-threads", s->no_threads);
	push_flag(argv, "--idle", s->idle);
	push_flag(argv, "--no-demangle", s->no_demangle);
	push_flag(argv, "--time-order", s->time_order);
	push_flag(argv, "--verbose", s->verbose);
	if (format == FORMAT_PERF || format == FORMAT_PERF_DATA)
		push_value(argv, "--nthreads", s->nthreads);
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
		   struct profile *sum)
{
	struct reader stacks;
	bool ok;

	reader_init_fd(&stacks, name, child->out);
	ok = !reader_peek(&stacks, 1).len ||
	     folded_read(sum, &stacks, FOLDED_LOCATIONS | FOLDED_PAIRS);
	return reader_close(&stacks) && ok;
}

static int run(const char *const *argv, struct input *input,
	       struct profile *sum)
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

int run_tool(const struct settings *settings, struct input *inputs,
	     size_t count, struct profile *sum)
{
	const char *tool = format_tool(inputs->format);
	struct strings argv = { 0 };
	struct buf path = { 0 };
	int status = STATUS_FAILED;

	if (os_find_sibling(&path, tool)) {
		strings_push(&argv, buf_string(&path));
		push_options(&argv, settings, inputs->format, sum);
		strings_push(&argv, "--");
		for (size_t i = 0; i < count; i++)
			strings_push(&argv,
				     inputs[i].piped ? "-" : inputs[i].path);
		strings_push(&argv, NULL);
		status = run(argv.at, inputs, sum);
	} else {
		diag_error("%s: this is %s, but %s is not installed beside "
			   "collapse-guess",
			   inputs->path, format_description(inputs->format),
			   tool);
	}
	free(argv.at);
	buf_deinit(&path);
	return status;
}
