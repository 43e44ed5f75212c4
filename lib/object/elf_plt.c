/*
 * Names the stubs of the procedure linkage table. Linkers order them in several
 * ways, so each is decoded: it jumps through a slot of the global offset table,
 * and the relocation of that slot says which function is meant.
 */
#include "lib/object/elf_image.h"

#include "lib/base/hash/map64.h"

enum {
	R_X86_64_IRELATIVE = 37,
	R_AARCH64_IRELATIVE = 1032,
	STT_GNU_IFUNC = 10,
	RELA_SIZE = 24,
	MAX_RELOCATION_SECTIONS = 8,
	MAX_NAME = 4096,
};

struct plt {
	struct elf *elf;
	const struct elf_image *image;
	struct symbols stubs;
	struct map64 by_slot; /* index in `stubs` */
	uint64_t lowest_slot;
	struct buf name;
};

static void add_stub(struct plt *plt, uint64_t start, uint64_t size,
		     uint64_t slot)
{
	size_t index = plt->stubs.len;

	symbols_add(&plt->stubs, (struct symbol){ .start = start,
						  .end = start + size,
						  .binding = BINDING_GLOBAL });
	if (plt->stubs.len == index)
		return;
	map64_set(&plt->by_slot, slot, (uint32_t)index);
	if (slot < plt->lowest_slot)
		plt->lowest_slot = slot;
}

/* "[endbr64] [bnd] jmp *slot(%rip)" */
static void find_x86_stubs(struct plt *plt, struct elf_section section,
			   size_t size)
{
	if (section.entry_size == 8 || section.entry_size == 16)
		size = (size_t)section.entry_size;
	for (size_t at = 0; at + size <= section.bytes.len; at += size) {
		struct span code = bytes_slice(section.bytes, at, size);
		uint64_t next;

		span_take(&code, "\xf3\x0f\x1e\xfa");
		span_take(&code, "\xf2");
		if (!span_take(&code, "\xff\x25"))
			continue;
		next = section.vaddr + at + size - code.len + 4;
		add_stub(plt, section.vaddr + at, size,
			 next + (uint64_t)(int32_t)bytes_little(code, 0, 4));
	}
}

/* "[bti c] adrp x16, page; ldr x17, [x16, offset]; add; [aut]; br x17" */
static void find_arm64_stubs(struct plt *plt, struct elf_section section)
{
	for (size_t at = 0; at + 16 <= section.bytes.len; at += 4) {
		uint64_t adrp = bytes_little(section.bytes, at, 4);
		uint64_t load = bytes_little(section.bytes, at + 4, 4);
		uint64_t pages = (adrp >> 3 & 0x1ffffc) | (adrp >> 29 & 3);
		uint64_t here = section.vaddr + at, before, after;

		if ((adrp & 0x9f00001f) != 0x90000010 ||
		    (load & 0xffc003ff) != 0xf9400211)
			continue;
		pages = (pages ^ 0x100000) - 0x100000;
		before = bytes_little(section.bytes, at - 4, 4) == 0xd503245f;
		after = bytes_little(section.bytes, at + 12, 4) != 0xd61f0220;
		add_stub(plt, here - 4 * before, 4 * (4 + before + after),
			 ((here >> 12) + pages) * 4096 +
				 (load >> 10 & 0xfff) * 8);
	}
}

static void name_stub(struct plt *plt, uint32_t stub, const char *function)
{
	struct strtab *names = &plt->elf->made_names;
	struct symbol symbol = plt->stubs.at[stub];
	size_t len = 0;
	uint32_t id;

	while (len < MAX_NAME && function[len] && function[len] != '@')
		len++;
	if (!len || len == MAX_NAME || symbol.name)
		return;
	plt->name.len = 0;
	buf_add(&plt->name, (struct span){ function, len });
	buf_str(&plt->name, "@plt");
	id = strtab_intern(names, buf_span(&plt->name));
	plt->stubs.at[stub].name = symbol.name = strtab_get(names, id).ptr;
	symbols_add(&plt->elf->symbols, symbol);
}

/* libc calls its own strlen through a slot that names only the resolver. */
static void name_indirect(struct plt *plt, const struct elf_table *table,
			  const struct map64 *by_resolver)
{
	for (size_t i = 1; by_resolver->count && i < table->count; i++) {
		struct elf_entry entry = elf_entry(plt->image, table, i);
		uint32_t stub;

		if (entry.type == STT_GNU_IFUNC &&
		    map64_get(by_resolver, entry.value, &stub))
			name_stub(plt, stub, entry.name);
	}
}

static void read_relocations(struct plt *plt, struct elf_section section)
{
	const struct elf_image *image = plt->image;
	struct elf_table table = elf_table(image, section.link);
	struct map64 by_resolver = { 0 };
	uint32_t indirect = image->machine == ELF_EM_X86_64
				    ? R_X86_64_IRELATIVE
				    : R_AARCH64_IRELATIVE;

	for (size_t at = 0; at + RELA_SIZE <= section.bytes.len;
	     at += RELA_SIZE) {
		uint64_t slot = elf_number(image, section.bytes, at, 8), info;
		uint32_t stub;

		if (slot < plt->lowest_slot ||
		    !map64_get(&plt->by_slot, slot, &stub))
			continue;
		info = elf_number(image, section.bytes, at + 8, 8);
		if ((uint32_t)info == indirect)
			map64_set(&by_resolver,
				  elf_number(image, section.bytes, at + 16, 8),
				  stub);
		else
			name_stub(plt, stub,
				  elf_entry(image, &table, info >> 32).name);
	}
	name_indirect(plt, &table, &by_resolver);
	map64_deinit(&by_resolver);
}

void elf_add_plt(struct elf *elf)
{
	const struct elf_image *image = &elf->image;
	struct plt plt = { elf, image, .lowest_slot = UINT64_MAX };
	unsigned tables = 0;

	if (image->wide && image->machine == ELF_EM_X86_64) {
		find_x86_stubs(&plt, elf_section_named(image, ".plt"), 16);
		find_x86_stubs(&plt, elf_section_named(image, ".plt.sec"), 16);
		find_x86_stubs(&plt, elf_section_named(image, ".plt.got"), 8);
	} else if (image->wide && image->machine == ELF_EM_AARCH64) {
		find_arm64_stubs(&plt, elf_section_named(image, ".plt"));
	}
	for (uint32_t i = 1; plt.stubs.len && i < image->section_count; i++) {
		struct elf_section section = elf_section(image, i);

		if (section.type == ELF_SHT_RELA &&
		    tables++ < MAX_RELOCATION_SECTIONS)
			read_relocations(&plt, section);
	}
	symbols_deinit(&plt.stubs);
	map64_deinit(&plt.by_slot);
	buf_deinit(&plt.name);
}
