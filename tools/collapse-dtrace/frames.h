/* DTrace's frame lines, each parsed once. */
#pragma once

#include "lib/collapse/collapse.h"

struct frames {
	bool modules; /* keep "libc.so.1`" before a name */
	bool offsets; /* keep "+0x15" after a caller's */
	/* Private. */
	struct strtab lines;
	struct ids starts; /* by line: where its run starts in `runs` */
	struct ids runs;   /* frames, root first, then PROFILE_NONE */
	struct buf name;
};

void frames_deinit(struct frames *frames);
/* The id of a trimmed line: "libc.so.1`write+0x15". */
uint32_t frames_intern(struct frames *frames, struct collapse *c,
		       struct span line);
/* The stack that is `parent` with that line's frames on top. */
uint32_t frames_descend(struct frames *frames, struct collapse *c,
			uint32_t parent, uint32_t line, bool is_leaf);
/* Whether the line is in one of the kernel's core modules. */
bool frames_is_kernel(const struct frames *frames, uint32_t line);
