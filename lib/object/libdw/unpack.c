/*
 * Decompresses debug sections. libdw would do it, but also for the sections of
 * variables, anew in each run, with zlib, which takes over twice as long as
 * libdeflate, and before 0.189 not for zstd.
 */
#include "lib/object/dwarf/dwarf.h"

#include "lib/base/mem.h"
#include "lib/object/elf_image.h"

#include <libdeflate.h>
#include <zstd.h>

enum {
	SHT_PROGBITS = 1,
	SHT_STRTAB = 3,
	/* Debug info shrinks some 3 to 10 times. */
	MAX_RATIO = 1000,
};

static const char *const wanted[] = {
	"info", "abbrev",   "str",    "str_offsets", "addr",
	"line", "line_str", "ranges", "rnglists",    "aranges",
};

struct packed {
	struct span bytes;
	uint64_t size;
	unsigned method; /* 0 if it is not compressed */
};

static struct packed find_section(const struct elf_image *image,
				  const char *name)
{
	struct buf full = { 0 };
	struct elf_section plain, old;

	buf_printf(&full, ".debug_%s", name);
	plain = elf_section_named(image, buf_string(&full));
	full.len = 0;
	buf_printf(&full, ".zdebug_%s", name);
	old = elf_section_named(image, buf_string(&full));
	buf_deinit(&full);
	/* "ZLIB", then the size. */
	if (old.bytes.len)
		return (struct packed){ span_from(old.bytes, 12),
					bytes_big(old.bytes, 4, 8),
					METHOD_ZLIB };
	if (!(plain.flags & SECTION_PACKED))
		return (struct packed){ plain.bytes, plain.bytes.len, 0 };
	return (struct packed){
		span_from(plain.bytes, image->wide ? 24 : 12),
		image->wide ? elf_number(image, plain.bytes, 8, 8)
			    : elf_number(image, plain.bytes, 4, 4),
		elf_number(image, plain.bytes, 0, 4) == METHOD_ZSTD
			? METHOD_ZSTD
			: METHOD_ZLIB,
	};
}

static bool inflate_into(char *to, size_t size, struct span from)
{
	struct libdeflate_decompressor *state = libdeflate_alloc_decompressor();
	bool ok = state &&
		  libdeflate_zlib_decompress(state, from.ptr, from.len, to,
					     size, NULL) == LIBDEFLATE_SUCCESS;

	libdeflate_free_decompressor(state);
	return ok;
}

static bool add_unpacked(struct buf *out, struct packed section)
{
	struct span from = section.bytes;
	char *to = buf_reserve(out, (size_t)section.size);

	out->len += (size_t)section.size;
	if (section.method == METHOD_ZSTD)
		return ZSTD_decompress(to, (size_t)section.size, from.ptr,
				       from.len) == section.size;
	if (section.method == METHOD_ZLIB)
		return inflate_into(to, (size_t)section.size, from);
	memcpy(to, from.ptr, from.len);
	return true;
}

static void put(const struct elf_image *image, char *to, uint64_t value,
		unsigned size)
{
	for (unsigned i = 0; i < size; i++)
		to[image->big_endian ? size - 1 - i : i] =
			(char)(value >> 8 * i);
}

static void add_zeros(struct buf *out, size_t count)
{
	memset(buf_reserve(out, count), 0, count);
	out->len += count;
}

static void add_header(struct buf *headers, const struct elf_image *image,
		       size_t name, unsigned type, size_t start, size_t end)
{
	size_t word = image->wide ? 8 : 4, at = headers->len;

	add_zeros(headers, image->wide ? 64 : 40);
	put(image, headers->ptr + at, name, 4);
	put(image, headers->ptr + at + 4, type, 4);
	put(image, headers->ptr + at + 8 + 2 * word, start, (unsigned)word);
	put(image, headers->ptr + at + 8 + 3 * word, end - start,
	    (unsigned)word);
}

/* Ends the file with its sections' names and headers, and points to those. */
static void finish(struct buf *out, const struct elf_image *image,
		   struct buf *headers, struct span names)
{
	size_t size = image->wide ? 64 : 40, word = image->wide ? 8 : 4;
	char *counts;

	add_header(headers, image, 0, SHT_STRTAB, out->len,
		   out->len + names.len);
	buf_add(out, names);
	add_zeros(out, 8 - out->len % 8);
	put(image, out->ptr + 24 + word, 0, (unsigned)word);
	put(image, out->ptr + 24 + 2 * word, out->len, (unsigned)word);
	counts = out->ptr + 24 + 3 * word + 8;
	put(image, counts, 0, 2);
	put(image, counts + 4, headers->len / size, 2);
	put(image, counts + 6, headers->len / size - 1, 2);
	buf_add(out, buf_span(headers));
}

bool dwarf_unpack(struct buf *out, const struct elf_image *image)
{
	struct packed sections[COUNT_OF(wanted)];
	struct buf headers = { 0 }, names = { 0 };
	uint64_t total = 4096;
	bool ok = image->bytes.len >= 64;

	for (size_t i = 0; i < COUNT_OF(wanted); i++) {
		sections[i] = find_section(image, wanted[i]);
		ok &= sections[i].size / MAX_RATIO <= sections[i].bytes.len;
		total += sections[i].size;
	}
	if (!ok)
		return false;
	buf_reserve(out, (size_t)total);
	buf_add(out, span_head(image->bytes, 64));
	add_header(&headers, image, 0, 0, 0, 0);
	buf_char(&names, 0);
	for (size_t i = 0; ok && i < COUNT_OF(wanted); i++) {
		size_t start = out->len;

		if (!sections[i].size)
			continue;
		ok = add_unpacked(out, sections[i]);
		add_header(&headers, image, names.len, SHT_PROGBITS, start,
			   out->len);
		buf_printf(&names, ".debug_%s", wanted[i]);
		buf_char(&names, 0);
	}
	finish(out, image, &headers, buf_span(&names));
	buf_deinit(&headers);
	buf_deinit(&names);
	return ok;
}
