#include "lanes.h"

#include <math.h>

#include "boxes.h"
#include "flamegraph/paint.h"
#include "lib/base/units.h"
#include "lib/codec/xml.h"
#include "lib/names/names.h"
#include "numbers.h"

/* One sample is drawn for each column of this many pixels. */
#define COLUMN 3
/* Boxes go on through narrower pauses, which a line over the lane shows. */
#define PAUSE 12
#define RUN_LINE 3
#define MOST_LANES 8
/* The lanes share this many rows of frames. The viewer has no such limits. */
#define MOST_ROWS 96
#define LEAST_MARK_PIXELS 90
#define LINE 1.9 /* of a heading, in em */

/* A box that may still grow to the right. */
struct call {
	uint32_t node;
	double begin, end;
};

struct chart {
	struct buf *text, *boxes;
	const struct graph *graph;
	const struct sample *samples;
	struct stretch *stretches;
	uint32_t *depths; /* by node */
	double scale, y;
};

static void put_text(const struct chart *c, double x, struct span text,
		     const char *attributes)
{
	buf_str(c->text, "<text");
	numbers_attribute(c->text, "x", x);
	numbers_attribute(c->text, "y",
			  c->y - 0.5 * c->graph->settings->font_size);
	buf_printf(c->text, "%s>", attributes);
	xml_text(c->text, text);
	buf_str(c->text, "</text>\n");
}

static void write_axis(struct chart *c, double length)
{
	double least = fmax(LEAST_MARK_PIXELS / c->scale, 1);
	double power = pow(10, floor(log10(least)));
	double size = c->graph->settings->font_size;
	uint64_t step = (uint64_t)fmin(power * (least <= 2 * power   ? 2
						: least <= 5 * power ? 5
								     : 10),
				       1e18);
	struct buf label = { 0 };

	c->y += LINE * size;
	for (uint64_t time = 0; (double)time + least / 2 < fmin(length, 1e19);
	     time += step) {
		double x = MARGIN + (double)time * c->scale;

		buf_str(c->text, "<rect opacity=\".3\" width=\"1\"");
		numbers_attribute(c->text, "x", x);
		numbers_attribute(c->text, "y", c->y - 1.4 * size);
		numbers_attribute(c->text, "height", 1.4 * size);
		buf_str(c->text, "/>");
		label.len = 0;
		units_grouped(&label, time, 9);
		buf_str(&label, " s");
		put_text(c, x + 4, buf_span(&label), " opacity=\".75\"");
	}
	buf_deinit(&label);
}

static void write_call(const struct chart *c, struct call call)
{
	const struct graph *graph = c->graph;
	struct box box = { .frame = graph->profile.tree.nodes[call.node].frame,
			   .depth = c->depths[call.node] };
	struct buf numbers = { 0 };

	units_format(&numbers, (uint64_t)fmin(call.end - call.begin, 1e19), 0,
		     "nanoseconds");
	buf_str(&numbers, " from ");
	units_grouped(&numbers, (uint64_t)fmin(call.begin / 1e3, 1e19), 6);
	buf_str(&numbers, " s");
	boxes_write_one(c->boxes, graph,
			(struct drawn_box){
				.frame = box.frame,
				.x = MARGIN + call.begin * c->scale,
				.y = c->y + (box.depth - 1) *
						    graph->settings->row_height,
				.width = (call.end - call.begin) * c->scale,
				.color = paint_box(graph, &box, false),
				.numbers = buf_span(&numbers) });
	buf_deinit(&numbers);
}

/* The sample after those that start in the column of sample `i`. */
static size_t next_column(const struct chart *c, size_t i, size_t end)
{
	double column = COLUMN / c->scale;
	double edge = (floor(c->stretches[i].begin / column) + 1) * column;

	for (i++; i < end && c->stretches[i].begin < edge; i++)
		if (c->stretches[i].end - c->stretches[i].begin >= column)
			break;
	return i;
}

static void write_calls(const struct chart *c, struct lane lane, uint32_t rows)
{
	const struct node *nodes = c->graph->profile.tree.nodes;
	struct call open[MOST_ROWS + 1]; /* by depth, up to `top` */
	uint32_t top = 0;

	for (size_t i = lane.from, next; i < lane.to; i = next) {
		uint32_t node, shared, depth;
		double begin = c->stretches[i].begin;
		bool paused = top && (begin - open[1].end) * c->scale >= PAUSE;

		next = next_column(c, i, lane.to);
		/* The one at the column's edge is picked as often as it is
		 * long. */
		node = c->samples[c->graph->timing.order[next - 1]].node;
		while (c->depths[node] > rows)
			node = nodes[node].parent;
		depth = c->depths[node];
		for (shared = node; shared; shared = nodes[shared].parent)
			if (!paused && c->depths[shared] <= top &&
			    open[c->depths[shared]].node == shared)
				break;
		for (; top > c->depths[shared]; top--)
			write_call(c, open[top]);
		for (; node != shared; node = nodes[node].parent)
			open[c->depths[node]] = (struct call){ node, begin, 0 };
		for (top = 0; top < depth;)
			open[++top].end = c->stretches[next - 1].end;
	}
	for (; top; top--)
		write_call(c, open[top]);
}

static bool is_waiting(const struct graph *graph, struct sample sample)
{
	uint32_t frame = graph->profile.tree.nodes[sample.node].frame;

	return name_is_waiting(graph_name(graph, frame));
}

static void write_run(const struct chart *c, struct stretch run)
{
	buf_char(c->text, 'M');
	numbers_pixels(c->text, MARGIN + run.begin * c->scale);
	buf_char(c->text, ' ');
	numbers_pixels(c->text, c->y - RUN_LINE - 1);
	buf_printf(c->text, "v%dh", RUN_LINE);
	numbers_pixels(c->text, (run.end - run.begin) * c->scale);
	buf_printf(c->text, "v-%dz", RUN_LINE);
}

/* A line that is broken wherever the thread did not run for a pixel or more. */
static void write_runs(const struct chart *c, struct lane lane)
{
	struct stretch run = { 0 };

	buf_str(c->text, "<path opacity=\".4\" d=\"");
	for (size_t i = lane.from; i < lane.to; i++) {
		struct stretch next = c->stretches[i];

		if (is_waiting(c->graph, c->samples[c->graph->timing.order[i]]))
			continue;
		if (run.end && (next.begin - run.end) * c->scale < 1)
			next.begin = run.begin;
		else if (run.end)
			write_run(c, run);
		run = next;
	}
	if (run.end)
		write_run(c, run);
	buf_str(c->text, "\"/>\n");
}

static void write_lane(struct chart *c, struct lane lane, uint32_t most_rows)
{
	const struct graph *graph = c->graph;
	struct sampled_thread thread = graph->profile.threads[lane.thread];
	struct buf name = { 0 };
	uint32_t depth = 0, rows;

	for (size_t i = lane.from; i < lane.to; i++) {
		uint32_t node = c->samples[graph->timing.order[i]].node;

		depth = c->depths[node] > depth ? c->depths[node] : depth;
	}
	rows = depth < most_rows ? depth : most_rows;
	buf_str(&name, thread.name);
	if (thread.tid != THREAD_NO_ID)
		buf_printf(&name, "%s%lld", name.len ? " " : "",
			   (long long)thread.tid);
	if (!name.len)
		buf_str(&name, "All threads");
	if (rows < depth)
		buf_printf(&name, " (%u of %u rows)", rows, depth);
	c->y += LINE * graph->settings->font_size;
	put_text(c, MARGIN, buf_span(&name), " font-weight=\"500\"");
	c->y += RUN_LINE;
	write_runs(c, lane);
	write_calls(c, lane, rows);
	c->y += rows * graph->settings->row_height;
	buf_deinit(&name);
}

static int by_weight(uint32_t a, uint32_t b, void *arg)
{
	const uint64_t *weights = arg;

	return (weights[a] < weights[b]) - (weights[a] > weights[b]);
}

/* The lanes in order of the weight that is not waiting. The caller frees it. */
static uint32_t *busiest_first(const struct graph *graph)
{
	const struct timing *timing = &graph->timing;
	const struct tree *tree = &graph->profile.tree;
	uint64_t *weights = mem_alloc(timing->lane_count, sizeof *weights);
	uint32_t *order;

	for (uint32_t i = 0; i < timing->lane_count; i++)
		for (size_t j = timing->lanes[i].from; j < timing->lanes[i].to;
		     j++) {
			struct sample sample = tree->samples[timing->order[j]];

			if (!is_waiting(graph, sample))
				weights[i] += sample.weight;
		}
	order = ids_order(timing->lane_count, by_weight, weights);
	free(weights);
	return order;
}

double lanes_write(struct buf *text, struct buf *boxes,
		   const struct graph *graph, double page_width, double top)
{
	const struct timing *timing = &graph->timing;
	const struct tree *tree = &graph->profile.tree;
	uint32_t *order = busiest_first(graph);
	uint32_t count = timing->lane_count < MOST_LANES ? timing->lane_count
							 : MOST_LANES;
	struct chart chart = {
		.text = text,
		.boxes = boxes,
		.graph = graph,
		.samples = tree->samples,
		.stretches = timing_stretches(timing, &graph->profile),
		.depths = mem_alloc(tree->node_count, sizeof(uint32_t)),
		.y = top,
	};
	struct buf note = { 0 };
	double length = 1;

	for (uint32_t i = 1; i < tree->node_count; i++)
		chart.depths[i] = chart.depths[tree->nodes[i].parent] + 1;
	for (uint32_t i = 0; i < timing->lane_count; i++)
		length = fmax(length,
			      chart.stretches[timing->lanes[i].to - 1].end);
	chart.scale = (page_width - 2 * MARGIN) / length;
	write_axis(&chart, length);
	for (uint32_t i = 0; i < count; i++)
		write_lane(&chart, timing->lanes[order[i]], MOST_ROWS / count);
	if (count < timing->lane_count) {
		buf_printf(&note, "A browser shows all %u threads",
			   timing->lane_count);
		chart.y += LINE * graph->settings->font_size;
		put_text(&chart, MARGIN, buf_span(&note), " opacity=\".75\"");
	}
	buf_deinit(&note);
	free(chart.stretches);
	free(chart.depths);
	free(order);
	return chart.y;
}
