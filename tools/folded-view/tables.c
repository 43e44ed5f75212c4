/* The tables: of the hottest functions, and of the threads. */
#include "app.h"

#include "lib/base/units.h"
#include "lib/profile/times.h"
#include "lib/view/table.h"

#include <inttypes.h>

#define SHARE_COLUMNS 8
#define WEIGHT_COLUMNS 12
#define BAR_COLUMNS 10
/* On a narrower screen there are only the shares and the name. */
#define WIDE_SCREEN 72

/* Draws app->line so that it ends before `column` plus `width`. */
static int put_cell(struct app *app, int row, int column, int width)
{
	int start = column + width - (int)app->line.len;

	start = term_put(app->term, row, start > column ? start : column + 1,
			 app->term->columns, buf_span(&app->line));
	app->line.len = 0;
	return start;
}

static int put_figures(struct app *app, int row, int column, uint64_t weight,
		       uint64_t whole)
{
	units_percent(&app->line, weight, whole);
	column = put_cell(app, row, column, SHARE_COLUMNS);
	if (app->term->columns < WIDE_SCREEN)
		return column;
	table_weight(&app->line, app->data.profile, weight);
	return put_cell(app, row, column, WEIGHT_COLUMNS);
}

static int put_title(struct app *app, int column, const char *title)
{
	buf_str(&app->line, title);
	column = put_cell(app, app->top, column, SHARE_COLUMNS);
	return column + (app->term->columns < WIDE_SCREEN ? 0 : WEIGHT_COLUMNS);
}

/* Where the name starts, after figures that end at `column`. */
static int name_column(const struct app *app, int column)
{
	return column + 2 +
	       (app->term->columns < WIDE_SCREEN ? 0 : BAR_COLUMNS + 1);
}

static void put_bar(struct app *app, int row, int column,
		    const struct ranking *ranking, size_t index)
{
	double length = BAR_COLUMNS * (double)ranking->rows[index].weight /
			(double)ranking->rows[0].weight;

	if (app->term->columns < WIDE_SCREEN)
		return;
	if (index != ranking->scroll.cursor)
		term_style(app->term, STYLE_HOT);
	for (int i = 0; i + 0.5 <= length; i++)
		term_mark(app->term, row, column + 2 + i,
			  term_sign(app->term, "\u25a0", "#"));
}

static void start_row(struct app *app, int row, bool selected)
{
	term_style(app->term, selected ? STYLE_SELECTED : STYLE_PLAIN);
	term_blank(app->term, row, 0, app->term->columns);
}

static int table_height(const struct app *app)
{
	return app->bottom - app->top - 1;
}

/* Moves the cursor. A click on the row that has it becomes Enter. */
static bool table_key(struct app *app, struct ranking *ranking,
		      struct press *press)
{
	size_t index =
		ranking->scroll.top + (size_t)(press->row - app->top - 1);

	if (press->key != PRESS_CLICK)
		return scroll_key(&ranking->scroll, ranking->count,
				  table_height(app), press->key);
	if (press->row <= app->top || press->row >= app->bottom ||
	    index >= ranking->count)
		return false;
	if (index == ranking->scroll.cursor)
		press->key = PRESS_ENTER;
	ranking->scroll.cursor = index;
	return press->key == PRESS_CLICK;
}

/* Sorts the rows. The cursor goes to `id` if that has a row, or to the top. */
static void rank(struct ranking *ranking, uint32_t id)
{
	ranking_sort(ranking);
	ranking->scroll.cursor = 0;
	for (size_t i = 0; id != PROFILE_NONE && i < ranking->count; i++)
		if (ranking->rows[i].id == id)
			ranking->scroll.cursor = i;
}

/* A search leaves only its matches, once it is done. */
static void rank_functions(struct app *app)
{
	const struct sum *sums = data_sums(&app->data);
	struct ranking *ranking = &app->hottest;
	bool filter = app->search.text.len && search_is_done(&app->search);
	bool same_search = ranking->search_version == app->search.version;

	if (ranking->data_version == app->data.version &&
	    (same_search || !search_is_done(&app->search)))
		return;
	ranking->data_version = app->data.version;
	ranking->search_version = app->search.version;
	ranking->count = 0;
	for (uint32_t i = 0; i < app->data.names.count; i++)
		if (sums[i].total &&
		    (!filter || search_matches(&app->search, i)))
			ranking->rows[ranking->count++] = (struct ranked){
				app->by_total ? sums[i].total : sums[i].self, i
			};
	rank(ranking, same_search && ranking->scroll.cursor ? app->function
							    : PROFILE_NONE);
}

static void draw_function(struct app *app, int row, size_t index)
{
	const struct ranking *ranking = &app->hottest;
	uint32_t function = ranking->rows[index].id;
	struct sum sum = data_sums(&app->data)[function];
	uint64_t whole = data_total(&app->data);
	bool selected = index == ranking->scroll.cursor;
	int column;

	start_row(app, row, selected);
	column = put_figures(app, row, 0, sum.self, whole);
	column = put_figures(app, row, column, sum.total, whole);
	term_name(app->term, row, name_column(app, column), app->term->columns,
		  strtab_get(&app->data.names, function));
	if (ranking->rows[0].weight)
		put_bar(app, row, column, ranking, index);
}

void hottest_draw(struct app *app)
{
	struct ranking *ranking = &app->hottest;
	struct term *term = app->term;
	struct sum sum;
	int column;

	rank_functions(app);
	scroll_follow(&ranking->scroll, ranking->count, table_height(app));
	app->line.len = 0;
	term_style(term, app->by_total ? STYLE_DIM : STYLE_BOLD);
	column = put_title(app, 0, "self");
	term_style(term, app->by_total ? STYLE_BOLD : STYLE_DIM);
	column = put_title(app, column, "total");
	term_style(term, STYLE_DIM);
	term_put(term, app->top, name_column(app, column), term->columns,
		 SPAN("function"));
	for (int row = app->top + 1; row < app->bottom; row++) {
		size_t index =
			ranking->scroll.top + (size_t)(row - app->top - 1);

		if (index < ranking->count)
			draw_function(app, row, index);
	}
	app->function = PROFILE_NONE;
	if (!ranking->count)
		return;
	app->function = ranking->rows[ranking->scroll.cursor].id;
	sum = data_sums(&app->data)[app->function];
	buf_printf(&app->line, "%zu of %zu", ranking->scroll.cursor + 1,
		   ranking->count);
	chrome_add_share(app, "total", sum.total);
	chrome_add_share(app, "self", sum.self);
	chrome_add_place(app);
	chrome_describe(app, strtab_get(&app->data.names, app->function));
}

/* Its callers if the table is by self weight, and else its heaviest call. */
static void show_in_graph(struct app *app, uint32_t function)
{
	struct data *data = &app->data;
	const struct stacks *down = data_stacks(data, false);
	struct run run = { 0 };

	if (!app->by_total && data_sums(data)[function].self) {
		data_find_leaf(data, function, &run);
		app_show(app, VIEW_BOTTOM_UP);
	} else {
		for (uint32_t i = 0; i < data->call_count; i++)
			if (data->calls[i].function == function &&
			    stacks_weight(down, data->calls[i].run) >
				    stacks_weight(down, run))
				run = data->calls[i].run;
		app_show(app, VIEW_TOP_DOWN);
	}
	flame_reveal(app, run, true);
}

bool hottest_key(struct app *app, struct press press)
{
	struct ranking *ranking = &app->hottest;

	if (table_key(app, ranking, &press))
		return true;
	if (press.key == PRESS_ENTER && ranking->count) {
		show_in_graph(app, ranking->rows[ranking->scroll.cursor].id);
	} else if (press.key == 'o' ||
		   (press.key == PRESS_CLICK && press.row == app->top)) {
		app->by_total = !app->by_total;
		ranking->data_version = 0;
		ranking->scroll.cursor = 0;
	} else {
		return false;
	}
	return true;
}

/* Every thread that has samples in the span, chosen or not. */
static void rank_threads(struct app *app)
{
	const struct data *data = &app->data;
	const struct tree *tree = &data->profile->tree;
	struct ranking *ranking = &app->threads;
	struct ranked *all = ranking->spare;
	uint32_t id = ranking->count ? ranking->rows[ranking->scroll.cursor].id
				     : PROFILE_NONE;
	size_t end = data_end_of_choice(data);

	if (ranking->data_version == data->version)
		return;
	ranking->data_version = data->version;
	for (uint32_t i = 0; i < data->profile->thread_count; i++)
		all[i] = (struct ranked){ 0, i };
	for (size_t i = data_sample_at(data, data->choice.from); i < end; i++)
		all[tree->samples[i].thread].weight += tree->samples[i].weight;
	ranking->count = 0;
	for (uint32_t i = 0; i < data->profile->thread_count; i++)
		if (all[i].weight || data->choice.threads[i])
			ranking->rows[ranking->count++] = all[i];
	rank(ranking, id);
}

static void draw_thread(struct app *app, int row, size_t index, uint64_t whole)
{
	const struct ranking *ranking = &app->threads;
	struct ranked entry = ranking->rows[index];
	struct sampled_thread thread = app->data.profile->threads[entry.id];
	int column;

	start_row(app, row, index == ranking->scroll.cursor);
	column = put_figures(app, row, 0, entry.weight, whole);
	buf_printf(&app->line, "[%c] %s",
		   app->data.choice.threads[entry.id] ? 'x' : ' ',
		   *thread.name ? thread.name : "[unnamed]");
	if (thread.tid != THREAD_NO_ID)
		buf_printf(&app->line, " (%" PRId64 ")", thread.tid);
	term_put(app->term, row, name_column(app, column), app->term->columns,
		 buf_span(&app->line));
	app->line.len = 0;
	if (ranking->rows[0].weight)
		put_bar(app, row, column, ranking, index);
}

void threads_draw(struct app *app)
{
	struct ranking *ranking = &app->threads;
	uint64_t whole = 0;

	rank_threads(app);
	scroll_follow(&ranking->scroll, ranking->count, table_height(app));
	for (size_t i = 0; i < ranking->count; i++)
		whole += ranking->rows[i].weight;
	app->line.len = 0;
	term_style(app->term, STYLE_DIM);
	term_put(app->term, app->top,
		 name_column(app, put_title(app, 0, "share")),
		 app->term->columns, SPAN("thread"));
	for (int row = app->top + 1; row < app->bottom; row++) {
		size_t index =
			ranking->scroll.top + (size_t)(row - app->top - 1);

		if (index < ranking->count)
			draw_thread(app, row, index, whole);
	}
}

bool threads_key(struct app *app, struct press press)
{
	struct ranking *ranking = &app->threads;
	struct choice *choice = &app->data.choice;
	bool *chosen;

	if (table_key(app, ranking, &press))
		return true;
	if (!ranking->count || (press.key != ' ' && press.key != PRESS_ENTER))
		return false;
	chosen = &choice->threads[ranking->rows[ranking->scroll.cursor].id];
	if (press.key == PRESS_ENTER) {
		data_forget_threads(&app->data);
		app_show(app, app->back);
	}
	*chosen = !*chosen;
	choice->thread_count += *chosen ? 1 : (uint32_t)-1;
	app->timeline.columns = 0;
	data_choose(&app->data);
	return true;
}
