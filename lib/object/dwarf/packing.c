#include "lib/object/dwarf/dwarf.h"

#include "lib/object/elf_image.h"

enum dwarf_packing dwarf_packing(const struct elf_image *image)
{
	struct span names = elf_section(image, image->names_index).bytes;
	enum dwarf_packing packing = DWARF_PLAIN;

	for (uint32_t i = 1; i < image->section_count; i++) {
		struct elf_section section = elf_section(image, i);
		struct span name = span_from(names, section.name);

		if (span_starts(name, ".zdebug_"))
			return DWARF_RARE;
		if (!(section.flags & SECTION_PACKED))
			continue;
		if (elf_number(image, section.bytes, 0, 4) != METHOD_ZLIB)
			return DWARF_RARE;
		packing = DWARF_ZLIB;
	}
	return packing;
}
