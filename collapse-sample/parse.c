#include "parse.h"

#include "frames.h"
#include "images.h"

#include "lib/base/text.h"
#include "lib/io/diag.h"
#include "lib/names/names.h"
#include "lib/profile/stack.h"

#include <inttypes.h>

/* A line of the call graph whose callees are still being read. */
struct level {
	struct call call;
	uint32_t node; /* PROFILE_NONE until it is known whether it is a leaf */
	uint64_t count, rest; /* `rest` is `count` less its callees' */
};

struct parser {
	struct collapse *c;
	struct reader *in;
	const struct sample_options *options;
	uint32_t root;	   /* the node of the process, or PROFILE_ROOT */
	uint64_t interval; /* in nanoseconds; 0 if unknown */
	struct frames frames;
	struct images images;
	bool locations;
	enum {
		BEFORE,
		GRAPH,
		SUMMARIES,
		IMAGES
	} section;
	size_t margin; /* the column of the threads' counts, or SPAN_NONE */
	bool after_blank;
	struct level *levels;
	size_t depth, cap;
	uint64_t guessed; /* samples whose line has several addresses */
};

static bool keeps_waits(const struct parser *p)
{
	return p->c->idle || p->options->wall;
}

/* Makes the node of the deepest level. */
static uint32_t make_node(struct parser *p, bool leaf)
{
	struct profile *profile = &p->c->profile;
	struct level *level = &p->levels[p->depth - 1];
	uint32_t frame = level->call.frame;

	if (level->node != PROFILE_NONE)
		return level->node;
	/* A caller's address is a return address. */
	if (p->locations && level->call.whole && level->call.address) {
		frame = images_locate(&p->images, profile, frame,
				      level->call.address - !leaf);
		if (level->call.several &&
		    (keeps_waits(p) || !level->call.waits))
			p->guessed += level->count;
	}
	level->node = profile_child(profile, level[-1].node, frame);
	return level->node;
}

static bool add_own(struct parser *p, const struct level *level)
{
	struct profile *profile = &p->c->profile;
	uint32_t node = make_node(p, true);
	uint64_t weight = level->rest;

	if (p->options->wall &&
	    __builtin_mul_overflow(weight, p->interval, &weight))
		return collapse_overflow(p->c);
	if (p->options->wall && level->call.waits)
		node = profile_child(profile, node,
				     profile_frame(profile, SPAN("[waiting]")));
	return collapse_add_samples(p->c, node, weight, level->rest);
}

/* Counts include the children's, so a level's own is known when it ends. */
static bool close_to(struct parser *p, size_t depth)
{
	for (; p->depth > depth; p->depth--) {
		const struct level *level = &p->levels[p->depth - 1];

		if (!level->rest)
			continue;
		if (level->call.waits && !keeps_waits(p))
			collapse_leave_out(p->c, COLLAPSE_IDLE, level->rest);
		else if (!add_own(p, level))
			return false;
	}
	return true;
}

static uint32_t thread_node(struct parser *p, struct span text)
{
	struct profile *profile = &p->c->profile;

	if (!p->c->threads)
		return p->root;
	return profile_child(profile, p->root, profile_frame(profile, text));
}

static void take_from_parent(struct parser *p, uint64_t count)
{
	struct level *parent = &p->levels[p->depth - 1];

	make_node(p, false);
	if (count > parent->rest) {
		reader_warn(p->in,
			    "this count and its siblings' add up to more "
			    "than their caller's");
		count = parent->rest;
	}
	parent->rest -= count;
}

static bool open_level(struct parser *p, uint64_t count, struct span text)
{
	struct level level = { .node = PROFILE_NONE,
			       .count = count,
			       .rest = count };

	if (p->depth > PROFILE_MAX_DEPTH)
		return stack_too_deep(p->in);
	if (p->options->wall && !p->interval)
		return reader_fail(
			p->in,
			"--wall needs the line \"Analysis of sampling ... "
			"every N milliseconds\" before the call graph");
	/* Taken for threads, its frames would each add their callees again. */
	if (!p->depth && span_has(text, " (in ") &&
	    !span_starts(text, "Thread_"))
		return reader_fail(p->in,
				   "this frame is not indented under a thread; "
				   "the report has lost its leading spaces, so "
				   "save it again with sample -file");
	if (!p->depth) {
		level.node = thread_node(p, text);
	} else {
		p->frames.addresses = p->locations || p->in->unterminated;
		frames_parse(&p->frames, text, &level.call);
		/* Drop a truncated name: it could be another function's. */
		if (p->in->unterminated && !level.call.whole)
			return true;
		take_from_parent(p, count);
	}
	p->levels =
		mem_grow(p->levels, &p->cap, p->depth + 1, sizeof *p->levels);
	p->levels[p->depth++] = level;
	return true;
}

/* The width of the lines drawn before a count, as in "    +   ! : ". */
static size_t indent_of(struct span line)
{
	static const bool draws[256] = { [' '] = true,
					 ['+'] = true,
					 ['!'] = true,
					 [':'] = true,
					 ['|'] = true };
	size_t at = 0;

	while (at < line.len && draws[(unsigned char)line.ptr[at]])
		at++;
	return at;
}

/*
 * "    +   ! 60 work  (in app) + 12  [0x102b7be0c]". The samples of a damaged
 * line and its children are not lost: they stay in the caller's count.
 */
static bool add_line(struct parser *p, struct span line, size_t indent)
{
	struct span text = span_from(line, indent);
	size_t depth = (indent - p->margin) / 2;
	uint64_t count;

	if (!close_to(p, depth))
		return false;
	if (!span_take_u64(&text, &count) || !span_take(&text, " ")) {
		if (!p->in->unterminated)
			reader_skip(p->in, "expected a count and a name");
		return true;
	}
	if (depth > p->depth || (indent - p->margin) % 2) {
		reader_skip(p->in, "the indentation fits no line above");
		return true;
	}
	return open_level(p, count, span_trim_right(text));
}

static void end_report(struct parser *p)
{
	if (p->locations && !p->images.count)
		diag_warn(
			"%s: no Binary Images list follows the call graph, so "
			"its frames have no locations",
			p->in->name);
	else if (p->guessed)
		diag_warn("%s: %" PRIu64 " samples are on lines that list "
			  "several addresses; they are located at the first",
			  p->in->name, p->guessed);
	p->guessed = 0;
	images_place(&p->images, &p->c->profile);
}

/* "Analysis of sampling app (pid 4242) every 1 millisecond" */
static void read_heading(struct parser *p, struct span line)
{
	struct profile *profile = &p->c->profile;
	const char *program = p->options->program;
	struct span name = span_head(line, span_find(line, " (pid "));

	line = span_from(line, span_find(line, ") every "));
	if (!span_take(&line, ") every ") ||
	    !span_take_fixed(&line, 6, &p->interval) ||
	    !span_starts(line, " millisecond"))
		p->interval = 0;
	p->c->recording.profiler = "sample";
	p->c->recording.rate = p->interval ? 1e9 / (double)p->interval : 0;
	p->root = PROFILE_ROOT;
	if (program ? !span_is(name, program) : p->options->processes)
		p->root = profile_child(profile, PROFILE_ROOT,
					profile_frame(profile, name));
}

static void other_line(struct parser *p, struct span line)
{
	line = span_trim(line);
	if (span_is(line, "Call graph:")) {
		if (p->section != BEFORE)
			end_report(p);
		p->section = GRAPH;
		p->margin = SPAN_NONE;
		p->after_blank = false;
	} else if (span_take(&line, "Analysis of sampling ")) {
		read_heading(p, line);
	} else if (p->section == SUMMARIES && span_is(line, "Binary Images:")) {
		p->section = IMAGES;
	} else if (p->section == IMAGES && p->locations) {
		images_add(&p->images, &p->c->profile, line);
	}
}

/*
 * The summaries after the graph look like frames, but have an unindented title.
 */
static bool graph_line(struct parser *p, struct span line)
{
	size_t indent = indent_of(line);
	bool counted;

	if (!span_trim_left(span_from(line, indent)).len) {
		p->after_blank = !p->in->unterminated;
		return true;
	}
	counted = char_is_digit(line.ptr[indent]);
	if (p->margin == SPAN_NONE && counted)
		p->margin = indent;
	if (indent >= p->margin && (indent || counted)) {
		p->after_blank = false;
		return add_line(p, line, indent);
	}
	if (!p->after_blank && !span_has(line, "Total number in stack")) {
		reader_skip(p->in,
			    "expected an indented line of the call graph");
		return true;
	}
	if (!close_to(p, 0))
		return false;
	p->section = SUMMARIES;
	other_line(p, line);
	return true;
}

static bool finish(struct parser *p)
{
	uint64_t callers = 0;

	if (p->section == BEFORE)
		return reader_fail(p->in,
				   "found no \"Call graph:\" line; is this "
				   "a report of macOS sample?");
	for (size_t i = 0; i + 1 < p->depth; i++)
		callers += p->levels[i].rest;
	if (p->section == GRAPH && !p->after_blank)
		reader_warn(
			p->in,
			"the report is cut short in its call graph: threads "
			"may be missing, and %" PRIu64 " samples stop at a "
			"caller",
			callers);
	if (!close_to(p, 0))
		return false;
	end_report(p);
	return true;
}

bool sample_parse(struct collapse *c, struct reader *in, void *arg)
{
	const struct sample_options *options = arg;
	struct parser p = {
		.c = c,
		.in = in,
		.options = options,
		.frames = { .c = c, .modules = options->modules },
		.images.no_demangle = c->name_flags & NAME_NO_DEMANGLE,
		.locations = collapse_locations(c, false),
	};
	bool ok = collapse_unit(c, options->wall ? "nanoseconds" : "samples");
	struct buf spaced = { 0 };
	struct span line;

	while (ok && reader_next(in, &line)) {
		line = text_plain_spaces(&spaced, line);
		if (p.section == GRAPH)
			ok = graph_line(&p, line);
		else
			other_line(&p, line);
	}
	ok = ok && !in->failed && finish(&p);
	frames_deinit(&p.frames);
	images_deinit(&p.images);
	free(p.levels);
	buf_deinit(&spaced);
	return ok;
}
