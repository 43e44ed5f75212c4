/* The settings of the viewer, as its settings.js reads them. */
#include "embed.h"

#include "flamegraph/facts.h"
#include "flamegraph/paint.h"
#include "lib/codec/xml.h"
#include "numbers.h"

#define COLORS_PER_LINE 16

static void add_text(struct buf *out, const char *name, const char *text)
{
	if (text)
		xml_attribute(out, name, span_of(text));
}

static void add_flag(struct buf *out, const char *name, bool set)
{
	add_text(out, name, set ? "" : NULL);
}

static void add_number(struct buf *out, const char *name, double number)
{
	buf_printf(out, " %s=\"%.15g\"", name, number);
}

static void write_settings(struct buf *out, const struct graph *graph)
{
	static const char *const color_by[] = { "name", "width", "total-change",
						"self-change" };
	const struct settings *s = graph->settings;

	add_text(out, "title", s->title);
	add_text(out, "subtitle", s->subtitle);
	add_text(out, "name-type", s->name_type);
	add_text(out, "count-name", s->count_name);
	add_text(out, "unit", s->count_name ? NULL : graph->profile.unit);
	add_text(out, "weight-type", recording_weight_type(&graph->profile));
	add_number(out, "factor", s->factor);
	xml_attribute_u64(out, "padding", graph->padding);

	add_number(out, "width", s->width);
	add_number(out, "row-height", s->row_height);
	if (s->min_width.given)
		add_number(out,
			   s->min_width.percent ? "min-percent" : "min-pixels",
			   s->min_width.value);
	add_text(out, "font", s->font);
	add_number(out, "font-size", s->font_size);
	add_number(out, "label-size", s->label_size);
	add_number(out, "font-width", s->font_width);
	add_flag(out, "cut-right", s->cut_right);
	add_flag(out, "inverted", s->inverted);
	add_flag(out, "chart", s->chart);
	add_flag(out, "reversed", s->reverse);
	add_flag(out, "before-widths", graph->layout.side == BEFORE);

	add_text(out, "color-by", color_by[graph->color_by]);
	add_flag(out, "negate", s->negate);
	add_flag(out, "marks", graph->marks);
	add_number(out, "sample-weight", graph->sample_weight);
	add_flag(out, "follows-system", paint_follows_system(s));
	color_attribute(out, "background", paint_background(s));
	color_attribute(out, "ui-color", s->ui_color);
	color_attribute(out, "search-color", s->search_color);
	color_attribute(out, "stroke-color", s->stroke_color);
}

/* One for each listed frame, and then the root's. */
static void write_colors(struct buf *out, const struct graph *graph,
			 const char *name, const uint32_t *colors)
{
	struct buf text = { 0 };

	for (size_t i = 0; i < graph->listed.len; i++) {
		color_hex(&text, colors[graph->listed.at[i]]);
		if (i % COLORS_PER_LINE == COLORS_PER_LINE - 1)
			buf_char(&text, '\n');
	}
	color_hex(&text, graph->root_color);
	buf_char(&text, '\n');
	embed_lines(out, name, buf_span(&text));
	buf_deinit(&text);
}

static void write_attributes(struct buf *out, const struct graph *graph,
			     size_t index, uint32_t frame)
{
	const struct frame_attributes *found =
		nameattr_find(&graph->attributes, graph_name(graph, frame));

	if (!found)
		return;
	buf_str(out, "<pep:frame");
	xml_attribute_u64(out, "index", index);
	if (found->title.len)
		xml_attribute(out, "title", buf_span(&found->title));
	buf_str(out, "><pep:group");
	buf_add(out, buf_span(&found->group));
	if (found->linked) {
		buf_str(out, "/><pep:link");
		buf_add(out, buf_span(&found->link));
	}
	buf_str(out, "/></pep:frame>\n");
}

/* Writes an element for each text that `list` gives. */
static void write_texts(struct buf *out, const struct graph *graph,
			const char *name,
			void (*list)(struct strtab *, const struct graph *))
{
	struct strtab texts = { 0 };

	list(&texts, graph);
	for (uint32_t i = 0; i < texts.count; i++) {
		buf_printf(out, "<pep:%s>", name);
		xml_text(out, strtab_get(&texts, i));
		buf_printf(out, "</pep:%s>\n", name);
	}
	strtab_deinit(&texts);
}

void embed_viewer(struct buf *out, const struct graph *graph)
{
	buf_str(out, "<pep:viewer");
	write_settings(out, graph);
	buf_str(out, ">\n");
	write_texts(out, graph, "fact", facts_list);
	write_texts(out, graph, "warning", facts_list_warnings);
	if (graph->color_by == BY_NAME)
		write_colors(out, graph, "colors", graph->colors);
	if (graph->waker_colors)
		write_colors(out, graph, "waker-colors", graph->waker_colors);
	for (size_t i = 0; i < graph->key_count; i++) {
		const struct key *key = &graph->keys[i];

		buf_str(out, "<pep:key");
		add_text(out, "label", key->label);
		color_attribute(out, "color", key->color);
		if (key->mark)
			xml_attribute(out, "mark",
				      (struct span){ &key->mark, 1 });
		buf_str(out, "/>\n");
	}
	for (size_t i = 0; i < graph->listed.len; i++)
		write_attributes(out, graph, i, graph->listed.at[i]);
	write_attributes(out, graph, graph->listed.len, PROFILE_NONE);
	buf_str(out, "</pep:viewer>\n");
}
