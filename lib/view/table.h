/* Tables of functions: columns of figures, then a bar, then the name. */
#pragma once

#include "lib/base/buf.h"
#include "lib/cli/options.h"
#include "lib/io/writer.h"
#include "lib/profile/profile.h"

#define TABLE_MAX_COLUMNS 8

enum table_format {
	TABLE_TEXT,
	TABLE_TSV,
	TABLE_JSON,
	TABLE_MARKDOWN,
};

enum table_color {
	TABLE_COLOR_AUTO,
	TABLE_COLOR_ALWAYS,
	TABLE_COLOR_NEVER,
};

/* What the user asked of a table. Zeroed, it holds the defaults. */
struct table_options {
	enum table_format format;
	enum table_color color;
	uint64_t limit, width;
	bool has_limit, has_width;
	bool by_total, has_sort;
};

/* Each of these takes a struct table_options. */
option_fn table_set_format, table_set_color, table_set_limit, table_set_width,
	table_set_sort;

/* True for text and Markdown, which screen_say and table_write serve. */
static inline bool table_is_prose(const struct table_options *options)
{
	return options->format == TABLE_TEXT ||
	       options->format == TABLE_MARKDOWN;
}

/* The rows to show, of `count`: by default a few for people, or all data. */
size_t table_limit(const struct table_options *options, size_t count);

enum ink {
	INK_PLAIN,
	INK_DIM,
	INK_BOLD,
	INK_HOT,
	INK_WARM,
	INK_COOL,
};

/* Standard output, with its width and whether it takes colours. */
struct screen {
	struct writer out;
	size_t width; /* 0: names are whole and there are no bars */
	bool color, unicode, markdown;
	/* Private. */
	struct buf clean, fitted;
};

void screen_init(struct screen *screen, const struct table_options *options);
/* Returns the exit status. */
int screen_close(struct screen *screen);
/* `text` as it is safe to show. It lasts until the next call. */
struct span screen_clean(struct screen *screen, struct span text);
/* Writes text that is safe to show. */
void screen_put(struct screen *screen, enum ink ink, struct span text);
/* Writes a paragraph, cleaned and broken between words to fit. */
void screen_say(struct screen *screen, enum ink ink, struct span text);
/* Writes a weight of the profile, exactly, for programs. */
void screen_plain(struct screen *screen, const struct profile *profile,
		  uint64_t weight);
/* Writes the JSON member for the profile's unit, which may be null. */
void screen_json_unit(struct screen *screen, const struct profile *profile);

/* Appends "1.24 s" or "38 MiB", but a mere count without its unit. */
void table_weight(struct buf *out, const struct profile *profile,
		  uint64_t weight);
/* Appends a weight with its unit, if that is known. */
void table_amount(struct buf *out, const struct profile *profile,
		  uint64_t weight);

struct column {
	const char *title;
	/* on a narrow screen the highest are dropped first; 0 never is */
	unsigned spare;
};

/* One row, as a table_row_fn fills it in. It starts empty and plain. */
struct line {
	struct buf cells[TABLE_MAX_COLUMNS];
	enum ink inks[TABLE_MAX_COLUMNS];
	/* The lengths of the bar, from 0 to 1: thin beyond where it is thick.
	 */
	double thick, thin;
	enum ink bar_ink;
	/* A letter for each level of a tree: '+', '`', '|' or a space. */
	struct buf branches;
	struct buf name;
	enum ink name_ink;
};

typedef void table_row_fn(struct line *line, size_t row, void *arg);

struct table {
	const struct column *columns;
	size_t column_count, row_count;
	const char *name_title;
	bool no_bar;
	/* A bit for each column that needs characters of one width. */
	unsigned pictures;
	table_row_fn *fill; /* called twice for each row */
	void *arg;
};

void table_write(struct screen *screen, const struct table *table);
