/*
 * The text of a profile's source files: from this machine, or else from the
 * profile's own "# source" records. Each file is read once, when first needed.
 */
#pragma once

#include "lib/annotate/locate.h"

/* A line is cut here, since minified scripts have lines of megabytes. */
#define SOURCE_MAX_LINE 500

enum source_state {
	SOURCE_UNREAD,
	/* The text is the file's. */
	SOURCE_FOUND,
	SOURCE_NEWER, /* it was written after the build or the recording */
	/* The text is that of the records. */
	SOURCE_EMBEDDED,
	SOURCE_DIFFERS, /* the file here has another */
	/* There is no text. */
	SOURCE_MISSING,
	SOURCE_NOT_TEXT,
	SOURCE_SHORTER, /* the profile has lines past its end */
};

struct source {
	enum source_state state;
	struct buf path; /* of the file that was found */
	/* Private. */
	struct buf text;
	struct ids starts;	     /* of each line in `text`, and the end */
	struct ids numbers, records; /* of the embedded lines */
};

struct sources {
	const struct lines *lines;
	const struct source_options *options;
	/* When the earliest input was written, as os_stamp has it; or 0. */
	uint64_t recorded;
	struct source *at; /* by file */
	/* Private. */
	struct strtab texts;
	struct map64 embedded;
};

void sources_init(struct sources *sources, const struct lines *lines,
		  const struct source_options *options,
		  const struct files *inputs);
void sources_deinit(struct sources *sources);

const struct source *sources_get(struct sources *sources,
				 const struct part *part);
/* A line of a file that sources_get has read, with no line end. */
bool sources_text(const struct sources *sources, uint32_t file, uint64_t line,
		  struct span *text);
/* What the reader of a listing must know of a state; NULL if nothing. */
const char *source_remark(enum source_state state);
/* Warns of each file that was read and has changed. */
void sources_report(struct sources *sources);
