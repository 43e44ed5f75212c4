/* The raw structures of an ELF file. Private to lib/object. */
#pragma once

#include "lib/base/bytes.h"
#include "lib/object/elf.h"

enum {
	ELF_EM_X86_64 = 62,
	ELF_EM_AARCH64 = 183,
	ELF_ET_EXEC = 2,
	ELF_PT_LOAD = 1,
	ELF_PT_NOTE = 4,
	ELF_PF_X = 1,
	ELF_SHT_SYMTAB = 2,
	ELF_SHT_RELA = 4,
	ELF_SHT_NOTE = 7,
	ELF_SHT_NOBITS = 8,
	ELF_SHT_DYNSYM = 11,
	ELF_SHF_EXECINSTR = 4,
};

struct elf_segment {
	uint32_t type, flags;
	uint64_t offset, vaddr, file_size, memory_size, align;
};

struct elf_section {
	uint32_t name, type, link;
	uint64_t flags, vaddr, size, align, entry_size;
	struct span bytes; /* empty when they are not in the file */
};

/* A symbol table with its names. */
struct elf_table {
	struct span entries, names;
	size_t count;
};

struct elf_entry {
	const char *name; /* "" when it has none */
	uint64_t value, size;
	unsigned type, binding, section;
};

/* False when the bytes are not ELF. */
bool elf_image_init(struct elf_image *image, struct span bytes);
/* Returns VERDICT_SAME, VERDICT_MISSING or VERDICT_FOREIGN. */
enum verdict elf_image_open(struct elf_image *image, const char *path);
void elf_image_close(struct elf_image *image);

/* A number in the file's byte order. */
static inline uint64_t elf_number(const struct elf_image *image,
				  struct span bytes, uint64_t at, unsigned size)
{
	return image->big_endian ? bytes_big(bytes, at, size)
				 : bytes_little(bytes, at, size);
}

/* An index out of range gives all zeros. */
struct elf_segment elf_segment(const struct elf_image *image, uint32_t index);
struct elf_section elf_section(const struct elf_image *image, uint32_t index);
struct elf_section elf_section_named(const struct elf_image *image,
				     const char *name);
struct elf_table elf_table(const struct elf_image *image, uint32_t section);
struct elf_entry elf_entry(const struct elf_image *image,
			   const struct elf_table *table, size_t index);
/* The file's bytes from `vaddr` to the end of its segment; empty if none. */
struct span elf_bytes_at(const struct elf_image *image, uint64_t vaddr);
/* Appends the build id in hex, if there is one. */
void elf_image_build_id(const struct elf_image *image, struct buf *out);
bool elf_image_has_dwarf(const struct elf_image *image);

/* Looks for the separate debug file, once, and leaves it in elf->debug. */
void elf_seek_debug(struct elf *elf);
/* Adds the stubs through which the file calls other files' functions. */
void elf_add_plt(struct elf *elf);

/* Frees what elf_function_start has read. */
void elf_bounds_free(struct elf_bounds *bounds);
