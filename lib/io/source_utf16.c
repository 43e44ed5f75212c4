/* The layer of a source that converts UTF-16 with a byte order mark to UTF-8.
 */
#include "lib/base/mem.h"
#include "lib/io/source.h"
#include "lib/os/os.h"

/*
 * So many ASCII bytes in a row are 8-bit text. In UTF-16 they would be a
 * hundred ideographs or kana, with no digit, space or line end among them.
 */
#define NARROW_RUN 200

struct utf16 {
	struct source source;
	bool big_endian;
	struct buf text; /* converted, and given out up to `at` */
	size_t at;
	size_t ascii; /* bytes in a row, up to what was last converted */
};

static bool turns_narrow(struct utf16 *u, struct span bytes)
{
	for (size_t i = 0; i < bytes.len && u->ascii < NARROW_RUN; i++)
		u->ascii = (signed char)bytes.ptr[i] > 0 ? u->ascii + 1 : 0;
	return u->ascii == NARROW_RUN;
}

/* Converts the whole characters that the source below has ready. */
static void convert(struct utf16 *u)
{
	struct span in = source_peek(u->source.below, 4);
	size_t len = in.len / 2 * 2;

	/* The first half of a surrogate pair waits for the second. */
	if (len && (in.ptr[len - 1 - u->big_endian] & 0xfc) == 0xd8)
		len -= 2;
	if (turns_narrow(u, span_head(in, len)))
		u->source.problem = "starts as UTF-16, but UTF-8 was appended "
				    "to it; save all of it as UTF-8";
	else if (len &&
		 !os_from_utf16(&u->text, span_head(in, len), u->big_endian))
		u->source.problem = "the UTF-16 text is damaged";
	if (u->source.problem)
		u->text.len = 0;
	source_consume(u->source.below, len);
	/* A line feed appended by a tool that knows only bytes does no harm. */
	if (!len && in.len && !span_is(in, "\n"))
		u->source.problem = "the text ends within a character";
}

static size_t pull_utf16(struct source *source, char *to, size_t len)
{
	struct utf16 *u = (struct utf16 *)source;
	struct span part;

	if (u->at == u->text.len) {
		u->at = u->text.len = 0;
		convert(u);
	}
	part = span_head(span_from(buf_span(&u->text), u->at), len);
	memcpy(to, part.ptr, part.len);
	u->at += part.len;
	return part.len;
}

static void release_utf16(struct source *source)
{
	buf_deinit(&((struct utf16 *)source)->text);
}

bool source_is_wide(struct span text)
{
	struct span head = span_head(text, 12);
	size_t characters = 0;

	for (size_t i = 0; i < head.len; i++) {
		unsigned char c = (unsigned char)head.ptr[i];

		if (c && (c < '\t' || (i && head.ptr[i - 1])))
			return false;
		characters += c != 0;
	}
	return characters >= 3;
}

struct source *source_transcode(struct source *below)
{
	struct span head = source_peek(below, 12);
	bool big_endian = span_starts(head, "\xfe\xff");
	const char *problem = NULL;
	struct utf16 *u;

	if (span_equal(span_head(head, 4), SPAN("\xff\xfe\0\0")) ||
	    span_equal(span_head(head, 4), SPAN("\0\0\xfe\xff")))
		problem = "is UTF-32 text; save it as UTF-8";
	else if (source_is_wide(head))
		problem = "is UTF-16 or UTF-32 text with no byte order mark; "
			  "save it as UTF-8";
	else if (!big_endian && !span_starts(head, "\xff\xfe"))
		return below;
	u = mem_alloc(1, sizeof *u);
	u->source = (struct source){ .pull = pull_utf16,
				     .release = release_utf16,
				     .below = below,
				     .problem = problem,
				     .ended = problem != NULL };
	u->big_endian = big_endian;
	return &u->source;
}
