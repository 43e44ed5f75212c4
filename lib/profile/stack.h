/* The depth limit, and stacks whose frames are listed leaf first. */
#pragma once

#include "lib/io/reader.h"
#include "lib/profile/profile.h"

/* Reports a stack that passes the depth limit. Returns false. */
static inline bool stack_too_deep(struct reader *in)
{
	return reader_fail(in, "a stack is deeper than the limit of %d frames",
			   PROFILE_MAX_DEPTH);
}

/*
 * Adds a caller to the stack that starts at frames->at[first]. Fails, and
 * reports it, past the depth limit.
 */
static inline bool stack_push_from(struct reader *in, struct ids *frames,
				   size_t first, uint32_t frame)
{
	if (frames->len - first >= PROFILE_MAX_DEPTH)
		return stack_too_deep(in);
	ids_push(frames, frame);
	return true;
}

/* The same for a list that holds one stack. */
static inline bool stack_push(struct reader *in, struct ids *stack,
			      uint32_t frame)
{
	return stack_push_from(in, stack, 0, frame);
}

/* The node that is `parent` with stack->at[first] to [end - 1] on top. */
static inline uint32_t stack_node(struct profile *profile, uint32_t parent,
				  const struct ids *stack, size_t first,
				  size_t end)
{
	while (end > first)
		parent = profile_child(profile, parent, stack->at[--end]);
	return parent;
}
