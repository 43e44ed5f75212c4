/* Moving, zooming and going to matches in the flame graph. */
#include "flame.h"

/* A box that a key reveals is at least this wide, for its name to show. */
#define REVEALED_COLUMNS 8
/* How many of its callers stay in view above a zoomed box. */
#define CALLER_ROWS 2

static void select_run(struct flame *flame, struct run run)
{
	flame->selected = flame->deepest = run;
}

static bool run_holds(struct run outer, struct run inner)
{
	return outer.depth <= inner.depth && outer.first <= inner.first &&
	       inner.end <= outer.end;
}

static void set_zoom(struct flame *flame, struct run run)
{
	flame->zoom = run;
	flame->top = run.depth > CALLER_ROWS ? run.depth - CALLER_ROWS : 0;
	if (!run_holds(run, flame->selected) &&
	    !run_holds(flame->selected, run))
		select_run(flame, run);
}

static void zoom_to(struct flame *flame, struct run run)
{
	if (run_equal(run, flame->zoom))
		return;
	ids_push(&flame->history, flame->zoom.first);
	ids_push(&flame->history, flame->zoom.depth);
	set_zoom(flame, run);
}

static bool zoom_back(const struct scene *scene)
{
	struct ids *history = &scene->flame->history;

	if (!history->len)
		return false;
	history->len -= 2;
	set_zoom(scene->flame,
		 stacks_run(scene->stacks, history->at[history->len],
			    history->at[history->len + 1]));
	return true;
}

static void go_up(const struct scene *scene, uint32_t rows)
{
	struct run *run = &scene->flame->selected;

	*run = stacks_run(scene->stacks, run->first,
			  run->depth > rows ? run->depth - rows : 0);
}

/* To where Up came from, or else to the widest callee. */
static bool go_down(const struct scene *scene)
{
	const struct stacks *stacks = scene->stacks;
	struct flame *flame = scene->flame;
	struct run from = flame->selected, widest = { 0 }, run;
	struct run goal =
		from.depth < flame->zoom.depth ? flame->zoom : flame->deepest;

	if (from.depth < goal.depth && stacks_weight(stacks, goal) &&
	    run_holds(flame->zoom, goal)) {
		flame->selected =
			stacks_run(stacks, goal.first, from.depth + 1);
		return true;
	}
	if (from.depth < flame->zoom.depth)
		return false;
	for (uint32_t i = from.first; i < from.end; i = run.end) {
		run = stacks_run(stacks, i, from.depth + 1);
		if (stacks_weight(stacks, run) >
			    stacks_weight(stacks, widest) &&
		    stacks_depth(stacks, i) > from.depth)
			widest = run;
	}
	if (widest.depth)
		select_run(flame, widest);
	return widest.depth;
}

/* To the next box of this row, however thin. `step` is 1 or -1. */
static void go_to_any(const struct scene *scene, int step)
{
	const struct stacks *stacks = scene->stacks;
	struct run from = scene->flame->selected, zoom = scene->flame->zoom;

	for (int64_t i = step > 0 ? from.end : (int64_t)from.first - 1;
	     i >= zoom.first && i < zoom.end; i += step) {
		if (stacks->sums[AFTER][i + 1] == stacks->sums[AFTER][i] ||
		    stacks_depth(stacks, (uint32_t)i) < from.depth)
			continue;
		select_run(scene->flame,
			   stacks_run(stacks, (uint32_t)i, from.depth));
		return;
	}
}

/* The same, but past the thin ones if a wider one follows. */
static void go_sideways(const struct scene *scene, int step)
{
	struct run from = scene->flame->selected, run;

	for (int i = step > 0 ? 0 : scene->columns - 1;
	     i >= 0 && i < scene->columns; i += step) {
		if (step > 0 ? scene->at[i] < from.end
			     : scene->at[i] >= from.first)
			continue;
		if (scene_run(scene, i, from.depth, &run) &&
		    !scene_is_thin(scene, run)) {
			select_run(scene->flame, run);
			return;
		}
	}
	go_to_any(scene, step);
}

/* The outermost of a box's callers in which it is wide enough. */
static struct run widest_frame(const struct stacks *stacks, struct run run,
			       int columns)
{
	double most =
		(double)stacks_weight(stacks, run) * columns / REVEALED_COLUMNS;
	uint32_t low = 0, high = run.depth;

	while (low < high) {
		uint32_t depth = low + (high - low) / 2;

		if ((double)stacks_weight(stacks, stacks_run(stacks, run.first,
							     depth)) > most)
			low = depth + 1;
		else
			high = depth;
	}
	return stacks_run(stacks, run.first, low);
}

void flame_reveal(struct app *app, struct run run, bool zoom)
{
	bool bottom_up = app->view == VIEW_BOTTOM_UP;
	struct flame *flame = &app->flames[bottom_up];

	zoom_to(flame, zoom ? run
			    : widest_frame(data_stacks(&app->data, bottom_up),
					   run, app->term->columns));
	select_run(flame, run);
	flame->scrolled = false;
}

/* True if `a` comes before `b`: matches go from the heaviest to the lightest.
 */
static bool precedes(struct ranked a, struct ranked b)
{
	return a.weight != b.weight ? a.weight > b.weight : a.id < b.id;
}

/* Top-down the matches are calls, and bottom-up functions with self weight. */
static bool find_match(struct app *app, bool bottom_up, bool forward,
		       struct ranked *found)
{
	struct data *data = &app->data;
	const struct stacks *down = data_stacks(data, false);
	const struct sum *sums = bottom_up ? data_sums(data) : NULL;
	uint32_t count = bottom_up ? data->names.count : data->call_count;
	struct ranked last = app->flames[bottom_up].match;
	struct ranked next = { 0 }, first = { 0 };

	for (uint32_t i = 0; i < count; i++) {
		struct ranked match = { .id = i };

		if (!search_matches(&app->search,
				    sums ? i : data->calls[i].function))
			continue;
		match.weight = sums ? sums[i].self
				    : stacks_weight(down, data->calls[i].run);
		if (!match.weight)
			continue;
		if (!first.weight || precedes(match, first) == forward)
			first = match;
		if (last.weight && match.id != last.id &&
		    precedes(last, match) == forward &&
		    (!next.weight || precedes(match, next) == forward))
			next = match;
	}
	*found = next.weight ? next : first;
	return first.weight;
}

static void go_to_match(struct app *app, bool forward)
{
	bool bottom_up = app->view == VIEW_BOTTOM_UP;
	struct ranked match;
	struct run run;

	if (!app->search.text.len) {
		app->message = "Search first, with /.";
	} else if (!find_match(app, bottom_up, forward, &match)) {
		app->message = bottom_up ? "No match has self weight."
					 : "Nothing matches.";
	} else {
		app->flames[bottom_up].match = match;
		if (bottom_up)
			data_find_leaf(&app->data, match.id, &run);
		else
			run = app->data.calls[match.id].run;
		flame_reveal(app, run, false);
	}
}

/* A click selects a box, and a second one zooms into it. */
static void click(struct app *app, const struct scene *scene,
		  struct press press)
{
	struct flame *flame = scene->flame;
	struct run run;

	if (press.row < app->top || press.row >= app->bottom ||
	    !scene_run(scene, press.column,
		       flame->top + (uint32_t)(press.row - app->top), &run))
		return;
	if (run_equal(run, flame->selected))
		zoom_to(flame, run);
	select_run(flame, run);
}

static bool move_in(struct app *app, const struct scene *scene, int key)
{
	uint32_t page = (uint32_t)(app->bottom - app->top);

	switch (key) {
	case PRESS_UP:
		go_up(scene, 1);
		return true;
	case PRESS_PAGE_UP:
	case PRESS_HOME:
		go_up(scene, key == PRESS_HOME ? UINT32_MAX : page);
		return true;
	case PRESS_DOWN:
		go_down(scene);
		return true;
	case PRESS_PAGE_DOWN:
	case PRESS_END:
		while ((key == PRESS_END || page--) && go_down(scene))
			;
		return true;
	case PRESS_LEFT:
	case PRESS_RIGHT:
		go_sideways(scene, key == PRESS_RIGHT ? 1 : -1);
		return true;
	case 'H':
	case 'L':
		go_to_any(scene, key == 'L' ? 1 : -1);
		return true;
	default:
		return false;
	}
}

static bool take_key(struct app *app, const struct scene *scene,
		     struct press press)
{
	struct flame *flame = scene->flame;

	switch (press.key) {
	case PRESS_ENTER:
		zoom_to(flame, flame->selected);
		return true;
	case PRESS_ESCAPE:
	case PRESS_BACKSPACE:
	case PRESS_RIGHT_CLICK:
		return zoom_back(scene);
	case '0':
		set_zoom(flame, stacks_run(scene->stacks, 0, 0));
		flame->history.len = 0;
		return true;
	case 'n':
	case 'N':
		go_to_match(app, press.key == 'n');
		return true;
	case PRESS_CLICK:
		click(app, scene, press);
		return true;
	default:
		return move_in(app, scene, press.key);
	}
}

bool flame_key(struct app *app, struct press press)
{
	struct flame *flame = &app->flames[app->view == VIEW_BOTTOM_UP];
	struct scroll rows = { .top = flame->top };
	struct scene scene;
	bool taken;

	if (press.key == PRESS_WHEEL_UP || press.key == PRESS_WHEEL_DOWN) {
		flame->scrolled = scroll_text_key(&rows, 1, press.key);
		flame->top = (uint32_t)rows.top;
		return true;
	}
	scene_init(&scene, app);
	taken = take_key(app, &scene, press);
	flame->scrolled &= !taken;
	scene_deinit(&scene);
	return taken;
}
