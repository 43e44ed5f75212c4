#include "paint.h"

#include "lib/base/mem.h"
#include "lib/names/names.h"

#define PAPER 0xfcfbf9
#define DARK_INK 0x24221f
#define LIGHT_INK 0xe9e7e3
#define WAKER_KEY 1

bool paint_follows_system(const struct settings *settings)
{
	return settings->background == COLOR_NONE &&
	       settings->ui_color == COLOR_NONE;
}

uint32_t paint_background(const struct settings *settings)
{
	uint32_t color = PAPER;

	if (settings->background != COLOR_NONE)
		return settings->background;
	if (settings->palette->background)
		background_find(settings->palette->background, &color);
	return color;
}

uint32_t paint_ink(const struct settings *settings)
{
	if (settings->ui_color != COLOR_NONE)
		return settings->ui_color;
	return color_is_dark(paint_background(settings)) ? LIGHT_INK : DARK_INK;
}

/* A kind of frame that has both a colour and a mark shows them in one key. */
static struct key *key_of(struct graph *graph, const char *label)
{
	for (size_t i = 0; i < graph->key_count; i++)
		if (strcmp(graph->keys[i].label, label) == 0)
			return &graph->keys[i];
	graph->keys[graph->key_count] = (struct key){ label, COLOR_NONE, 0 };
	return &graph->keys[graph->key_count++];
}

static uint32_t color_of_name(const struct settings *settings,
			      struct palette_map *map, unsigned key,
			      struct span name)
{
	uint32_t color =
		palette_color(settings->palette, key, name, settings->shading);

	return map ? palette_map_keep(map, name, color) : color;
}

static void paint_names(struct graph *graph, struct palette_map *map)
{
	const struct settings *settings = graph->settings;
	const struct palette *palette = settings->palette;
	uint32_t count = graph->profile.frame_count;
	bool used[PALETTE_MAX_KEYS] = { false };

	graph->colors = mem_alloc(count, sizeof *graph->colors);
	if (palette->shows_wakers)
		graph->waker_colors = mem_alloc(count, sizeof *graph->colors);
	graph->root_color = color_of_name(
		settings, map, palette_classify(palette, SPAN("")), SPAN(""));
	for (size_t i = 0; i < graph->frames.len; i++) {
		uint32_t frame = graph->frames.at[i];
		struct span name = graph_name(graph, frame);
		unsigned key = palette_classify(palette, name);

		used[key] = true;
		graph->colors[frame] = color_of_name(settings, map, key, name);
		if (!palette->shows_wakers)
			continue;
		used[WAKER_KEY] |= span_is(name, "--");
		graph->waker_colors[frame] =
			color_of_name(settings, NULL, WAKER_KEY, name);
	}
	for (unsigned key = 0; key < PALETTE_MAX_KEYS; key++)
		if (used[key] && palette->keys[key].label)
			key_of(graph, palette->keys[key].label)->color =
				palette_swatch(palette, key);
}

static bool has_mark(const struct graph *graph, char mark)
{
	for (size_t i = 0; i < graph->frames.len; i++)
		if (name_mark(graph_name(graph, graph->frames.at[i])) == mark)
			return true;
	return false;
}

const uint64_t *paint_counts(const struct graph *graph, const struct box *box)
{
	static const uint64_t nothing[2];
	const struct counts *counts =
		&graph->layout.counts[box - graph->layout.boxes];

	if (graph->color_by != BY_SELF_CHANGE)
		return counts->total;
	/* Reversed, the running frames are the first row and the rest call. */
	if (graph->settings->reverse)
		return box->depth == 1 ? counts->total : nothing;
	return counts->self;
}

static uint64_t distance(const uint64_t *counts)
{
	return counts[AFTER] > counts[BEFORE] ? counts[AFTER] - counts[BEFORE]
					      : counts[BEFORE] - counts[AFTER];
}

static void find_largest_change(struct graph *graph)
{
	for (uint32_t i = 0; i < graph->layout.box_count; i++) {
		uint64_t change =
			distance(paint_counts(graph, &graph->layout.boxes[i]));

		if (change > graph->largest_change)
			graph->largest_change = change;
	}
}

void paint_init(struct graph *graph, struct palette_map *map)
{
	const struct settings *settings = graph->settings;

	if (graph->profile.tree.before) {
		graph->color_by = settings->self_change ? BY_SELF_CHANGE
							: BY_TOTAL_CHANGE;
		find_largest_change(graph);
	} else if (settings->diffusion) {
		graph->color_by = BY_WIDTH;
	} else {
		paint_names(graph, map);
	}
	/* A kept colour may come from another palette. */
	graph->marks = graph->color_by != BY_NAME ||
		       !settings->palette->shows_kinds || map;
	if (graph->marks && has_mark(graph, 'i'))
		key_of(graph, "inlined")->mark = 'i';
	if (graph->marks && has_mark(graph, 'k'))
		key_of(graph, "kernel")->mark = 'k';
}

static double change_of(const struct graph *graph, const struct box *box)
{
	const uint64_t *counts = paint_counts(graph, box);
	bool grew = counts[AFTER] > counts[BEFORE];
	double size = (double)distance(counts);

	if (!graph->largest_change)
		return 0;
	return (grew != graph->settings->negate ? size : -size) /
	       (double)graph->largest_change;
}

uint32_t paint_box(const struct graph *graph, const struct box *box, bool waker)
{
	if (graph->color_by == BY_WIDTH)
		return color_of_width((double)box->weight /
				      (double)graph->whole);
	if (graph->color_by != BY_NAME)
		return color_of_change(change_of(graph, box));
	if (box->frame == PROFILE_NONE)
		return graph->root_color;
	return (waker && graph->waker_colors ? graph->waker_colors
					     : graph->colors)[box->frame];
}
