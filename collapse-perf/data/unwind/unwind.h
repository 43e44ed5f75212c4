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
	uint32_t size; /* the bytes of stack that it takes, if it was unwound */
};

/* The size of a frame past which no copy can get, whatever its length. */
#define FRAME_ENDLESS UINT32_MAX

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
	stack->at[stack->len++] =
		(struct user_frame){ .pc = pc, .interrupted = interrupted };
}

enum stack_end {
	END_TRUNCATED,
	END_ROOT,
	END_START_UP, /* only the C library's start-up code is missing */
};

struct known_call;
struct known_frames;

/* Zero it, then set `tasks` and what `rules` needs. */
struct unwinder {
	struct data_tasks *tasks;
	struct unwind_rules rules;
	struct kept_chains chains;
	/* Private. */
	struct user_stack stack, other;
	uint64_t stack_start; /* the last sample's stack pointer */
	struct buf chain;
	struct known_call *calls;    /* see splice_note_stack */
	struct known_frames *frames; /* see replace_stack */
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
/* Extends `stack` with a chain's return addresses, up to the first junk. */
enum stack_end splice_chain(struct unwinder *unwinder,
			    const struct unwind_process *process,
			    struct span callers);

/* Whether a frame pointer chain goes on past a caller that has this rule. */
static inline bool chain_passes(const struct cfi_rule *rule)
{
	return rule->frame_pointer || rule->interrupts || rule->keeps_chain ||
	       rule->called_elsewhere;
}

/*
 * In replace.c; call it for every sample of a clock that has a partner. If
 * `stack` is one that only a chain can hold, puts such a chain's frames there,
 * sets `end` and returns the chain. Otherwise returns NULL.
 */
const struct kept_chain *replace_stack(struct unwinder *unwinder,
				       const struct unwind_process *process,
				       const struct data_sample *sample,
				       enum stack_end *end);
