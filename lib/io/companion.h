/* Files that lie beside a recording and belong to it. */
#pragma once

#include "lib/base/buf.h"

/*
 * Replaces the contents of `path` with where samply saves a profile's symbols:
 * ".syms.json" takes the place of the last extension.
 */
static inline void samply_symbols_path(struct buf *path, const char *profile)
{
	struct span all = span_of(profile), name = span_base_name(all);
	size_t dot = span_find_last(name, '.');

	if (dot && dot != SPAN_NONE)
		all.len -= name.len - dot;
	path->len = 0;
	buf_add(path, all);
	buf_str(path, ".syms.json");
	buf_string(path);
}
