/* Unwind tables: the input is a binary, and serves as the stack too. */
#include "tests/fuzz/fuzz.h"

#include "lib/base/bytes.h"
#include "lib/object/cfi/cfi.h"

#define STACK_START 0x7000
#define ADDRESSES 256

static void step_at(struct cfi *cfi, const struct cfi_stack *stack,
		    uint64_t vaddr, bool interrupted)
{
	const struct cfi_rule *rule = cfi_rule_at(cfi, vaddr, interrupted);
	unsigned sp = cfi_stack_pointer(stack->machine);
	struct cfi_frame frame = { .pc = vaddr, .interrupted = interrupted };
	uint64_t target;

	for (uint64_t i = 0; i < CFI_REGISTERS; i++)
		frame.registers[i] = STACK_START + 16 * i;
	frame.registers[sp] = STACK_START;
	cfi_direct_call(cfi, vaddr, &target);
	cfi_signal_rule(stack, &frame);
	/* A walk ends because the stack pointer rises. */
	if (cfi_step(rule, stack, &frame) && !rule->interrupts &&
	    !interrupted && frame.registers[sp] <= STACK_START)
		__builtin_trap();
}

static void step_all(struct elf *elf, const struct cfi_stack *stack)
{
	struct cfi *cfi = cfi_open(elf, stack->machine);
	uint64_t start = elf_code_start(elf);

	for (uint64_t i = 0; cfi && i < ADDRESSES; i++) {
		step_at(cfi, stack, start + i, true);
		step_at(cfi, stack, start + 3 * i, false);
	}
	cfi_close(cfi);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span bytes = { (const char *)data, size };
	struct elf elf;

	if (!elf_init_memory(&elf, bytes))
		return 0;
	for (enum cfi_machine m = CFI_X86_64; m <= CFI_ARM64; m++)
		step_all(&elf, &(struct cfi_stack){ m, STACK_START, bytes });
	elf_close(&elf);
	return 0;
}
