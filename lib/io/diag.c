#include "lib/io/diag.h"

#include "lib/base/mem.h"
#include "lib/base/text.h"
#include "lib/os/os.h"

#include <inttypes.h>

#define PROGRESS_AFTER_MS 1000
#define PROGRESS_EVERY_MS 200

static struct state {
	const char *tool;
	bool quiet, terminal;
	uint64_t next_progress;
	size_t progress_width; /* of the line that is showing */
} state = { .tool = "pep-profile" };

void diag_init(const char *tool)
{
	mem_set_tool_name(tool);
	state = (struct state){
		.tool = tool,
		.terminal = os_is_terminal(OS_STDERR),
		.next_progress = os_milliseconds() + PROGRESS_AFTER_MS,
	};
}

void diag_set_quiet(bool quiet)
{
	state.quiet = quiet;
}

bool diag_quiet(void)
{
	return state.quiet;
}

static void erase_progress(struct buf *line)
{
	if (state.progress_width)
		buf_printf(line, "\r%*s\r", (int)state.progress_width, "");
	state.progress_width = 0;
}

/* One write, so that the messages of a pipeline's stages do not mix. */
static void send(struct buf *line)
{
	os_write(OS_STDERR, buf_span(line));
	buf_deinit(line);
}

static PRINTF_LIKE(2, 0) void say(bool usage, const char *format, va_list args)
{
	struct buf text = { 0 }, line = { 0 };

	buf_vprintf(&text, format, args);
	erase_progress(&line);
	buf_printf(&line, "%s: ", state.tool);
	text_clean(&line, buf_span(&text));
	if (usage)
		buf_printf(&line, "\nTry '%s --help'.", state.tool);
	buf_char(&line, '\n');
	send(&line);
	buf_deinit(&text);
}

bool diag_error(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(false, format, args);
	va_end(args);
	return false;
}

void diag_warn(const char *format, ...)
{
	va_list args;

	if (state.quiet)
		return;
	va_start(args, format);
	say(false, format, args);
	va_end(args);
}

int diag_usage(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(true, format, args);
	va_end(args);
	return STATUS_USAGE;
}

void diag_progress(const char *what, uint64_t done, uint64_t total)
{
	struct buf line = { 0 };
	size_t start;

	if (!state.terminal || state.quiet ||
	    os_milliseconds() < state.next_progress)
		return;
	state.next_progress = os_milliseconds() + PROGRESS_EVERY_MS;
	erase_progress(&line);
	start = line.len;
	buf_printf(&line, "%s: ", state.tool);
	/* A line that wrapped could not be erased. */
	text_clean(&line, span_head(span_base_name(span_of(what)), 40));
	if (total && done <= total)
		buf_printf(&line, ": %.0f%%",
			   100.0 * (double)done / (double)total);
	else
		buf_printf(&line, ": %" PRIu64 " MiB", done >> 20);
	state.progress_width = line.len - start;
	send(&line);
}

void diag_progress_end(void)
{
	struct buf line = { 0 };

	erase_progress(&line);
	send(&line);
}
