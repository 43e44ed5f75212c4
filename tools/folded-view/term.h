/* The screen, the keyboard and the mouse. Only term.c knows ncurses. */
#pragma once

#include "lib/base/buf.h"

enum style {
	STYLE_PLAIN,
	STYLE_DIM,
	STYLE_BOLD,
	STYLE_SELECTED,
	STYLE_MATCH,
	STYLE_HOT,
	STYLE_WARM,
	STYLE_COOL,
};

/* A key is a character's code point, or one of these. */
enum {
	PRESS_TAB = '\t',
	PRESS_ENTER = '\n',
	PRESS_ESCAPE = 27,
	PRESS_UP = 0x110000,
	PRESS_DOWN,
	PRESS_LEFT,
	PRESS_RIGHT,
	PRESS_PAGE_UP,
	PRESS_PAGE_DOWN,
	PRESS_HOME,
	PRESS_END,
	PRESS_BACK_TAB,
	PRESS_BACKSPACE,
	/* These three have a position. */
	PRESS_CLICK,
	PRESS_RELEASE,
	PRESS_RIGHT_CLICK,
	PRESS_WHEEL_UP,
	PRESS_WHEEL_DOWN,
	PRESS_OTHER,   /* or a new size */
	PRESS_NOTHING, /* no key was waiting */
	PRESS_HANGUP,  /* the terminal is gone */
};

#define PRESS_CONTROL(letter) ((letter)&31)

struct press {
	int key, row, column;
};

struct term {
	int rows, columns;
	bool unicode; /* the locale is UTF-8 */
	bool color;
	/* Private. */
	void *screen;
	void *keyboard;
	int fills; /* how many colours a box may have */
	struct buf clean, fitted;
};

/* Finds the terminal, but leaves it as it is. False after reporting why not. */
bool term_init(struct term *term);
/* Takes over the screen until term_stop. False after reporting why not. */
bool term_start(struct term *term);
void term_stop(struct term *term);
void term_deinit(struct term *term);

struct press term_read(struct term *term, bool wait);
/* Starts an empty picture, of the size that the terminal now has. */
void term_clear(struct term *term);
/* Sends what changed. The cursor is hidden for a `row` of -1. */
void term_show(struct term *term, int row, int column);
/* Makes the next term_show send everything. */
void term_repaint(struct term *term);

/* These apply to the text that follows. A fill is a box's colour. */
void term_style(struct term *term, enum style style);
void term_fill(struct term *term, uint32_t color);

/* `fancy`, or `plain` where the locale is not UTF-8. */
static inline const char *term_sign(const struct term *term, const char *fancy,
				    const char *plain)
{
	return term->unicode ? fancy : plain;
}

/*
 * Any bytes as text that the terminal shows as text: what it cannot or must not
 * be sent becomes "\xNN". The result lasts until the next call of any of these.
 */
struct span term_clean(struct term *term, struct span text);
/* Draws any bytes, cut before the column `limit`. Returns the next column. */
int term_put(struct term *term, int row, int column, int limit,
	     struct span text);
/* The same for a function's name, which is shortened to fit. */
int term_name(struct term *term, int row, int column, int limit,
	      struct span name);
/* Draws one of our own characters, which is one column wide. */
void term_mark(struct term *term, int row, int column, const char *mark);
void term_blank(struct term *term, int row, int column, int limit);
