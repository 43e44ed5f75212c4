#include "data_script.h"

#include "lib/os.h"

#include <errno.h>

/* perf must be able to seek, so what is piped or compressed is copied. */
static int copy_input(struct reader *in, struct buf *path)
{
	int fd = os_open_scratch(path);
	bool written = fd >= 0;
	struct span bytes;

	while (written && (bytes = reader_peek(in, 1)).len) {
		written = os_write(fd, bytes);
		reader_consume(in, bytes.len);
	}
	if (!written)
		reader_fail(in,
			    "cannot make a copy for perf to read: %s; set "
			    "TMPDIR, or name an uncompressed file",
			    strerror(errno));
	return fd;
}

/* With "./" before a relative path, perf cannot take it for anything else. */
static void name_input(const struct data_file *file, struct buf *path)
{
	struct span name = span_of(file->in->path);

	if (!span_starts(name, "/"))
		buf_str(path, "./");
	if (file->in_folder)
		name.len -= span_base_name(name).len;
	buf_add(path, name);
}

static bool parse_output(struct collapse *c, int fd,
			 struct perf_options *options)
{
	struct reader *in = c->in, text;
	int locations = c->locations;
	struct buf name = { 0 };
	bool ok;

	buf_printf(&name, "%s, as perf script prints it", in->name);
	reader_init_fd(&text, buf_string(&name), fd);
	c->in = &text;
	c->locations = collapse_locations(c, true);
	ok = !reader_peek(&text, 1).len || perf_text_parse(c, &text, options);
	c->locations = locations;
	c->in = in;
	ok &= reader_close(&text);
	buf_deinit(&name);
	return ok;
}

static bool run_perf(struct collapse *c, const char *perf, const char *input,
		     struct perf_options *options)
{
	/* We demangle, so that names read as they do in other recordings. */
	const char *const argv[] = {
		perf,
		"script",
		"-i",
		input,
		"--force",
		"--no-inline",
		"--ns",
		"--no-demangle",
		"--show-mmap-events",
		"--show-task-events",
		"--show-lost-events",
		"-F",
		"+pid",
		NULL,
	};
	struct os_child child;
	int status;
	bool ok;

	if (!os_spawn(&child, argv,
		      OS_PIPE_OUT | (diag_quiet() ? OS_SILENT : 0)))
		return reader_fail(c->in, "cannot run %s: %s", perf,
				   strerror(errno));
	ok = parse_output(c, child.out, options);
	status = os_wait(&child);
	if (ok && status)
		return reader_fail(c->in,
				   "perf script could not read it, and ended "
				   "with status %d",
				   status);
	return ok;
}

bool data_script_parse(struct collapse *c, struct data_file *file,
		       struct perf_options *options)
{
	struct buf perf = { 0 }, input = { 0 };
	struct reader *in = file->in;
	int copy = -1;
	bool ok;

	if (!os_find_program(&perf, "perf"))
		reader_fail(in,
			    "perf is needed to read this recording, which has "
			    "%s, and is not on PATH; install it, or run perf "
			    "script where it was made",
			    file->needs_perf);
	else if (reader_is_plain_file(in))
		name_input(file, &input);
	else if (file->in_folder)
		reader_fail(in, "this recording has %s; give its path",
			    file->needs_perf);
	else
		copy = copy_input(in, &input);
	ok = !in->failed &&
	     run_perf(c, buf_string(&perf), buf_string(&input), options);
	if (copy >= 0)
		os_close(copy);
	buf_deinit(&perf);
	buf_deinit(&input);
	return ok;
}
