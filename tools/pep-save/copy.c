#include "copy.h"

#include "lib/base/text.h"
#include "lib/io/companion.h"
#include "lib/io/detect.h"
#include "lib/io/diag.h"
#include "lib/os/output/output.h"

#include <errno.h>

static bool copy_as_text(struct output *out, int fd)
{
	const size_t chunk = (size_t)1 << 16;
	struct buf bytes = { 0 }, text = { 0 };
	struct span rest, line;
	ptrdiff_t got;
	bool ok;

	while ((got = os_read(fd, buf_reserve(&bytes, chunk), chunk)) > 0)
		bytes.len += (size_t)got;
	for (rest = buf_span(&bytes); span_take_until(&rest, '\n', &line);) {
		text_clean(&text, line);
		buf_char(&text, '\n');
	}
	ok = got == 0 && os_write(out->fd, buf_span(&text));
	buf_deinit(&bytes);
	buf_deinit(&text);
	return ok;
}

static bool copy(struct span head, int fd, const char *to, bool private)
{
	struct output out;

	if (output_open(&out, to, private) &&
	    output_close(&out, os_write(out.fd, head) &&
				       (os_is_terminal(out.fd)
						? copy_as_text(&out, fd)
						: output_copy(&out, fd))))
		return true;
	/* A reader that has gone needs no message. */
	if (errno != EPIPE)
		diag_error("cannot write %s: %s",
			   strcmp(to, "-") ? to : "to standard output",
			   strerror(errno));
	return false;
}

bool copy_input(const char *to)
{
	return copy(SPAN(""), OS_STDIN, to, false);
}

static bool copy_file(struct span head, const char *from, const char *to,
		      bool private)
{
	int fd = os_open(from);
	bool ok = fd >= 0 ? copy(head, fd, to, private)
			  : diag_error("%s: %s", from, strerror(errno));

	if (fd >= 0)
		os_close(fd);
	return ok;
}

/* A CPU profile, which is binary and starts with zeros, needs a heading. */
static void add_names(struct buf *head, const char *names, bool is_cpu)
{
	size_t start;

	buf_str(head, "--- symbol\n");
	start = head->len;
	if (os_read_file(names, head) && head->len > start)
		buf_str(head, is_cpu ? "---\n--- profile\n" : "---\n");
	else
		head->len = 0;
}

static bool copy_symbols(const char *from, const char *to)
{
	struct buf old = { 0 }, new = { 0 };
	bool ok;

	samply_symbols_path(&old, from);
	samply_symbols_path(&new, to);
	ok = path_kind(old.ptr) != PATH_FILE || path_kind(to) == PATH_STREAM ||
	     copy_file(SPAN(""), old.ptr, new.ptr, false);
	buf_deinit(&old);
	buf_deinit(&new);
	return ok;
}

bool copy_recording(const char *from, const char *names, const char *to)
{
	struct buf head = { 0 };
	enum format format;
	struct reader in;
	bool ok;

	if (!reader_open(&in, from))
		return false;
	format = format_detect(&in);
	if (names)
		add_names(&head, names,
			  span_find_char(span_head(reader_peek(&in, 1), 1),
					 '\0') == 0);
	reader_close(&in);
	/* perf.data holds kernel addresses, and may hold stack memory. */
	ok = copy_file(buf_span(&head), from, to, format == FORMAT_PERF_DATA) &&
	     (format != FORMAT_SAMPLY || copy_symbols(from, to));
	buf_deinit(&head);
	return ok;
}
