/* The loop that reads a key and draws, and the keys that all views share. */
#include "app.h"

#include "lib/base/text.h"

#define GRAPH_HINTS "? help  q quit  Enter zoom  Esc back  / search  s source"
#define TEXT_HINTS "? help  q quit  Esc back"
#define MAX_TYPED 4096

static const struct {
	void (*draw)(struct app *app);
	bool (*key)(struct app *app, struct press press);
	const char *hints;
} views[] = {
	[VIEW_TOP_DOWN] = { flame_draw, flame_key, GRAPH_HINTS },
	[VIEW_BOTTOM_UP] = { flame_draw, flame_key, GRAPH_HINTS },
	[VIEW_HOTTEST] = { hottest_draw, hottest_key,
			   "? help  q quit  Enter graph  o order  / search  "
			   "s source" },
	[VIEW_SOURCE] = { source_draw, source_key, TEXT_HINTS },
	[VIEW_THREADS] = { threads_draw, threads_key,
			   "? help  q quit  Enter only this  Space add  a "
			   "all" },
	[VIEW_WARNINGS] = { text_draw, text_key, TEXT_HINTS },
	[VIEW_HELP] = { text_draw, text_key, "q quit  Esc back" },
};

static void ranking_init(struct ranking *ranking, size_t count)
{
	ranking->rows = mem_alloc(count, sizeof *ranking->rows);
	ranking->spare = mem_alloc(count, sizeof *ranking->spare);
}

void app_init(struct app *app, const struct profile *profile,
	      const struct source_options *options, const struct files *files)
{
	struct data *data = &app->data;

	data_init(data, profile);
	search_init(&app->search, data);
	colors_init(app);
	for (size_t i = 0; i < COUNT_OF(app->flames); i++) {
		struct flame *flame = &app->flames[i];

		flame->zoom = stacks_run(data_stacks(data, i), 0, 0);
		flame->selected = flame->deepest = flame->zoom;
	}
	ranking_init(&app->hottest, data->names.count);
	ranking_init(&app->threads, profile->thread_count);
	listing_init(&app->source.listing, &data->lines);
	sources_init(&app->source.sources, &data->lines, options, files);
	app->function = app->source.function = PROFILE_NONE;
}

void app_deinit(struct app *app)
{
	page_cells_deinit(&app->source.cells);
	page_deinit(&app->source.page);
	sources_deinit(&app->source.sources);
	listing_deinit(&app->source.listing);
	search_deinit(&app->search);
	data_deinit(&app->data);
	strtab_deinit(&app->facts);
	strtab_deinit(&app->warnings);
	ids_deinit(&app->flames[0].history);
	ids_deinit(&app->flames[1].history);
	free(app->colors);
	free(app->hottest.rows);
	free(app->hottest.spare);
	free(app->threads.rows);
	free(app->threads.spare);
	free(app->timeline.bins);
	buf_deinit(&app->typed);
	buf_deinit(&app->line);
}

void app_show(struct app *app, enum view view)
{
	if (view == VIEW_THREADS && !app->data.length) {
		app->message = NO_TIMES;
	} else if (view == VIEW_WARNINGS && !app->warnings.count) {
		app->message = "There are no warnings.";
	} else {
		app->view = view;
		app->text.top = 0;
		if (view <= VIEW_HOTTEST)
			app->back = view;
	}
}

static void toggle(struct app *app, enum view view)
{
	app_show(app, app->view == view ? app->back : view);
}

static void set_search(struct app *app, struct span text)
{
	search_set(&app->search, text);
	app->flames[0].match = app->flames[1].match = (struct ranked){ 0 };
}

static void drop_character(struct buf *text)
{
	while (text->len && (text->ptr[--text->len] & 0xc0) == 0x80)
		;
}

static void prompt_key(struct app *app, int key)
{
	enum prompt prompt = app->prompt;
	struct buf *typed = &app->typed;
	size_t len = typed->len;

	if (key == PRESS_ENTER) {
		if (prompt == PROMPT_SPAN &&
		    !timeline_parse(app, buf_span(typed)))
			app->message =
				"Expected a span within the recording, in "
				"seconds: 1.5-3, 1.5- or -3.";
		app->prompt = PROMPT_NONE;
		typed->len = 0;
		return;
	}
	if (key == PRESS_ESCAPE || (key == PRESS_BACKSPACE && !len))
		app->prompt = PROMPT_NONE;
	if (key == PRESS_ESCAPE || key == PRESS_CONTROL('U'))
		typed->len = 0;
	else if (key == PRESS_BACKSPACE)
		drop_character(typed);
	else if (key >= ' ' && key < PRESS_UP && len < MAX_TYPED)
		text_encode(typed, (uint32_t)key);
	if (prompt == PROMPT_SEARCH && typed->len != len)
		set_search(app, buf_span(typed));
}

static int without_vi(int key)
{
	static const int keys[][2] = {
		{ 'h', PRESS_LEFT },
		{ 'j', PRESS_DOWN },
		{ 'k', PRESS_UP },
		{ 'l', PRESS_RIGHT },
		{ 'g', PRESS_HOME },
		{ 'G', PRESS_END },
		{ PRESS_CONTROL('B'), PRESS_PAGE_UP },
		{ PRESS_CONTROL('U'), PRESS_PAGE_UP },
		{ PRESS_CONTROL('F'), PRESS_PAGE_DOWN },
		{ PRESS_CONTROL('D'), PRESS_PAGE_DOWN },
	};

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (keys[i][0] == key)
			return keys[i][1];
	return key;
}

static void next_tab(struct app *app, bool forward)
{
	unsigned count = app->data.length ? VIEW_WARNINGS : VIEW_THREADS;
	unsigned from = app->view < count ? app->view : app->back;

	app_show(app, (enum view)((from + (forward ? 1 : count - 1)) % count));
}

static void shared_key(struct app *app, int key)
{
	switch (key) {
	case 'q':
		app->done = true;
		break;
	case '?':
		toggle(app, VIEW_HELP);
		break;
	case 's':
		toggle(app, VIEW_SOURCE);
		break;
	case 'T':
		toggle(app, VIEW_THREADS);
		break;
	case 'w':
		toggle(app, VIEW_WARNINGS);
		break;
	case '/':
		app_show(app, app->back);
		set_search(app, SPAN(""));
		app->prompt = PROMPT_SEARCH;
		break;
	case PRESS_TAB:
	case PRESS_BACK_TAB:
		next_tab(app, key == PRESS_TAB);
		break;
	case PRESS_ESCAPE:
	case PRESS_BACKSPACE:
	case PRESS_RIGHT_CLICK:
		if (app->view != app->back)
			app_show(app, app->back);
		else if (key == PRESS_ESCAPE)
			set_search(app, SPAN(""));
		break;
	case PRESS_CONTROL('L'):
		term_repaint(app->term);
		break;
	default:
		if (key >= '1' && key < '1' + VIEW_WARNINGS)
			app_show(app, (enum view)(key - '1'));
	}
}

static void take(struct app *app, struct press press)
{
	if (press.key == PRESS_NOTHING || press.key == PRESS_OTHER)
		return;
	if (press.key != PRESS_RELEASE)
		app->message = NULL;
	if (app->prompt) {
		prompt_key(app, press.key);
		return;
	}
	press.key = without_vi(press.key);
	if (!timeline_key(app, press) && !chrome_click(app, press) &&
	    !views[app->view].key(app, press))
		shared_key(app, press.key);
}

static void draw(struct app *app)
{
	int cursor;

	term_clear(app->term);
	chrome_draw_top(app);
	views[app->view].draw(app);
	cursor = chrome_draw_bottom(app, views[app->view].hints);
	term_show(app->term, cursor < 0 ? -1 : app->term->rows - 1, cursor);
}

/* Searches on until a key comes. PRESS_NOTHING says that the search is done. */
static struct press wait_for_key(struct app *app)
{
	struct press press = term_read(app->term, search_is_done(&app->search));

	while (press.key == PRESS_NOTHING && !search_is_done(&app->search)) {
		search_go_on(&app->search);
		press = term_read(app->term, false);
	}
	return press;
}

bool app_run(struct app *app)
{
	while (!app->done) {
		struct press press;

		search_go_on(&app->search);
		draw(app);
		press = wait_for_key(app);
		if (press.key == PRESS_HANGUP)
			return false;
		take(app, press);
	}
	return true;
}
