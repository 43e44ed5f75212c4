/* What the command line asks for. */
#pragma once

#include "lib/cli/options.h"
#include "lib/view/color.h"
#include "lib/view/palette.h"

/* On either side of the boxes, in pixels. */
#define MARGIN 10
#define NOMINAL_WIDTH 1200
#define DEFAULT_FONT_WIDTH 0.59

struct min_width {
	double value;
	bool given, percent;
};

struct settings {
	const char *subtitle, *notes; /* NULL when not given */
	const char *title, *name_type, *encoding, *font;
	const char *count_name; /* NULL: the profile's unit */
	const char *total;	/* NULL, or a number */
	const char *nameattr;
	struct strings bases;
	double factor;
	double width;	   /* 0: fluid */
	double font_width; /* 0: not given */
	double row_height, font_size;
	double label_size; /* the font size within a box; 0 for no labels */
	struct min_width min_width;
	uint64_t max_frames;

	const struct palette *palette;
	bool palette_given;
	struct shading shading;
	/* COLOR_NONE when not given. */
	uint32_t background, ui_color, stroke_color;
	uint32_t search_color;
	bool consistent, diffusion, negate, self_change, before_widths;

	bool reverse, inverted, chart;
	bool cut_right, pretty, script, verbose;
};

/* Returns as options_parse does. Call settings_deinit whatever it returns. */
int settings_parse(struct settings *settings, int argc, char **argv,
		   struct files *files);
void settings_deinit(struct settings *settings);
