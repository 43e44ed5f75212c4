/* Rebuilds a call tree from rows in depth-first order, each with its depth. */
#pragma once

#include "lib/profile/stack.h"

/* Zeroed, it is empty. Release `path` with ids_deinit. */
struct outline {
	struct ids path; /* the nodes of the last row and its callers */
	uint64_t base;	 /* the depth of the first row */
};

/*
 * Places the next row, and sets *node to its stack. With a `frame` of
 * PROFILE_NONE the row is not shown, and stands for its caller. Fails, and
 * reports it, for a row that has no caller.
 */
static inline bool outline_place(struct outline *outline, struct reader *in,
				 struct profile *profile, uint64_t depth,
				 uint32_t frame, uint32_t *node)
{
	struct ids *path = &outline->path;

	*node = PROFILE_ROOT;
	if (!path->len)
		outline->base = depth;
	if (depth < outline->base)
		return reader_fail(in, "this row is above the first one, whose "
				       "callers are missing; rows were cut, or "
				       "were sorted");
	depth -= outline->base;
	if (depth > path->len)
		return reader_fail(in, "this row is more than one level below "
				       "the one before; rows are missing, or "
				       "were sorted");
	path->len = (size_t)depth;
	if (depth)
		*node = path->at[depth - 1];
	if (frame != PROFILE_NONE)
		*node = profile_child(profile, *node, frame);
	return stack_push(in, path, *node);
}
