#include "lib/load/input.h"

#include "lib/os/os.h"

bool input_refuse(struct input *input)
{
	struct reader *in = &input->reader;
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

bool input_open(struct input *input, const char *path)
{
	*input = (struct input){ .path = path };
	input->open = reader_open(&input->reader, path);
	if (!input->open)
		return false;
	input->format = format_detect(&input->reader);
	input->piped = !can_reopen(path);
	return !input->reader.failed;
}

bool input_close(struct input *input)
{
	bool open = input->open;

	input->open = false;
	return !open || reader_close(&input->reader);
}
