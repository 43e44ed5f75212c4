#include "lib/base/units.h"
#include "lib/folded/header.h"
#include "lib/folded/times.h"
#include "lib/names/names.h"
#include "lib/profile/times.h"

struct printer {
	struct profile *profile;
	struct writer *out;
	struct buf line, left, right;
	struct ids frames;
};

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
		folded_frame_text(&p->line, p->profile, p->frames.at[i]);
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
static struct span entry_text(struct buf *text, const struct profile *profile,
			      uint32_t entry)
{
	text->len = 0;
	folded_frame_text(text, profile, profile->tree.nodes[entry / 2].frame);
	if (entry & 1)
		buf_char(text, ';');
	return buf_span(text);
}

/* Most pairs are told apart without writing out their tags. */
static int by_text(uint32_t a, uint32_t b, void *printer)
{
	struct printer *p = printer;
	const struct profile *profile = p->profile;
	struct frame x = profile->frames[profile->tree.nodes[a / 2].frame];
	struct frame y = profile->frames[profile->tree.nodes[b / 2].frame];

	if (a / 2 == b / 2)
		return a < b ? -1 : 1;
	if (x.name != y.name) {
		struct span s =
			name_unmarked(strtab_get(&profile->names, x.name));
		struct span t =
			name_unmarked(strtab_get(&profile->names, y.name));
		int order = memcmp(s.ptr, t.ptr, s.len < t.len ? s.len : t.len);

		if (order)
			return order;
	} else if (x.module == y.module &&
		   hex_length(x.address) == hex_length(y.address)) {
		return x.address < y.address ? -1 : 1;
	}
	return span_compare(entry_text(&p->left, profile, a),
			    entry_text(&p->right, profile, b));
}

static bool has_weight(const struct tree *tree, uint32_t node)
{
	return tree->nodes[node].self || (tree->before && tree->before[node]);
}

/* A node's first child and next sibling; 0 ends a list. */
struct link {
	uint32_t child, next;
};

/* Links the nodes that have weight, or lead to some. */
static struct link *link_nodes(const struct tree *tree)
{
	struct link *links = mem_dense(tree->node_count, sizeof *links);

	for (uint32_t i = tree->node_count - 1; i > 0; i--) {
		struct link *parent = &links[tree->nodes[i].parent];

		if (links[i].child || has_weight(tree, i)) {
			links[i].next = parent->child;
			parent->child = i;
		}
	}
	return links;
}

static int first_on_top(uint32_t a, uint32_t b, void *printer)
{
	return by_text(b, a, printer);
}

static uint64_t top_key(uint32_t entry, unsigned level, void *printer)
{
	struct printer *p = printer;

	return ~ids_text_key(entry_text(&p->left, p->profile, entry), level);
}

/* Sorts a node's entries onto the stack of work. */
static void push_entries(struct printer *p, const struct link *links,
			 uint32_t node, struct ids *work)
{
	size_t start = work->len;

	for (uint32_t i = links[node].child; i; i = links[i].next) {
		if (links[i].child)
			ids_push(work, 2 * i + 1);
		if (has_weight(&p->profile->tree, i))
			ids_push(work, 2 * i);
	}
	if (work->len > start + 1)
		ids_sort_keyed(work->at + start, work->len - start, top_key,
			       first_on_top, p);
}

/* A node on the way to the stack that is being written. */
struct step {
	uint32_t node;
	struct span name;
	size_t end; /* in `line`, after its ";" */
};

/*
 * Adds the frames of path[from..to] to the line. Fetching all the names first
 * lets their cache misses overlap.
 */
static void add_steps(struct printer *p, struct step *path, size_t from,
		      size_t to)
{
	const struct profile *profile = p->profile;
	const struct node *nodes = profile->tree.nodes;

	for (size_t i = from; i <= to; i++) {
		path[i].name = profile_name(profile, nodes[path[i].node].frame);
		__builtin_prefetch(path[i].name.ptr);
	}
	p->line.len = path[from - 1].end;
	for (size_t i = from; i <= to; i++) {
		uint32_t frame = nodes[path[i].node].frame;

		if (profile->frames[frame].module)
			folded_frame_text(&p->line, profile, frame);
		else
			buf_add(&p->line, path[i].name);
		buf_char(&p->line, ';');
		path[i].end = p->line.len;
	}
}

static void print_sorted(struct printer *p, const struct link *links)
{
	const struct tree *tree = &p->profile->tree;
	size_t depth = 0, written = 0, cap = 0;
	struct step *path = mem_grow(NULL, &cap, 1, sizeof *path);
	struct ids work = { 0 };

	path[0] = (struct step){ .node = PROFILE_ROOT };
	push_entries(p, links, PROFILE_ROOT, &work);
	while (work.len && !p->out->error) {
		uint32_t entry = work.at[--work.len], node = entry / 2;

		while (path[depth].node != tree->nodes[node].parent)
			depth--;
		if (written > depth)
			written = depth;
		path = mem_grow(path, &cap, ++depth + 1, sizeof *path);
		path[depth].node = node;
		if (entry & 1) {
			push_entries(p, links, node, &work);
			continue;
		}
		add_steps(p, path, written + 1, depth);
		written = depth - 1;
		p->line.len--;
		print_line(p, tree->before ? tree->before[node] : 0,
			   tree->nodes[node].self);
	}
	ids_deinit(&work);
	free(path);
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

static void print_header(struct printer *p, const struct link *links,
			 unsigned flags)
{
	const struct profile *profile = p->profile;
	const struct tree *tree = &profile->tree;
	bool *used = mem_alloc(profile->frame_count, sizeof *used);

	for (uint32_t i = 1; i < tree->node_count; i++)
		if (links[i].child || has_weight(tree, i))
			used[tree->nodes[i].frame] = true;
	folded_header_write(profile, used, p->out, flags);
	free(used);
}

void folded_write(struct profile *profile, struct writer *out, unsigned flags)
{
	struct printer p = { .profile = profile, .out = out };
	struct link *links;

	if (!(flags & FOLDED_LOCATIONS))
		profile_drop_locations(profile);
	escape_roots(profile);
	if (profile->ordered)
		profile_settle_times(profile);
	links = link_nodes(&profile->tree);
	if (flags & (FOLDED_LOCATIONS | FOLDED_META))
		print_header(&p, links, flags);
	if (profile->ordered)
		print_time_line(&p);
	else
		print_sorted(&p, links);
	free(links);
	if ((flags & (FOLDED_LOCATIONS | FOLDED_META)) &&
	    profile_has_times(profile))
		times_write(profile, out);
	ids_deinit(&p.frames);
	buf_deinit(&p.line);
	buf_deinit(&p.left);
	buf_deinit(&p.right);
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
