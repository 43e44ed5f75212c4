/* The state of the viewer, and its views. */
#pragma once

#include "lib/annotate/page.h"
#include "search.h"
#include "term.h"

#define NO_TIMES "The profile has no times or threads; collapse with --times."

/* Those before VIEW_WARNINGS have a tab and a digit. */
enum view {
	VIEW_TOP_DOWN,
	VIEW_BOTTOM_UP,
	VIEW_HOTTEST,
	VIEW_SOURCE,
	VIEW_THREADS,
	VIEW_WARNINGS,
	VIEW_HELP,
};

struct ranked {
	uint64_t weight;
	uint32_t id;
};

struct flame {
	struct run selected, zoom;
	struct run deepest;  /* the box that Down leads back to */
	struct ids history;  /* earlier zooms: a stack and a depth for each */
	uint32_t top;	     /* the depth in the first row */
	bool scrolled;	     /* by the wheel, away from the selected box */
	struct ranked match; /* the one that n went to last */
};

/* The position in a list of rows. */
struct scroll {
	size_t cursor, top;
};

/* The rows of a table, heaviest first, and the versions that they are of. */
struct ranking {
	struct ranked *rows, *spare;
	size_t count;
	struct scroll scroll;
	unsigned data_version, search_version;
};

struct source_view {
	struct listing listing;
	struct sources sources;
	struct page page;
	struct page_cells cells;
	struct scroll scroll;
	uint32_t function;
	unsigned version;
	size_t indent; /* the columns of code that are scrolled out */
};

struct timeline {
	uint64_t *bins; /* the chosen threads' weight, by column */
	int columns;	/* 0 when `bins` is out of date */
	int pressed;	/* the column where a drag began, plus 1 */
};

enum prompt {
	PROMPT_NONE,
	PROMPT_SEARCH,
	PROMPT_SPAN,
};

struct app {
	struct term *term;
	struct data data;
	struct search search;
	const char *title;
	struct strtab facts, warnings;
	uint32_t *colors;     /* by frame of data.named */
	double sample_weight; /* for the colours of a differential profile */

	enum view view;
	enum view back;	   /* the last graph or table, for Escape */
	uint32_t function; /* the selected one, or PROFILE_NONE */
	struct flame flames[2];
	struct ranking hottest, threads;
	bool by_total;
	struct source_view source;
	struct timeline timeline;
	struct scroll text; /* of the help or the warnings */

	enum prompt prompt;
	struct buf typed;
	const char *message; /* shown until the next key */
	bool done;

	/* The rows of the view, and those of two bars or -1. See chrome.c. */
	int top, bottom, timeline_row, warning_row;
	size_t rows_above, rows_below; /* those that are scrolled out */
	struct buf line;	       /* for any function to build a line in */
};

/* app.c */
void app_init(struct app *app, const struct profile *profile,
	      const struct source_options *options, const struct files *files);
void app_deinit(struct app *app);
/* Until the user quits. False if the terminal went away. */
bool app_run(struct app *app);
void app_show(struct app *app, enum view view);

/* chrome.c: the bars above and below a view. */
void chrome_draw_top(struct app *app);
/* Returns the column of the cursor in the last row, or -1. */
int chrome_draw_bottom(struct app *app, const char *hints);
bool chrome_click(struct app *app, struct press press);
/* Describes the selection: a function's name, and app->line beneath it. */
void chrome_describe(struct app *app, struct span name);
/* Append to app->line: a separator unless it is empty; "41.20% (412 ms)". */
void chrome_add_dot(struct app *app);
void chrome_add_share(struct app *app, const char *label, uint64_t weight);
/* Appends the file, or else the binary, of app->function. */
void chrome_add_place(struct app *app);

/* colors.c */
void colors_init(struct app *app);
uint32_t colors_of_run(const struct app *app, const struct stacks *stacks,
		       struct run run, uint32_t frame);

/* Each view draws itself, and returns whether it took a key. */
void flame_draw(struct app *app);
bool flame_key(struct app *app, struct press press);
/* Selects a box of the graph in view, and zooms until it can be seen. */
void flame_reveal(struct app *app, struct run run, bool zoom);
void hottest_draw(struct app *app);
bool hottest_key(struct app *app, struct press press);
void threads_draw(struct app *app);
bool threads_key(struct app *app, struct press press);
void source_draw(struct app *app);
bool source_key(struct app *app, struct press press);
void text_draw(struct app *app);
bool text_key(struct app *app, struct press press);

/* timeline.c */
void timeline_draw(struct app *app);
bool timeline_key(struct app *app, struct press press);
/* Chooses the span in a text such as "1.5-3". False if there is none. */
bool timeline_parse(struct app *app, struct span text);
/* Appends "1.5 s to 3 s". */
void timeline_describe(const struct app *app, struct buf *out);

/* list.c */
/* Sorts ranking->rows, keeping the order of equal weights. */
void ranking_sort(struct ranking *ranking);
/* Moves the cursor among `count` rows, of which `height` are shown. */
bool scroll_key(struct scroll *scroll, size_t count, int height, int key);
/* The same for a text, which has no cursor. */
bool scroll_text_key(struct scroll *scroll, int height, int key);
/* Brings the cursor within the rows, and into view. */
void scroll_follow(struct scroll *scroll, size_t count, int height);
/* Keeps a text from scrolling past its end. */
void scroll_limit(struct scroll *scroll, size_t count, int height);
