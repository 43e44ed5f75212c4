/*
 * The bars around a view. Above it: the tabs, the facts, the time line and the
 * first warning. Below it: the selection in two rows, and the keys or a prompt.
 */
#include "app.h"

#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/profile/source.h"
#include "lib/view/recording.h"
#include "lib/view/shorten.h"

/* A shorter screen has no room for the time line. */
#define TALL_SCREEN 12
#define BOTTOM_ROWS 3

static const char *const tabs[] = { " 1 Top-down ", " 2 Bottom-up ",
				    " 3 Hottest ", " 4 Source ",
				    " 5 Threads " };

static size_t tab_count(const struct app *app)
{
	return COUNT_OF(tabs) - !app->data.length;
}

void chrome_add_dot(struct app *app)
{
	if (app->line.len)
		buf_str(&app->line, term_sign(app->term, " \u00b7 ", " | "));
}

static void add_amount(struct app *app, uint64_t weight)
{
	units_format(&app->line, weight, app->data.profile->decimals,
		     app->data.profile->unit);
}

void chrome_add_share(struct app *app, const char *label, uint64_t weight)
{
	chrome_add_dot(app);
	buf_printf(&app->line, "%s ", label);
	units_percent(&app->line, weight, data_total(&app->data));
	if (!weight)
		return;
	buf_str(&app->line, " (");
	add_amount(app, weight);
	buf_char(&app->line, ')');
}

void chrome_add_place(struct app *app)
{
	struct source_line place;

	if (app->function == PROFILE_NONE)
		return;
	place = profile_source(app->data.profile,
			       app->data.functions[app->function].located);
	if (!*place.file && !*place.binary)
		return;
	chrome_add_dot(app);
	buf_add(&app->line, span_base_name(span_of(
				    *place.file ? place.file : place.binary)));
}

void chrome_describe(struct app *app, struct span name)
{
	struct term *term = app->term;

	if (app->bottom + BOTTOM_ROWS > term->rows)
		return;
	term_style(term, STYLE_BOLD);
	term_name(term, app->bottom, 0, term->columns, name);
	term_style(term, STYLE_PLAIN);
	term_put(term, app->bottom + 1, 0, term->columns, buf_span(&app->line));
}

static void draw_tabs(struct app *app)
{
	struct term *term = app->term;
	int column = 0, width;

	for (size_t i = 0; i < tab_count(app); i++) {
		term_style(term, i == app->view ? STYLE_SELECTED : STYLE_PLAIN);
		column = term_put(term, 0, column, term->columns,
				  span_of(tabs[i]));
	}
	width = (int)name_columns(term_clean(term, span_of(app->title)));
	term_style(term, STYLE_BOLD);
	term_put(term, 0,
		 term->columns - width > column ? term->columns - width
						: column + 1,
		 term->columns, span_of(app->title));
}

/* "412 samples, 41.20% of all: 1.5 s to 3 s, 2 threads" */
static void add_choice(struct app *app)
{
	const struct data *data = &app->data;
	uint32_t threads = data->choice.thread_count;
	struct buf *line = &app->line;

	buf_str(line, ", ");
	units_percent(line, data_total(data), data->profile->tree.total);
	buf_str(line, " of all: ");
	if (data->choice.to)
		timeline_describe(app, line);
	if (data->choice.to && threads)
		buf_str(line, ", ");
	if (threads > 1)
		buf_printf(line, "%lu threads", (unsigned long)threads);
	for (uint32_t i = 0; threads == 1 && i < data->profile->thread_count;
	     i++)
		if (data->choice.threads[i])
			buf_printf(line, "thread %s",
				   data->profile->threads[i].name);
}

static void draw_facts(struct app *app, int row)
{
	const char *type = recording_weight_type(app->data.profile);
	bool chosen = app->data.choice.to || app->data.choice.thread_count;
	struct term *term = app->term;
	size_t len;
	int column;

	app->line.len = 0;
	add_amount(app, data_total(&app->data));
	if (type)
		buf_printf(&app->line, " %s", type);
	if (chosen)
		add_choice(app);
	term_style(term, chosen ? STYLE_WARM : STYLE_PLAIN);
	column = term_put(term, row, 0, term->columns, buf_span(&app->line));
	len = app->line.len;
	for (uint32_t i = 0; i < app->facts.count; i++) {
		chrome_add_dot(app);
		buf_add(&app->line, strtab_get(&app->facts, i));
	}
	term_style(term, STYLE_DIM);
	term_put(term, row, column, term->columns,
		 span_from(buf_span(&app->line), len));
}

static void draw_warning(struct app *app)
{
	app->line.len = 0;
	if (app->warnings.count > 1)
		buf_printf(&app->line, "%lu warnings (w): ",
			   (unsigned long)app->warnings.count);
	else
		buf_str(&app->line, "Warning (w): ");
	buf_add(&app->line, strtab_get(&app->warnings, 0));
	term_style(app->term, STYLE_HOT);
	term_put(app->term, app->warning_row, 0, app->term->columns,
		 buf_span(&app->line));
}

void chrome_draw_top(struct app *app)
{
	int rows = app->term->rows, row = 0;
	bool describes = app->view <= VIEW_SOURCE && rows > 2 * BOTTOM_ROWS;

	app->timeline_row = app->warning_row = -1;
	app->rows_above = app->rows_below = 0;
	draw_tabs(app);
	draw_facts(app, ++row);
	if (app->data.length && rows >= TALL_SCREEN) {
		app->timeline_row = ++row;
		timeline_draw(app);
	}
	if (app->warnings.count && app->view != VIEW_WARNINGS) {
		app->warning_row = ++row;
		draw_warning(app);
	}
	app->top = row + 1;
	app->bottom = rows - (describes ? BOTTOM_ROWS : 1);
	if (app->bottom < app->top)
		app->bottom = app->top;
}

bool chrome_click(struct app *app, struct press press)
{
	int column = press.column;

	if (press.key != PRESS_CLICK)
		return false;
	if (press.row == app->warning_row) {
		app_show(app, VIEW_WARNINGS);
		return true;
	}
	for (size_t i = 0; press.row == 0 && i < tab_count(app); i++) {
		column -= (int)strlen(tabs[i]);
		if (column < 0) {
			app_show(app, (enum view)i);
			return true;
		}
	}
	return false;
}

/* A text too long for the row loses its start, so that the cursor shows. */
static int draw_prompt(struct app *app, int row)
{
	struct term *term = app->term;
	int column = term_put(term, row, 0, term->columns,
			      app->prompt == PROMPT_SEARCH
				      ? SPAN("/")
				      : SPAN("Seconds, as 1.5-3: "));
	struct span text;
	uint32_t code;

	app->line.len = 0;
	buf_add(&app->line, term_clean(term, buf_span(&app->typed)));
	text = buf_span(&app->line);
	for (int over = column + (int)name_columns(text) + 1 - term->columns;
	     over > 0 && text.len; over--)
		text = span_from(text, text_decode(text, &code));
	return term_put(term, row, column, term->columns, text);
}

static int draw_matches(struct app *app, int row, int column)
{
	struct search *search = &app->search;

	app->line.len = 0;
	if (search_failed(search))
		buf_str(&app->line, "the expression backtracks too much");
	else if (!search_is_done(search))
		buf_str(&app->line, "searching");
	else if (search_weight(search))
		chrome_add_share(app, "matched", search_weight(search));
	else
		buf_str(&app->line, "no match");
	term_style(app->term, STYLE_WARM);
	return term_put(app->term, row, column + 2, app->term->columns,
			buf_span(&app->line));
}

/* Says how many rows are scrolled out. Returns the column where that starts. */
static int draw_hidden_rows(struct app *app, int row)
{
	struct term *term = app->term;
	int column;

	app->line.len = 0;
	if (app->rows_above)
		buf_printf(&app->line, " %s%zu", term_sign(term, "\u2191", "^"),
			   app->rows_above);
	if (app->rows_below)
		buf_printf(&app->line, " %s%zu", term_sign(term, "\u2193", "v"),
			   app->rows_below);
	column = term->columns - (int)name_columns(buf_span(&app->line));
	term_style(term, STYLE_COOL);
	term_put(term, row, column, term->columns, buf_span(&app->line));
	return column;
}

int chrome_draw_bottom(struct app *app, const char *hints)
{
	struct term *term = app->term;
	int row = term->rows - 1, column = 0, end;

	term_style(term, STYLE_PLAIN);
	term_blank(term, row, 0, term->columns);
	if (app->prompt) {
		column = draw_prompt(app, row);
		if (app->prompt == PROMPT_SEARCH && app->search.text.len)
			draw_matches(app, row, column);
		return column;
	}
	if (app->message) {
		term_style(term, STYLE_WARM);
		term_put(term, row, 0, term->columns, span_of(app->message));
		return -1;
	}
	if (app->search.text.len) {
		term_mark(term, row, 0, "/");
		column = term_put(term, row, 1, term->columns / 3,
				  buf_span(&app->search.text));
		column = draw_matches(app, row, column) + 2;
		if (app->view <= VIEW_BOTTOM_UP)
			hints = "n next  Esc back  ? help";
	}
	end = draw_hidden_rows(app, row);
	term_style(term, STYLE_DIM);
	term_put(term, row, column, end, span_of(hints));
	return -1;
}
