/* The flame graph, with its root in the first row. */
#include "flame.h"

#include "lib/base/units.h"
#include "lib/names/names.h"
#include "lib/view/color.h"

/* A narrower box has no room for a letter of its name. */
#define LABEL_COLUMNS 3
#define ANCESTOR_GREY 0xbcbcbc

void scene_init(struct scene *scene, struct app *app)
{
	bool bottom_up = app->view == VIEW_BOTTOM_UP;
	const struct stacks *stacks = data_stacks(&app->data, bottom_up);
	struct flame *flame = &app->flames[bottom_up];
	uint64_t weight = stacks_weight(stacks, flame->zoom);

	*scene = (struct scene){
		.flame = flame,
		.stacks = stacks,
		.start = stacks->sums[AFTER][flame->zoom.first],
		.weight = weight,
		.columns = weight ? app->term->columns : 0,
		.at = mem_alloc((size_t)app->term->columns, sizeof *scene->at),
	};
	for (int i = 0; i < scene->columns; i++) {
		double left = (i + 0.5) / scene->columns * (double)weight;

		scene->at[i] = stacks_at(stacks, scene->start + (uint64_t)left);
	}
}

void scene_deinit(struct scene *scene)
{
	free(scene->at);
}

bool scene_run(const struct scene *scene, int column, uint32_t depth,
	       struct run *run)
{
	if (column < 0 || column >= scene->columns ||
	    stacks_depth(scene->stacks, scene->at[column]) < depth)
		return false;
	*run = stacks_run(scene->stacks, scene->at[column], depth);
	return true;
}

double scene_width(const struct scene *scene, struct run run)
{
	return scene->weight ? (double)stacks_weight(scene->stacks, run) *
				       scene->columns / (double)scene->weight
			     : 0;
}

bool scene_is_thin(const struct scene *scene, struct run run)
{
	return scene_width(scene, run) < 0.5;
}

uint32_t scene_depth(const struct scene *scene)
{
	uint32_t depth = scene->flame->selected.depth;

	for (int i = 0; i < scene->columns; i++)
		if (stacks_depth(scene->stacks, scene->at[i]) > depth)
			depth = stacks_depth(scene->stacks, scene->at[i]);
	return depth;
}

/* Bottom-up, a box holds a function's inlined calls together with the others.
 */
static uint32_t frame_of(const struct app *app, const struct scene *scene,
			 struct run run)
{
	const struct data *data = &app->data;
	uint32_t frame = stacks_frame(scene->stacks, run);

	return frame != PROFILE_NONE && scene->stacks->reversed
		       ? data->functions[data->function_of[frame]].frame
		       : frame;
}

static struct span name_of(const struct app *app, uint32_t frame)
{
	return frame == PROFILE_NONE ? SPAN("all")
				     : profile_name(&app->data.named, frame);
}

static void choose_style(struct app *app, const struct scene *scene,
			 struct run run, uint32_t frame)
{
	bool above = run.depth < scene->flame->zoom.depth;

	if (run_equal(run, scene->flame->selected))
		term_style(app->term, STYLE_SELECTED);
	else if (frame != PROFILE_NONE &&
		 search_matches(&app->search, app->data.function_of[frame]))
		term_style(app->term, STYLE_MATCH);
	else if (scene_is_thin(scene, run) || (above && !app->term->color))
		term_style(app->term, STYLE_DIM);
	else
		term_fill(app->term, above ? ANCESTOR_GREY
					   : colors_of_run(app, scene->stacks,
							   run, frame));
}

static void draw_box(struct app *app, const struct scene *scene, struct run run,
		     int row, int left, int right)
{
	struct term *term = app->term;
	uint32_t frame = frame_of(app, scene, run);
	const char *edge = term->color	      ? term_sign(term, "\u258f", "|")
			   : right - left > 1 ? "["
					      : "|";

	choose_style(app, scene, run, frame);
	if (scene_is_thin(scene, run))
		edge = term_sign(term, "\u00b7", ".");
	term_blank(term, row, left, right);
	term_mark(term, row, left, edge);
	if (!term->color && right - left > 1)
		term_mark(term, row, --right, "]");
	if (right - left >= LABEL_COLUMNS)
		term_name(term, row, left + 1, right,
			  name_unmarked(name_of(app, frame)));
}

static void draw_row(struct app *app, const struct scene *scene, uint32_t depth,
		     int row)
{
	struct run run, selected = scene->flame->selected;
	bool missing = depth == selected.depth &&
		       stacks_weight(scene->stacks, selected);

	for (int left = 0, right; left < scene->columns; left = right) {
		right = left + 1;
		if (!scene_run(scene, left, depth, &run))
			continue;
		while (right < scene->columns && scene->at[right] < run.end)
			right++;
		draw_box(app, scene, run, row, left, right);
		missing &= !run_equal(run, selected);
	}
	/* The selected box has a column, however thin it is. */
	if (missing) {
		int left = 0;

		while (left + 1 < scene->columns &&
		       scene->at[left] < selected.first)
			left++;
		draw_box(app, scene, selected, row, left, left + 1);
	}
}

static void add_change(struct app *app, uint64_t before, uint64_t after)
{
	const struct profile *profile = app->data.profile;
	struct buf *line = &app->line;

	chrome_add_dot(app);
	buf_str(line, "before ");
	units_format(line, before, profile->decimals, profile->unit);
	if (!before)
		return;
	buf_str(line, after < before ? " (-" : " (+");
	units_percent(line, after < before ? before - after : after - before,
		      before);
	buf_char(line, ')');
}

static void describe(struct app *app, const struct scene *scene)
{
	const struct stacks *stacks = scene->stacks;
	struct run run = scene->flame->selected;
	struct run own = { run.end - 1, run.end, run.depth };
	uint64_t weight = stacks_weight(stacks, run);
	uint32_t frame = frame_of(app, scene, run);
	char mark = name_mark(name_of(app, frame));

	app->function = run.depth ? app->data.function_of[frame] : PROFILE_NONE;
	app->line.len = 0;
	chrome_add_share(app,
			 !stacks->reversed || !run.depth ? "total"
			 : run.depth == 1		 ? "self"
							 : "on this path",
			 weight);
	if (stacks->sums[BEFORE])
		add_change(app,
			   stacks->sums[BEFORE][run.end] -
				   stacks->sums[BEFORE][run.first],
			   weight);
	if (!stacks->reversed && run.depth)
		chrome_add_share(app, "self",
				 stacks_depth(stacks, own.first) == run.depth
					 ? stacks_weight(stacks, own)
					 : 0);
	if (scene->flame->zoom.depth && run.depth > scene->flame->zoom.depth) {
		chrome_add_dot(app);
		units_percent(&app->line, weight, scene->weight);
		buf_str(&app->line, " of the zoom");
	}
	if (mark == 'k' || (mark == 'i' && !stacks->reversed)) {
		chrome_add_dot(app);
		buf_str(&app->line, mark == 'k' ? "kernel" : "inlined");
	}
	chrome_add_place(app);
	chrome_describe(app, name_unmarked(name_of(app, frame)));
}

/* Returns how many rows are left below the last one. */
static uint32_t scroll(struct app *app, const struct scene *scene)
{
	struct flame *flame = scene->flame;
	struct scroll rows = { flame->selected.depth, flame->top };
	size_t count = (size_t)scene_depth(scene) + 1;
	int height = app->bottom - app->top;

	if (flame->scrolled)
		scroll_limit(&rows, count, height);
	else
		scroll_follow(&rows, count, height);
	flame->top = (uint32_t)rows.top;
	count -= rows.top;
	return count > (size_t)height ? (uint32_t)(count - (size_t)height) : 0;
}

void flame_draw(struct app *app)
{
	struct term *term = app->term;
	struct scene scene;
	uint32_t below;

	scene_init(&scene, app);
	below = scroll(app, &scene);
	for (int row = app->top; row < app->bottom; row++)
		draw_row(app, &scene,
			 scene.flame->top + (uint32_t)(row - app->top), row);
	term_style(term, STYLE_WARM);
	if (!scene.weight)
		term_put(term, app->top, 0, term->columns,
			 scene.flame->zoom.depth
				 ? SPAN("The zoomed box has none of the chosen "
					"samples; 0 zooms out.")
				 : SPAN("No samples are chosen; a takes all."));
	app->rows_above = scene.flame->top;
	app->rows_below = below;
	describe(app, &scene);
	scene_deinit(&scene);
}
