/* llvm-objdump or GNU objdump, which disassembles for us. */
#pragma once

#include "lib/base/buf.h"

struct instruction {
	uint64_t address;
	struct span text;
};

/* Zeroed, it is empty. The instructions are in order, and point into `text`. */
struct disassembly {
	struct instruction *at;
	size_t count, cap;
	struct buf text;
};

/* The code from `start` up to `end` in a file. `arch` may be NULL. */
struct code_range {
	const char *path, *arch;
	uint64_t start, end;
};

/* Finds `given`, or with NULL either program. Reports a failure. */
bool objdump_find(struct buf *path, const char *given);
/* False, after reporting it, unless there is at least one instruction. */
bool objdump_run(struct disassembly *out, const char *program,
		 const struct code_range *range);
/* Fills in the instructions from out->text, which it rewrites in place. */
void objdump_parse(struct disassembly *out, const struct code_range *range);
void disassembly_deinit(struct disassembly *code);
