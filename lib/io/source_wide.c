/* The layer of a source that turns UTF-16 and UTF-32 into UTF-8. */
#include "lib/base/mem.h"
#include "lib/base/text.h"
#include "lib/io/source.h"

#define REPLACEMENT 0xfffd
#define BYTE_ORDER_MARK 0xfeff
/* So many ASCII characters in a row show an encoding that has no mark. */
#define EVIDENCE ((size_t)16)

struct encoding {
	size_t width;
	bool big_endian;
};

struct wide {
	struct source source;
	struct encoding encoding;
	struct buf text;
	size_t at;
};

static uint32_t unit_at(struct encoding e, struct span bytes, size_t at)
{
	uint32_t unit = 0;

	for (size_t i = 0; i < e.width; i++) {
		size_t place = e.big_endian ? i : e.width - 1 - i;

		unit = unit << 8 | (unsigned char)bytes.ptr[at + place];
	}
	return unit;
}

static bool is_surrogate(uint32_t unit)
{
	return unit >= 0xd800 && unit <= 0xdfff;
}

/* Decodes what is at hand, but for a pair whose second half may yet come. */
static void decode(struct wide *wide)
{
	struct encoding e = wide->encoding;
	struct span in = source_peek(wide->source.below, 4);
	size_t at = 0;

	while (in.len - at >= e.width && (in.len - at >= 4 || in.len < 4)) {
		uint32_t code = unit_at(e, in, at);

		at += e.width;
		if (e.width == 2 && (code & 0xfc00) == 0xd800 &&
		    in.len - at >= 2 &&
		    (unit_at(e, in, at) & 0xfc00) == 0xdc00) {
			code = 0x10000 + ((code & 0x3ff) << 10 |
					  (unit_at(e, in, at) & 0x3ff));
			at += 2;
		}
		if (is_surrogate(code) || code > 0x10ffff)
			code = REPLACEMENT;
		text_encode(&wide->text, code);
	}
	source_consume(wide->source.below, at);
	/* A line feed appended by a tool that knows only bytes does no harm. */
	if (!at && in.len && !span_is(in, "\n"))
		wide->source.problem = "the text ends within a character";
}

static size_t pull_wide(struct source *source, char *to, size_t len)
{
	struct wide *wide = (struct wide *)source;
	struct span part;

	if (wide->at == wide->text.len) {
		wide->at = wide->text.len = 0;
		decode(wide);
	}
	part = span_head(span_from(buf_span(&wide->text), wide->at), len);
	memcpy(to, part.ptr, part.len);
	wide->at += part.len;
	return part.len;
}

static void release_wide(struct source *source)
{
	buf_deinit(&((struct wide *)source)->text);
}

static bool is_encoded(struct span head, struct encoding e)
{
	size_t units = span_head(head, EVIDENCE * e.width).len / e.width;

	if (units && unit_at(e, head, 0) == BYTE_ORDER_MARK)
		return true;
	for (size_t i = 0; i < units; i++) {
		uint32_t unit = unit_at(e, head, i * e.width);

		if (unit > '~' || (unit < ' ' && !char_is_space((char)unit)))
			return false;
	}
	return units >= 3;
}

struct source *source_transcode(struct source *below)
{
	/* UTF-32's mark starts with UTF-16's. */
	static const struct encoding encodings[] = {
		{ 4, false },
		{ 4, true },
		{ 2, false },
		{ 2, true },
	};
	struct span head = source_peek(below, EVIDENCE * 4);

	for (size_t i = 0; i < COUNT_OF(encodings); i++) {
		struct wide *wide;

		if (!is_encoded(head, encodings[i]))
			continue;
		wide = mem_alloc(1, sizeof *wide);
		wide->source.pull = pull_wide;
		wide->source.release = release_wide;
		wide->source.below = below;
		wide->encoding = encodings[i];
		return &wide->source;
	}
	return below;
}
