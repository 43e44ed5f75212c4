/* Evidence of an input's format, from its first bytes. Private to detect*.c. */
#pragma once

#include "lib/io/detect.h"

/* A detected kind of file. At most one member is set; neither when in doubt. */
struct detection {
	enum format format;
	const char *foreign; /* as format_foreign gives it */
};

/* What tells other lines that end in a number from folded stacks. */
struct shape {
	char separator;	    /* of the line that may be a table's header */
	unsigned fields;    /* in that line */
	unsigned rows;	    /* lines with as many */
	unsigned values;    /* as "total = 12" and "1 2 3" */
	unsigned log_lines; /* those that start with a date or a time */
	bool has_callers;   /* some line that ends in a number has a ";" */
};

struct clues {
	struct detection certain;     /* from a magic number or a header */
	unsigned lines;		      /* those that are not blank or comments */
	unsigned votes[FORMAT_COUNT]; /* lines that each format could hold */
	bool proven[FORMAT_COUNT];    /* one is a line that its tool needs */
	bool wants_more;	      /* what decides lies past the window */
	bool is_json, long_line;
	struct shape shape;
};

/* Magic numbers and protocol buffers. */
struct detection clues_binary(struct span head);
/* JSON, XML or a Scheme list that starts at the first byte of `text`. */
void clues_document(struct clues *clues, struct span text);
/* The same for JSON alone. False when `text` starts otherwise. */
bool clues_json(struct clues *clues, struct span text);
/* A trimmed line that is a format's header. `rest` is what follows it. */
struct detection clues_header(struct clues *clues, struct span line,
			      struct span rest);
/* The same for a header that ends in a number, as a stack does. */
enum format clues_counted_header(struct span line, struct span rest);
/* The format of the thread dumps or backtraces amid other text, if any. */
enum format clues_log(struct span text);
/* The format of a table with this header, if a tool reads it. */
enum format clues_table(struct span header);
/* Adds a trimmed line to clues->shape. */
void clues_shape(struct clues *clues, struct span line, bool counted);
/* "a table (CSV), not ...", where the lines show it; otherwise NULL. */
const char *clues_lookalike(const struct clues *clues);
/* Fills `clues` from the lines. `whole`: the input ends where `head` does. */
void clues_text(struct clues *clues, struct span head, bool whole);

/* Takes a line that ends in LF or CR. False when there is no line end. */
bool clues_take_line(struct span *text, struct span *line);
/* True for "anything 12" and "anything 0.5". */
bool clues_ends_in_count(struct span line);
/* True for bpftrace's "@" or "@name", followed by `then`. */
bool clues_names_map(struct span line, const char *then);
