#include "numbers.h"

#include <math.h>

#include "flamegraph/paint.h"
#include "lib/base/units.h"

bool numbers_fit(const struct graph *graph)
{
	const struct tree *tree = &graph->profile.tree;
	double most =
		fmax((double)graph->whole,
		     fmax((double)tree->total, (double)tree->before_total));

	return graph->settings->factor == 1 ||
	       most * graph->settings->factor < 0x1p64;
}

void numbers_count(struct buf *out, const struct graph *graph, uint64_t weight)
{
	const struct settings *settings = graph->settings;
	unsigned decimals = graph->profile.decimals;

	if (settings->factor != 1) {
		double scaled = (double)weight * settings->factor;

		/* Seven digits show a fraction but not a double's error. */
		for (; scaled < 1e6 && decimals < UNITS_MAX_DECIMALS;
		     decimals++)
			scaled *= 10;
		weight = (uint64_t)round(scaled);
	}
	if (!settings->count_name) {
		units_format(out, weight, decimals, graph->profile.unit);
		return;
	}
	units_grouped(out, weight, decimals);
	if (*settings->count_name)
		buf_char(out, ' ');
	buf_str(out, settings->count_name);
}

/* "; +200.00%, +20.00% of all; before 10 samples, after 30 samples" */
static void add_change(struct buf *out, const struct graph *graph,
		       const struct box *box)
{
	const uint64_t *counts = paint_counts(graph, box);
	uint64_t after = counts[AFTER], before = counts[BEFORE];
	uint64_t size = after > before ? after - before : before - after;
	const char *sign = after > before ? "+" : "-";

	buf_str(out, !size ? "; no change" : before ? "; " : "; new");
	if (size && before) {
		buf_str(out, sign);
		units_percent(out, size, before);
	}
	if (size) {
		buf_printf(out, ", %s", sign);
		units_percent(out, size, graph->whole);
		buf_str(out, " of all");
	}
	buf_str(out, graph->color_by == BY_SELF_CHANGE ? "; self before "
						       : "; before ");
	numbers_count(out, graph, before);
	buf_str(out, ", after ");
	numbers_count(out, graph, after);
}

void numbers_of_box(struct buf *out, const struct graph *graph,
		    const struct box *box)
{
	uint64_t weight = box->weight;

	numbers_count(out, graph, box->depth ? weight : graph->whole);
	buf_str(out, ", ");
	if (box->depth)
		units_percent(out, weight, graph->whole);
	else
		buf_str(out, "100%");
	if (graph->profile.tree.before)
		add_change(out, graph, box);
}

void numbers_unseen(struct buf *out, const struct layout *layout)
{
	enum side other = layout->side == AFTER ? BEFORE : AFTER;
	uint64_t unseen = 0;

	if (!layout->counts)
		return;
	for (uint32_t i = 1; i < layout->box_count; i++)
		if (!layout->boxes[i].weight)
			unseen += layout->counts[i].self[other];
	if (!unseen)
		return;
	buf_str(out, "Not drawn: ");
	units_percent(out, unseen, layout->counts[0].total[other]);
	buf_str(out, other == BEFORE ? " of before, in frames that vanished"
				     : " of after, in frames that are new");
}

void numbers_pixels(struct buf *out, double pixels)
{
	units_plain(out, (uint64_t)llround(fmax(pixels, 0) * 100), 2);
}

void numbers_attribute(struct buf *out, const char *name, double pixels)
{
	buf_char(out, ' ');
	buf_str(out, name);
	buf_str(out, "=\"");
	numbers_pixels(out, pixels);
	buf_char(out, '"');
}
