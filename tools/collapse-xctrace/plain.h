/*
 * A fast path for rows with no entity, comment or single quote, which are
 * nearly all of an export; expat takes several times as long. Any other row
 * goes to expat.
 */
#pragma once

#include "export.h"

struct plain_token {
	enum {
		PLAIN_OPEN,
		PLAIN_EMPTY, /* opens and closes */
		PLAIN_TEXT,
		PLAIN_CLOSE,
	} kind;
	struct span text; /* or the element's name */
	struct attributes attributes;
};

/* Zeroed, it is empty. Free `tokens`. */
struct plain_row {
	size_t len, line_breaks; /* with the white space before it */
	/* Private. */
	struct plain_token *tokens;
	size_t count, cap;
};

/* True when `text` starts with a whole, well-formed and plain row. */
bool plain_scan(struct plain_row *row, struct span text);
/* Hands the row that was scanned to the export. False after a failure. */
bool plain_deliver(const struct plain_row *row, struct export *x);
