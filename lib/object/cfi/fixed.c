/* The rules that the ABI or the kernel fixes, whatever the binary. */
#include "lib/object/cfi/private.h"

#include "lib/base/mem.h"

#define SAVED(register, at)                                                    \
	{                                                                      \
		.number = (register), .offset = (at)                           \
	}

#define RULE(what, list, base, distance, returns)                              \
	.kind = (what), .plausible = true, .saved = (list),                    \
	.saved_count = COUNT_OF(list), .cfa_register = (base),                 \
	.cfa_offset = (distance), .return_register = (returns)

/* The frame pointer points at the caller's, with the return address above. */
const struct cfi_rule *cfi_frame_pointer_rule(enum cfi_machine machine)
{
	static const struct cfi_saved x86_64[] = { SAVED(16, -8),
						   SAVED(6, -16) };
	static const struct cfi_saved x86[] = { SAVED(8, -4), SAVED(5, -8) };
	static const struct cfi_saved arm64[] = { SAVED(30, -8),
						  SAVED(29, -16) };
	static const struct cfi_rule rules[] = {
		[CFI_X86_64] = { RULE(CFI_GUESSED, x86_64, 6, 16, 16),
				 .frame_pointer = true },
		[CFI_I386] = { RULE(CFI_GUESSED, x86, 5, 8, 8),
			       .frame_pointer = true },
		[CFI_ARM64] = { RULE(CFI_GUESSED, arm64, 29, 16, 30),
				.frame_pointer = true },
	};

	return &rules[machine];
}

/* After the siginfo, the head of the ucontext and the fault address. */
#define ARM64_SLOT(register) (128 + 176 + 8 + 8 * (register))
#define ARM64_SAVED(register) SAVED(register, ARM64_SLOT(register))
/* After the head of the ucontext: r8 to r15, di, si, bp, bx, dx, ax, cx, sp,
 * ip. */
#define X86_SAVED(register, index) SAVED(register, 40 + 8 * (index))

/* Only the registers that a caller may rely on, or a rule may name. */
const struct cfi_rule *cfi_sigreturn_rule(enum cfi_machine machine)
{
	static const struct cfi_saved x86_64[] = {
		X86_SAVED(10, 2), X86_SAVED(12, 4), X86_SAVED(13, 5),
		X86_SAVED(14, 6), X86_SAVED(15, 7), X86_SAVED(6, 10),
		X86_SAVED(3, 11), X86_SAVED(7, 15), X86_SAVED(16, 16),
	};
	static const struct cfi_saved arm64[] = {
		ARM64_SAVED(19), ARM64_SAVED(28), ARM64_SAVED(29),
		ARM64_SAVED(30), ARM64_SAVED(31), ARM64_SAVED(32),
	};
	static const struct cfi_rule rules[] = {
		[CFI_X86_64] = { RULE(CFI_EXACT, x86_64, 7, 0, 16),
				 .interrupts = true },
		[CFI_ARM64] = { RULE(CFI_EXACT, arm64, 31, 0, 32),
				.interrupts = true },
	};

	return &rules[machine];
}

/* The kernel also leaves a frame record that repeats the saved x29 and x30. */
const struct cfi_rule *cfi_signal_rule(const struct cfi_stack *stack,
				       const struct cfi_frame *frame)
{
	uint64_t sp = frame->registers[31], record = frame->registers[29];
	uint64_t saved, repeated;

	if (stack->machine != CFI_ARM64 || record <= sp + ARM64_SLOT(32))
		return NULL;
	for (uint64_t i = 0; i < 2; i++)
		if (!cfi_read(stack, sp + ARM64_SLOT(29 + i), &saved) ||
		    !cfi_read(stack, record + 8 * i, &repeated) ||
		    saved != repeated)
			return NULL;
	return cfi_sigreturn_rule(CFI_ARM64);
}
