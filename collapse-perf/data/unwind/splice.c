/*
 * Completes a stack whose copy ran out, from a frame pointer chain.
 *
 * This serves the samples that replace.c leaves, and keeps their own frames.
 * The two events drift apart in time, so a chain seldom shows the same moment.
 * The last unwound function, the joint, gets its callers from the nearest chain
 * that has the same functions inside the joint. If there is none, it gets those
 * on which the nearest chains through the joint all agree.
 */
#include "unwind.h"

#define MOST_VOTES 16
#define LEAST_VOTES 4
#define SAME_MOMENT 50000 /* nanoseconds */
#define CALLS_KEPT 4096

struct known_call {
	uint64_t return_address, function;
};

struct splicer {
	struct unwinder *u;
	const struct unwind_process *process;
	uint64_t joint; /* where that function starts */
	size_t calls;	/* how often it stands in the stack */
};

/* What one chain says of the joint. */
struct witness {
	struct span callers; /* empty if it says nothing */
	uint64_t callee;     /* the function that it shows inside, or 0 */
};

static const struct cfi_rule *rule_of(const struct splicer *s,
				      struct user_frame frame)
{
	return rules_find(&s->u->rules, s->process, frame.pc,
			  frame.interrupted);
}

/* Where the frame's function starts, or failing that its own address. */
static uint64_t function_of(const struct splicer *s, struct user_frame frame)
{
	return frame.pc - rule_of(s, frame)->into_function;
}

static struct user_frame chain_frame(struct span chain, size_t index)
{
	return (struct user_frame){ data_u64(chain, 8 * index), !index, 0 };
}

static struct known_call *known_call(struct unwinder *u,
				     uint64_t return_address)
{
	if (!u->calls)
		u->calls = mem_alloc(CALLS_KEPT, sizeof *u->calls);
	return &u->calls[(return_address ^ return_address >> 12) % CALLS_KEPT];
}

/* Only the call of the innermost function with a frame can mislead may_call. */
void splice_note_stack(struct unwinder *u, const struct unwind_process *process)
{
	struct splicer s = { .u = u, .process = process };
	const struct user_frame *frames = u->stack.at;

	for (size_t i = 0; i + 1 < u->stack.len; i++) {
		if (!rule_of(&s, frames[i])->frame_pointer)
			continue;
		*known_call(u, frames[i + 1].pc) =
			(struct known_call){ frames[i + 1].pc,
					     function_of(&s, frames[i]) };
		return;
	}
}

/*
 * A chain names a function only through its callee's frame, so it skips the
 * joint where the callee has none. Then the next entry must return from a call
 * of the joint, or from an indirect call that no copy has shown to go
 * elsewhere.
 */
static bool may_call(const struct splicer *s, uint64_t return_address)
{
	struct code_address code =
		rules_locate(&s->u->rules, s->process, return_address);
	const struct known_call *known = known_call(s->u, return_address);
	uint64_t target;

	if (!code.cfi)
		return false;
	if (cfi_direct_call(code.cfi, code.vaddr, &target))
		return target - code.vaddr + return_address == s->joint;
	return known->return_address != return_address ||
	       known->function == s->joint;
}

/* The rest of a chain that starts as the kernel's walk of our stack would. */
static struct span after_same_functions(const struct splicer *s,
					struct span chain, bool same_moment)
{
	const struct user_stack *stack = &s->u->stack;
	size_t matched = 0;
	bool seen = true;

	for (size_t i = 0; i < stack->len; i++) {
		seen = !i || rule_of(s, stack->at[i - 1])->frame_pointer;
		if (!seen)
			continue;
		if (8 * matched >= chain.len ||
		    function_of(s, stack->at[i]) !=
			    function_of(s, chain_frame(chain, matched)) ||
		    rule_of(s, stack->at[i])->frame_pointer !=
			    rule_of(s, chain_frame(chain, matched))
				    ->frame_pointer)
			return SPAN("");
		matched++;
	}
	return seen || same_moment || may_call(s, data_u64(chain, 8 * matched))
		       ? span_from(chain, 8 * matched)
		       : SPAN("");
}

/* A chain is junk after the first function that keeps no frame pointer. */
static struct span sound_part(const struct splicer *s, struct span callers)
{
	size_t len = 0;

	while (len < callers.len) {
		const struct cfi_rule *rule =
			rule_of(s, (struct user_frame){ data_u64(callers, len),
							false, 0 });

		if (!rule->plausible)
			break;
		len += 8;
		if (!chain_passes(rule))
			break;
	}
	return span_head(callers, len);
}

/* Looks past as many calls of the joint as the copy holds. */
static struct witness hear(const struct splicer *s, struct span chain)
{
	struct witness witness = { SPAN(""), 0 };
	size_t calls = 0;

	for (size_t i = 0; i < chain.len / 8; i++) {
		struct user_frame frame = chain_frame(chain, i);
		uint64_t function = function_of(s, frame);

		if (function == s->joint && ++calls == s->calls) {
			if (rule_of(s, frame)->frame_pointer)
				witness.callers = sound_part(
					s, span_from(chain, 8 * i + 8));
			break;
		}
		witness.callee = function;
	}
	return witness;
}

static bool same_callers(const struct splicer *s, struct span a, struct span b)
{
	for (size_t at = 0; a.len == b.len && at < a.len; at += 8) {
		struct user_frame x = { .pc = data_u64(a, at) },
				  y = { .pc = data_u64(b, at) };

		if (x.pc != y.pc && function_of(s, x) != function_of(s, y))
			return false;
	}
	return a.len == b.len;
}

/*
 * Whether the kernel would have reached the joint from this stack's leaf. If
 * not, the chains cannot show who calls the joint for this kind of work.
 */
static bool chains_would_show(const struct splicer *s)
{
	const struct user_stack *stack = &s->u->stack;

	for (size_t i = 1; i < stack->len; i++)
		if (!rule_of(s, stack->at[i])->frame_pointer)
			return false;
	return stack->len != 2 || rule_of(s, stack->at[0])->frame_pointer;
}

static struct span vote(const struct splicer *s, struct kept_chain *const *near,
			size_t count)
{
	const struct user_stack *stack = &s->u->stack;
	uint64_t callee =
		stack->len > 1 ? function_of(s, stack->at[stack->len - 2]) : 0;
	bool relevant = chains_would_show(s);
	struct span agreed = SPAN("");
	size_t votes = 0;

	for (size_t i = 0; i < count && votes < MOST_VOTES; i++) {
		struct witness witness = hear(s, buf_span(&near[i]->addresses));

		if (!witness.callers.len)
			continue;
		if (!votes++)
			agreed = witness.callers;
		else if (!same_callers(s, witness.callers, agreed))
			return SPAN("");
		relevant |= witness.callee == callee;
	}
	return relevant && votes >= LEAST_VOTES ? agreed : SPAN("");
}

static struct span choose_callers(const struct splicer *s,
				  const struct data_sample *sample)
{
	struct kept_chain *near[CHAINS_KEPT];
	size_t count = chains_near(&s->u->chains, sample, near);

	for (size_t i = 0; i < count; i++) {
		struct span chain = buf_span(&near[i]->addresses), callers;
		bool same_moment =
			chain_distance(near[i], sample->time) < SAME_MOMENT &&
			data_u64(chain, 0) == s->u->stack.at[0].pc;

		callers = sound_part(
			s, after_same_functions(s, chain, same_moment));
		if (callers.len)
			return callers;
	}
	return vote(s, near, count);
}

/*
 * Whether a chain that ends here has lost only the C library's start-up code.
 * Without that library's symbols, any of its functions may be that code.
 */
static bool is_start_up(const struct splicer *s, uint64_t pc)
{
	static const char *const names[] = { "main",
					     "__libc_start_call_main",
					     "__libc_start_main",
					     "start_thread",
					     "libc_start_main_stage2",
					     "start",
					     "execute_native_thread_routine" };
	struct code_address code =
		rules_locate(&s->u->rules, s->process, pc - 1);
	const struct symbol *symbol =
		code.elf ? symbols_find(elf_symbols(code.elf), code.vaddr)
			 : NULL;
	struct span file = span_base_name(code.dso ? code.dso->path : SPAN(""));

	for (size_t i = 0; symbol && i < COUNT_OF(names); i++)
		if (symbol_is_called(symbol, span_of(names[i])))
			return true;
	return !symbol &&
	       (span_starts(file, "libc.so") || span_starts(file, "libc-") ||
		span_starts(file, "libpthread") ||
		span_starts(file, "libstdc++") || span_starts(file, "ld-musl"));
}

static enum stack_end judge_end(const struct splicer *s, struct user_frame last)
{
	const struct cfi_rule *rule = rule_of(s, last);

	if (rule->kind == CFI_ROOT)
		return END_ROOT;
	return !rule->frame_pointer && is_start_up(s, last.pc) ? END_START_UP
							       : END_TRUNCATED;
}

enum stack_end splice_chain(struct unwinder *u,
			    const struct unwind_process *process,
			    struct span callers)
{
	struct splicer s = { .u = u, .process = process };

	callers = sound_part(&s, callers);
	for (size_t at = 0; at < callers.len; at += 8)
		user_stack_push(&u->stack, data_u64(callers, at), false);
	return callers.len ? judge_end(&s, u->stack.at[u->stack.len - 1])
			   : END_TRUNCATED;
}

enum stack_end splice_callers(struct unwinder *u,
			      const struct unwind_process *process,
			      const struct data_sample *sample)
{
	struct user_frame last = u->stack.at[u->stack.len - 1];
	struct splicer s = { .u = u, .process = process };

	if (!rule_of(&s, last)->frame_pointer)
		return END_TRUNCATED;
	s.joint = function_of(&s, last);
	for (size_t i = 0; i < u->stack.len; i++)
		s.calls += function_of(&s, u->stack.at[i]) == s.joint;
	return splice_chain(u, process, choose_callers(&s, sample));
}
