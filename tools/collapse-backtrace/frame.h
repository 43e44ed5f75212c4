/* The function in one line of a backtrace. */
#pragma once

#include "lib/base/span.h"

struct frame_line {
	uint64_t number;
	struct span symbol; /* empty when the debugger knew none */
	struct span module; /* empty when the line does not say */
	bool is_whole;	    /* nothing of the symbol can be missing */
};

/* `line` is trimmed. False when it is no frame. */
bool frame_parse(struct span line, struct frame_line *frame);
