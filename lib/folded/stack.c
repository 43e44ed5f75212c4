#include "lib/folded/stack.h"

#include "lib/base/vector/vector.h"
#include "lib/folded/folded.h"
#include "lib/names/names.h"

void stack_walker_deinit(struct stack_walker *walker)
{
	buf_deinit(&walker->text);
	buf_deinit(&walker->name);
	free(walker->steps);
}

/* "work@735b3751+0x1173" */
static bool take_tag(struct span *name, uint32_t *key, uint64_t *address)
{
	const size_t before_address = sizeof "@735b3751+0x" - 1;
	size_t at = name->len;

	while (at && char_hex(name->ptr[at - 1]) >= 0)
		at--;
	if (at < before_address || name->ptr[at - 1] != 'x')
		return false;
	at -= before_address;
	if (name->ptr[at] != '@' ||
	    !location_parse(span_from(*name, at + 1), key, address))
		return false;
	name->len = at;
	return true;
}

static uint32_t parse_frame(struct stack_walker *walker, struct span text)
{
	struct profile *profile = walker->profile;
	struct span name = name_unmarked(text),
		    mark = span_from(text, name.len);
	uint64_t address;
	uint32_t key, frame;

	if (!take_tag(&name, &key, &address))
		return profile_frame(profile, text);
	if (mark.len) {
		walker->name.len = 0;
		buf_add(&walker->name, name);
		buf_add(&walker->name, mark);
		name = buf_span(&walker->name);
	}
	frame = profile_frame(profile, name);
	if (!walker->keep_tags)
		return frame;
	return profile_locate(profile, frame,
			      profile_module_by_key(profile, key), address);
}

uint32_t stack_walk_leaf(struct stack_walker *walker, uint32_t parent,
			 struct span leaf)
{
	if (!leaf.len)
		return parent;
	return profile_child(walker->profile, parent,
			     parse_frame(walker, leaf));
}

/* How many frames, from the root, `stack` shares with the last one. */
static size_t shared_depth(const struct stack_walker *walker, struct span stack)
{
	size_t same = vector_common_prefix(stack, buf_span(&walker->text));
	size_t depth = walker->depth;

	while (depth && walker->steps[depth - 1].end > same)
		depth--;
	return depth;
}

bool stack_walk_callers(struct stack_walker *walker, struct span *stack,
			uint32_t *node)
{
	struct stack_step step = { 0, PROFILE_ROOT };
	const char *end;

	walker->depth = shared_depth(walker, *stack);
	if (walker->depth)
		step = walker->steps[walker->depth - 1];
	walker->text.len = step.end;
	buf_add(&walker->text, span_from(*stack, step.end));
	while ((end = memchr(stack->ptr + step.end, ';',
			     stack->len - step.end))) {
		struct span text = { stack->ptr + step.end,
				     (size_t)(end - stack->ptr) - step.end };

		if (walker->depth + 1 >= PROFILE_MAX_DEPTH)
			return false;
		step.node = profile_child(walker->profile, step.node,
					  parse_frame(walker, text));
		step.end += text.len + 1;
		walker->steps = mem_grow(walker->steps, &walker->cap,
					 walker->depth + 1, sizeof step);
		walker->steps[walker->depth++] = step;
	}
	*stack = span_from(*stack, step.end);
	*node = step.node;
	return true;
}
