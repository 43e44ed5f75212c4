#include "lib/base/units.h"
#include "lib/folded/header.h"
#include "lib/folded/times.h"
#include "lib/profile/times.h"

struct printer {
	struct profile *profile;
	struct writer *out;
	struct span *texts; /* of each frame; ptr is NULL until it is needed */
	struct strtab tagged;
	struct buf line, scratch;
	struct ids frames;
};

static struct span frame_text(struct printer *p, uint32_t index)
{
	const struct frame *frame = &p->profile->frames[index];
	struct span name;
	uint32_t id;

	if (p->texts[index].ptr)
		return p->texts[index];
	name = profile_name(p->profile, index);
	if (frame->module) {
		p->scratch.len = 0;
		folded_frame_text(&p->scratch, p->profile, index);
		id = strtab_intern(&p->tagged, buf_span(&p->scratch));
		name = strtab_get(&p->tagged, id);
	}
	return p->texts[index] = name;
}

static struct span node_text(struct printer *p, uint32_t node)
{
	return frame_text(p, p->profile->tree.nodes[node].frame);
}

/* Writes the stack that `line` holds. */
static void print_line(struct printer *p, uint64_t before, uint64_t weight)
{
	size_t len = p->line.len;

	if (p->profile->tree.before) {
		buf_char(&p->line, ' ');
		units_plain(&p->line, before, p->profile->decimals);
	}
	buf_char(&p->line, ' ');
	units_plain(&p->line, weight, p->profile->decimals);
	writer_untrusted(p->out, buf_span(&p->line));
	writer_char(p->out, '\n');
	p->line.len = len;
}

static void print_stack(struct printer *p, uint32_t node, uint64_t before,
			uint64_t weight)
{
	profile_stack(p->profile, node, &p->frames);
	p->line.len = 0;
	for (size_t i = 0; i < p->frames.len; i++) {
		if (i)
			buf_char(&p->line, ';');
		buf_add(&p->line, frame_text(p, p->frames.at[i]));
	}
	print_line(p, before, weight);
}

/* Weight that has no time comes last. */
static void print_time_line(struct printer *p)
{
	const struct tree *tree = &p->profile->tree;
	uint64_t *printed = mem_alloc(tree->node_count, sizeof *printed);

	for (size_t i = 0; i < tree->sample_count && !p->out->error;) {
		uint32_t node = tree->samples[i].node;
		uint64_t weight = 0, before = 0;

		for (; i < tree->sample_count && tree->samples[i].node == node;
		     i++) {
			weight += tree->samples[i].weight;
			before += tree->before ? tree->sample_before[i] : 0;
		}
		print_stack(p, node, before, weight);
		printed[node] += weight;
	}
	for (uint32_t i = 1; i < tree->node_count && !p->out->error; i++)
		if (tree->nodes[i].self > printed[i])
			print_stack(p, i, 0, tree->nodes[i].self - printed[i]);
	free(printed);
}

/*
 * Byte order is not tree order: "a.x" comes between "a" and "a;b". So under its
 * parent a node has two entries, its own line and the lines through it, which
 * sort as "a" and "a;". An entry is the node's index, doubled, plus one for the
 * second kind.
 */
static int byte_at(struct span text, uint32_t entry, size_t at)
{
	if (at < text.len)
		return (unsigned char)text.ptr[at];
	return entry & 1 ? ';' : -1;
}

static int by_text(uint32_t a, uint32_t b, void *printer)
{
	struct span x = node_text(printer, a / 2),
		    y = node_text(printer, b / 2);
	size_t common = x.len < y.len ? x.len : y.len;
	int order = memcmp(x.ptr, y.ptr, common);

	return order ? order : byte_at(x, a, common) - byte_at(y, b, common);
}

static bool has_weight(const struct tree *tree, uint32_t node)
{
	return tree->nodes[node].self || (tree->before && tree->before[node]);
}

/* The entries under node i are at[first[i]] up to at[first[i + 1]]. */
struct entries {
	uint32_t *at, *first;
};

static struct entries list_entries(const struct tree *tree)
{
	uint32_t *counts = mem_alloc(tree->node_count, sizeof *counts);
	struct entries e = { NULL, mem_alloc((size_t)tree->node_count + 1,
					     sizeof *e.first) };
	uint32_t sum = 0;

	for (uint32_t i = tree->node_count - 1; i > 0; i--)
		counts[tree->nodes[i].parent] +=
			0u + has_weight(tree, i) + (counts[i] > 0);
	for (uint32_t i = 0; i < tree->node_count; i++) {
		e.first[i + 1] = sum;
		sum += counts[i];
	}
	e.at = mem_alloc(sum, sizeof *e.at);
	for (uint32_t i = 1; i < tree->node_count; i++) {
		uint32_t *next = &e.first[tree->nodes[i].parent + 1];

		if (has_weight(tree, i))
			e.at[(*next)++] = 2 * i;
		if (counts[i])
			e.at[(*next)++] = 2 * i + 1;
	}
	free(counts);
	return e;
}

/* Sorts a node's entries onto the stack of work, the first on top. */
static void push_entries(struct printer *p, struct entries e, uint32_t node,
			 struct ids *work)
{
	uint32_t *at = e.at + e.first[node];
	size_t count = e.first[node + 1] - e.first[node];

	ids_sort(at, count, by_text, p);
	while (count--)
		ids_push(work, at[count]);
}

static void print_sorted(struct printer *p)
{
	const struct tree *tree = &p->profile->tree;
	struct entries entries = list_entries(tree);
	/* The length of each node's stack text, with a ";" after it. */
	size_t *ends = mem_alloc(tree->node_count, sizeof *ends);
	struct ids work = { 0 };

	push_entries(p, entries, PROFILE_ROOT, &work);
	while (work.len && !p->out->error) {
		uint32_t entry = work.at[--work.len], node = entry / 2;

		p->line.len = ends[tree->nodes[node].parent];
		buf_add(&p->line, node_text(p, node));
		if (entry & 1) {
			buf_char(&p->line, ';');
			ends[node] = p->line.len;
			push_entries(p, entries, node, &work);
		} else {
			print_line(p, tree->before ? tree->before[node] : 0,
				   tree->nodes[node].self);
		}
	}
	ids_deinit(&work);
	free(ends);
	free(entries.at);
	free(entries.first);
}

/* As the start of a line, this would be read back as a comment. */
static bool starts_comment(const struct profile *profile, struct node node)
{
	struct span name;

	if (node.parent != PROFILE_ROOT)
		return false;
	name = span_trim_left(profile_name(profile, node.frame));
	return span_is(name, "#") || span_starts(name, "# ");
}

static uint32_t escape_root(struct profile *profile, uint32_t index)
{
	struct frame frame = profile->frames[index];
	struct buf name = { 0 };

	buf_str(&name, "#_");
	buf_add(&name,
		span_from(span_trim_left(profile_name(profile, index)), 2));
	index = profile_frame(profile, buf_span(&name));
	buf_deinit(&name);
	return profile_locate(profile, index, frame.module, frame.address);
}

static void escape_roots(struct profile *profile)
{
	struct tree old;
	uint32_t *to, first = 1;

	while (first < profile->tree.node_count &&
	       !starts_comment(profile, profile->tree.nodes[first]))
		first++;
	if (first == profile->tree.node_count)
		return;
	to = profile_detach(profile, &old);
	for (uint32_t i = 1; i < old.node_count; i++) {
		struct node node = old.nodes[i];

		if (starts_comment(profile, node))
			node.frame = escape_root(profile, node.frame);
		to[i] = profile_child(profile, to[node.parent], node.frame);
	}
	profile_refill(profile, &old, to);
}

static void print_header(struct printer *p, unsigned flags)
{
	const struct tree *tree = &p->profile->tree;
	bool *live = mem_alloc(tree->node_count, sizeof *live);

	for (uint32_t i = tree->node_count - 1; i > 0; i--) {
		live[i] |= has_weight(tree, i);
		live[tree->nodes[i].parent] |= live[i];
	}
	folded_header_write(p->profile, live, p->out, flags);
	free(live);
}

void folded_write(struct profile *profile, struct writer *out, unsigned flags)
{
	struct printer p = { .profile = profile, .out = out };

	if (!(flags & FOLDED_LOCATIONS))
		profile_drop_locations(profile);
	escape_roots(profile);
	profile_settle_times(profile);
	p.texts = mem_alloc(profile->frame_count, sizeof *p.texts);
	if (flags & (FOLDED_LOCATIONS | FOLDED_META))
		print_header(&p, flags);
	if (profile->ordered)
		print_time_line(&p);
	else
		print_sorted(&p);
	if ((flags & (FOLDED_LOCATIONS | FOLDED_META)) &&
	    profile_has_times(profile))
		times_write(profile, out);
	free(p.texts);
	ids_deinit(&p.frames);
	strtab_deinit(&p.tagged);
	buf_deinit(&p.line);
	buf_deinit(&p.scratch);
}

int folded_print(struct profile *profile, unsigned flags)
{
	struct writer out;

	if (!(flags & (FOLDED_LOCATIONS | FOLDED_META)) &&
	    folded_looks_differential(profile))
		diag_warn("every stack ends in a number, which will be read "
			  "as a first count unless there is a # meta record");
	writer_init(&out);
	folded_write(profile, &out, flags);
	return writer_close(&out) ? STATUS_OK : STATUS_FAILED;
}
