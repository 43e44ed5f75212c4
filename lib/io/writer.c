#include "lib/io/writer.h"

#include "lib/base/mem.h"
#include "lib/base/text.h"
#include "lib/os/os.h"

#include <errno.h>

void writer_init(struct writer *out)
{
	writer_init_fd(out, OS_STDOUT);
}

void writer_init_fd(struct writer *out, int fd)
{
	*out = (struct writer){
		.data = mem_resize(NULL, WRITER_SIZE, 1),
		.fd = fd,
		.terminal = os_is_terminal(fd),
	};
}

static void send(struct writer *out, struct span bytes)
{
	if (out->terminal)
		diag_progress_end();
	if (!out->error && !os_write(out->fd, bytes))
		out->error = errno;
}

void writer_flush(struct writer *out)
{
	send(out, (struct span){ out->data, out->len });
	out->len = 0;
}

bool writer_close(struct writer *out)
{
	writer_flush(out);
	free(out->data);
	out->data = NULL;
	if (!out->error && !os_finish_output(out->fd))
		out->error = errno;
	if (out->error && out->error != EPIPE)
		diag_error("standard output: %s", strerror(out->error));
	return !out->error;
}

/* Fills the buffer first, as whole blocks are cheaper for files and pipes. */
void writer_add_slow(struct writer *out, struct span bytes)
{
	while (bytes.len) {
		struct span part = span_head(bytes, WRITER_SIZE - out->len);

		memcpy(out->data + out->len, part.ptr, part.len);
		out->len += part.len;
		bytes = span_from(bytes, part.len);
		if (out->len == WRITER_SIZE)
			writer_flush(out);
	}
}

void writer_u64(struct writer *out, uint64_t value)
{
	char digits[20];
	size_t at = sizeof digits;

	do {
		digits[--at] = (char)('0' + value % 10);
		value /= 10;
	} while (value);
	writer_add(out, (struct span){ digits + at, sizeof digits - at });
}

void writer_untrusted(struct writer *out, struct span text)
{
	struct buf clean = { 0 };

	if (!out->terminal) {
		writer_add(out, text);
		return;
	}
	text_clean(&clean, text);
	writer_add(out, buf_span(&clean));
	buf_deinit(&clean);
}

void writer_printf(struct writer *out, const char *format, ...)
{
	struct buf text = { 0 };
	va_list args;

	va_start(args, format);
	buf_vprintf(&text, format, args);
	va_end(args);
	writer_add(out, buf_span(&text));
	buf_deinit(&text);
}
