/*
 * Completes a stack whose copy ran out, from a frame pointer chain.
 *
 * Only the samples with copies are counted, so the chains decide no weight.
 * The two events drift apart in time, and a chain is trusted for the callers of
 * the last unwound function only if it was taken at the same moment, or has the
 * same functions inside that one, or if all recent chains through that function
 * agree on its callers.
 */
#include "unwind.h"

#define CHAINS_KEPT 64
/* Chains through the function that must agree, where there are so many. */
#define VOTES 8
#define SAME_MOMENT 20000 /* nanoseconds */

struct kept_chain {
	uint64_t time;
	uint32_t event;
	struct buf addresses; /* the user's, leaf first */
};

struct thread_history {
	struct kept_chain chains[CHAINS_KEPT]; /* a ring */
	uint64_t chain_count;
};

struct splicer {
	struct unwinder *u;
	const struct unwind_process *process;
	uint64_t function; /* the last that was unwound */
	size_t calls;	   /* how often it stands in the stack */
};

/* The place of the thread's history, which holds NULL until there is one. */
static struct thread_history **slot_of(struct unwinder *u, uint32_t tid)
{
	uint32_t index = (uint32_t)u->by_tid.count;

	if (!map64_get(&u->by_tid, tid, &index)) {
		u->histories = mem_grow(u->histories, &u->history_cap,
					(size_t)index + 1,
					sizeof(struct thread_history *));
		u->histories[index] = NULL;
		map64_set(&u->by_tid, tid, index);
	}
	return &u->histories[index];
}

static struct thread_history *history_of(struct unwinder *u, uint32_t tid)
{
	struct thread_history **slot = slot_of(u, tid);

	if (!*slot)
		*slot = mem_alloc(1, sizeof **slot);
	return *slot;
}

static void free_history(struct thread_history **slot)
{
	for (size_t i = 0; *slot && i < CHAINS_KEPT; i++)
		buf_deinit(&(*slot)->chains[i].addresses);
	free(*slot);
	*slot = NULL;
}

void splice_forget(struct unwinder *u, uint32_t tid)
{
	uint32_t index;

	if (map64_get(&u->by_tid, tid, &index))
		free_history(&u->histories[index]);
}

void splice_deinit(struct unwinder *u)
{
	for (size_t i = 0; i < u->by_tid.count; i++)
		free_history(&u->histories[i]);
	free(u->histories);
	map64_deinit(&u->by_tid);
}

void splice_note_chain(struct unwinder *u, const struct data_sample *sample)
{
	struct thread_history *history = history_of(u, sample->tid);
	struct kept_chain *kept =
		&history->chains[history->chain_count++ % CHAINS_KEPT];
	size_t at = 0;

	while (at < sample->chain.len &&
	       data_u64(sample->chain, at) != CHAIN_USER)
		at += 8;
	kept->time = sample->time;
	kept->event = u->rules.facts->events.at[sample->event].partner;
	kept->addresses.len = 0;
	buf_add(&kept->addresses, span_from(sample->chain, at + 8));
}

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
	return (struct user_frame){ data_u64(chain, 8 * index), !index };
}

/*
 * A chain names a function only through its callee's frame. So where that has
 * none, the call instruction must show that the next entry is not the callee's.
 */
static bool may_call(const struct splicer *s, uint64_t return_address)
{
	struct code_address code =
		rules_locate(&s->u->rules, s->process, return_address);
	uint64_t target;

	return code.cfi && cfi_direct_call(code.cfi, code.vaddr, &target) &&
	       target - code.vaddr + return_address == s->function;
}

/* The rest of a chain that starts as the kernel's walk of our stack would. */
static struct span after_same_functions(const struct splicer *s,
					struct span chain)
{
	const struct user_stack *stack = &s->u->stack;
	size_t matched = 0;
	bool seen = true;

	for (size_t i = 0; i < stack->len; i++) {
		seen = !i || rule_of(s, stack->at[i - 1])->frame_pointer;
		if (seen &&
		    (8 * matched >= chain.len ||
		     function_of(s, stack->at[i]) !=
			     function_of(s, chain_frame(chain, matched++))))
			return SPAN("");
	}
	if (seen ? !rule_of(s, chain_frame(chain, matched - 1))->frame_pointer
		 : !may_call(s, data_u64(chain, 8 * matched)))
		return SPAN("");
	return span_from(chain, 8 * matched);
}

/* The rest of any chain, after as many calls of the function as we found. */
static struct span after_function(const struct splicer *s, struct span chain)
{
	size_t calls = 0;

	for (size_t i = 0; i < chain.len / 8; i++) {
		struct user_frame frame = chain_frame(chain, i);

		if (function_of(s, frame) == s->function && ++calls == s->calls)
			return rule_of(s, frame)->frame_pointer
				       ? span_from(chain, 8 * i + 8)
				       : SPAN("");
	}
	return SPAN("");
}

/* A chain is junk after the first function that keeps no frame pointer. */
static struct span sound_part(const struct splicer *s, struct span callers)
{
	size_t len = 0;

	while (len < callers.len) {
		const struct cfi_rule *rule =
			rule_of(s, (struct user_frame){ data_u64(callers, len),
							false });

		if (!rule->plausible)
			break;
		len += 8;
		if (!rule->frame_pointer)
			break;
	}
	return span_head(callers, len);
}

static struct span choose_callers(const struct splicer *s,
				  const struct thread_history *history,
				  const struct data_sample *sample)
{
	struct span agreed = SPAN("");
	size_t votes = 0;
	bool unanimous = true;

	for (uint64_t age = 1;
	     age <= CHAINS_KEPT && age <= history->chain_count; age++) {
		const struct kept_chain *kept =
			&history->chains[(history->chain_count - age) %
					 CHAINS_KEPT];
		struct span chain = buf_span(&kept->addresses), callers;

		if (kept->event != sample->event)
			continue;
		callers = sound_part(s, after_same_functions(s, chain));
		if (callers.len)
			return callers;
		callers = sound_part(s, after_function(s, chain));
		if (!callers.len || votes == VOTES)
			continue;
		if (sample->time - kept->time < SAME_MOMENT)
			return callers;
		unanimous &= !votes++ || span_equal(callers, agreed);
		agreed = callers;
	}
	return unanimous ? agreed : SPAN("");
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

enum stack_end splice_callers(struct unwinder *u,
			      const struct unwind_process *process,
			      const struct data_sample *sample)
{
	const struct thread_history *history = history_of(u, sample->tid);
	struct user_frame last = u->stack.at[u->stack.len - 1];
	struct splicer s = { .u = u, .process = process };
	struct span callers;

	if (!rule_of(&s, last)->frame_pointer)
		return END_TRUNCATED;
	s.function = function_of(&s, last);
	for (size_t i = 0; i < u->stack.len; i++)
		s.calls += function_of(&s, u->stack.at[i]) == s.function;
	callers = choose_callers(&s, history, sample);
	for (size_t at = 0; at < callers.len; at += 8)
		user_stack_push(&u->stack, data_u64(callers, at), false);
	return callers.len ? judge_end(&s, u->stack.at[u->stack.len - 1])
			   : END_TRUNCATED;
}
