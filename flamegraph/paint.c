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

/* The legend's entry with this label, added if it is new. */
static struct key *key_of(struct graph *graph, const char *label)
{
	for (size_t i = 0; i < graph->key_count; i++)
		if (strcmp(graph->keys[i].label, label) == 0)
			return &graph->keys[i];
	graph->keys[graph->key_count] = (struct key){ label, COLOR_NONE, 0 };
	return &graph->keys[graph->key_count++];
}

static uint32_t color_of_name(const struct graph *graph,
			      struct palette_map *map, unsigned key,
			      struct span name)
{
	uint32_t color = palette_color(graph->palette, key, name,
				       graph->settings->shading);

	return map ? palette_map_keep(map, name, color) : color;
}

/* By frame: whose code it is, at the heaviest of its places. */
static enum code_kind *kinds_of(const struct graph *graph)
{
	const struct places *places = &graph->places;
	enum code_kind *kinds =
		mem_alloc(graph->profile.frame_count, sizeof *kinds);

	for (uint32_t i = places->count; i--;)
		kinds[places->at[i].name] = places->at[i].kind;
	return kinds;
}

static void paint_names(struct graph *graph, struct palette_map *map)
{
	const struct palette *palette = graph->palette;
	enum code_kind *kinds = kinds_of(graph);
	uint32_t count = graph->profile.frame_count;
	bool used[PALETTE_MAX_KEYS] = { false }, waits = false;

	graph->colors = mem_alloc(count, sizeof *graph->colors);
	if (palette->shows_wakers)
		graph->waker_colors = mem_alloc(count, sizeof *graph->colors);
	graph->root_color = color_of_name(
		graph, map, palette_classify(palette, SPAN("")), SPAN(""));
	for (size_t i = 0; i < graph->frames.len; i++) {
		uint32_t frame = graph->frames.at[i];
		struct span name = graph_name(graph, frame);
		unsigned key =
			palette_classify_code(palette, name, kinds[frame]);

		used[key] = true;
		graph->colors[frame] = color_of_name(graph, map, key, name);
		if (!graph->settings->palette_given && name_is_waiting(name)) {
			graph->colors[frame] = palette_swatch(
				palette_by_origin(), KEY_WAITING);
			waits = true;
		}
		if (!palette->shows_wakers)
			continue;
		used[WAKER_KEY] |= span_is(name, "--");
		graph->waker_colors[frame] =
			color_of_name(graph, NULL, WAKER_KEY, name);
	}
	for (unsigned key = 0; key < PALETTE_MAX_KEYS; key++)
		if (used[key] && palette->keys[key].label)
			key_of(graph, palette->keys[key].label)->color =
				palette_swatch(palette, key);
	if (waits)
		key_of(graph, "waiting")->color =
			palette_swatch(palette_by_origin(), KEY_WAITING);
	free(kinds);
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
	/* With --reverse, only the first row has self weight. */
	if (graph->settings->reverse)
		return box->depth == 1 ? counts->total : nothing;
	return counts->self;
}

void paint_init(struct graph *graph, struct palette_map *map)
{
	const struct settings *settings = graph->settings;

	graph->palette = graph->places.count && !settings->palette_given
				 ? palette_by_origin()
				 : settings->palette;
	graph->sample_weight = layout_sample_weight(
		&graph->layout, &graph->profile, graph->whole);
	if (graph->profile.tree.before) {
		graph->color_by = settings->self_change ? BY_SELF_CHANGE
							: BY_TOTAL_CHANGE;
	} else if (settings->diffusion) {
		graph->color_by = BY_WIDTH;
	} else {
		paint_names(graph, map);
	}
	/* A colour from palette.map says nothing of a frame's kind. */
	graph->marks = graph->color_by != BY_NAME ||
		       !graph->palette->shows_kinds || map;
	if (graph->marks && has_mark(graph, 'i'))
		key_of(graph, "inlined")->mark = 'i';
	if (graph->marks && has_mark(graph, 'k'))
		key_of(graph, "kernel")->mark = 'k';
}

static double change_of(const struct graph *graph, const struct box *box)
{
	const uint64_t *counts = paint_counts(graph, box);
	double change = change_beyond_noise((double)counts[BEFORE],
					    (double)counts[AFTER],
					    graph->sample_weight);

	return graph->settings->negate ? -change : change;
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
