/*
 * Call frame information: for an address in a binary, the rule that recovers
 * the caller's registers from the callee's registers and stack. Rules come from
 * .eh_frame and .debug_frame, from Go's function table, and from knowledge of
 * PLT stubs and signal trampolines. Binaries and stacks are untrusted.
 */
#pragma once

#include "lib/object/elf.h"

enum cfi_machine {
	CFI_X86_64,
	CFI_I386,
	CFI_ARM64,
};

/* Registers have their DWARF numbers. The last is for arm64's pc. */
#define CFI_REGISTERS 33

/* One frame of a walk up the stack. */
struct cfi_frame {
	uint64_t registers[CFI_REGISTERS];
	uint64_t pc;
	bool interrupted; /* `pc` is not a return address */
	bool sp_unknown;  /* on arm64, after following a frame pointer */
};

/* A copy of a thread's stack, from the address `start` upwards. */
struct cfi_stack {
	enum cfi_machine machine;
	uint64_t start;
	struct span bytes;
};

/* One operation of a DWARF expression. */
struct cfi_op {
	uint8_t code;
	uint64_t first, second;
};

/* A run of a rule's `ops`. */
struct cfi_expression {
	uint8_t first, count;
};

/* Where one of the caller's registers was saved. */
struct cfi_saved {
	int32_t offset; /* from the CFA, unless there is an expression */
	struct cfi_expression expression;
	uint8_t number;
	bool is_value; /* the expression gives the value, not its address */
};

enum cfi_kind {
	CFI_STUCK,   /* the caller cannot be found */
	CFI_ROOT,    /* there is no caller */
	CFI_EXACT,   /* the binary says where the caller is */
	CFI_GUESSED, /* nothing does, so follow the frame pointer */
};

struct cfi_rule {
	enum cfi_kind kind;
	bool plausible;	 /* a call returns here, or the frame is interrupted */
	bool interrupts; /* the caller made no call, as under a signal */
	bool frame_pointer; /* the frame is in the frame pointer chain */
	bool clones; /* it is the root of a new thread if register 0 is 0 */
	bool called_elsewhere; /* a root whose caller is on another stack */
	bool keeps_chain; /* it has no frame, and leaves the chain intact */
	uint8_t return_register, saved_count;
	uint32_t into_function; /* the pc less its function's start, or 0 */
	/*
	 * The canonical frame address (CFA) is the caller's stack pointer: a
	 * register plus an offset, unless there is an expression.
	 */
	uint8_t cfa_register;
	struct cfi_expression cfa_expression;
	int64_t cfa_offset;
	const struct cfi_saved *saved;
	const struct cfi_op *ops;
};

/* False in a build without libdw, which reads no .eh_frame or .debug_frame. */
bool cfi_has_tables(void);

struct cfi;

/* NULL for a binary of another machine. `elf` must outlive the result. */
struct cfi *cfi_open(struct elf *elf, enum cfi_machine machine);
void cfi_close(struct cfi *cfi);
/*
 * The rule for a frame whose pc is `vaddr`. It is worked out once, and lasts
 * until cfi_close.
 */
const struct cfi_rule *cfi_rule_at(struct cfi *cfi, uint64_t vaddr,
				   bool interrupted);
/* The rule for code that is in no binary, such as a JIT's. */
const struct cfi_rule *cfi_frame_pointer_rule(enum cfi_machine machine);
/*
 * For an arm64 vDSO that is not at hand: the rule for a signal trampoline if
 * the stack holds a signal frame here, and otherwise NULL.
 */
const struct cfi_rule *cfi_signal_rule(const struct cfi_stack *stack,
				       const struct cfi_frame *frame);
/*
 * Whether the call that returns to `vaddr` is a direct one, and to where. One
 * through the PLT is not.
 */
bool cfi_direct_call(const struct cfi *cfi, uint64_t vaddr, uint64_t *target);

unsigned cfi_stack_pointer(enum cfi_machine machine);
unsigned cfi_frame_pointer(enum cfi_machine machine);
/*
 * Turns a frame into its caller's. False when the stack's copy does not hold
 * the return address, or the result cannot be right; `frame` is then junk.
 */
bool cfi_step(const struct cfi_rule *rule, const struct cfi_stack *stack,
	      struct cfi_frame *frame);
