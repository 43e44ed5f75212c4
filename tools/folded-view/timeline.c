/* The time line: a row that shows the weight over time, and chooses a span. */
#include "app.h"

#include "lib/base/units.h"

#define NANO_DECIMALS 9
/* The first span that a key chooses is this part of the whole. */
#define FIRST_PARTS 8
#define LEVELS 8

/* The time at which a column starts. */
static uint64_t time_at(const struct app *app, int column)
{
	uint64_t length = app->data.length,
		 count = (uint64_t)app->term->columns;

	return length / count * (uint64_t)column +
	       length % count * (uint64_t)column / count;
}

static void fill_bins(struct app *app)
{
	const struct sample *samples = app->data.profile->tree.samples;
	struct timeline *timeline = &app->timeline;
	size_t at = 0;

	timeline->columns = app->term->columns;
	free(timeline->bins);
	timeline->bins = mem_alloc((size_t)timeline->columns, sizeof(uint64_t));
	for (int i = 0; i < timeline->columns; i++)
		for (size_t end =
			     data_sample_at(&app->data, time_at(app, i + 1));
		     at < end; at++)
			if (data_has_thread(&app->data, samples[at].thread))
				timeline->bins[i] += samples[at].weight;
}

void timeline_draw(struct app *app)
{
	static const char *const bars[LEVELS][2] = {
		{ "\u2581", "_" }, { "\u2582", "." }, { "\u2583", "-" },
		{ "\u2584", ":" }, { "\u2585", "=" }, { "\u2586", "+" },
		{ "\u2587", "*" }, { "\u2587", "#" },
	};
	const struct choice *choice = &app->data.choice;
	struct timeline *timeline = &app->timeline;
	struct term *term = app->term;
	uint64_t most = 0;

	if (timeline->columns != term->columns)
		fill_bins(app);
	for (int i = 0; i < term->columns; i++)
		if (timeline->bins[i] > most)
			most = timeline->bins[i];
	for (int i = 0; i < term->columns; i++) {
		uint64_t bin = timeline->bins[i];
		int level =
			bin ? (int)((double)bin / (double)most * (LEVELS - 1))
			    : 0;
		bool inside =
			!choice->to || (time_at(app, i) < choice->to &&
					time_at(app, i + 1) > choice->from);

		term_style(term, !inside		      ? STYLE_DIM
				 : choice->to && !term->color ? STYLE_SELECTED
				 : choice->to		      ? STYLE_WARM
							      : STYLE_COOL);
		term_mark(term, app->timeline_row, i,
			  bin ? bars[level][!term->unicode]
			  : inside && choice->to
				  ? term_sign(term, "\u00b7", " ")
				  : " ");
	}
}

/* The largest power of ten that is at most a tenth of a span, or a step. */
static uint64_t grain_of(const struct app *app, uint64_t width)
{
	uint64_t grain = app->data.profile->tree.step;

	while (grain <= width / 100)
		grain *= 10;
	return grain;
}

static void choose(struct app *app, uint64_t from, uint64_t to)
{
	bool all = !from && to >= app->data.length;

	app->data.choice.from = from;
	app->data.choice.to = all ? 0 : to;
	data_choose(&app->data);
}

/* Chooses round figures, so that --from and --to can repeat the span. */
static void choose_about(struct app *app, uint64_t from, uint64_t width)
{
	uint64_t grain = grain_of(app, width), length = app->data.length;

	if (width >= length) {
		choose(app, 0, length);
		return;
	}
	width = width > grain ? width - width % grain : grain;
	if (from >= length - width)
		from = length - width + grain - 1;
	from -= from % grain;
	choose(app, from, from + width);
}

static void drag(struct app *app, int from, int to)
{
	int left = from < to ? from : to, right = from + to - left + 1;

	if (right > app->term->columns)
		right = app->term->columns;
	if (left < right)
		choose_about(app, time_at(app, left),
			     time_at(app, right) - time_at(app, left));
}

static uint64_t less(uint64_t a, uint64_t b)
{
	return a > b ? a - b : 0;
}

static bool take_mouse(struct app *app, struct press press)
{
	int pressed = app->timeline.pressed;

	app->timeline.pressed = 0;
	if (press.key == PRESS_RELEASE && pressed)
		drag(app, pressed - 1, press.column);
	else if (press.row != app->timeline_row)
		return false;
	else if (press.key == PRESS_CLICK)
		app->timeline.pressed = press.column + 1;
	else if (press.key == PRESS_RIGHT_CLICK)
		choose(app, 0, app->data.length);
	return true;
}

bool timeline_key(struct app *app, struct press press)
{
	const struct choice *choice = &app->data.choice;
	uint64_t length = app->data.length, from = choice->from;
	uint64_t width = (choice->to ? choice->to : length) - from;

	if (press.key >= PRESS_CLICK && press.key <= PRESS_RIGHT_CLICK)
		return take_mouse(app, press);
	if (!press.key || press.key > '~' || !strchr("[]+=-ta", press.key))
		return false;
	if (!length) {
		app->message = NO_TIMES;
	} else if (press.key == 't') {
		app->prompt = PROMPT_SPAN;
	} else if (press.key == 'a') {
		data_forget_threads(&app->data);
		app->timeline.columns = 0;
		choose(app, 0, length);
	} else if (press.key == '+' || press.key == '=') {
		choose_about(app, from + width / 4, width / 2);
	} else if (press.key == '-') {
		choose_about(app, less(from, width / 2),
			     width > length / 2 ? length : 2 * width);
	} else if (!choice->to) {
		choose_about(app, press.key == ']' ? 0 : length,
			     length / FIRST_PARTS);
	} else {
		choose_about(app,
			     press.key == ']' ? from + width
					      : less(from, width),
			     width);
	}
	return true;
}

/* "1.5", "1.5s" or "1500 ms". Without a number, *time stays. */
static void take_time(struct span *text, uint64_t *time)
{
	*text = span_trim_left(*text);
	if (!span_take_fixed(text, NANO_DECIMALS, time))
		return;
	*text = span_trim_left(*text);
	if (span_take(text, "ms"))
		*time /= 1000;
	else
		span_take(text, "s");
	*text = span_trim_left(*text);
}

bool timeline_parse(struct app *app, struct span text)
{
	uint64_t from = 0, to = app->data.length;

	take_time(&text, &from);
	if (!span_take(&text, "-") && !span_take(&text, "to"))
		span_take(&text, "..");
	take_time(&text, &to);
	if (text.len || from >= to || from >= app->data.length)
		return false;
	choose(app, from, to);
	return true;
}

void timeline_describe(const struct app *app, struct buf *out)
{
	units_plain(out, app->data.choice.from, NANO_DECIMALS);
	buf_str(out, " s to ");
	units_plain(out, app->data.choice.to, NANO_DECIMALS);
	buf_str(out, " s");
}
