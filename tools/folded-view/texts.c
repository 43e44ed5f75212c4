/* The views that are text: a function's source, the help and the warnings. */
#include "app.h"

#include "lib/base/text.h"
#include "lib/view/shorten.h"

#define CONTEXT_LINES 8
#define INDENT_STEP 8
#define KEY_COLUMNS 22

/* clang-format off */
static const char *const help[][2] = {
	{ "Everywhere" },
	{ "1 to 5, Tab", "top-down, bottom-up, hottest, source, threads" },
	{ "arrows, h j k l", "move; PgUp and PgDn by a page; g and G to the ends" },
	{ "/", "search, by text or regular expression; Esc clears it" },
	{ "s", "the source of the selected function, and back" },
	{ "w", "the warnings" },
	{ "?", "this help, and back" },
	{ "q", "quit; Ctrl-Z suspends, and Ctrl-L redraws" },
	{ "Graph" },
	{ "Enter", "zoom into the selected box" },
	{ "Esc, Backspace, 0", "undo a zoom; undo them all" },
	{ "H L", "the next box of the row, however thin (a dot)" },
	{ "n N", "the next and the previous match, heaviest first" },
	{ "Hottest" },
	{ "o", "order by self or by total" },
	{ "Enter", "its callers; by total, its heaviest call" },
	{ "Time and threads" },
	{ "[ ]", "move the span of time" },
	{ "+ -", "shorten or lengthen it" },
	{ "t", "type it, in seconds: 1.5-3" },
	{ "T", "the threads: Enter takes one alone, Space adds one" },
	{ "a", "all the time, and all threads" },
	{ "Mouse" },
	{ "click", "select; a second click is Enter" },
	{ "right click, wheel", "undo a zoom; scroll" },
	{ "drag", "over the time line, choose a span" },
};
/* clang-format on */

static int height(const struct app *app)
{
	return app->bottom - app->top;
}

static void draw_help(struct app *app)
{
	struct term *term = app->term;

	for (size_t i = app->text.top; i < COUNT_OF(help); i++) {
		int row = app->top + (int)(i - app->text.top);

		if (row >= app->bottom)
			break;
		term_style(term, help[i][1] ? STYLE_COOL : STYLE_BOLD);
		term_put(term, row, help[i][1] ? 2 : 0, term->columns,
			 span_of(help[i][0]));
		term_style(term, STYLE_PLAIN);
		if (help[i][1])
			term_put(term, row, KEY_COLUMNS, term->columns,
				 span_of(help[i][1]));
	}
}

/* Takes the words that fit a row, or else as many characters. */
static struct span take_row(struct span *text, size_t columns)
{
	size_t len = 0, used = 0, space = 0;
	struct span row;

	while (len < text->len) {
		uint32_t code;
		size_t size = text_decode(span_from(*text, len), &code);

		if (code == ' ')
			space = len;
		used += name_columns(span_head(span_from(*text, len), size));
		if (used > columns && len)
			break;
		len += size;
	}
	row = span_head(*text, len < text->len && space ? space : len);
	*text = span_trim_left(span_from(*text, row.len));
	return row;
}

/* Returns how many rows they take, shown or not. */
static size_t draw_warnings(struct app *app, bool show)
{
	struct term *term = app->term;
	size_t count = 0;

	term_style(term, STYLE_PLAIN);
	for (uint32_t i = 0; i < app->warnings.count; i++) {
		struct span text;

		count += i > 0;
		app->line.len = 0;
		buf_add(&app->line,
			term_clean(term, strtab_get(&app->warnings, i)));
		for (text = buf_span(&app->line); text.len; count++) {
			struct span row =
				take_row(&text, (size_t)term->columns);

			if (show && count >= app->text.top &&
			    count - app->text.top < (size_t)height(app))
				term_put(term,
					 app->top +
						 (int)(count - app->text.top),
					 0, term->columns, row);
		}
	}
	return count;
}

static void note_hidden_rows(struct app *app, size_t top, size_t count)
{
	size_t end = top + (size_t)height(app);

	app->rows_above = top;
	app->rows_below = count > end ? count - end : 0;
}

void text_draw(struct app *app)
{
	bool is_help = app->view == VIEW_HELP;
	size_t count = is_help ? COUNT_OF(help) : draw_warnings(app, false);

	scroll_limit(&app->text, count, height(app));
	if (is_help)
		draw_help(app);
	else
		draw_warnings(app, true);
	note_hidden_rows(app, app->text.top, count);
}

bool text_key(struct app *app, struct press press)
{
	return scroll_text_key(&app->text, height(app), press.key);
}

static uint32_t hottest_function(struct app *app)
{
	const struct sum *sums = data_sums(&app->data);
	uint32_t best = 0;

	for (uint32_t i = 1; i < app->data.names.count; i++)
		if (sums[i].self > sums[best].self)
			best = i;
	return best;
}

static void explain_no_lines(struct app *app)
{
	struct page *page = &app->source.page;

	page->count = 1;
	page_add(page, (struct page_row){ .kind = PAGE_BLANK });
	if (app->data.profile->module_count < 2) {
		page_note(page, "The profile has names only, and no addresses "
				"or lines.");
		page_note(page, "Open the recording itself, or a portable "
				"profile.");
		return;
	}
	page_note(page, "No source lines are known for this function.");
	page_note(page, "They need the recorded binary, built with -g, and "
			"llvm-symbolizer.");
}

/* A new function opens at its hottest line. */
static void list_source(struct app *app)
{
	struct page_options options = PAGE_DEFAULTS;
	struct source_view *view = &app->source;
	struct data *data = &app->data;
	bool located = false, other = view->function != app->function;

	if (!other && view->version == data->version)
		return;
	view->function = app->function;
	view->version = data->version;
	page_deinit(&view->page);
	view->page =
		(struct page){ data->profile, data_total(data), .count = 0 };
	options.context = CONTEXT_LINES;
	listing_weigh(&view->listing,
		      lines_function(&data->lines,
				     data->functions[view->function].located),
		      data_line_weights(data));
	page_add_listing(&view->page, &view->listing, &view->sources, &options,
			 NULL);
	for (size_t i = 0; i < view->page.count; i++)
		located |= view->page.rows[i].kind == PAGE_FILE;
	if (!located && view->listing.order.len)
		explain_no_lines(app);
	if (!other)
		return;
	view->scroll.top = view->indent = 0;
	for (size_t i = 0; i < view->page.count; i++)
		if (view->page.rows[i].hottest && (int)i + 4 > height(app))
			view->scroll.top = i - (size_t)height(app) / 2;
}

static enum style style_of_text(const struct page_row *row)
{
	switch (row->kind) {
	case PAGE_FUNCTION:
	case PAGE_INLINED:
		return STYLE_BOLD;
	case PAGE_FILE:
		return STYLE_COOL;
	case PAGE_LINE:
		return row->hottest	? STYLE_BOLD
		       : row->sum.total ? STYLE_PLAIN
					: STYLE_DIM;
	default:
		return STYLE_DIM;
	}
}

static struct span skip_characters(struct span text, size_t count)
{
	uint32_t code;

	while (count--)
		text = span_from(text, text_decode(text, &code));
	return text;
}

/* What follows a name or a path, such as "changed", matters more than it. */
static void draw_source_row(struct app *app, int at, const struct page_row *row)
{
	struct page_cells *cells = &app->source.cells;
	struct term *term = app->term;
	int column, end = term->columns;
	struct span text;

	page_format(&app->source.page, row, cells);
	text = buf_span(&cells->text);
	term_style(term, STYLE_HOT);
	column = term_put(term, at, 0, end, buf_span(&cells->self));
	term_style(term, STYLE_WARM);
	column = term_put(term, at, column, end, buf_span(&cells->total));
	term_style(term, row->hottest ? STYLE_BOLD : STYLE_DIM);
	column = term_put(term, at, column, end, buf_span(&cells->place));
	term_style(term, style_of_text(row));
	if (cells->tail.len || row->kind == PAGE_FILE)
		column = term_name(term, at, column,
				   end - (int)cells->tail.len > end / 3
					   ? end - (int)cells->tail.len
					   : end / 3,
				   text);
	else
		column = term_put(
			term, at, column, end,
			skip_characters(text, row->has_text ? app->source.indent
							    : 0));
	term_style(term, row->kind == PAGE_FILE ? STYLE_WARM : STYLE_PLAIN);
	term_put(term, at, column, end, buf_span(&cells->tail));
}

void source_draw(struct app *app)
{
	struct source_view *view = &app->source;
	const struct source *source;
	const struct lines *lines = &app->data.lines;
	uint32_t frame;

	if (app->function == PROFILE_NONE)
		app->function = hottest_function(app);
	list_source(app);
	scroll_limit(&view->scroll, view->page.count, height(app));
	for (int row = app->top; row < app->bottom; row++) {
		size_t index = view->scroll.top + (size_t)(row - app->top);

		if (index < view->page.count)
			draw_source_row(app, row, &view->page.rows[index]);
	}
	note_hidden_rows(app, view->scroll.top, view->page.count);
	app->line.len = 0;
	chrome_add_share(app, "total", view->listing.whole.sum.total);
	chrome_add_share(app, "self", view->listing.whole.sum.self);
	/* The file's own row, with this remark, may be scrolled out. */
	frame = app->data.functions[app->function].located;
	source = sources_get(
		&view->sources,
		&lines->parts[lines->at[lines->line_of_frame[frame]].part]);
	if (source->state == SOURCE_NEWER) {
		chrome_add_dot(app);
		buf_str(&app->line, source_remark(source->state));
	}
	chrome_add_place(app);
	chrome_describe(app, strtab_get(&app->data.names, app->function));
}

bool source_key(struct app *app, struct press press)
{
	struct source_view *view = &app->source;

	if (press.key == PRESS_RIGHT && view->indent < SOURCE_MAX_LINE)
		view->indent += INDENT_STEP;
	else if (press.key == PRESS_LEFT && view->indent)
		view->indent -= INDENT_STEP;
	else
		return scroll_text_key(&view->scroll, height(app), press.key);
	return true;
}
