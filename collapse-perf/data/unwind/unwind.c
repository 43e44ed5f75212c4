#include "unwind.h"

/* As many return addresses as the largest copy can hold, and the leaf. */
#define MAX_FRAMES 16384
#define CACHE_LINE ((size_t)64)
#define ABI_32 1
#define UNUSED 0xff
#define PC 0xfe

void unwinder_deinit(struct unwinder *unwinder)
{
	chains_deinit(&unwinder->chains);
	free(unwinder->calls);
	free(unwinder->frames);
	rules_deinit(&unwinder->rules);
	free(unwinder->stack.at);
	free(unwinder->other.at);
	buf_deinit(&unwinder->chain);
}

/* The DWARF number of one of perf's registers. */
static unsigned dwarf_number(enum cfi_machine machine, unsigned bit)
{
	/* ax bx cx dx si di bp sp ip */
	static const uint8_t x86_64[] = { 0, 3, 2, 1, 4, 5, 6, 7, PC };
	static const uint8_t x86[] = { 0, 3, 1, 2, 6, 7, 5, 4, PC };

	if (machine == CFI_ARM64)
		return bit < 32 ? bit : bit == 32 ? PC : UNUSED;
	if (bit < COUNT_OF(x86))
		return machine == CFI_I386 ? x86[bit] : x86_64[bit];
	return machine == CFI_X86_64 && bit >= 16 ? bit - 8 : UNUSED;
}

static void load_registers(enum cfi_machine machine, uint64_t bits,
			   struct span values, struct cfi_frame *frame)
{
	uint64_t mask = machine == CFI_I386 ? UINT32_MAX : UINT64_MAX;

	*frame = (struct cfi_frame){ .interrupted = true };
	for (size_t at = 0; bits; bits &= bits - 1, at += 8) {
		unsigned number =
			dwarf_number(machine, (unsigned)__builtin_ctzll(bits));

		if (number == PC)
			frame->pc = data_u64(values, at) & mask;
		else if (number != UNUSED)
			frame->registers[number] = data_u64(values, at) & mask;
	}
	/* The rule for a PLT stub reads the pc as a register. */
	if (machine != CFI_ARM64)
		frame->registers[machine == CFI_I386 ? 8 : 16] = frame->pc;
}

/* On arm64 a signal handler returns into the vDSO, which may not be at hand. */
static const struct cfi_rule *rule_of(struct unwinder *u,
				      const struct unwind_process *process,
				      const struct cfi_stack *stack,
				      const struct cfi_frame *frame)
{
	const struct cfi_rule *rule = rules_find(&u->rules, process, frame->pc,
						 frame->interrupted),
			      *signal;

	if (rule->kind != CFI_STUCK || frame->interrupted)
		return rule;
	signal = cfi_signal_rule(stack, frame);
	return signal ? signal : rule;
}

/*
 * cfi_step, which also measures the frame. Where the copy does not hold all of
 * it, the frame pointer tells its size; but a copy that is not `full` ended at
 * a page that the kernel could not read, and so would a longer one.
 */
static bool step(const struct cfi_rule *rule, const struct cfi_stack *stack,
		 bool full, struct cfi_frame *frame, uint32_t *size)
{
	unsigned sp = cfi_stack_pointer(stack->machine);
	uint64_t start = frame->registers[sp];
	uint64_t end = frame->registers[cfi_frame_pointer(stack->machine)] + 16;
	bool stepped = cfi_step(rule, stack, frame);

	if (stepped)
		end = frame->registers[sp];
	if ((stepped || full) && end - start < FRAME_ENDLESS)
		*size = (uint32_t)(end - start);
	else
		*size = FRAME_ENDLESS;
	return stepped;
}

/* Fills u->stack. True if it reaches the root. */
static bool walk(struct unwinder *u, const struct unwind_process *process,
		 const struct cfi_stack *stack, bool full,
		 struct cfi_frame *frame)
{
	while (u->stack.len < MAX_FRAMES) {
		const struct cfi_rule *rule = rule_of(u, process, stack, frame);
		uint32_t *size;

		if (u->stack.len && !rule->plausible)
			return false;
		user_stack_push(&u->stack, frame->pc, frame->interrupted);
		size = &u->stack.at[u->stack.len - 1].size;
		if (rule->called_elsewhere && u->stack.len > 1)
			*size = FRAME_ENDLESS;
		if (rule->kind == CFI_ROOT ||
		    (rule->clones && !frame->registers[0]))
			return true;
		if (!step(rule, stack, full, frame, size))
			return false;
		/* Some C libraries and coroutines start a stack with a zero. */
		if (!frame->pc)
			return rule->kind == CFI_EXACT && !rule->interrupts &&
			       u->stack.len > 1;
	}
	return false;
}

/*
 * A walk reads a few words of each frame, one cache miss after another. Stacks
 * mostly share their outer frames, so the last one tells where to read ahead.
 */
static void prefetch_frames(const struct unwinder *u,
			    const struct cfi_stack *stack)
{
	uint64_t end = u->stack_start - stack->start;

	for (size_t i = 0; i < u->stack.len; i++) {
		end += u->stack.at[i].size;
		if (end >= CACHE_LINE && end <= stack->bytes.len) {
			__builtin_prefetch(stack->bytes.ptr + end - 8);
			__builtin_prefetch(stack->bytes.ptr + end - 56);
		}
	}
	for (size_t at = 0; at < 8 * CACHE_LINE && at < stack->bytes.len;
	     at += CACHE_LINE)
		__builtin_prefetch(stack->bytes.ptr + at);
}

/* The kernel's part of the chain: all that stands before the user's marker. */
static struct span kernel_part(struct span chain)
{
	size_t at = 0;

	while (at < chain.len && data_u64(chain, at) != CHAIN_USER)
		at += 8;
	return span_head(chain, at);
}

/* A marker before a frame also says that it is not a return address. */
static void write_chain(struct unwinder *u, struct data_sample *sample,
			enum stack_end end)
{
	struct buf *chain = &u->chain;

	chain->len = 0;
	buf_add(chain, kernel_part(sample->chain));
	if (!chain->len && sample->mode == MODE_KERNEL && sample->has_ip) {
		data_append(chain, CHAIN_KERNEL, 8);
		data_append(chain, sample->ip, 8);
	}
	for (size_t i = 0; i < u->stack.len; i++) {
		if (u->stack.at[i].interrupted)
			data_append(chain, CHAIN_USER, 8);
		if (u->stack.at[i].pc < CHAIN_MARKERS)
			data_append(chain, u->stack.at[i].pc, 8);
	}
	if (end == END_TRUNCATED)
		data_append(chain, CHAIN_TRUNCATED, 8);
	else if (end == END_START_UP)
		buf_add(chain, SPAN(CHAIN_START_UP));
	sample->chain = buf_span(chain);
}

static enum stack_end use_chains(struct unwinder *u,
				 const struct unwind_process *process,
				 struct data_sample *sample, enum stack_end end)
{
	const struct kept_chain *chain = NULL;

	splice_note_stack(u, process);
	/* Only a clock's samples all weigh the same. */
	if (event_is_clock(&u->rules.facts->events.at[sample->event]))
		chain = replace_stack(u, process, sample, &end);
	if (!chain)
		return end == END_TRUNCATED ? splice_callers(u, process, sample)
					    : end;
	sample->chain = buf_span(&chain->kernel);
	sample->mode = sample->chain.len > 8 ? MODE_KERNEL : MODE_USER;
	sample->ip = sample->mode == MODE_KERNEL ? data_u64(sample->chain, 8)
						 : u->stack.at[0].pc;
	return end;
}

void unwind_sample(struct unwinder *u, struct data_sample *sample)
{
	const struct data_event *event =
		&u->rules.facts->events.at[sample->event];
	uint32_t index =
		tasks_thread(u->tasks, sample->pid, sample->tid)->process;
	struct unwind_process process = { &u->tasks->processes[index].space,
					  sample->pid, CFI_X86_64 };
	struct cfi_stack stack = { .bytes = sample->stack };
	enum stack_end end = END_TRUNCATED;
	struct cfi_frame frame;

	registers_machine(event->user_registers, &process.machine);
	if (sample->abi == ABI_32 && process.machine == CFI_X86_64)
		process.machine = CFI_I386;
	stack.machine = process.machine;
	load_registers(process.machine, event->user_registers,
		       sample->registers, &frame);
	stack.start = frame.registers[cfi_stack_pointer(process.machine)];
	prefetch_frames(u, &stack);
	u->stack_start = stack.start;
	u->stack.len = 0;
	if (sample->abi == ABI_32 && process.machine == CFI_ARM64)
		user_stack_push(&u->stack, frame.pc, true);
	else if (walk(u, &process, &stack,
		      sample->stack.len == sample->stack_room, &frame))
		end = END_ROOT;
	if (event->partner != sample->event)
		end = use_chains(u, &process, sample, end);
	write_chain(u, sample, end);
}
