/* Private to lib/object/cfi. */
#pragma once

#include "lib/object/cfi/cfi.h"

/* What differs between processors. */
struct cfi_abi {
	uint16_t elf_machine;
	uint8_t word, sp, fp, return_register;
	uint8_t register_count;
};

static inline struct cfi_abi cfi_abi_of(enum cfi_machine machine)
{
	static const struct cfi_abi abis[] = {
		[CFI_X86_64] = { 62, 8, 7, 6, 16, 17 },
		[CFI_I386] = { 3, 4, 4, 5, 8, 9 },
		[CFI_ARM64] = { 183, 8, 31, 29, 30, 32 },
	};

	return abis[machine];
}

#define CFI_MAX_OPS 128

/* A rule being put together. */
struct cfi_draft {
	struct cfi_rule rule;
	struct cfi_saved saved[CFI_REGISTERS];
	struct cfi_op ops[CFI_MAX_OPS];
	uint8_t op_count;
};

/* The .eh_frame and .debug_frame of a binary: libdw.c, or libdw_absent.c. */
struct cfi_tables;

struct cfi_tables *cfi_tables_open(struct elf *elf);
void cfi_tables_close(struct cfi_tables *tables);
/* Fills a zeroed draft. False, leaving it so, if no table covers `vaddr`. */
bool cfi_tables_find(struct cfi_tables *tables, enum cfi_machine machine,
		     uint64_t vaddr, struct cfi_draft *draft);

/* The kernel's signal frame, with the stack pointer as the handler left it. */
const struct cfi_rule *cfi_sigreturn_rule(enum cfi_machine machine);
/* Reads a word of the stack. False if the copy does not hold it. */
bool cfi_read(const struct cfi_stack *stack, uint64_t address, uint64_t *value);
