/* The SVG document: its data, its viewer and its static picture. */
#include "caption.h"
#include "embed.h"
#include "flamegraph/paint.h"
#include "lanes.h"
#include "lib/codec/xml.h"
#include "numbers.h"

/* build.mk makes these from the files in assets/. */
static const unsigned char page_style[] = {
#include "flamegraph/page.css.inc"
};
static const unsigned char scroller_style[] = {
#include "flamegraph/scroller.css.inc"
};
static const unsigned char viewer_style[] = {
#include "flamegraph/viewer.css.inc"
};
static const unsigned char viewer_script[] = {
#include "flamegraph/viewer.js.inc"
};

#define ASSET(bytes) ((struct span){ (const char *)(bytes), sizeof(bytes) })
/* The static picture is hard to read below this share of its size. */
#define LEAST_SCALE 0.85

static bool has_lanes(const struct graph *graph)
{
	return graph->settings->chart && graph->timing.lane_count;
}

static void write_asset(struct buf *out, const char *tag, struct span text)
{
	buf_printf(out, "<%s><![CDATA[\n", tag);
	buf_add(out, text);
	buf_printf(out, "]]></%s>\n", tag);
}

static void write_start_tag(struct buf *out, const struct settings *settings,
			    double width, double height)
{
	buf_printf(out, "<?xml version=\"1.0\" encoding=\"%s\"?>\n",
		   settings->encoding);
	buf_str(out, "<svg xmlns=\"http://www.w3.org/2000/svg\" "
		     "xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
		     "xmlns:pep=\"urn:pep-profile\"");
	numbers_attribute(out, "width", width);
	numbers_attribute(out, "height", height);
	buf_str(out, " viewBox=\"0 0 ");
	numbers_pixels(out, width);
	buf_char(out, ' ');
	numbers_pixels(out, height);
	buf_printf(out, "\" class=\"pep%s%s\" style=\"--pep-page:#",
		   settings->width ? "" : " pep-fluid",
		   paint_follows_system(settings) ? " pep-auto" : "");
	color_hex(out, paint_background(settings));
	buf_str(out, "\">\n");
}

/*
 * A frame that runs no script shrinks the picture to fit. There this copy shows
 * in its place, and scrolls. An <img> must shrink; it is told by having the
 * picture's proportions or, in Chromium, no screen.
 */
static void write_scroller(struct buf *out, const struct graph *graph,
			   double width, double height)
{
	long w = (long)width, h = (long)height;
	bool rises = !graph->settings->inverted && !has_lanes(graph);

	buf_printf(out,
		   "<style>@media screen and (scripting: none) and "
		   "(min-device-width: 1px) and ((max-width: %ldpx) or "
		   "(max-height: %ldpx)) and ((max-aspect-ratio: %ld/%ld) or "
		   "(min-aspect-ratio: %ld/%ld)) {\n",
		   (long)(width * LEAST_SCALE), (long)(height * LEAST_SCALE),
		   w * 9 / 10, h, w * 11 / 10, h);
	buf_add(out, ASSET(scroller_style));
	buf_printf(out,
		   "}</style>\n<foreignObject class=\"pep-scroller%s\" "
		   "display=\"none\" style=\"--width:%ldpx;--height:%ldpx\">"
		   "<div xmlns=\"http://www.w3.org/1999/xhtml\">"
		   "<svg xmlns=\"http://www.w3.org/2000/svg\" "
		   "viewBox=\"0 0 %ld %ld\"><use href=\"#pep-picture\"/>"
		   "</svg></div></foreignObject>\n",
		   rises ? " pep-rises" : "", w, h, w, h);
}

/* The static picture up to its rows of boxes, and where those go. */
struct picture {
	struct buf text;
	struct selection selection;
	double top, height;
};

static struct picture start_picture(const struct graph *graph, double width)
{
	const struct settings *settings = graph->settings;
	struct selection selection = { 0 };
	struct buf text = { 0 }, boxes = { 0 }, *out = &text;
	double top, bottom, height;

	/* Chromium styles and lays out all that a hidden <g> holds. */
	buf_str(out, "<svg class=\"pep-static\" overflow=\"visible\">"
		     "<g id=\"pep-picture\"");
	xml_attribute(out, "font-family", span_of(settings->font));
	numbers_attribute(out, "font-size", settings->font_size);
	buf_str(out, ">\n<rect class=\"pep-paper\" width=\"100%\" "
		     "height=\"100%\"");
	color_attribute(out, "fill", paint_background(settings));
	buf_str(out, "/>\n<g class=\"pep-ink\"");
	color_attribute(out, "fill", paint_ink(settings));
	buf_str(out, ">\n");
	top = caption_heading(out, graph, width);
	if (has_lanes(graph)) {
		bottom = lanes_write(out, &boxes, graph, width, top);
	} else {
		selection = selection_make(graph, width);
		bottom = top + selection.rows * settings->row_height;
	}
	height = caption_footer(out, graph, selection, width, bottom);
	buf_str(out, "</g>\n<g id=\"frames\"");
	if (settings->label_size != settings->font_size)
		numbers_attribute(out, "font-size", settings->label_size);
	buf_str(out, ">\n");
	buf_add(out, buf_span(&boxes));
	buf_deinit(&boxes);

	if (selection.too_deep)
		diag_warn("the static picture stops after %u rows; the viewer "
			  "shows them all",
			  (unsigned)selection.rows);
	if (settings->verbose && selection.rows)
		diag_warn("%lu frames, of which the static picture has %lu",
			  (unsigned long)graph->layout.box_count - 1,
			  (unsigned long)selection.count - 1);
	return (struct picture){ text, selection, top, height };
}

void page_emit(struct writer *writer, const struct settings *settings,
	       struct span part)
{
	struct buf ascii = { 0 };

	if (strcmp(settings->encoding, "UTF-8") != 0) {
		xml_to_ascii(&ascii, part);
		part = buf_span(&ascii);
	}
	writer_add(writer, part);
	buf_deinit(&ascii);
}

void page_write(struct writer *writer, const struct graph *graph,
		struct span embedded)
{
	const struct settings *settings = graph->settings;
	double width = settings->width ? settings->width : NOMINAL_WIDTH;
	struct picture picture = start_picture(graph, width);
	struct buf text = { 0 }, *out = &text;
	double height = picture.height;

	write_start_tag(out, settings, width, height);
	if (settings->notes) {
		xml_comment(out, span_of(settings->notes));
		buf_char(out, '\n');
	}
	write_asset(out, "style", ASSET(page_style));
	buf_str(out, "<metadata>\n");
	page_emit(writer, settings, buf_span(out));
	page_emit(writer, settings, embedded);
	out->len = 0;
	if (settings->script)
		embed_viewer(out, graph);
	buf_str(out, "</metadata>\n");
	/* Before the picture, which a browser then never has to lay out. */
	if (settings->script) {
		write_scroller(out, graph, width, height);
		write_asset(out, "style", ASSET(viewer_style));
		write_asset(out, "script", ASSET(viewer_script));
	}
	page_emit(writer, settings, buf_span(out));
	page_emit(writer, settings, buf_span(&picture.text));
	if (picture.selection.rows)
		boxes_write(writer, graph, picture.selection, width,
			    picture.top);
	writer_str(writer, "</g>\n</g></svg>\n</svg>\n");
	buf_deinit(out);
	buf_deinit(&picture.text);
}
