#include "lib/object/elf_image.h"

#include "lib/os/os.h"

#define NT_GNU_BUILD_ID 3
#define SHN_XINDEX 0xffff
/* Each look-up of an address walks them, and real files have a dozen. */
#define MAX_SEGMENTS 512

/* A field whose place and size depend on the file's class. */
static inline uint64_t word(const struct elf_image *image, struct span bytes,
			    unsigned at32, unsigned at64)
{
	return image->wide ? elf_number(image, bytes, at64, 8)
			   : elf_number(image, bytes, at32, 4);
}

/* A field of fixed size whose place depends on it. */
static inline uint32_t field(const struct elf_image *image, struct span bytes,
			     unsigned at32, unsigned at64, unsigned size)
{
	return (uint32_t)elf_number(image, bytes, image->wide ? at64 : at32,
				    size);
}

static unsigned segment_size(const struct elf_image *image)
{
	return image->wide ? 56 : 32;
}

static unsigned section_size(const struct elf_image *image)
{
	return image->wide ? 64 : 40;
}

static void find_sections(struct elf_image *image)
{
	struct span all = image->bytes;
	uint64_t count = field(image, all, 48, 60, 2);

	image->sections_at = word(image, all, 32, 40);
	image->names_index = field(image, all, 50, 62, 2);
	if (!image->sections_at ||
	    field(image, all, 46, 58, 2) != section_size(image))
		return;
	/* Numbers too large for the header stand in section 0. */
	image->section_count = 1;
	if (!count)
		count = elf_section(image, 0).size & UINT32_MAX;
	if (image->names_index == SHN_XINDEX)
		image->names_index = elf_section(image, 0).link;
	if (!bytes_slice(all, image->sections_at, count * section_size(image))
		     .len)
		count = 0;
	image->section_count = (uint32_t)count;
}

bool elf_image_init(struct elf_image *image, struct span bytes)
{
	uint64_t count;

	*image = (struct elf_image){ 0 };
	if (bytes.len < 52 || !span_starts(bytes, "\177ELF") ||
	    (bytes.ptr[4] != 1 && bytes.ptr[4] != 2) ||
	    (bytes.ptr[5] != 1 && bytes.ptr[5] != 2))
		return false;
	image->bytes = bytes;
	image->wide = bytes.ptr[4] == 2;
	image->big_endian = bytes.ptr[5] == 2;
	image->type = (uint16_t)elf_number(image, bytes, 16, 2);
	image->machine = (uint16_t)elf_number(image, bytes, 18, 2);
	image->segments_at = word(image, bytes, 28, 32);
	count = field(image, bytes, 44, 56, 2);
	if (count <= MAX_SEGMENTS &&
	    field(image, bytes, 42, 54, 2) == segment_size(image) &&
	    bytes_slice(bytes, image->segments_at, count * segment_size(image))
		    .len)
		image->segment_count = (uint32_t)count;
	find_sections(image);
	return true;
}

enum verdict elf_image_open(struct elf_image *image, const char *path)
{
	struct span bytes;

	*image = (struct elf_image){ 0 };
	if (!os_map(path, &bytes))
		return VERDICT_MISSING;
	if (!elf_image_init(image, bytes)) {
		os_unmap(bytes);
		return VERDICT_FOREIGN;
	}
	image->mapped = true;
	return VERDICT_SAME;
}

void elf_image_close(struct elf_image *image)
{
	if (image->mapped)
		os_unmap(image->bytes);
	*image = (struct elf_image){ 0 };
}

struct elf_segment elf_segment(const struct elf_image *image, uint32_t index)
{
	uint64_t size = segment_size(image);
	struct span row;

	if (index >= image->segment_count)
		return (struct elf_segment){ 0 };
	row = bytes_slice(image->bytes, image->segments_at + index * size,
			  size);
	return (struct elf_segment){
		.type = field(image, row, 0, 0, 4),
		.flags = field(image, row, 24, 4, 4),
		.offset = word(image, row, 4, 8),
		.vaddr = word(image, row, 8, 16),
		.file_size = word(image, row, 16, 32),
		.memory_size = word(image, row, 20, 40),
		.align = word(image, row, 28, 48),
	};
}

struct elf_section elf_section(const struct elf_image *image, uint32_t index)
{
	struct elf_section section = { .bytes = SPAN("") };
	uint64_t size = section_size(image);
	struct span row;

	if (index >= image->section_count)
		return section;
	row = bytes_slice(image->bytes, image->sections_at + index * size,
			  size);
	section.name = field(image, row, 0, 0, 4);
	section.type = field(image, row, 4, 4, 4);
	section.flags = word(image, row, 8, 8);
	section.vaddr = word(image, row, 12, 16);
	section.size = word(image, row, 20, 32);
	section.link = field(image, row, 24, 40, 4);
	section.align = word(image, row, 32, 48);
	section.entry_size = word(image, row, 36, 56);
	if (section.type != ELF_SHT_NOBITS)
		section.bytes = bytes_slice(
			image->bytes, word(image, row, 16, 24), section.size);
	return section;
}

struct elf_section elf_section_named(const struct elf_image *image,
				     const char *name)
{
	struct span names = elf_section(image, image->names_index).bytes;
	struct span wanted = { name, strlen(name) + 1 };

	for (uint32_t i = 1; i < image->section_count; i++) {
		struct elf_section section = elf_section(image, i);

		if (span_equal(bytes_slice(names, section.name, wanted.len),
			       wanted))
			return section;
	}
	return (struct elf_section){ .bytes = SPAN("") };
}

struct span elf_bytes_at(const struct elf_image *image, uint64_t vaddr)
{
	for (uint32_t i = 0; i < image->segment_count; i++) {
		struct elf_segment segment = elf_segment(image, i);

		if (segment.type == ELF_PT_LOAD &&
		    vaddr - segment.vaddr < segment.file_size)
			return span_from(bytes_slice(image->bytes,
						     segment.offset,
						     segment.file_size),
					 vaddr - segment.vaddr);
	}
	return SPAN("");
}

struct elf_table elf_table(const struct elf_image *image, uint32_t section)
{
	struct elf_section header = elf_section(image, section);

	if (header.type != ELF_SHT_SYMTAB && header.type != ELF_SHT_DYNSYM)
		return (struct elf_table){ 0 };
	return (struct elf_table){
		header.bytes,
		bytes_terminated(elf_section(image, header.link).bytes),
		header.bytes.len / (image->wide ? 24 : 16),
	};
}

struct elf_entry elf_entry(const struct elf_image *image,
			   const struct elf_table *table, size_t index)
{
	size_t size = image->wide ? 24 : 16;
	struct span row;
	uint32_t name, info;

	if (index >= table->count)
		return (struct elf_entry){ .name = "" };
	row = (struct span){ table->entries.ptr + index * size, size };
	name = field(image, row, 0, 0, 4);
	info = field(image, row, 12, 4, 1);
	return (struct elf_entry){
		.name = name < table->names.len ? table->names.ptr + name : "",
		.value = word(image, row, 4, 8),
		.size = word(image, row, 8, 16),
		.type = info & 15,
		.binding = info >> 4,
		.section = field(image, row, 14, 6, 2),
	};
}

/* Each note: the name's size, the value's, a type; then both, padded. */
static bool add_build_id(const struct elf_image *image, struct span notes,
			 uint64_t align, struct buf *out)
{
	uint64_t pad = align == 8 ? 7 : 3;

	/* Notes are small, but a hostile file may have many that overlap. */
	notes = span_head(notes, 1 << 14);
	while (notes.len >= 12) {
		uint64_t name_len = elf_number(image, notes, 0, 4);
		uint64_t value_len = elf_number(image, notes, 4, 4);
		uint64_t value_at = (12 + name_len + pad) & ~pad;
		struct span value = bytes_slice(notes, value_at, value_len);

		if (value.len &&
		    elf_number(image, notes, 8, 4) == NT_GNU_BUILD_ID &&
		    span_equal(bytes_slice(notes, 12, name_len),
			       SPAN("GNU\0"))) {
			buf_hex_bytes(out, value);
			return true;
		}
		notes = span_from(notes, (value_at + value_len + pad) & ~pad);
	}
	return false;
}

void elf_notes_build_id(struct span notes, struct buf *out)
{
	const uint16_t one = 1;
	struct elf_image native = { .big_endian = !*(const char *)&one };

	add_build_id(&native, notes, 4, out);
}

void elf_image_build_id(const struct elf_image *image, struct buf *out)
{
	/* Sections first: a debug file's segments describe the original. */
	for (uint32_t i = 0; i < image->section_count; i++) {
		struct elf_section section = elf_section(image, i);

		if (section.type == ELF_SHT_NOTE &&
		    add_build_id(image, section.bytes, section.align, out))
			return;
	}
	for (uint32_t i = 0; i < image->segment_count; i++) {
		struct elf_segment segment = elf_segment(image, i);

		if (segment.type == ELF_PT_NOTE &&
		    add_build_id(image,
				 bytes_slice(image->bytes, segment.offset,
					     segment.file_size),
				 segment.align, out))
			return;
	}
}

bool elf_image_has_dwarf(const struct elf_image *image)
{
	return elf_section_named(image, ".debug_info").bytes.len ||
	       elf_section_named(image, ".zdebug_info").bytes.len;
}
