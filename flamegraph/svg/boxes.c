#include "boxes.h"

#include <math.h>

#include "flamegraph/paint.h"
#include "lib/base/mem.h"
#include "lib/base/text.h"
#include "lib/codec/xml.h"
#include "lib/names/names.h"
#include "lib/view/shorten.h"
#include "numbers.h"

/* Tooltips cut names here, since each box of a frame repeats its name. */
#define LONGEST_NAME 2000
#define PADDING 4
/* A cut name needs three characters and its ellipsis to say anything. */
#define FEWEST_COLUMNS 4

struct pen {
	struct buf *out;
	const struct graph *graph;
	struct selection selection;
	double scale, top;
	struct buf name, text, numbers;
};

static double row_top(const struct pen *pen, uint32_t depth)
{
	const struct settings *settings = pen->graph->settings;
	uint32_t row =
		settings->inverted ? depth : pen->selection.rows - 1 - depth;

	return pen->top + row * settings->row_height;
}

static double box_height(const struct pen *pen)
{
	double row = pen->graph->settings->row_height;

	return row > 3 ? row - 1 : row;
}

static void start_line(struct pen *pen, const char *tag)
{
	if (pen->graph->settings->pretty)
		buf_str(pen->out, "\n    ");
	buf_str(pen->out, tag);
}

/*
 * How many usual characters this text is as wide as, in a proportional font.
 * The viewer measures; here a guess has to do, and it errs towards too wide.
 */
static double guess_width(struct span text)
{
	const double usual = 1.04;
	double sum = usual * (double)name_columns(text);

	for (size_t i = 0; i < text.len; i++) {
		char c = text.ptr[i];

		if (strchr("mwMW@", c) ||
		    span_starts(span_from(text, i), NAME_ELLIPSIS))
			sum += 1.7 - usual;
		else if ((c >= 'A' && c <= 'Z') || strchr("<>&=+#~%", c))
			sum += 1.25 - usual;
		else if (strchr("ijlftr.:,' ()[]/", c))
			sum += 0.68 - usual;
	}
	return sum;
}

static void fit_label(struct pen *pen, double columns)
{
	struct span name = buf_span(&pen->name);

	pen->text.len = 0;
	if (columns < FEWEST_COLUMNS && (double)name_columns(name) > columns)
		return;
	if (pen->graph->settings->cut_right)
		name_cut(&pen->text, name, (size_t)columns);
	else
		name_shorten(&pen->text, name, (size_t)columns);
}

static void write_label(struct pen *pen, double x, double y, double width,
			char mark, bool on_dark)
{
	const struct settings *s = pen->graph->settings;
	double column = s->label_size *
			(s->font_width ? s->font_width : DEFAULT_FONT_WIDTH);
	double columns = column ? floor(width - 1.75 * PADDING) / column : 0;
	double guess;

	if (columns < 1)
		return;
	fit_label(pen, columns);
	while (!s->font_width &&
	       (guess = guess_width(buf_span(&pen->text))) > columns) {
		double used = (double)name_columns(buf_span(&pen->text));

		fit_label(pen, fmin(used - 1, used * columns / guess));
	}
	if (!pen->text.len)
		return;
	start_line(pen, "<text");
	numbers_attribute(pen->out, "x", x + PADDING);
	numbers_attribute(pen->out, "y",
			  y + box_height(pen) / 2 + 0.35 * s->label_size);
	if (on_dark)
		buf_str(pen->out, " fill=\"#fff\"");
	if (mark == 'i')
		buf_str(pen->out, " font-style=\"italic\"");
	buf_char(pen->out, '>');
	xml_text(pen->out, buf_span(&pen->text));
	buf_str(pen->out, "</text>");
}

void boxes_mark(struct buf *out, char mark, double x, double bottom,
		double width, bool on_dark)
{
	buf_str(out, "<path d=\"M");
	numbers_pixels(out, x);
	buf_char(out, ' ');
	numbers_pixels(out, bottom - 0.75);
	buf_char(out, 'h');
	numbers_pixels(out, width);
	buf_printf(out,
		   "\" stroke=\"%s\" stroke-opacity=\".55\" "
		   "stroke-width=\"1.5\"%s/>",
		   on_dark ? "#fff" : "#000",
		   mark == 'i' ? " stroke-dasharray=\"2 3\"" : "");
}

static void write_tooltip(struct pen *pen, struct span numbers,
			  const struct frame_attributes *attributes)
{
	start_line(pen, "<title>");
	if (attributes && attributes->title.len) {
		xml_text(pen->out, buf_span(&attributes->title));
	} else {
		pen->text.len = 0;
		name_cut(&pen->text, buf_span(&pen->name), LONGEST_NAME);
		buf_str(&pen->text, " (");
		buf_add(&pen->text, numbers);
		buf_char(&pen->text, ')');
		xml_text(pen->out, buf_span(&pen->text));
	}
	buf_str(pen->out, "</title>");
}

static void write_rect(struct pen *pen, double x, double y, double width,
		       uint32_t color)
{
	start_line(pen, "<rect");
	numbers_attribute(pen->out, "x", x);
	numbers_attribute(pen->out, "y", y);
	numbers_attribute(pen->out, "width", width);
	numbers_attribute(pen->out, "height", box_height(pen));
	if (width > 6)
		buf_str(pen->out, " rx=\"2\"");
	buf_str(pen->out, " fill=\"");
	color_rgb(pen->out, color);
	buf_char(pen->out, '"');
	/* An outline in the page's colour parts boxes and keeps their widths.
	 */
	if (pen->graph->settings->stroke_color != COLOR_NONE)
		color_attribute(pen->out, "stroke",
				pen->graph->settings->stroke_color);
	else if (width > 3 && pen->graph->settings->row_height > 3)
		buf_str(pen->out, " class=\"pep-gap\"");
	buf_str(pen->out, "/>");
}

static void draw(struct pen *pen, struct drawn_box box)
{
	const struct graph *graph = pen->graph;
	struct span name = graph_name(graph, box.frame);
	const struct frame_attributes *attributes =
		nameattr_find(&graph->attributes, name);
	double x = box.x, y = box.y, width = box.width;
	bool on_dark = width > 3 && color_is_dark(box.color);
	char mark = name_mark(name);
	struct buf *out = pen->out;

	pen->name.len = 0;
	text_clean(&pen->name, name.len ? name_unmarked(name) : SPAN("all"));
	if (graph->settings->pretty)
		buf_str(out, "  ");
	if (attributes && attributes->linked) {
		buf_str(out, "<a");
		buf_add(out, buf_span(&attributes->link));
		buf_char(out, '>');
	}
	buf_str(out, "<g");
	if (attributes)
		buf_add(out, buf_span(&attributes->group));
	buf_char(out, '>');
	write_tooltip(pen, box.numbers, attributes);
	write_rect(pen, x, y, width, box.color);
	if (graph->marks && (mark == 'k' || mark == 'i') && width > 3) {
		start_line(pen, "");
		boxes_mark(out, mark, x + 1, y + box_height(pen), width - 2,
			   on_dark);
	}
	write_label(pen, x, y, width, mark, on_dark);
	buf_str(out, graph->settings->pretty ? "\n  </g>" : "</g>");
	buf_str(out, attributes && attributes->linked ? "</a>\n" : "\n");
}

void boxes_write_one(struct buf *out, const struct graph *graph,
		     struct drawn_box box)
{
	struct pen pen = { .out = out, .graph = graph };

	draw(&pen, box);
	buf_deinit(&pen.name);
	buf_deinit(&pen.text);
}

static void write_box(struct pen *pen, const struct box *box, bool waker)
{
	const struct graph *graph = pen->graph;
	uint64_t weight = box->depth ? box->weight : graph->whole;

	pen->numbers.len = 0;
	numbers_of_box(&pen->numbers, graph, box);
	draw(pen,
	     (struct drawn_box){ .frame = box->frame,
				 .x = MARGIN + (double)box->start * pen->scale,
				 .y = row_top(pen, box->depth),
				 .width = (double)weight * pen->scale,
				 .color = paint_box(graph, box, waker),
				 .numbers = buf_span(&pen->numbers) });
}

static bool is_drawn(const struct pen *pen, const struct box *box)
{
	return !box->depth || (box->weight >= pen->selection.least &&
			       box->depth < pen->selection.rows);
}

/* Neighbouring narrow boxes whose grey bar is not drawn yet. */
struct run {
	uint64_t weight, end;
};

/* Moves the run to the path in pen->text, if it is wide enough to be seen. */
static void add_run(struct pen *pen, uint32_t depth, struct run *run)
{
	double width = (double)run->weight * pen->scale;

	if (width < THINNEST_BAR)
		return;
	buf_char(&pen->text, 'M');
	numbers_pixels(&pen->text,
		       MARGIN + (double)(run->end - run->weight) * pen->scale);
	buf_char(&pen->text, ' ');
	numbers_pixels(&pen->text, row_top(pen, depth) + box_height(pen) / 2);
	buf_char(&pen->text, 'h');
	numbers_pixels(&pen->text, width);
	run->weight = 0;
}

/*
 * Boxes that are too narrow would leave a gap that reads as their parent's own
 * time, so each run of them becomes one grey bar. A run that is itself too
 * narrow joins the next one on the same parent.
 */
static void write_narrow_runs(struct pen *pen)
{
	const struct layout *layout = &pen->graph->layout;
	uint32_t rows = pen->selection.rows;
	struct run *runs = mem_alloc(rows + 1, sizeof *runs); /* by depth */

	pen->text.len = 0;
	for (uint32_t i = 1; i < layout->box_count;) {
		const struct box *box = &layout->boxes[i];
		struct run *run = &runs[box->depth];

		i = layout_next(layout, i, is_drawn(pen, box));
		if (is_drawn(pen, box)) {
			add_run(pen, box->depth + 1, run + 1);
			run[1].weight = 0;
		} else if (box->depth < rows) {
			if (box->start != run->end)
				add_run(pen, box->depth, run);
			run->weight += box->weight;
			run->end = box->start + box->weight;
		}
	}
	for (uint32_t depth = 1; depth < rows; depth++)
		add_run(pen, depth, &runs[depth]);
	free(runs);
	if (!pen->text.len)
		return;
	buf_str(pen->out, "<path stroke=\"#8c8880\" stroke-opacity=\".35\"");
	numbers_attribute(pen->out, "stroke-width", box_height(pen));
	xml_attribute(pen->out, "d", buf_span(&pen->text));
	buf_str(pen->out, "/>\n");
}

void boxes_write(struct writer *writer, const struct graph *graph,
		 struct selection selection, double page_width, double top)
{
	const struct layout *layout = &graph->layout;
	struct buf out = { 0 };
	struct pen pen = {
		.out = &out,
		.graph = graph,
		.selection = selection,
		.scale = (page_width - 2 * MARGIN) / (double)graph->whole,
		.top = top,
	};
	/* The depth of a "--" frame on the current stack, if it has one. */
	uint32_t separator_depth = UINT32_MAX;

	if (!graph->settings->min_width.given)
		write_narrow_runs(&pen);
	for (uint32_t i = 0; i < layout->box_count;) {
		const struct box *box = &layout->boxes[i];

		i = layout_next(layout, i, is_drawn(&pen, box));
		if (!is_drawn(&pen, box))
			continue;
		if (box->depth <= separator_depth)
			separator_depth =
				span_is(graph_name(graph, box->frame), "--")
					? box->depth
					: UINT32_MAX;
		write_box(&pen, box, box->depth > separator_depth);
		page_emit(writer, graph->settings, buf_span(&out));
		out.len = 0;
	}
	buf_deinit(&out);
	buf_deinit(&pen.name);
	buf_deinit(&pen.text);
	buf_deinit(&pen.numbers);
}
