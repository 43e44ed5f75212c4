/*
 * The bounds of functions, from .eh_frame. It is a list of frame description
 * entries (FDEs), one for each function, and of the common information entries
 * (CIEs) that say how their addresses are encoded. libdw gives only the range
 * of one rule, and the builds without it need these bounds too.
 */
#include "lib/object/elf_image.h"

#include "lib/base/cursor.h"

enum {
	PT_GNU_EH_FRAME = 0x6474e550,
	/* An encoding is a format in the low bits, and a base in the high. */
	FORMAT_MASK = 0x0f,
	FORMAT_SIGNED = 0x08,
	BASE_HERE = 0x10,
	ENCODING_UNKNOWN = 0xff,
	MAX_AUGMENTATION = 8,
};

/* A section, or as much of the file as follows its start. */
struct region {
	const struct elf_image *image;
	struct span bytes;
	uint64_t vaddr;
};

static struct cursor cursor_in(const struct region *region, size_t at)
{
	struct cursor in = cursor_at(region->bytes, at);

	in.big_endian = region->image->big_endian;
	return in;
}

static uint64_t take_address(const struct region *region, struct cursor *in,
			     unsigned encoding)
{
	uint64_t here =
		region->vaddr + (uint64_t)(in->rest.ptr - region->bytes.ptr);
	unsigned format = encoding & FORMAT_MASK & ~FORMAT_SIGNED;
	unsigned size = format		      ? 1u << (format - 1)
			: region->image->wide ? 8
					      : 4;
	uint64_t value, sign;

	if (size == 1 || size > 8 || encoding & ~(FORMAT_MASK | BASE_HERE)) {
		in->failed = true;
		return 0;
	}
	value = cursor_number(in, size);
	sign = encoding & FORMAT_SIGNED ? UINT64_C(1) << (8 * size - 1) : 0;
	return (value ^ sign) - sign + (encoding & BASE_HERE ? here : 0);
}

/* Each letter of the augmentation, "zPLR", says what data comes next. */
static unsigned encoding_of_cie(const struct region *frames, size_t at)
{
	struct cursor in = cursor_in(frames, at + 8);
	uint64_t version = cursor_number(&in, 1);
	struct span letters =
		bytes_string(span_head(in.rest, MAX_AUGMENTATION), 0);

	cursor_bytes(&in, letters.len + 1);
	if (!span_take(&letters, "z"))
		return letters.len || in.failed ? ENCODING_UNKNOWN : 0;
	cursor_varint(&in); /* the factors for code and data */
	cursor_varint(&in);
	if (version == 1) /* the return address's register */
		cursor_bytes(&in, 1);
	else
		cursor_varint(&in);
	cursor_varint(&in); /* the length of the data */
	for (size_t i = 0; i < letters.len && !in.failed; i++) {
		char letter = letters.ptr[i];
		unsigned encoding = strchr("PLR", letter)
					    ? (unsigned)cursor_number(&in, 1)
					    : 0;

		if (letter == 'R')
			return in.failed ? ENCODING_UNKNOWN : encoding;
		if (letter == 'P')
			take_address(frames, &in, encoding & FORMAT_MASK);
	}
	return in.failed ? ENCODING_UNKNOWN : 0;
}

static void add_functions(const struct region *frames, struct symbols *out)
{
	size_t last_cie = SIZE_MAX, at = 0;
	unsigned encoding = ENCODING_UNKNOWN;

	for (;;) {
		struct cursor in = cursor_in(frames, at);
		uint32_t len = cursor_u32(&in), to_cie;
		struct symbol function = { .name = "" };

		if (!len || len > in.rest.len)
			return;
		in.rest.len = len;
		to_cie = cursor_u32(&in);
		if (to_cie && to_cie <= at + 4) {
			if (at + 4 - to_cie != last_cie) {
				last_cie = at + 4 - to_cie;
				encoding = encoding_of_cie(frames, last_cie);
			}
			function.start = take_address(frames, &in, encoding);
			function.end = function.start +
				       take_address(frames, &in,
						    encoding & FORMAT_MASK);
			/* A linker leaves 0 for a function that it dropped. */
			if (!in.failed && function.start)
				symbols_add(out, function);
		}
		at += 4 + (size_t)len;
	}
}

/* A file with no section headers still has a segment that points to it. */
static struct region find_frames(const struct elf_image *image)
{
	struct elf_section section = elf_section_named(image, ".eh_frame");
	struct region frames = { image, section.bytes, section.vaddr };

	for (uint32_t i = 0; !frames.bytes.len && i < image->segment_count;
	     i++) {
		struct elf_segment segment = elf_segment(image, i);
		struct region header = { image, SPAN(""), segment.vaddr };
		struct cursor in;

		if (segment.type != PT_GNU_EH_FRAME)
			continue;
		header.bytes = elf_bytes_at(image, segment.vaddr);
		in = cursor_in(&header, 4);
		frames.vaddr = take_address(
			&header, &in,
			(unsigned)bytes_little(header.bytes, 1, 1));
		if (!in.failed)
			frames.bytes = elf_bytes_at(image, frames.vaddr);
	}
	return frames;
}

bool elf_function_start(struct elf *elf, uint64_t vaddr, uint64_t *start)
{
	const struct symbol *function;

	if (!elf->bounds_read) {
		struct region frames = find_frames(&elf->image);

		add_functions(&frames, &elf->bounds);
		symbols_finish(&elf->bounds);
		elf->bounds_read = true;
	}
	function = symbols_find(&elf->bounds, vaddr);
	if (function)
		*start = function->start;
	return function;
}
