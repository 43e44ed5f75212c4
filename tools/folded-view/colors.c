/* The colours that flamegraph gives the same frames by default. */
#include "app.h"

#include "lib/view/color.h"
#include "lib/view/palette.h"

void colors_init(struct app *app)
{
	const struct data *data = &app->data;
	const struct profile *named = &data->named;
	const struct palette *palette = data->profile->module_count > 1
						? palette_by_origin()
						: palette_find("warm");

	app->colors = mem_alloc(named->frame_count, sizeof *app->colors);
	for (uint32_t i = 0; i < named->frame_count; i++) {
		struct span name = profile_name(named, i);
		enum code_kind kind = code_kind(
			data->profile,
			data->functions[data->function_of[i]].located);

		app->colors[i] =
			span_is(name, "[waiting]")
				? palette_swatch(palette_by_origin(),
						 KEY_WAITING)
				: palette_color(palette,
						palette_classify_code(
							palette, name, kind),
						name, (struct shading){ 0 });
	}
	app->sample_weight = layout_sample_weight(&data->layout, data->profile,
						  data->profile->tree.total);
}

uint32_t colors_of_run(const struct app *app, const struct stacks *stacks,
		       struct run run, uint32_t frame)
{
	const uint64_t *before = stacks->sums[BEFORE];

	if (before)
		return color_of_change(change_beyond_noise(
			(double)(before[run.end] - before[run.first]),
			(double)stacks_weight(stacks, run),
			app->sample_weight));
	if (frame == PROFILE_NONE)
		return palette_color(palette_find("warm"), 0, SPAN(""),
				     (struct shading){ 0 });
	return app->colors[frame];
}
