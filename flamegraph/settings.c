#include "settings.h"

#include "lib/base/mem.h"
#include "lib/io/diag.h"
#include "values.h"

#define DEFAULT_FONT                                                           \
	"Inter, system-ui, -apple-system, 'Segoe UI', Verdana, sans-serif"
/* In pixels; nobody can read smaller text. */
#define SMALLEST_LABEL 5

static int parse(struct settings *s, int argc, char **argv, struct files *files)
{
	bool ignored;
	const struct option_row options[] = {
		{ "title", 0, "TEXT", "the heading (default: Flame Graph)",
		  option_string, &s->title },
		{ "subtitle", 0, "TEXT", "a second line of heading",
		  option_string, &s->subtitle },
		{ "notes", 0, "TEXT", "a comment to keep in the file",
		  option_string, &s->notes },
		{ "countname", 0, "TEXT",
		  "the word after counts (default: the input's unit, or "
		  "samples)",
		  option_string, &s->count_name },
		{ "nametype", 0, "TEXT",
		  "the word before a name (default: Function:)", option_string,
		  &s->name_type },
		{ "nameattr", 0, "FILE",
		  "tooltips, links and attributes by name", option_string,
		  &s->nameattr },

		{ "reverse", 0, NULL, "merge stacks from their innermost frame",
		  option_flag, &s->reverse },
		{ "inverted", 'i', NULL, "put the root at the top", option_flag,
		  &s->inverted },
		{ "flamechart", 0, NULL,
		  "draw along time, or else in the order of the lines",
		  option_flag, &s->chart },
		{ "base", 0, "NAME",
		  "draw only stacks that hold NAME, from there on; repeatable",
		  option_strings, &s->bases },
		{ "total", 0, "N", "the count that the full width stands for",
		  value_count, &s->total },
		{ "factor", 0, "F", "multiply the counts that are shown",
		  value_factor, &s->factor },
		{ "negate", 0, NULL,
		  "two counts: swap the colours of growing and shrinking",
		  option_flag, &s->negate },
		{ "diff-self", 0, NULL,
		  "two counts: colour by the change in self, not in total",
		  option_flag, &s->self_change },
		{ "diff-before", 0, NULL,
		  "two counts: take widths from the first", option_flag,
		  &s->before_widths },

		{ "width", 0, "PIXELS",
		  "a fixed width (default: that of the window)", value_width,
		  &s->width },
		{ "height", 0, "PIXELS", "of one frame (default: 16)",
		  value_size, &s->row_height },
		{ "minwidth", 0, "PIXELS|N%",
		  "draw no narrower box; zooming brings them back",
		  value_min_width, &s->min_width },
		{ "max-frames", 0, "N",
		  "prune the embedded tree to N frames (default: 2000000)",
		  value_limit, &s->max_frames },
		{ "fonttype", 0, "FAMILY", "the font (default: the system's)",
		  option_string, &s->font },
		{ "fontsize", 0, "PIXELS", "its size (default: 12)", value_size,
		  &s->font_size },
		{ "fontwidth", 0, "RATIO",
		  "a character's width, in font sizes (default: 0.59)",
		  value_ratio, &s->font_width },
		{ "truncate-text-right", 0, NULL,
		  "only cut labels at the end; do not shorten them",
		  option_flag, &s->cut_right },

		{ "colors", 'c', "PALETTE",
		  PALETTE_NAMES " (default: by whose code it is, or warm)",
		  value_palette, &s->palette },
		/* These abbreviate --colors in flamegraph.pl. */
		{ "color", 0, "PALETTE", NULL, value_palette, &s->palette },
		{ "colo", 0, "PALETTE", NULL, value_palette, &s->palette },
		{ "col", 0, "PALETTE", NULL, value_palette, &s->palette },
		{ "colordiffusion", 0, NULL, "make wider boxes redder",
		  option_flag, &s->diffusion },
		{ "hash", 0, NULL,
		  "shade by a name's first and last three characters",
		  value_hash, &s->shading },
		{ "deterministic", 0, NULL,
		  "shade by the whole name (the default)", value_deterministic,
		  &s->shading },
		{ "random", 0, NULL, "new shades on each run", value_random,
		  &s->shading },
		{ "cp", 0, NULL, "keep colours in ./palette.map", option_flag,
		  &s->consistent },
		{ "bgcolors", 0, "COLOR",
		  BACKGROUND_NAMES " or #rrggbb (default: light or dark, as "
				   "the system is)",
		  value_background, &s->background },
		{ "uicolor", 0, "COLOR", "of the text around the graph",
		  value_color, &s->ui_color },
		{ "search-color", 0, "COLOR", "of matching boxes", value_color,
		  &s->search_color },
		{ "stroke-color", 0, "COLOR", "of box outlines (default: none)",
		  value_stroke, &s->stroke_color },

		{ "encoding", 0, "NAME", "of the XML (default: UTF-8)",
		  value_encoding, &s->encoding },
		{ "pretty-xml", 0, NULL, "indent the XML", option_flag,
		  &s->pretty },
		{ "no-javascript", 0, NULL, "leave the viewer out",
		  option_unflag, &s->script },
		{ "no-sort", 0, NULL, "no effect: input may be in any order",
		  option_flag, &ignored },
		{ "verbose", 'v', NULL, "say how much was drawn", option_flag,
		  &s->verbose },
		{ 0 },
	};
	const struct command command = {
		.name = "flamegraph",
		.summary = "Draw folded stacks as an interactive SVG.",
		.options = options,
		.abbreviations = true,
	};

	return options_parse(&command, argc, argv, files);
}

int settings_parse(struct settings *s, int argc, char **argv,
		   struct files *files)
{
	int status;

	*s = (struct settings){
		.name_type = "Function:",
		.encoding = "UTF-8",
		.font = DEFAULT_FONT,
		.factor = 1,
		.row_height = 16,
		.font_size = 12,
		.max_frames = 2000000,
		.background = COLOR_NONE,
		.ui_color = COLOR_NONE,
		.stroke_color = COLOR_NONE,
		.search_color = 0xc77df2,
		.script = true,
	};
	status = parse(s, argc, argv, files);
	if (status != OPTIONS_RUN)
		return status;
	if (s->diffusion && s->palette)
		return diag_usage("--colordiffusion has colours of its own; "
				  "leave out --colors");
	s->palette_given = s->palette;
	if (!s->palette)
		s->palette = palette_find("warm");
	s->label_size = s->font_size <= s->row_height + 1 ? s->font_size
			: s->row_height > SMALLEST_LABEL  ? s->row_height - 1
							  : 0;
	if (!s->title)
		s->title = s->chart	 ? "Flame Chart"
			   : s->inverted ? "Icicle Graph"
					 : "Flame Graph";
	return OPTIONS_RUN;
}

void settings_deinit(struct settings *settings)
{
	free(settings->bases.at);
}
