#include "lib/folded/stack.h"

#include "lib/base/vector/vector.h"
#include "lib/folded/folded.h"
#include "lib/names/names.h"

#define BATCH 32
/* Further frames are parsed each time, which bounds the memo's memory. */
#define MOST_KNOWN 16000

void stack_walker_deinit(struct stack_walker *walker)
{
	buf_deinit(&walker->text);
	buf_deinit(&walker->name);
	memo_deinit(&walker->frames);
	free(walker->steps);
}

void stack_walker_restart(struct stack_walker *walker)
{
	walker->depth = walker->text.len = 0;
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

static uint32_t find_frame(struct stack_walker *walker, struct span text,
			   struct memo_key key)
{
	uint32_t frame;

	if (memo_find(&walker->frames, key, &frame))
		return frame;
	frame = parse_frame(walker, text);
	if (walker->frames.count < MOST_KNOWN)
		memo_add(&walker->frames, key, frame);
	return frame;
}

uint32_t stack_walk_leaf(struct stack_walker *walker, uint32_t parent,
			 struct span leaf)
{
	if (!leaf.len)
		return parent;
	return profile_child(walker->profile, parent,
			     find_frame(walker, leaf, memo_key(leaf)));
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

/* Frames are looked up in batches, so that the waits for memory overlap. */
static size_t take_batch(const struct stack_walker *walker, struct span *stack,
			 struct span *texts, struct memo_key *keys)
{
	struct span rest = *stack;
	size_t count = 0;

	for (; count < BATCH && rest.len; count++) {
		texts[count] = span_head(rest, span_find_char(rest, ';'));
		keys[count] = memo_key(texts[count]);
		memo_prefetch(&walker->frames, keys[count]);
		rest = span_from(rest, texts[count].len + 1);
	}
	*stack = rest;
	return count;
}

bool stack_walk(struct stack_walker *walker, struct span stack, uint32_t *node)
{
	struct stack_step step = { 0, PROFILE_ROOT };
	bool has_leaf = stack.len && !span_ends(stack, ";");
	struct span texts[BATCH];
	struct memo_key keys[BATCH];
	size_t count, limit = PROFILE_MAX_DEPTH + (size_t)has_leaf;

	walker->depth = shared_depth(walker, stack);
	if (walker->depth)
		step = walker->steps[walker->depth - 1];
	stack = span_from(stack, step.end);
	walker->text.len = step.end;
	buf_add(&walker->text, stack);
	if (has_leaf)
		buf_char(&walker->text, ';');
	while ((count = take_batch(walker, &stack, texts, keys))) {
		if (walker->depth + count >= limit)
			return false;
		walker->steps = mem_grow(walker->steps, &walker->cap,
					 walker->depth + count, sizeof step);
		for (size_t i = 0; i < count; i++) {
			step.node = profile_child(
				walker->profile, step.node,
				find_frame(walker, texts[i], keys[i]));
			step.end += texts[i].len + 1;
			walker->steps[walker->depth++] = step;
		}
	}
	*node = step.node;
	return walker->depth < limit;
}
