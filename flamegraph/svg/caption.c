#include "caption.h"

#include <math.h>

#include "flamegraph/facts.h"
#include "flamegraph/paint.h"
#include "lib/base/text.h"
#include "lib/codec/xml.h"
#include "lib/view/shorten.h"
#include "numbers.h"

/* A character's width (generous, as it is a guess) and a line's height, in em.
 */
#define COLUMN 0.6
#define LINE 1.6
#define RAMP_STEPS 9

/* Sets items side by side, and starts a new line for one that does not fit. */
struct flow {
	struct buf *out, text;
	double x, y; /* y is the baseline */
	double size, right;
};

/* Writes and empties flow->text, cut to the room that its line has left. */
static void put_text(struct flow *flow, const char *attributes)
{
	struct buf clean = { 0 };
	double column = COLUMN * flow->size;

	text_clean(&clean, buf_span(&flow->text));
	flow->text.len = 0;
	name_cut(&flow->text, buf_span(&clean),
		 (size_t)fmax((flow->right - flow->x) / column + 0.01, 1));
	buf_str(flow->out, "<text");
	numbers_attribute(flow->out, "x", flow->x);
	numbers_attribute(flow->out, "y", flow->y);
	numbers_attribute(flow->out, "font-size", flow->size);
	buf_printf(flow->out, "%s>", attributes);
	xml_text(flow->out, buf_span(&flow->text));
	buf_str(flow->out, "</text>\n");
	flow->x += column * (double)name_columns(buf_span(&flow->text));
	flow->text.len = 0;
	buf_deinit(&clean);
}

/* Makes room for flow->text and `extra` em more, on a new line if need be. */
static void start_item(struct flow *flow, double extra)
{
	double columns = (double)name_columns(buf_span(&flow->text));

	if (flow->x == MARGIN)
		return;
	flow->x += flow->size;
	if (flow->x + (columns * COLUMN + extra) * flow->size > flow->right) {
		flow->x = MARGIN;
		flow->y += LINE * flow->size;
	}
}

static void put_note(struct flow *flow)
{
	if (!flow->text.len)
		return;
	start_item(flow, 0);
	put_text(flow, "");
}

static void put_swatch(struct flow *flow, uint32_t color, char mark)
{
	double size = flow->size, top = flow->y - 0.85 * size;

	buf_str(flow->out, "<rect");
	numbers_attribute(flow->out, "x", flow->x);
	numbers_attribute(flow->out, "y", top);
	numbers_attribute(flow->out, "width", size);
	numbers_attribute(flow->out, "height", size);
	color_attribute(flow->out, "fill", color);
	buf_str(flow->out, "/>");
	if (mark)
		boxes_mark(flow->out, mark, flow->x, top + size, size, false);
	buf_char(flow->out, '\n');
	flow->x += size;
}

static void put_key(struct flow *flow, const struct key *key)
{
	buf_str(&flow->text, key->label);
	start_item(flow, 1.4);
	put_swatch(flow,
		   key->color == COLOR_NONE ? color_of_change(0) : key->color,
		   key->mark);
	flow->x += 0.4 * flow->size;
	put_text(flow, "");
}

static void put_ramp(struct flow *flow, const struct graph *graph)
{
	bool widths = graph->color_by == BY_WIDTH;
	bool negate = graph->settings->negate;

	buf_str(&flow->text, widths ? "narrow" : negate ? "doubled" : "halved");
	start_item(flow, RAMP_STEPS + 5);
	put_text(flow, "");
	flow->x += 0.2 * flow->size;
	for (int i = 0; i < RAMP_STEPS; i++) {
		double share = (double)i / (RAMP_STEPS - 1), t = 2 * share - 1;

		put_swatch(flow,
			   widths ? color_of_width(share * share)
				  : color_of_change(t),
			   0);
	}
	flow->x += 0.4 * flow->size;
	buf_str(&flow->text, widths ? "wide" : negate ? "halved" : "doubled");
	put_text(flow, "");
	if (widths)
		return;
	buf_printf(&flow->text, "by its %s; grey is within noise",
		   graph->color_by == BY_SELF_CHANGE ? "self" : "total");
	put_note(flow);
}

static void describe_total(struct buf *text, const struct graph *graph)
{
	const struct tree *tree = &graph->profile.tree;
	const char *type = recording_weight_type(&graph->profile);

	if (tree->before) {
		numbers_count(text, graph, tree->before_total);
		buf_printf(text, "%s%s before, ", type ? " " : "",
			   type ? type : "");
	}
	numbers_count(text, graph, tree->total);
	if (type)
		buf_printf(text, " %s", type);
	if (tree->before)
		buf_str(text, " after");
}

static void put_facts(struct flow *flow, const struct graph *graph)
{
	struct strtab facts = { 0 };

	facts_list(&facts, graph);
	for (uint32_t i = 0; i < facts.count; i++) {
		buf_add(&flow->text, strtab_get(&facts, i));
		put_note(flow);
	}
	strtab_deinit(&facts);
}

/* Each warning starts a line, and is broken between words. */
static void put_warnings(struct flow *flow, const struct graph *graph)
{
	size_t columns =
		(size_t)((flow->right - MARGIN) / (COLUMN * flow->size));
	struct strtab warnings = { 0 };

	facts_list_warnings(&warnings, graph);
	for (uint32_t i = 0; i < warnings.count; i++) {
		struct span rest = strtab_get(&warnings, i), word;
		bool more = span_take_word(&rest, &word);

		buf_str(&flow->text, "Warning:");
		while (more) {
			do {
				buf_str(&flow->text, flow->text.len ? " " : "");
				buf_add(&flow->text, word);
			} while ((more = span_take_word(&rest, &word)) &&
				 flow->text.len + 1 + word.len <= columns);
			flow->x = MARGIN;
			flow->y += LINE * flow->size;
			put_text(flow, "");
		}
		flow->text.len = 0;
	}
	strtab_deinit(&warnings);
}

double caption_heading(struct buf *out, const struct graph *graph,
		       double page_width)
{
	const struct settings *settings = graph->settings;
	struct flow flow = {
		.out = out,
		.x = MARGIN,
		.size = settings->font_size + 5,
		.right = page_width - MARGIN,
	};

	flow.y = MARGIN + flow.size;
	buf_str(&flow.text, settings->title);
	put_text(&flow, " id=\"title\" font-weight=\"600\"");
	if (settings->subtitle) {
		flow.x = MARGIN;
		flow.size = settings->font_size;
		flow.y += LINE * flow.size;
		buf_str(&flow.text, settings->subtitle);
		put_text(&flow, " id=\"subtitle\" opacity=\".75\"");
	}
	buf_deinit(&flow.text);
	return ceil(flow.y + 0.3 * flow.size + MARGIN);
}

double caption_footer(struct buf *out, const struct graph *graph,
		      struct selection selection, double page_width, double top)
{
	struct flow flow = {
		.out = out,
		.x = MARGIN,
		.size = graph->settings->font_size,
		.right = page_width - MARGIN,
	};

	flow.y = top + MARGIN + flow.size;
	describe_total(&flow.text, graph);
	put_note(&flow);
	put_facts(&flow, graph);
	if (graph->color_by != BY_NAME)
		put_ramp(&flow, graph);
	for (size_t i = 0; i < graph->key_count; i++)
		put_key(&flow, &graph->keys[i]);
	numbers_unseen(&flow.text, &graph->layout);
	put_note(&flow);
	if (selection.too_deep)
		buf_printf(&flow.text,
			   "Only the first %u rows are drawn here; a browser "
			   "shows them all",
			   (unsigned)selection.rows);
	put_note(&flow);
	put_warnings(&flow, graph);
	buf_deinit(&flow.text);
	return ceil(flow.y + 0.3 * flow.size + MARGIN);
}
