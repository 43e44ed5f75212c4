/*
 * Messages on standard error, as "tool: text". Control bytes and invalid UTF-8
 * in the text are escaped, so names from the input are safe to print. Only one
 * thread may call these at a time.
 */
#pragma once

#include "lib/base/buf.h"

enum {
	STATUS_OK = 0,	   /* the output is complete */
	STATUS_FAILED = 1, /* the output is incomplete */
	STATUS_USAGE = 2,
};

/* Names the tool and resets the rest. options_parse calls it. */
void diag_init(const char *tool);
void diag_set_quiet(bool quiet);
bool diag_quiet(void);

/* Always returns false, for `return diag_error(...)`. */
bool diag_error(const char *format, ...) PRINTF_LIKE(1, 2);
/* Silenced by -q. */
void diag_warn(const char *format, ...) PRINTF_LIKE(1, 2);
/* An error with a pointer to --help. Returns STATUS_USAGE. */
int diag_usage(const char *format, ...) PRINTF_LIKE(1, 2);

/*
 * Shows "what: 42%", or the bytes done when `total` is 0, on one line that is
 * rewritten: only on a terminal, and once the work has passed a second. Cheap
 * enough to call for each buffer. Any message clears the line.
 */
void diag_progress(const char *what, uint64_t done, uint64_t total);
void diag_progress_end(void);
