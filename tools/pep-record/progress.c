#include "progress.h"

#include "lib/io/diag.h"
#include "lib/os/job/job.h"

#include <inttypes.h>
#include <stdlib.h>

/* Saves the cursor, goes to a column, erases from there, and comes back. */
static void write_at(unsigned column, const char *text)
{
	struct buf out = { 0 };

	buf_printf(&out, "\0337\033[%uG\033[K%s\0338", column, text);
	os_write(OS_STDERR, buf_span(&out));
	buf_deinit(&out);
}

void progress_show(struct progress *progress, uint64_t done, uint64_t total)
{
	const char *terminal = getenv("TERM");
	struct buf text = { 0 };
	unsigned width;

	if (done == progress->second)
		return;
	progress->second = done;
	if (diag_quiet() || (terminal && !strcmp(terminal, "dumb")) ||
	    !os_terminal_is_free(OS_STDERR))
		return;
	buf_printf(&text, "[recording: %" PRIu64, done);
	if (total)
		buf_printf(&text, " of %" PRIu64, total);
	buf_str(&text, " s]");
	width = os_columns(OS_STDERR);
	if (!width)
		width = 80;
	if (width > text.len) {
		progress->column = width - (unsigned)text.len;
		write_at(progress->column, buf_string(&text));
	}
	buf_deinit(&text);
}

void progress_end(struct progress *progress)
{
	if (progress->column && os_terminal_is_free(OS_STDERR))
		write_at(progress->column, "");
	progress->column = 0;
}
