/*
 * Turns a sample's registers and stack copy into a call chain, laid out as the
 * kernel's are. A chain that does not reach its root ends in CHAIN_TRUNCATED.
 */
#pragma once

#include "chains.h"
#include "rules.h"

/* A frame of the user's stack. */
struct user_frame {
	uint64_t pc;
	bool interrupted;
};

/* A stack being put together, leaf first. */
struct user_stack {
	struct user_frame *at;
	size_t len, cap;
};

static inline void user_stack_push(struct user_stack *stack, uint64_t pc,
				   bool interrupted)
{
	stack->at = mem_grow(stack->at, &stack->cap, stack->len + 1,
			     sizeof *stack->at);
	stack->at[stack->len++] = (struct user_frame){ pc, interrupted };
}

enum stack_end {
	END_TRUNCATED,
	END_ROOT,
	END_START_UP, /* only the C library's start-up code is missing */
};

struct known_call;

/* Zero it, then set `tasks` and what `rules` needs. */
struct unwinder {
	struct data_tasks *tasks;
	struct unwind_rules rules;
	struct kept_chains chains;
	/* Private. */
	struct user_stack stack;
	struct buf chain;
	struct known_call *calls; /* see splice_note_stack */
};

void unwinder_deinit(struct unwinder *unwinder);
/* Replaces the chain of a sample that has an `abi`, until the next call. */
void unwind_sample(struct unwinder *unwinder, struct data_sample *sample);

/*
 * In splice.c. Where a copy ends before the root, as under a frame larger than
 * it, the frame pointer chains of the same thread can supply the outer frames.
 */

/* Learns from `stack`, as it was unwound, which function a call leads to. */
void splice_note_stack(struct unwinder *unwinder,
		       const struct unwind_process *process);
/* Extends `stack` as far as is safe. */
enum stack_end splice_callers(struct unwinder *unwinder,
			      const struct unwind_process *process,
			      const struct data_sample *sample);
