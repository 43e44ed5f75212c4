#define _XOPEN_SOURCE 700
#define NCURSES_WIDECHAR 1

#include "term.h"

#include "lib/base/mem.h"
#include "lib/base/text.h"
#include "lib/io/diag.h"
#include "lib/os/os.h"
#include "lib/os/terminal/terminal.h"
#include "lib/view/color.h"
#include "lib/view/shorten.h"
#include "lib/view/terminal.h"

#include <curses.h>
#include <errno.h>
#include <utf8proc.h>
#include <wchar.h>

/* How long an Escape waits to become the start of an arrow key. */
#define ESCAPE_MS 50
/* With no limit ncurses waits in read, which goes on waiting after Ctrl-Z. */
#define WAIT_MS (10 * 60 * 1000)
/* Pairs 1 to 7 are the basic colours as text; the fills follow. */
#define FIRST_FILL 8
/* No box is black, so the selection has that fill's pair. */
#define SELECTION FIRST_FILL
/* xterm's 256 colours hold a cube of 6 levels, and then 24 greys. */
#define CUBE 16
#define GREYS 232
#define CUBE_BLACK 16
#define CUBE_BLUE 20
#define CUBE_WHITE 231

bool term_init(struct term *term)
{
	*term = (struct term){ 0 };
	if (!os_is_terminal(OS_STDOUT))
		return diag_error(
			"standard output is not a terminal; use "
			"flamegraph for a file, or folded-top for text");
	term->keyboard = os_terminal_open();
	return term->keyboard ||
	       diag_error("cannot open the terminal for its keys: %s; with "
			  "ssh, give -t",
			  strerror(errno));
}

static uint32_t color_at(int index)
{
	static const uint32_t levels[] = { 0, 95, 135, 175, 215, 255 };
	int at = index - CUBE;

	if (index >= GREYS)
		return (uint32_t)(8 + 10 * (index - GREYS)) * 0x010101;
	return levels[at / 36] << 16 | levels[at / 6 % 6] << 8 | levels[at % 6];
}

static void start_colors(struct term *term)
{
	term->color = terminal_takes_color() && has_colors() &&
		      start_color() == OK && use_default_colors() == OK &&
		      COLORS >= 8 && COLOR_PAIRS >= FIRST_FILL + 8;
	if (!term->color)
		return;
	/* A terminal with more than 256 numbers its colours in another way. */
	term->fills =
		COLORS == 256 && COLOR_PAIRS >= FIRST_FILL + 256 ? 256 : 8;
	for (short i = 1; i < FIRST_FILL; i++) {
		init_pair(i, i, -1);
		init_pair((short)(FIRST_FILL + i), COLOR_BLACK, i);
	}
	/* Reverse video would be one more pale box on a dark background. */
	if (term->fills > 8)
		init_pair(SELECTION, CUBE_WHITE, CUBE_BLUE);
	else
		init_pair(SELECTION, COLOR_WHITE, COLOR_BLUE);
	for (int i = CUBE; i < term->fills; i++)
		init_pair((short)(FIRST_FILL + i),
			  color_is_dark(color_at(i)) ? CUBE_WHITE : CUBE_BLACK,
			  (short)i);
}

static const char *capability(const char *name)
{
	const char *value = tigetstr(name);

	return value && (intptr_t)value != -1 ? value : "";
}

/* What endwin sends, for a signal handler, which may not call it. */
static void prepare_reset(void)
{
	static const char *const names[] = { "sgr0", "cnorm", "rmkx", "rmcup" };
	struct buf reset = { 0 };

	if (has_mouse())
		buf_str(&reset, "\033[?1006l\033[?1000l");
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		struct span text = span_of(capability(names[i]));

		/* "$<2>" is padding, not text. */
		buf_add(&reset, span_head(text, span_find(text, "$<")));
	}
	os_terminal_set_reset(buf_span(&reset));
	buf_deinit(&reset);
}

bool term_start(struct term *term)
{
	const char *type = getenv("TERM");

	term->unicode = os_terminal_locale(terminal_is_utf8());
	os_terminal_guard(term->keyboard);
	/* Left over in the environment, these would hide the real size. */
	os_unset_variable("LINES");
	os_unset_variable("COLUMNS");
	term->screen = newterm(NULL, stdout, term->keyboard);
	if (!term->screen)
		return diag_error("the terminal type '%s' is unknown here; try "
				  "TERM=xterm-256color",
				  type ? type : "");
	if (!*capability("cup")) {
		endwin();
		return diag_error("a terminal of the type '%s' cannot move its "
				  "cursor; folded-top --tree prints text",
				  type);
	}
	cbreak();
	noecho();
	keypad(stdscr, TRUE);
	set_escdelay(ESCAPE_MS);
	/* Or a picture is left half drawn while keys are waiting. */
	typeahead(-1);
	mousemask(ALL_MOUSE_EVENTS, NULL);
	mouseinterval(0);
	start_colors(term);
	prepare_reset();
	return true;
}

void term_stop(struct term *term)
{
	if (!term->screen)
		return;
	if (!isendwin())
		endwin();
	os_terminal_set_reset(SPAN(""));
	delscreen(term->screen);
}

void term_deinit(struct term *term)
{
	if (term->keyboard)
		os_terminal_close(term->keyboard);
	buf_deinit(&term->clean);
	buf_deinit(&term->fitted);
}

static struct press read_mouse(void)
{
	static const struct {
		mmask_t mask;
		int key;
	} buttons[] = {
		{ BUTTON1_PRESSED, PRESS_CLICK },
		{ BUTTON1_RELEASED, PRESS_RELEASE },
		{ BUTTON3_PRESSED, PRESS_RIGHT_CLICK },
		{ BUTTON4_PRESSED, PRESS_WHEEL_UP },
		{ BUTTON5_PRESSED, PRESS_WHEEL_DOWN },
	};
	MEVENT event;

	if (getmouse(&event) == OK)
		for (size_t i = 0; i < COUNT_OF(buttons); i++)
			if (event.bstate & buttons[i].mask)
				return (struct press){ buttons[i].key, event.y,
						       event.x };
	return (struct press){ .key = PRESS_OTHER };
}

static int function_key(wint_t code)
{
	static const int keys[][2] = {
		{ KEY_UP, PRESS_UP },
		{ KEY_DOWN, PRESS_DOWN },
		{ KEY_LEFT, PRESS_LEFT },
		{ KEY_RIGHT, PRESS_RIGHT },
		{ KEY_PPAGE, PRESS_PAGE_UP },
		{ KEY_NPAGE, PRESS_PAGE_DOWN },
		{ KEY_HOME, PRESS_HOME },
		{ KEY_END, PRESS_END },
		{ KEY_BTAB, PRESS_BACK_TAB },
		{ KEY_BACKSPACE, PRESS_BACKSPACE },
		{ KEY_ENTER, PRESS_ENTER },
	};

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (keys[i][0] == (int)code)
			return keys[i][1];
	return PRESS_OTHER;
}

struct press term_read(struct term *term, bool wait)
{
	wint_t code;
	int kind;

	timeout(wait ? WAIT_MS : 0);
	kind = get_wch(&code);
	if (kind == ERR && !os_terminal_is_open(term->keyboard))
		return (struct press){ .key = PRESS_HANGUP };
	if (kind == ERR)
		return (struct press){ .key = PRESS_NOTHING };
	if (kind == KEY_CODE_YES)
		return code == KEY_MOUSE
			       ? read_mouse()
			       : (struct press){ .key = function_key(code) };
	if (code == '\b' || code == 127)
		return (struct press){ .key = PRESS_BACKSPACE };
	return (struct press){ .key = code == '\r' ? PRESS_ENTER : (int)code };
}

void term_clear(struct term *term)
{
	getmaxyx(stdscr, term->rows, term->columns);
	term_style(term, STYLE_PLAIN);
	erase();
}

void term_show(struct term *term, int row, int column)
{
	curs_set(row >= 0);
	if (row >= 0)
		move(row, column < term->columns ? column : term->columns - 1);
	refresh();
}

void term_repaint(struct term *term)
{
	(void)term;
	clearok(curscr, TRUE);
}

/* Text has the basic colours, which a terminal's theme suits to its background.
 */
void term_style(struct term *term, enum style style)
{
	static const struct {
		attr_t with_color, without;
		short pair;
	} styles[] = {
		[STYLE_PLAIN] = { A_NORMAL, A_NORMAL, 0 },
		[STYLE_DIM] = { A_DIM, A_DIM, 0 },
		[STYLE_BOLD] = { A_BOLD, A_BOLD, 0 },
		[STYLE_SELECTED] = { A_BOLD, A_REVERSE | A_BOLD, SELECTION },
		[STYLE_MATCH] = { A_NORMAL, A_BOLD | A_UNDERLINE,
				  FIRST_FILL + COLOR_MAGENTA },
		[STYLE_HOT] = { A_NORMAL, A_NORMAL, COLOR_RED },
		[STYLE_WARM] = { A_NORMAL, A_NORMAL, COLOR_YELLOW },
		[STYLE_COOL] = { A_NORMAL, A_NORMAL, COLOR_CYAN },
	};

	if (term->color)
		attr_set(styles[style].with_color, styles[style].pair, NULL);
	else
		attr_set(styles[style].without, 0, NULL);
}

static int distance(uint32_t a, uint32_t b)
{
	int sum = 0;

	for (unsigned shift = 0; shift < 24; shift += 8) {
		int gap = (int)(a >> shift & 255) - (int)(b >> shift & 255);

		sum += gap * gap;
	}
	return sum;
}

static int nearest_of_256(uint32_t color)
{
	int cube = 0, sum = 0, grey;

	for (int shift = 16; shift >= 0; shift -= 8) {
		int level = (int)(color >> shift & 255);

		sum += level;
		cube = 6 * cube + (level < 48	 ? 0
				   : level < 115 ? 1
						 : (level - 35) / 40);
	}
	grey = sum / 3 > 238 ? 255 : GREYS + (sum / 3 - 3) / 10;
	return distance(color, color_at(grey)) <
			       distance(color, color_at(CUBE + cube))
		       ? grey
		       : CUBE + cube;
}

/* The palettes are pale, so only a colour's hue can choose among eight. */
static int nearest_of_8(uint32_t color)
{
	int red = color >> 16 & 255, green = color >> 8 & 255,
	    blue = color & 255;

	if (abs(red - blue) < 24 && abs(red - green) < 24)
		return COLOR_WHITE;
	if (blue > red && blue > green)
		return COLOR_CYAN;
	if (green > red)
		return COLOR_GREEN;
	return red - green > green - blue ? COLOR_RED : COLOR_YELLOW;
}

void term_fill(struct term *term, uint32_t color)
{
	int index =
		term->fills > 8 ? nearest_of_256(color) : nearest_of_8(color);

	attr_set(A_NORMAL, (short)(term->color ? FIRST_FILL + index : 0), NULL);
}

/*
 * Format characters could reorder the line. ncurses places a character by the C
 * library's width, so one on which the two libraries differ would shift it.
 */
static bool is_showable(const struct term *term, uint32_t code)
{
	utf8proc_category_t category = utf8proc_category((int32_t)code);

	return term->unicode && category != UTF8PROC_CATEGORY_CF &&
	       category != UTF8PROC_CATEGORY_ZL &&
	       category != UTF8PROC_CATEGORY_ZP &&
	       wcwidth((wchar_t)code) == utf8proc_charwidth((int32_t)code);
}

struct span term_clean(struct term *term, struct span text)
{
	struct buf *out = &term->clean;

	term->fitted.len = out->len = 0;
	text_clean(&term->fitted, text);
	for (text = buf_span(&term->fitted); text.len;) {
		uint32_t code = 0;
		size_t len = 0;

		while (len < text.len && !(text.ptr[len] & 0x80))
			len++;
		if (!len)
			len = text_decode(text, &code);
		if (!code || is_showable(term, code))
			buf_add(out, span_head(text, len));
		else
			for (size_t i = 0; i < len; i++)
				buf_printf(out, "\\x%02x",
					   (unsigned char)text.ptr[i]);
		text = span_from(text, len);
	}
	return buf_span(out);
}

/* Draws `fitted`, in which only the ellipsis may be beyond the terminal. */
static int put_fitted(struct term *term, int row, int column)
{
	struct span text = buf_span(&term->fitted);
	int start = column;

	if (move(row, column) == ERR)
		return column;
	while (text.len) {
		uint32_t code = 0;
		wchar_t wide;

		text = span_from(text, text_decode(text, &code));
		wide = term->unicode || code < 0x80 ? (wchar_t)code : L'~';
		column += wcwidth(wide);
		/* A combining mark would join the cell before this text. */
		if (column > start)
			addnwstr(&wide, 1);
	}
	return column;
}

static int put(struct term *term, int row, int column, int limit,
	       struct span text, void (*fit)(struct buf *, struct span, size_t))
{
	if (limit > term->columns)
		limit = term->columns;
	if (column < 0 || column >= limit)
		return column;
	text = term_clean(term, text);
	term->fitted.len = 0;
	fit(&term->fitted, text, (size_t)(limit - column));
	return put_fitted(term, row, column);
}

int term_put(struct term *term, int row, int column, int limit,
	     struct span text)
{
	return put(term, row, column, limit, text, name_cut);
}

int term_name(struct term *term, int row, int column, int limit,
	      struct span name)
{
	return put(term, row, column, limit, name, name_shorten);
}

void term_mark(struct term *term, int row, int column, const char *mark)
{
	term->fitted.len = 0;
	buf_str(&term->fitted, mark);
	put_fitted(term, row, column);
}

void term_blank(struct term *term, int row, int column, int limit)
{
	if (move(row, column) == ERR)
		return;
	for (; column < limit && column < term->columns; column++)
		addch(' ');
}
