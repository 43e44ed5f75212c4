/*
 * The bounds of functions, from .eh_frame. It is a list of frame description
 * entries (FDEs), one for each function, and of the common information entries
 * (CIEs) that say how their addresses are encoded. libdw gives only the range
 * of one rule, and the builds without it need these bounds too.
 */
#include "lib/object/elf_image.h"

#include "lib/base/cursor.h"
#include "lib/base/mem.h"

enum {
	PT_GNU_EH_FRAME = 0x6474e550,
	/* An encoding is a format in the low bits, and a base in the high. */
	FORMAT_MASK = 0x0f,
	FORMAT_SIGNED = 0x08,
	BASE_HERE = 0x10,
	ENCODING_UNKNOWN = 0xff,
	MAX_AUGMENTATION = 8,
	/* What linkers write: a 32-bit count, and 32-bit offsets from the
	 * header. */
	INDEX_ENCODINGS = 0x3b03,
	INDEX_PAIR = 8,
	MAX_EMPTY = 16,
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

/* The entries of .eh_frame, read in any order. */
struct entries {
	struct region frames;
	size_t cie; /* the last one that was read, or SIZE_MAX */
	unsigned encoding;
};

/*
 * Reads the entry at `at`, and returns its length; 0 at the end. `function` is
 * left empty unless the entry describes one.
 */
static size_t read_entry(struct entries *e, size_t at, struct symbol *function)
{
	struct cursor in = cursor_in(&e->frames, at);
	uint32_t len = cursor_u32(&in), to_cie;
	uint64_t start, size;

	*function = (struct symbol){ .name = "" };
	if (!len || len > in.rest.len)
		return 0;
	in.rest.len = len;
	to_cie = cursor_u32(&in);
	if (!to_cie || to_cie > at + 4)
		return 4 + (size_t)len;
	if (at + 4 - to_cie != e->cie) {
		e->cie = at + 4 - to_cie;
		e->encoding = encoding_of_cie(&e->frames, e->cie);
	}
	start = take_address(&e->frames, &in, e->encoding);
	size = take_address(&e->frames, &in, e->encoding & FORMAT_MASK);
	/* A linker leaves 0 for a function that it dropped. */
	if (!in.failed && start) {
		function->start = start;
		function->end = start + size;
	}
	return 4 + (size_t)len;
}

struct elf_bounds {
	struct entries entries;
	/* The linker's sorted index: pairs of a function and its entry. */
	struct region index;
	uint64_t index_base;
	struct symbols all; /* in its place, where there is none */
};

/* .eh_frame_hdr points to .eh_frame even in a file with no section headers. */
static void read_header(struct elf_bounds *b, struct region header)
{
	const struct elf_image *image = header.image;
	struct cursor in = cursor_in(&header, 4);
	uint64_t vaddr = take_address(
		&header, &in, (unsigned)bytes_little(header.bytes, 1, 1));

	if (!in.failed && !b->entries.frames.bytes.len)
		b->entries.frames =
			(struct region){ image, elf_bytes_at(image, vaddr),
					 vaddr };
	if (bytes_little(header.bytes, 2, 2) != INDEX_ENCODINGS)
		return;
	b->index.bytes = cursor_array(&in, cursor_u32(&in), INDEX_PAIR);
	b->index_base = header.vaddr;
}

static struct elf_bounds *read_bounds(const struct elf_image *image)
{
	struct elf_section section = elf_section_named(image, ".eh_frame");
	struct elf_bounds *b = mem_alloc(1, sizeof *b);
	struct symbol function;

	b->entries = (struct entries){ { image, section.bytes, section.vaddr },
				       SIZE_MAX,
				       ENCODING_UNKNOWN };
	b->index.image = image;
	for (uint32_t i = 0; !b->index_base && i < image->segment_count; i++) {
		struct elf_segment segment = elf_segment(image, i);

		if (segment.type == PT_GNU_EH_FRAME)
			read_header(b,
				    (struct region){
					    image,
					    elf_bytes_at(image, segment.vaddr),
					    segment.vaddr });
	}
	for (size_t at = 0, len; !b->index.bytes.len &&
				 (len = read_entry(&b->entries, at, &function));
	     at += len)
		symbols_add(&b->all, function);
	symbols_finish(&b->all);
	return b;
}

static uint64_t index_address(const struct elf_bounds *b, size_t at)
{
	struct cursor in = cursor_in(&b->index, at);

	return b->index_base + (uint64_t)(int64_t)(int32_t)cursor_u32(&in);
}

static bool search_index(struct elf_bounds *b, uint64_t vaddr, uint64_t *start)
{
	size_t low = 0, high = b->index.bytes.len / INDEX_PAIR;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (index_address(b, middle * INDEX_PAIR) <= vaddr)
			low = middle + 1;
		else
			high = middle;
	}
	/* An empty function may share its address with the real one. */
	for (unsigned tries = 0; low-- && tries < MAX_EMPTY; tries++) {
		uint64_t at = index_address(b, low * INDEX_PAIR + 4) -
			      b->entries.frames.vaddr;
		struct symbol function;

		if (at >= b->entries.frames.bytes.len ||
		    !read_entry(&b->entries, (size_t)at, &function))
			return false;
		if (function.start == function.end)
			continue;
		if (vaddr < function.start || vaddr >= function.end)
			return false;
		*start = function.start;
		return true;
	}
	return false;
}

bool elf_function_start(struct elf *elf, uint64_t vaddr, uint64_t *start)
{
	const struct symbol *function;

	if (!elf->bounds)
		elf->bounds = read_bounds(&elf->image);
	if (elf->bounds->index.bytes.len)
		return search_index(elf->bounds, vaddr, start);
	function = symbols_find(&elf->bounds->all, vaddr);
	if (function)
		*start = function->start;
	return function;
}

void elf_bounds_free(struct elf_bounds *bounds)
{
	if (bounds)
		symbols_deinit(&bounds->all);
	free(bounds);
}
