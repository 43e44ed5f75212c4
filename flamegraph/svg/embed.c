#include "embed.h"

#include "lib/base/mem.h"
#include "lib/codec/xml.h"
#include "lib/folded/recording.h"

#define FORMAT_VERSION 1
/* libxml2 refuses a text node of 10 MB. */
#define CHUNK_SIZE ((size_t)1 << 20)

/* One line of <pep:stacks>. */
struct line {
	uint32_t box;
	bool pruned; /* the weight is that of frames left out above the box */
	uint64_t weight[2];
};

struct lines {
	struct line *at;
	size_t len;
	uint32_t *
		of_node; /* the index of each node's line; NULL without times */
};

/* Lines that go into as many elements of one name as they need. */
struct list {
	struct buf *out;
	const char *name;
	size_t start; /* of the open element's text, in `out`; or 0 */
};

static void end_list(struct list *list)
{
	if (list->start)
		buf_printf(list->out, "</pep:%s>\n", list->name);
	list->start = 0;
}

static void start_line(struct list *list)
{
	if (list->out->len - list->start > CHUNK_SIZE)
		end_list(list);
	if (!list->start) {
		buf_printf(list->out, "<pep:%s>\n", list->name);
		list->start = list->out->len;
	}
}

void embed_lines(struct buf *out, const char *name, struct span lines)
{
	struct list list = { out, name, 0 };
	struct span line;

	while (span_take_until(&lines, '\n', &line)) {
		start_line(&list);
		buf_add(out, line);
		buf_char(out, '\n');
	}
	end_list(&list);
}

static uint64_t size_of(const struct layout *layout, uint32_t box)
{
	const uint64_t *total;

	if (!layout->counts)
		return layout->boxes[box].weight;
	total = layout->counts[box].total;
	return total[AFTER] > total[BEFORE] ? total[AFTER] : total[BEFORE];
}

/*
 * Each box, or if it is pruned its nearest ancestor that is not. NULL when
 * nothing is pruned.
 */
static uint32_t *find_anchors(struct graph *graph)
{
	const struct layout *layout = &graph->layout;
	uint32_t count = layout->box_count - 1, *anchors;
	uint64_t *sizes, cutoff, spare = graph->settings->max_frames;

	if (count <= graph->settings->max_frames)
		return NULL;
	sizes = mem_alloc(count, sizeof *sizes);
	for (uint32_t i = 0; i < count; i++)
		sizes[i] = size_of(layout, i + 1);
	cutoff = layout_cutoff(sizes, count,
			       (size_t)graph->settings->max_frames);
	for (uint32_t i = 0; i < count; i++)
		spare -= sizes[i] > cutoff;
	free(sizes);

	/* Ties get the spare places in preorder, so callers come first. */
	anchors = mem_alloc(layout->box_count, sizeof *anchors);
	for (uint32_t i = 1; i < layout->box_count; i++) {
		uint64_t size = size_of(layout, i);
		bool kept = size > cutoff || (size == cutoff && spare);

		spare -= kept && size == cutoff;
		anchors[i] = kept ? i : anchors[layout->boxes[i].parent];
		graph->pruned += !kept;
	}
	return anchors;
}

/*
 * All that is pruned above one box shares a line. In a flame chart only
 * neighbours do.
 */
static struct lines gather_lines(const struct graph *graph,
				 const uint32_t *anchors)
{
	const struct layout *layout = &graph->layout;
	struct lines lines = { .at = mem_alloc(layout->step_count,
					       sizeof *lines.at) };
	/* By box: one more than the index of its latest pruned line. */
	size_t *shared =
		mem_alloc(anchors ? layout->box_count : 0, sizeof *shared);

	if (graph->timing.lane_count)
		lines.of_node = mem_alloc(graph->profile.tree.node_count,
					  sizeof *lines.of_node);
	for (size_t i = 0; i < layout->step_count; i++) {
		const struct step *step = &layout->steps[i];
		uint32_t box = anchors ? anchors[step->box] : step->box;
		bool pruned = box != step->box;
		size_t at = pruned ? shared[box] : 0;

		if (!at || (graph->profile.ordered && at != lines.len)) {
			lines.at[lines.len] =
				(struct line){ .box = box, .pruned = pruned };
			at = ++lines.len;
		}
		if (pruned)
			shared[box] = at;
		if (lines.of_node)
			lines.of_node[step->node] = (uint32_t)(at - 1);
		lines.at[at - 1].weight[AFTER] += step->weight[AFTER];
		lines.at[at - 1].weight[BEFORE] += step->weight[BEFORE];
	}
	free(shared);
	return lines;
}

/* Fills the graph's lists of frames. Returns each frame's index in `listed`. */
static uint32_t *list_frames(struct graph *graph, const uint32_t *anchors,
			     const uint32_t *sorted, uint32_t pruned_frame)
{
	enum {
		DRAWN = 1,
		LISTED = 2
	};
	uint32_t count = graph->profile.frame_count;
	uint32_t *indexes = mem_alloc(count, sizeof *indexes);

	for (uint32_t i = 1; i < graph->layout.box_count; i++)
		indexes[graph->layout.boxes[i].frame] |=
			!anchors || anchors[i] == i ? DRAWN | LISTED : DRAWN;
	if (graph->pruned)
		indexes[pruned_frame] |= DRAWN | LISTED;
	for (uint32_t i = 0; i < count; i++) {
		uint32_t frame = sorted[i], uses = indexes[frame];

		indexes[frame] = (uint32_t)graph->listed.len;
		if (uses & DRAWN)
			ids_push(&graph->frames, frame);
		if (uses & LISTED)
			ids_push(&graph->listed, frame);
	}
	return indexes;
}

static void add_field(struct buf *text, uint64_t value)
{
	buf_char(text, ' ');
	buf_u64(text, value);
}

static void write_stacks(struct list list, const struct graph *graph,
			 struct lines lines, const uint32_t *indexes,
			 uint32_t pruned_frame)
{
	const struct box *boxes = graph->layout.boxes;
	struct buf *out = list.out;
	uint32_t newest = 0, *fields = NULL;
	size_t cap = 0;

	for (const struct line *l = lines.at; l < lines.at + lines.len; l++) {
		uint32_t box = l->box, depth = boxes[box].depth, kept = depth;

		fields = mem_grow(fields, &cap, depth + 1u, sizeof *fields);
		/* Boxes are in preorder, so those up to `newest` are written.
		 */
		for (; box > newest; box = boxes[box].parent)
			fields[kept--] = indexes[boxes[box].frame];
		fields[kept] = kept;
		if (l->box > newest)
			newest = l->box;
		start_line(&list);
		buf_numbers(out, fields + kept, depth - kept + 1u);
		if (l->pruned)
			add_field(out, indexes[pruned_frame]);
		if (graph->profile.tree.before)
			add_field(out, l->weight[BEFORE]);
		add_field(out, l->weight[AFTER]);
		buf_char(out, '\n');
	}
	end_list(&list);
	free(fields);
}

static void add_unless_zero(struct buf *out, const char *name, uint64_t value)
{
	if (value)
		xml_attribute_u64(out, name, value);
}

static void write_start_tag(struct buf *out, const struct graph *graph)
{
	const struct profile *profile = &graph->profile;
	struct buf fields = { 0 };

	buf_str(out, "<pep:profile");
	xml_attribute_u64(out, "version", FORMAT_VERSION);
	xml_attribute_u64(out, "counts", profile->tree.before ? 2 : 1);
	xml_attribute_u64(out, "decimals", profile->decimals);
	xml_attribute(out, "order",
		      profile->ordered ? SPAN("time") : SPAN("name"));
	xml_attribute_u64(out, "total", profile->tree.total);
	add_unless_zero(out, "before-total", profile->tree.before_total);
	add_unless_zero(out, "pruned", graph->pruned);
	add_unless_zero(out, "samples", profile->sampling.samples);
	add_unless_zero(out, "sampled-weight", profile->sampling.weight);
	add_unless_zero(out, "lost", profile->sampling.lost);
	if (profile->unit)
		embed_attribute(out, "unit", span_of(profile->unit));
	if (profile->type)
		embed_attribute(out, "type", span_of(profile->type));
	recording_write(&profile->recording, &fields);
	embed_attribute(out, "recording", buf_span(&fields));
	buf_str(out, ">\n");
	buf_deinit(&fields);
}

void embed_profile(struct buf *out, struct graph *graph, const uint32_t *sorted,
		   uint32_t pruned_frame, struct span located)
{
	uint32_t *anchors = find_anchors(graph);
	uint32_t *indexes = list_frames(graph, anchors, sorted, pruned_frame);
	struct lines lines = gather_lines(graph, anchors);
	struct list names = { out, "names", 0 };

	write_start_tag(out, graph);
	for (size_t i = 0; i < graph->listed.len; i++) {
		start_line(&names);
		xml_encode(out, graph_name(graph, graph->listed.at[i]));
		buf_char(out, '\n');
	}
	end_list(&names);
	embed_places(out, graph, indexes);
	write_stacks((struct list){ out, "stacks", 0 }, graph, lines, indexes,
		     pruned_frame);
	if (located.len)
		buf_add(out, located);
	else
		embed_times(out, graph, lines.of_node, lines.len);
	embed_records(out, &graph->profile);
	buf_str(out, "</pep:profile>\n");

	free(lines.at);
	free(lines.of_node);
	free(indexes);
	free(anchors);
}

void embed_located(struct buf *out, const struct graph *graph)
{
	struct lines lines = gather_lines(graph, NULL);

	write_stacks((struct list){ out, "located", 0 }, graph, lines,
		     graph->places.index, PROFILE_NONE);
	embed_times(out, graph, lines.of_node, lines.len);
	embed_source(out, graph);
	free(lines.at);
	free(lines.of_node);
}
