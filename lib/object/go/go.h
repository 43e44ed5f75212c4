/*
 * Go's function table, the pclntab. The runtime needs it for tracebacks, so a
 * stripped program still has it. Every layout since Go 1.2 is read. It is
 * untrusted: a damaged part reads as absent.
 */
#pragma once

#include "lib/object/elf.h"

/* NULL unless the file holds Go code. Lasts until elf_close. */
const struct go_table *elf_go_table(struct elf *elf);

/* What an unwinder needs to know of one address. */
struct go_frame {
	uint64_t start; /* of the function */
	const char *name;
	/*
	 * How far the stack pointer has gone down since the function's entry.
	 * On x86-64 the return address is that far above it.
	 */
	uint32_t size;
	bool root;	     /* nothing calls it: runtime.goexit */
	bool switches_stack; /* it sets the stack pointer, so `size` is moot */
};

/* False when no Go function holds `vaddr`. */
bool go_frame_at(const struct go_table *table, uint64_t vaddr,
		 struct go_frame *frame);

/* A function at an address, and its line there. The strings may be "". */
struct go_call {
	const char *name, *file;
	uint32_t line;
};

/*
 * Fills `calls` with the functions at `vaddr`, the innermost first, and returns
 * how many: 0 outside Go code. Lines and inlined functions are read from
 * Go 1.16 on.
 */
size_t go_calls_at(const struct go_table *table, uint64_t vaddr,
		   struct go_call *calls, size_t room);
/* Adds every function of the table. */
void go_add_symbols(const struct go_table *table, struct symbols *out);
