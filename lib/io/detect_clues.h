/* Evidence of an input's format, from its first bytes. Private to detect*.c. */
#pragma once

#include "lib/io/detect.h"

/* A detected kind of file. At most one member is set; neither when in doubt. */
struct detection {
	enum format format;
	const char *foreign; /* as format_foreign gives it */
};

struct clues {
	struct detection certain;     /* from a magic number or a header */
	unsigned lines;		      /* those that are not blank or comments */
	unsigned votes[FORMAT_COUNT]; /* lines that each format could hold */
};

/* Magic numbers and protocol buffers. */
struct detection clues_binary(struct span head);
/* JSON, XML or a Scheme list that starts at the first byte of `text`. */
struct detection clues_document(struct span text);
/* Fills `clues` from the lines. `whole`: the input ends where `head` does. */
void clues_text(struct clues *clues, struct span head, bool whole);

/* Takes a line that ends in LF or CR. False when there is no line end. */
bool clues_take_line(struct span *text, struct span *line);
/* True for "anything 12" and "anything 0.5". */
bool clues_ends_in_count(struct span line);
