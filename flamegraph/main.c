/* flamegraph: folded stacks to one self-contained, interactive SVG. */
#include "chart.h"
#include "facts.h"
#include "flamegraph/svg/embed.h"
#include "flamegraph/svg/numbers.h"
#include "lib/base/mem.h"
#include "lib/folded/count.h"
#include "lib/folded/notes.h"
#include "lib/os/lock.h"
#include "lib/os/os.h"
#include "paint.h"

#define PALETTE_MAP "palette.map"
#define SORTED                                                                 \
	"the stacks are in sorted order, so this chart is probably no time "   \
	"line"

static bool read_input(struct graph *graph, const struct files *files)
{
	const struct settings *settings = graph->settings;
	struct profile *profile = &graph->profile;

	if (settings->nameattr &&
	    !nameattr_read(&graph->attributes, settings->nameattr))
		return false;
	profile->ordered = settings->chart;
	if (!folded_read_files(profile, files,
			       FOLDED_PAIRS | FOLDED_LOCATIONS | FOLDED_TIMES))
		return false;
	/* With times, the order of the lines means nothing. */
	if (profile->tree.step)
		profile->ordered = false;
	if (profile->ordered && chart_is_sorted(profile)) {
		diag_warn(SORTED "; collapse with --times");
		folded_warn(profile, "sorted", SORTED);
	}
	if (!settings->bases.len)
		return true;
	profile_base(profile, settings->bases.at, settings->bases.len);
	return profile->tree.total || profile->tree.before_total ||
	       diag_error("no stack holds a frame named \"%s\"%s",
			  settings->bases.at[0],
			  settings->bases.len > 1 ? ", or any other --base"
						  : "");
}

/* The side that was asked for, unless all the weight is on the other. */
static enum side choose_side(const struct graph *graph)
{
	const struct tree *tree = &graph->profile.tree;

	if (!tree->total)
		return BEFORE;
	return graph->settings->before_widths && tree->before_total ? BEFORE
								    : AFTER;
}

/* Gives the counts as many decimals as --total has, so that it stays exact. */
static bool scale_total(struct profile *profile, struct span text,
			uint64_t *weight)
{
	return folded_fit_decimals(profile, text) &&
	       span_take_fixed(&text, profile->decimals, weight);
}

static bool set_whole(struct graph *graph, enum side side)
{
	struct profile *profile = &graph->profile;
	const char *total = graph->settings->total;
	uint64_t sum;

	if (total && !scale_total(profile, span_of(total), &graph->whole))
		return diag_error("--total %s and the counts, in steps of "
				  "their finest decimal, pass 2^64 - 1",
				  total);
	sum = side == AFTER ? profile->tree.total : profile->tree.before_total;
	if (total && graph->whole < sum)
		diag_warn("ignored --total %s, which is less than the sum of "
			  "the stacks",
			  total);
	if (graph->whole < sum)
		graph->whole = sum;
	graph->padding = graph->whole - sum;
	return numbers_fit(graph) ||
	       diag_error("--factor makes a count pass 2^64 - 1");
}

static bool has_source(const struct profile *profile)
{
	for (uint32_t i = 0; i < profile->records.count; i++)
		if (span_starts(strtab_get(&profile->records, i), "# source "))
			return true;
	return false;
}

/*
 * Takes the locations off the frames. With source text, the stacks are first
 * embedded line by line, in `located`.
 */
static void take_places(struct graph *graph, struct buf *located)
{
	struct profile *profile = &graph->profile;
	bool by_line = has_source(profile);
	const char *obstacle = NULL;

	places_init(&graph->places, profile);
	if (by_line && graph->places.count)
		places_merge_frames(&graph->places, profile);
	if (!graph->places.count)
		obstacle =
			"the frames have no lines; use symbolize --locations";
	else if (profile->ordered)
		obstacle = "this chart has no times; collapse with --times";
	else if (profile->tree.node_count - 1 > graph->settings->max_frames)
		obstacle = "its lines pass --max-frames";
	if (by_line && obstacle)
		diag_warn("the source is left out: %s", obstacle);
	if (by_line && !obstacle) {
		uint32_t *sorted = places_sort_frames(&graph->places, profile);

		layout_init(&graph->layout, profile, sorted, AFTER);
		embed_located(located, graph);
		layout_deinit(&graph->layout);
		free(sorted);
	} else {
		places_keep_hottest(&graph->places);
	}
	profile_drop_locations(profile);
}

/* The stacks are embedded as they came: --reverse only turns the picture. */
static void arrange(struct graph *graph, enum side side, struct buf *embedded)
{
	struct profile *profile = &graph->profile;
	struct buf located = { 0 }, warning = { 0 };
	uint32_t pruned_frame, *sorted;

	timing_init(&graph->timing, profile);
	take_places(graph, &located);
	pruned_frame = profile_frame(profile, SPAN(PRUNED_NAME));
	sorted = layout_sort_frames(profile);
	layout_init(&graph->layout, profile, sorted, side);
	embed_profile(embedded, graph, sorted, pruned_frame,
		      buf_span(&located));
	facts_pruned(&warning, graph);
	if (warning.len)
		diag_warn("%s; a larger --max-frames keeps them",
			  buf_string(&warning));
	if (graph->settings->reverse) {
		layout_deinit(&graph->layout);
		profile_reverse(profile);
		layout_init(&graph->layout, profile, sorted, side);
	}
	buf_deinit(&located);
	buf_deinit(&warning);
	free(sorted);
}

static bool paint(struct graph *graph)
{
	struct palette_map map = { 0 };
	int lock;
	bool ok;

	if (!graph->settings->consistent) {
		paint_init(graph, NULL);
		return true;
	}
	/* Runs under make -j each add their names. */
	lock = os_lock_folder();
	ok = palette_map_read(&map, PALETTE_MAP);
	if (ok) {
		paint_init(graph, &map);
		palette_map_write(&map, PALETTE_MAP);
	}
	if (lock >= 0)
		os_close(lock);
	palette_map_deinit(&map);
	return ok;
}

static bool print(const struct graph *graph, struct span embedded)
{
	struct writer out;

	writer_init(&out);
	page_write(&out, graph, embedded);
	return writer_close(&out);
}

static bool draw(const struct settings *settings, const struct files *files)
{
	struct graph graph = { .settings = settings };
	struct buf embedded = { 0 };
	bool ok;

	profile_init(&graph.profile);
	ok = read_input(&graph, files) &&
	     set_whole(&graph, choose_side(&graph));
	if (ok) {
		arrange(&graph, choose_side(&graph), &embedded);
		ok = paint(&graph) && print(&graph, buf_span(&embedded));
	}
	buf_deinit(&embedded);
	free(graph.colors);
	free(graph.waker_colors);
	ids_deinit(&graph.frames);
	ids_deinit(&graph.listed);
	layout_deinit(&graph.layout);
	places_deinit(&graph.places);
	timing_deinit(&graph.timing);
	nameattr_deinit(&graph.attributes);
	profile_deinit(&graph.profile);
	return ok;
}

int main(int argc, char **argv)
{
	struct settings settings;
	struct files files;
	int status = settings_parse(&settings, argc, argv, &files);

	if (status == OPTIONS_RUN)
		status = draw(&settings, &files) ? STATUS_OK : STATUS_FAILED;
	settings_deinit(&settings);
	return status;
}
