/* Applies a rule to one frame. */
#include "lib/object/cfi/private.h"

#include "lib/base/bytes.h"

/* The DWARF operations that compilers and C libraries use in rules. */
enum {
	OP_DEREF = 0x06,
	OP_CONST1U = 0x08,
	OP_CONSTS = 0x11,
	OP_DUP = 0x12,
	OP_DROP = 0x13,
	OP_AND = 0x1a,
	OP_MINUS = 0x1c,
	OP_MUL = 0x1e,
	OP_OR = 0x21,
	OP_PLUS = 0x22,
	OP_PLUS_UCONST = 0x23,
	OP_SHL = 0x24,
	OP_SHR = 0x25,
	OP_GE = 0x2a,
	OP_LIT0 = 0x30,
	OP_LIT31 = 0x4f,
	OP_BREG0 = 0x70,
	OP_BREG31 = 0x8f,
	OP_REGX = 0x90,
	OP_BREGX = 0x92,
	OP_CALL_FRAME_CFA = 0x9c,
};

/* Pointer authentication signs a return address in the bits above these. */
#define ARM64_ADDRESS_MASK (((uint64_t)1 << 48) - 1)

struct evaluation {
	const struct cfi_stack *stack;
	const struct cfi_frame *frame;
	uint64_t cfa;
	/* No operation adds more than one value. */
	uint64_t values[CFI_MAX_OPS];
	size_t count;
};

unsigned cfi_frame_pointer(enum cfi_machine machine)
{
	return cfi_abi_of(machine).fp;
}

unsigned cfi_stack_pointer(enum cfi_machine machine)
{
	return cfi_abi_of(machine).sp;
}

static inline bool read_word(const struct cfi_stack *stack, uint64_t address,
			     uint64_t *value)
{
	uint64_t at = address - stack->start;
	unsigned size = stack->machine == CFI_I386 ? 4 : 8;

	if (at > stack->bytes.len || stack->bytes.len - at < size)
		return false;
	*value = size == 8 ? bytes_little(stack->bytes, at, 8)
			   : bytes_little(stack->bytes, at, 4);
	return true;
}

bool cfi_read(const struct cfi_stack *stack, uint64_t address, uint64_t *value)
{
	return read_word(stack, address, value);
}

/* False unless the operation only pushes a value. */
static bool operand(const struct evaluation *e, struct cfi_op op,
		    uint64_t *value)
{
	if (op.code >= OP_BREG0 && op.code <= OP_BREG31)
		op = (struct cfi_op){ OP_BREGX, op.code - OP_BREG0, op.first };
	if (op.code >= OP_LIT0 && op.code <= OP_LIT31)
		*value = op.code - OP_LIT0;
	else if (op.code >= OP_CONST1U && op.code <= OP_CONSTS)
		*value = op.first;
	else if (op.code == OP_CALL_FRAME_CFA)
		*value = e->cfa;
	else if (op.code == OP_DUP && e->count)
		*value = e->values[e->count - 1];
	else if (op.code == OP_BREGX && op.first < CFI_REGISTERS)
		*value = e->frame->registers[op.first] + op.second;
	else if (op.code == OP_REGX && op.first < CFI_REGISTERS)
		*value = e->frame->registers[op.first];
	else
		return false;
	return true;
}

static bool combine(uint8_t code, uint64_t *left, uint64_t right)
{
	switch (code) {
	case OP_AND:
		*left &= right;
		return true;
	case OP_OR:
		*left |= right;
		return true;
	case OP_PLUS:
		*left += right;
		return true;
	case OP_MINUS:
		*left -= right;
		return true;
	case OP_MUL:
		*left *= right;
		return true;
	case OP_SHL:
		*left = right < 64 ? *left << right : 0;
		return true;
	case OP_SHR:
		*left = right < 64 ? *left >> right : 0;
		return true;
	case OP_GE:
		*left = (int64_t)*left >= (int64_t)right;
		return true;
	default:
		return false;
	}
}

static bool apply(struct evaluation *e, struct cfi_op op)
{
	uint64_t value, *top;

	if (operand(e, op, &value)) {
		e->values[e->count++] = value;
		return true;
	}
	if (!e->count)
		return false;
	top = &e->values[e->count - 1];
	if (op.code == OP_DEREF)
		return read_word(e->stack, *top, top);
	if (op.code == OP_PLUS_UCONST)
		return combine(OP_PLUS, top, op.first);
	e->count--;
	return op.code == OP_DROP ||
	       (e->count && combine(op.code, top - 1, *top));
}

/* Expressions have no branches here, so each ends. */
static bool evaluate(struct evaluation *e, const struct cfi_rule *rule,
		     struct cfi_expression expression, uint64_t *value)
{
	e->count = 0;
	for (unsigned i = 0; i < expression.count; i++)
		if (!apply(e, rule->ops[expression.first + i]))
			return false;
	if (e->count)
		*value = e->values[e->count - 1];
	return e->count > 0;
}

static bool recover(struct evaluation *e, const struct cfi_rule *rule,
		    const struct cfi_saved *saved, uint64_t *value)
{
	uint64_t address = e->cfa + (uint64_t)saved->offset;

	if (saved->is_value)
		return evaluate(e, rule, saved->expression, value);
	return (!saved->expression.count ||
		evaluate(e, rule, saved->expression, &address)) &&
	       read_word(e->stack, address, value);
}

/* arm64's frame records may lie anywhere in a frame, so they do not give sp. */
static bool cfa_from_frame_pointer(const struct cfi_rule *rule,
				   const struct cfi_frame *frame, uint64_t *cfa)
{
	for (unsigned i = 0; rule->frame_pointer && i < rule->saved_count;
	     i++) {
		if (rule->saved[i].number == 29) {
			*cfa = frame->registers[29] -
			       (uint64_t)rule->saved[i].offset;
			return true;
		}
	}
	return false;
}

/*
 * A register whose slot is not in the copy keeps its value: in an epilogue the
 * slot is below the stack pointer, and the register is restored already.
 */
bool cfi_step(const struct cfi_rule *rule, const struct cfi_stack *stack,
	      struct cfi_frame *frame)
{
	struct cfi_abi abi = cfi_abi_of(stack->machine);
	uint64_t values[CFI_REGISTERS], sp = frame->registers[abi.sp];
	/* Only an interrupted function has its link register intact. */
	bool returns = stack->machine == CFI_ARM64 && frame->interrupted;
	struct evaluation e;

	e.stack = stack;
	e.frame = frame;
	e.cfa = frame->registers[rule->cfa_register] +
		(uint64_t)rule->cfa_offset;
	if (rule->kind < CFI_EXACT ||
	    (rule->cfa_expression.count &&
	     !evaluate(&e, rule, rule->cfa_expression, &e.cfa)))
		return false;
	if (frame->sp_unknown && rule->cfa_register == abi.sp &&
	    !cfa_from_frame_pointer(rule, frame, &e.cfa))
		return false;
	/* A signal handler may have a stack of its own. */
	if (!rule->interrupts &&
	    (e.cfa < sp || (e.cfa == sp && !frame->interrupted)))
		return false;
	if (rule->kind == CFI_GUESSED &&
	    (e.cfa % abi.word || e.cfa - sp < 2u * abi.word))
		return false;
	for (unsigned i = 0; i < rule->saved_count; i++) {
		const struct cfi_saved *saved = &rule->saved[i];
		bool found = recover(&e, rule, saved, &values[i]);

		if (!found)
			values[i] = frame->registers[saved->number];
		if (saved->number == rule->return_register)
			returns = found;
	}
	frame->registers[abi.sp] = e.cfa;
	for (unsigned i = 0; i < rule->saved_count; i++)
		frame->registers[rule->saved[i].number] = values[i];
	frame->pc = frame->registers[rule->return_register];
	if (stack->machine == CFI_ARM64)
		frame->pc &= ARM64_ADDRESS_MASK;
	frame->interrupted = rule->interrupts;
	frame->sp_unknown =
		stack->machine == CFI_ARM64 && rule->kind == CFI_GUESSED;
	return returns;
}
