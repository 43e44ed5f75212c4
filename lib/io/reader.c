#include "lib/io/reader.h"

#include "lib/base/mem.h"
#include "lib/base/text.h"
#include "lib/io/diag.h"
#include "lib/io/source.h"
#include "lib/os/os.h"

#include <errno.h>
#include <inttypes.h>

/* Small enough that what was read is still in the cache when it is parsed. */
#define STEP ((size_t)1 << 17)
#define LEAST_MAPPED ((size_t)1 << 20)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static void init(struct reader *in, const char *name, struct source *source)
{
	/* Twice, for a profile.proto that a server compressed once more. */
	source = source_decompress(source_decompress(source));
	source = source_transcode(source);
	if (span_starts(source_peek(source, 3), BYTE_ORDER_MARK))
		source_consume(source, 3);
	*in = (struct reader){ .name = name, .source = source };
}

static bool refuse_folder(const char *path)
{
	struct buf inner = { 0 };
	struct span bytes;
	bool perf;

	buf_printf(&inner, "%s/data", path);
	perf = os_map(buf_string(&inner), &bytes);
	if (perf) {
		perf = span_starts(bytes, "PERFILE2");
		os_unmap(bytes);
	}
	if (perf)
		diag_error("%s: is the folder of perf record --threads; give "
			   "%s instead",
			   path, inner.ptr);
	else
		diag_error("%s: %s", path, strerror(EISDIR));
	buf_deinit(&inner);
	return false;
}

bool reader_open(struct reader *in, const char *path)
{
	int fd;

	if (strcmp(path, "-") == 0) {
		reader_init_fd(in, "standard input", OS_STDIN);
		return true;
	}
	fd = os_open(path);
	if (fd < 0 && errno == EISDIR)
		return refuse_folder(path);
	if (fd < 0)
		return diag_error("%s: %s", path, strerror(errno));
	init(in, path, source_from_fd(fd, true));
	in->path = path;
	return true;
}

void reader_init_fd(struct reader *in, const char *name, int fd)
{
	init(in, name, source_from_fd(fd, false));
}

void reader_init_memory(struct reader *in, const char *name, struct span bytes)
{
	init(in, name, source_from_memory(bytes));
}

bool reader_is_plain_file(struct reader *in)
{
	return in->path && !in->source->below && in->source->size;
}

static struct span ahead(const struct reader *in)
{
	return span_from(buf_span(&in->data), in->at);
}

static void replace_returns(char *bytes, size_t len)
{
	for (size_t i = 0; i < len; i++)
		if (bytes[i] == '\r')
			bytes[i] = '\n';
}

static size_t pull(struct reader *in, char *to, size_t len)
{
	const struct source *file = source_bottom(in->source);
	size_t got = in->ended ? 0 : source_read(in->source, to, len);

	if (in->old_mac)
		replace_returns(to, got);
	if (got) {
		diag_progress(in->name, file->pulled, file->size);
		return got;
	}
	in->ended = true;
	if (source_problem(in->source)) {
		in->line = 0;
		reader_fail(in, "%s", source_problem(in->source));
	}
	return 0;
}

/* Reads more, keeping what is ahead. False at the end of input. */
static bool fill(struct reader *in)
{
	struct span kept = ahead(in);
	size_t got;

	if (in->ended)
		return false;
	if (in->at && in->at >= kept.len) {
		memcpy(in->data.ptr, kept.ptr, kept.len);
		in->data.len = kept.len;
		in->at = in->last_len = 0;
	}
	got = pull(in, buf_reserve(&in->data, STEP), STEP);
	in->data.len += got;
	return got > 0;
}

struct span reader_peek_slow(struct reader *in, size_t want)
{
	while (ahead(in).len < want && fill(in))
		;
	return in->failed ? SPAN("") : ahead(in);
}

size_t reader_read(struct reader *in, char *to, size_t len)
{
	struct span part = span_head(reader_peek(in, 0), len);
	size_t done = part.len, got = 1;

	memcpy(to, part.ptr, part.len);
	in->at += part.len;
	while (done < len && got) {
		got = pull(in, to + done, len - done);
		done += got;
	}
	in->offset += done;
	return in->failed ? 0 : done;
}

/* Copying a large file, and clearing the pages for it, takes far longer. */
static bool map_rest(struct reader *in, struct span *all)
{
	struct source *file = in->source;
	uint64_t given = file->pulled - (file->ahead.len - file->ahead_at) -
			 ahead(in).len;

	if (!reader_is_plain_file(in) || in->ended || in->old_mac ||
	    file->size < LEAST_MAPPED || file->size > READER_MAX_SLURP ||
	    !source_map(file, &in->mapped))
		return false;
	*all = span_from(in->mapped, (size_t)given);
	in->at = in->data.len;
	in->last_len = 0;
	in->offset += all->len;
	in->ended = true;
	return true;
}

bool reader_slurp(struct reader *in, struct span *all)
{
	uint64_t size = in->source->size;

	if (map_rest(in, all))
		return true;
	if (size <= READER_MAX_SLURP && size > in->data.len)
		buf_reserve(&in->data, (size_t)size - in->data.len + STEP);
	/* Grow only to the limit: doubling could exhaust memory first. */
	if (size <= READER_MAX_SLURP &&
	    reader_peek(in, READER_MAX_SLURP / 2).len >= READER_MAX_SLURP / 2) {
		in->data.cap = in->data.len + READER_MAX_SLURP / 2 + 2 * STEP;
		in->data.ptr = mem_resize(in->data.ptr, in->data.cap, 1);
	}
	if (size > READER_MAX_SLURP ||
	    reader_peek(in, READER_MAX_SLURP + 1).len > READER_MAX_SLURP)
		reader_fail(in,
			    "larger than the limit of 1 GiB for this format");
	if (in->failed)
		return false;
	buf_string(&in->data);
	*all = ahead(in);
	reader_consume(in, all->len);
	return true;
}

/* Looks at a fixed length, so that a pipe and a file give the same result. */
void reader_expect_text(struct reader *in)
{
	struct span head;

	if (in->text)
		return;
	in->text = true;
	head = span_head(reader_peek(in, STEP), STEP);
	if (span_find_char(head, '\n') != SPAN_NONE ||
	    span_find_char(head, '\r') >= (head.len < STEP ? STEP : STEP - 1))
		return;
	in->old_mac = true;
	replace_returns(in->data.ptr + in->at, ahead(in).len);
}

/* The length of the next line with its LF, or of all the rest. */
static size_t find_line(struct reader *in)
{
	size_t searched = 0;

	do {
		struct span text = ahead(in);
		const char *end =
			memchr(text.ptr + searched, '\n', text.len - searched);

		if (end)
			return (size_t)(end - text.ptr) + 1;
		searched = text.len;
	} while (searched <= READER_MAX_LINE + 1 && fill(in));
	return searched;
}

bool reader_next(struct reader *in, struct span *line)
{
	struct span text;
	size_t len;

	if (!in->text)
		reader_expect_text(in);
	len = find_line(in);
	if (!len || in->failed)
		return false;
	text = span_head(ahead(in), len);
	reader_consume(in, len);
	in->last_len = len;
	in->line++;
	in->lines++;
	in->unterminated = !span_take_last(&text, "\n");
	while (text.len && text.ptr[text.len - 1] == '\r')
		text.len--;
	if (text.len > READER_MAX_LINE)
		return reader_fail(in, "the line is longer than the limit of "
				       "128 MiB");
	if (text.len > 7 && !(text.ptr[4] && text.ptr[5]) &&
	    source_is_wide(text))
		return reader_fail(in, "UTF-16 was appended here, as "
				       "PowerShell's >> does; save all of the "
				       "file as UTF-8");
	/* Concatenated files may each start with a byte order mark. */
	if (text.len && text.ptr[0] == BYTE_ORDER_MARK[0])
		span_take(&text, BYTE_ORDER_MARK);
	*line = text;
	return true;
}

bool reader_next_spaced(struct reader *in, struct span *line)
{
	if (!reader_next(in, line))
		return false;
	*line = text_plain_spaces(&in->spaced, *line);
	return true;
}

static PRINTF_LIKE(3, 0) void describe(struct buf *out, const struct reader *in,
				       const char *format, va_list args)
{
	buf_str(out, in->name);
	if (in->line)
		buf_printf(out, ":%" PRIu64, in->line);
	buf_str(out, ": ");
	buf_vprintf(out, format, args);
}

static bool last_line_is_binary(const struct reader *in)
{
	for (size_t i = in->at - in->last_len; i < in->at; i++)
		if ((unsigned char)in->data.ptr[i] < '\t')
			return true;
	return false;
}

bool reader_refuse_binary(struct reader *in)
{
	if (in->binary_lines <= in->lines / 2)
		return true;
	in->line = 0;
	return reader_fail(in, "is binary data of no known format");
}

void reader_skip(struct reader *in, const char *format, ...)
{
	va_list args;

	if (in->failed)
		return;
	va_start(args, format);
	if (in->skipped < READER_SKIPS_SHOWN)
		describe(&in->notes[in->skipped], in, format, args);
	va_end(args);
	in->skipped++;
	in->binary_lines += last_line_is_binary(in);
}

static void report_skips(struct reader *in)
{
	if (!in->notes[0].len)
		return;
	for (size_t i = 0; i < READER_SKIPS_SHOWN; i++) {
		if (in->notes[i].len)
			diag_warn("%s; line skipped",
				  buf_string(&in->notes[i]));
		buf_deinit(&in->notes[i]);
	}
	if (in->skipped > READER_SKIPS_SHOWN)
		diag_warn("%s: skipped %" PRIu64 " more damaged line%s",
			  in->name, in->skipped - READER_SKIPS_SHOWN,
			  in->skipped - READER_SKIPS_SHOWN > 1 ? "s" : "");
}

void reader_warn(struct reader *in, const char *format, ...)
{
	struct buf text = { 0 };
	va_list args;

	if (in->failed)
		return;
	va_start(args, format);
	describe(&text, in, format, args);
	va_end(args);
	diag_warn("%s", buf_string(&text));
	buf_deinit(&text);
}

void reader_caution(struct reader *in, const char *kind, const char *format,
		    ...)
{
	struct caution *caution = in->cautions;
	struct buf text = { 0 };
	va_list args;

	va_start(args, format);
	buf_vprintf(&text, format, args);
	va_end(args);
	reader_warn(in, "%s", buf_string(&text));
	while (caution < in->cautions + READER_CAUTIONS - 1 && caution->kind &&
	       strcmp(caution->kind, kind) != 0)
		caution++;
	if (caution->kind)
		buf_deinit(&text);
	else
		*caution = (struct caution){ kind, text };
}

bool reader_fail(struct reader *in, const char *format, ...)
{
	struct buf text = { 0 };
	va_list args;

	if (in->failed)
		return false;
	in->failed = in->ended = true;
	report_skips(in);
	va_start(args, format);
	describe(&text, in, format, args);
	va_end(args);
	diag_error("%s", buf_string(&text));
	buf_deinit(&text);
	return false;
}

bool reader_close(struct reader *in)
{
	diag_progress_end();
	report_skips(in);
	for (size_t i = 0; i < READER_CAUTIONS; i++)
		buf_deinit(&in->cautions[i].text);
	source_free(in->source);
	os_unmap(in->mapped);
	buf_deinit(&in->data);
	buf_deinit(&in->spaced);
	in->source = NULL;
	return !in->failed;
}
