/* One line of a bpftrace stack. */
#pragma once

#include "lib/base/span.h"

/*
 * Whether a frame is user or kernel code, where its name or address shows it.
 */
enum side {
	SIDE_USER,
	SIDE_UNKNOWN,
	SIDE_KERNEL,
};

/* Returns the symbol of a trimmed line, or its address when it has none. */
struct span frame_parse(struct span line, enum side *side);
/*
 * Whether a trimmed line is a frame even with no indentation: an address, a
 * build id and an offset, or a name and an offset.
 */
bool frame_is_evident(struct span line);
