/*
 * A compilation unit's line table, DWARF 2 to 5. libdw sorts all the rows of a
 * table together, which is slow and mixes the rows of code that the linker
 * dropped with the real ones. This reads them in one pass, and keeps none.
 */
#pragma once

#include "lib/base/buf.h"
#include "lib/base/cursor.h"
#include "lib/base/search.h"
#include "lib/object/elf.h"

struct line_sections {
	struct span lines, strings, line_strings;
	bool big_endian;
};

/* An entry of the list of folders, or of files. */
struct line_path {
	struct span name;
	uint64_t folder;
};

struct line_paths {
	struct line_path *at;
	size_t len, cap;
};

struct line_table {
	struct line_paths folders, files;
	struct span argument_counts; /* of the standard opcodes */
	struct cursor program;
	unsigned instruction_size, line_range, opcode_base;
	int line_base;
};

/* A file's index and a line. Line 0 is unknown. */
struct line_place {
	uint32_t file, line;
};

void line_sections_init(struct line_sections *sections,
			const struct elf_image *image);
/*
 * Reads the header at `offset`. `unit_folder` is where the compiler ran. False
 * when it is damaged; deinit it either way.
 */
bool line_table_init(struct line_table *table,
		     const struct line_sections *sections, uint64_t offset,
		     struct span unit_folder);
void line_table_deinit(struct line_table *table);
/* Appends a file's whole path, or nothing if there is no such file. */
void line_table_path(struct buf *out, const struct line_table *table,
		     uint64_t file);
/*
 * Sets the zeroed place of each address that has one. The addresses are in
 * order. Code that starts below `code_start` is passed over. False if damaged.
 */
bool line_table_find(const struct line_table *table, uint64_t code_start,
		     const uint64_t *addresses, size_t count,
		     struct line_place *places);

/* The index of the first of these ordered addresses that is `address` or more.
 */
static inline size_t first_at_or_above(const uint64_t *addresses, size_t count,
				       uint64_t address)
{
	return address ? search_upper_bound(addresses, count, sizeof address, 0,
					    address - 1)
		       : 0;
}
