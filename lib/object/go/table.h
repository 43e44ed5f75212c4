/* The layout of Go's pclntab. Private to this folder. */
#pragma once

#include "lib/object/elf_image.h"
#include "lib/object/go/go.h"

/* The first release with each layout. */
enum go_layout {
	GO_1_2,
	GO_1_16,
	GO_1_18,
	GO_1_20,
};

struct go_table {
	struct elf_image image;
	enum go_layout layout;
	unsigned word;	  /* the size of a pointer */
	unsigned quantum; /* the size of the shortest instruction */
	size_t count;	  /* of functions */
	/* From Go 1.18 on, what offsets of code and of inline trees count from.
	 */
	uint64_t text, inline_base;
	/* `index` lists the functions by address; `records` describes them. */
	struct span index, records, names, units, files, steps;
};

/* One function's record. Its tables of values by address are in `steps`. */
struct go_function {
	uint64_t start, end;
	const char *name;
	uint32_t frame_sizes, files, lines, inline_indexes; /* 0: none */
	uint32_t unit;
	unsigned flags;
	bool has_inline_tree;
	uint64_t inline_tree; /* from the table's inline_base */
};

static inline uint64_t go_number(const struct go_table *table,
				 struct span bytes, uint64_t at, unsigned size)
{
	return elf_number(&table->image, bytes, at, size);
}

/* Reads the header at the start of `bytes`. False if it is not one. */
bool go_table_init(struct go_table *table, const struct elf *elf,
		   struct span bytes);
struct go_function go_function(const struct go_table *table, size_t index);
/* False when no function holds `vaddr`. */
bool go_function_at(const struct go_table *table, uint64_t vaddr,
		    struct go_function *function);
/* Whether the functions' inline trees make sense with this inline_base. */
bool go_inline_trees_fit(const struct go_table *table);
