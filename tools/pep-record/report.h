/* What --report writes for the stages that follow; pep-record(1) has its form.
 */
#pragma once

#include "lib/base/buf.h"
#include "lib/profile/profile.h"

/* Zeroed, it is empty. */
struct report {
	struct buf text;
};

/* Adds the line "key value". */
void report_line(struct report *report, const char *key, const char *format,
		 ...) PRINTF_LIKE(3, 4);

void report_facts(struct report *report, const struct recording *facts);
/*
 * Prints a warning, in spite of -q if `always`, and adds it as a record. The
 * record goes into graphs, so the text must hold no path and no argument.
 */
void report_warning(struct report *report, const char *kind, bool always,
		    const char *format, ...) PRINTF_LIKE(4, 5);
/* Writes it, unless `path` is NULL, and frees it. Reports a failure. */
bool report_close(struct report *report, const char *path);
