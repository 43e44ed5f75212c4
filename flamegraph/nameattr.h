/* --nameattr: a tooltip, a link and further attributes for a frame's boxes. */
#pragma once

#include "lib/base/buf.h"
#include "lib/base/hash/strtab.h"

struct frame_attributes {
	struct buf title; /* plain text; empty for the usual tooltip */
	/* Escaped, each after a space. `link` counts only with `linked`. */
	struct buf group, link;
	bool linked;
};

/* A zeroed table is empty. */
struct nameattr {
	struct strtab names;
	struct frame_attributes *frames;
	size_t cap;
};

void nameattr_deinit(struct nameattr *table);
/* Fails, with the cause reported, on anything that could run or load code. */
bool nameattr_read(struct nameattr *table, const char *path);
/* `name` has its suffix. NULL when the file does not mention it. */
const struct frame_attributes *nameattr_find(const struct nameattr *table,
					     struct span name);
