#include "guess.h"
#include "lib/os/os.h"

static bool refuse(struct reader *in)
{
	const char *foreign = format_foreign(in);
	struct buf known = { 0 };

	if (foreign)
		return reader_fail(in, "this is %s", foreign);
	if (!span_trim(reader_peek(in, 1)).len)
		return reader_fail(in, "the input is empty");
	for (enum format f = FORMAT_UNKNOWN + 1; f < FORMAT_COUNT; f++)
		buf_printf(&known, "%s%s", known.len ? ", " : "",
			   format_name(f));
	reader_fail(in, "unknown format; those known are %s",
		    buf_string(&known));
	buf_deinit(&known);
	return false;
}

static bool can_reopen(const char *path)
{
	int fd = strcmp(path, "-") != 0 ? os_open_regular(path) : -1;

	if (fd >= 0)
		os_close(fd);
	/* On some systems /dev/stdin and its like share our file offset. */
	return fd >= 0 && !span_starts(span_of(path), "/dev/fd/") &&
	       strcmp(path, "/dev/stdin") != 0;
}

bool input_init(struct input *input, const char *path)
{
	bool ok;

	*input = (struct input){ .path = path };
	if (!reader_open(&input->reader, path))
		return false;
	input->format = format_detect(&input->reader);
	ok = !input->reader.failed && (input->format || refuse(&input->reader));
	input->piped = !can_reopen(path);
	if (!input->piped)
		reader_close(&input->reader);
	return ok;
}

void input_deinit(struct input *input)
{
	if (input->piped)
		reader_close(&input->reader);
}
