/* The indented lines of a stack. Each is given trimmed. */
#pragma once

#include "lib/collapse/collapse.h"

/* The frame that a line names. */
uint32_t line_frame(struct collapse *c, struct span line);
/* "-    app (410)", "waker:    app 410", "target:    app" */
bool line_process(struct span line, struct span *name);
/* stackcount's "app [410]" */
bool line_counted_process(struct span line, struct span *name);
