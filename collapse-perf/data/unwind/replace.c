/*
 * Counts a frame pointer chain in place of a stack copy that cannot reach the
 * root: one that is deeper than the copy, or that goes on in another stack, as
 * under Go's systemstack or a signal handler's sigaltstack.
 *
 * Call a stack "out of reach" if its frames are linked by frame pointers up to
 * a point that no copy can hold. The copies tell how much time such stacks
 * take. The chains sample the same thread at the same rate, so those of them
 * that are out of reach tell how that time divides. No share is shifted as long
 * as one test picks both, and every stack that is drawn was really seen.
 *
 * The test needs the sizes of a chain's frames, which are learnt from copies.
 */
#include "unwind.h"

#include "lib/base/hash/hash.h"

#define KEPT 16384

struct known_size {
	uint64_t key;
	uint32_t size;
	bool as_caller; /* a leaf may not have made its whole frame yet */
};

/* The return address that a chain skips when its leaf has no frame. */
struct known_skip {
	uint64_t key, return_address;
};

/* Caches: an entry gives way to a later one with the same slot. */
struct known_frames {
	struct known_size sizes[KEPT];
	struct known_skip skips[KEPT];
};

struct replacer {
	struct unwinder *u;
	const struct unwind_process *process;
	size_t room; /* of a copy */
};

static const struct cfi_rule *rule_of(const struct replacer *r,
				      struct user_frame frame)
{
	return rules_find(&r->u->rules, r->process, frame.pc,
			  frame.interrupted);
}

static uint64_t function_key(const struct replacer *r, struct user_frame frame)
{
	return hash_u64((frame.pc - rule_of(r, frame)->into_function) ^
			(uint64_t)r->process->pid << 40);
}

/* A frame of varying size counts as its least, which may only keep a copy. */
static void learn_sizes(const struct replacer *r)
{
	const struct user_stack *stack = &r->u->stack;

	for (size_t i = 0; i < stack->len; i++) {
		struct user_frame frame = stack->at[i];
		uint64_t key = function_key(r, frame);
		struct known_size *known = &r->u->frames->sizes[key % KEPT];

		if (known->key != key || !known->as_caller ||
		    (!frame.interrupted && frame.size < known->size))
			*known = (struct known_size){ key, frame.size,
						      !frame.interrupted };
	}
}

static struct known_skip *find_skip(const struct replacer *r,
				    struct user_frame leaf, uint64_t next,
				    uint64_t *key)
{
	*key = hash_u64(function_key(r, leaf) + next);
	return &r->u->frames->skips[*key % KEPT];
}

/* False if, until now, a chain of this stack could not have been mended. */
static bool learn_skip(const struct replacer *r)
{
	const struct user_stack *stack = &r->u->stack;
	struct known_skip *skip;
	uint64_t key;
	bool known;

	if (rule_of(r, stack->at[0])->frame_pointer)
		return true;
	if (stack->len < 3 || !rule_of(r, stack->at[1])->frame_pointer)
		return false;
	skip = find_skip(r, stack->at[0], stack->at[2].pc, &key);
	known = skip->key == key;
	*skip = (struct known_skip){ key, stack->at[1].pc };
	return known;
}

static bool is_out_of_reach(const struct replacer *r,
			    const struct user_stack *stack)
{
	uint64_t bytes = 0;

	for (size_t i = 0; i < stack->len && bytes <= r->room; i++) {
		struct user_frame frame = stack->at[i];
		const struct cfi_rule *rule = rule_of(r, frame);
		uint64_t key = function_key(r, frame);
		const struct known_size *known =
			&r->u->frames->sizes[key % KEPT];

		if (!rule->plausible ||
		    (!frame.interrupted && !chain_passes(rule)))
			return false;
		if (known->key == key &&
		    (!frame.interrupted || rule->frame_pointer))
			bytes += known->size;
	}
	return bytes > r->room;
}

/* Starts `stack` with a chain's leaf, and the caller that the chain skips. */
static bool start_stack(const struct replacer *r, struct span chain,
			struct user_stack *stack)
{
	const struct known_skip *skip;
	uint64_t key;

	stack->len = 0;
	if (chain.len < 16)
		return false;
	user_stack_push(stack, data_u64(chain, 0), true);
	if (rule_of(r, stack->at[0])->frame_pointer)
		return true;
	skip = find_skip(r, stack->at[0], data_u64(chain, 8), &key);
	user_stack_push(stack, skip->return_address, false);
	return skip->key == key;
}

static bool chain_is_out_of_reach(const struct replacer *r, struct span chain)
{
	struct user_stack *stack = &r->u->other;

	if (!start_stack(r, chain, stack))
		return false;
	for (size_t at = 8; at < chain.len; at += 8)
		user_stack_push(stack, data_u64(chain, at), false);
	return is_out_of_reach(r, stack);
}

/* The nearest that has not been counted yet, or failing that the nearest. */
static struct kept_chain *choose_chain(const struct replacer *r,
				       const struct data_sample *sample)
{
	struct kept_chain *near[CHAINS_KEPT];
	size_t count = chains_near(&r->u->chains, sample, near);

	for (int counted = 0; counted < 2; counted++)
		for (size_t i = 0; i < count; i++)
			if (near[i]->counted == counted &&
			    chain_is_out_of_reach(
				    r, buf_span(&near[i]->addresses)))
				return near[i];
	return NULL;
}

static bool needs_chain(const struct user_stack *stack, enum stack_end end)
{
	return end == END_TRUNCATED ||
	       stack->at[stack->len - 1].size == FRAME_ENDLESS;
}

const struct kept_chain *replace_stack(struct unwinder *u,
				       const struct unwind_process *process,
				       const struct data_sample *sample,
				       enum stack_end *end)
{
	struct replacer r = { u, process, sample->stack_room };
	bool needed = needs_chain(&u->stack, *end);
	struct kept_chain *chain;

	/* Most recordings never need the caches. */
	if (!u->frames && !needed)
		return NULL;
	if (!u->frames)
		u->frames = mem_alloc(1, sizeof *u->frames);
	learn_sizes(&r);
	if (!learn_skip(&r) || !needed || !is_out_of_reach(&r, &u->stack))
		return NULL;
	chain = choose_chain(&r, sample);
	if (!chain)
		return NULL;
	chain->counted = true;
	start_stack(&r, buf_span(&chain->addresses), &u->stack);
	*end = splice_chain(u, process,
			    span_from(buf_span(&chain->addresses), 8));
	return chain;
}
