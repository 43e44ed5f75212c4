/*
 * Each line is a letter and numbers in hex. Strings, addresses and traces are
 * numbered from 1 in the order of their lines, and kinds of block from 0.
 */
#include "parse.h"

#include "lib/io/diag.h"
#include "lib/names/names.h"
#include "lib/profile/source.h"

#include <inttypes.h>

#define NEWEST_VERSION 3
#define MOST_INLINED 256
#define NS_PER_MS 1000000

struct parser {
	struct collapse *c;
	struct reader *in;
	struct heap heap;
	uint64_t version;
	bool locations, complete;
	bool in_command; /* whose arguments may hold line breaks */
	struct strtab texts;
	struct ids strings; /* in `texts` */
	/* The frames of every address, innermost first, and where each ends. */
	struct ids frames, frame_ends;
	struct ids traces; /* nodes */
	struct buf name;
};

static bool take_number(struct span *line, uint64_t *value)
{
	return span_take(line, " ") && span_take_hex(line, value);
}

/* An index from 1 into a list of that length; 0 is none. */
static bool take_index(struct span *line, size_t len, uint64_t *index)
{
	return take_number(line, index) && *index <= len;
}

static bool take_string(struct parser *p, struct span *line, struct span *text)
{
	uint64_t index;

	if (!take_index(line, p->strings.len, &index))
		return false;
	*text = index ? strtab_get(&p->texts, p->strings.at[index - 1])
		      : SPAN("");
	return true;
}

/* "s 4 main", or before version 3 "s main" */
static bool read_string(struct parser *p, struct span line)
{
	uint64_t len;

	if (p->version >= 3 && !take_number(&line, &len))
		return false;
	span_take(&line, " ");
	ids_push(&p->strings, strtab_intern(&p->texts, line));
	return true;
}

static uint32_t make_frame(struct parser *p, struct span binary,
			   struct span function, struct span file,
			   uint64_t line)
{
	struct profile *profile = &p->c->profile;
	uint32_t frame, module = 0;

	p->name.len = 0;
	if (!function.len)
		name_from_module(&p->name, binary);
	frame = function.len ? collapse_symbol(p->c, function)
			     : profile_frame(profile, buf_span(&p->name));
	if (!p->locations)
		return frame;
	if (binary.len)
		module = profile_module(profile,
					&(struct module){ .path = binary.ptr });
	return profile_at_line(profile, frame, module, file,
			       line <= UINT32_MAX ? (uint32_t)line : 0);
}

/* "i ADDRESS BINARY [FUNCTION [FILE LINE]]", then the same three for callers.
 */
static bool read_address(struct parser *p, struct span line)
{
	struct span binary, function = SPAN(""), file = SPAN("");
	uint64_t address, number = 0;
	unsigned count = 0;

	if (!take_number(&line, &address) || !take_string(p, &line, &binary))
		return false;
	do {
		if (line.len && !take_string(p, &line, &function))
			return false;
		if (line.len && !(take_string(p, &line, &file) &&
				  take_number(&line, &number)))
			return false;
		ids_push(&p->frames,
			 make_frame(p, binary, function, file, number));
	} while (line.len && ++count < MOST_INLINED);
	ids_push(&p->frame_ends, (uint32_t)p->frames.len);
	return !line.len;
}

static uint32_t trace_node(const struct parser *p, uint64_t trace)
{
	return trace ? p->traces.at[trace - 1] : PROFILE_ROOT;
}

/* "t ADDRESS CALLER" */
static bool read_trace(struct parser *p, struct span line)
{
	const uint32_t *ends = p->frame_ends.at;
	uint64_t address, caller;
	uint32_t node;

	if (!take_index(&line, p->frame_ends.len, &address) ||
	    !take_index(&line, p->traces.len, &caller))
		return false;
	node = trace_node(p, caller);
	for (size_t at = address ? ends[address - 1] : 0;
	     at > (address > 1 ? ends[address - 2] : 0); at--)
		node = profile_child(&p->c->profile, node,
				     p->frames.at[at - 1]);
	ids_push(&p->traces, node);
	return true;
}

/* "a SIZE TRACE" */
static bool read_kind(struct parser *p, struct span line)
{
	uint64_t size, trace;

	if (!take_number(&line, &size) ||
	    !take_index(&line, p->traces.len, &trace))
		return false;
	heap_add_kind(&p->heap, size, trace_node(p, trace));
	return true;
}

/* "+ KIND" or "- KIND" */
static bool read_change(struct parser *p, char letter, struct span line)
{
	uint64_t kind;

	if (!take_number(&line, &kind) || line.len || kind >= p->heap.len)
		reader_skip(p->in,
			    "expected the number of an earlier \"a\" line");
	else if (letter == '+')
		return heap_allocate(&p->heap, (uint32_t)kind);
	else if (!heap_free(&p->heap, (uint32_t)kind))
		reader_skip(p->in, "this frees a block that is not in use");
	return true;
}

/* "c MILLISECONDS" */
static bool read_time(struct parser *p, struct span line)
{
	uint64_t time;

	if (take_number(&line, &time) && time < UINT64_MAX / NS_PER_MS)
		return heap_set_time(&p->heap, time * NS_PER_MS);
	reader_skip(p->in, "expected a time");
	return true;
}

/* "v HEAPTRACK'S FORMAT'S" */
static bool read_version(struct parser *p, struct span line)
{
	uint64_t release;

	if (p->version)
		return reader_fail(p->in,
				   "a second recording starts here; give "
				   "each as a file of its own");
	if (!take_number(&line, &release) || !take_number(&line, &p->version) ||
	    !p->version || p->version > NEWEST_VERSION)
		return reader_fail(p->in, "expected heaptrack's format 1 to %d",
				   NEWEST_VERSION);
	return true;
}

/* Later lines count on these by number, so none can be skipped. */
static bool defined(struct parser *p, bool ok)
{
	return ok ||
	       reader_fail(p->in, "this line is damaged, or refers to one "
				  "that is missing");
}

/* "I PAGE-SIZE PAGES", which always follows the command. */
static bool is_system(struct span line)
{
	uint64_t number;

	return span_take(&line, "I") && take_number(&line, &number) &&
	       take_number(&line, &number) && !line.len;
}

static bool read_line(struct parser *p, struct span line)
{
	char letter = line.ptr[0];
	struct span rest = span_from(line, 1);

	if (!p->version && letter != 'v' && letter != '#')
		return reader_fail(p->in,
				   "expected \"v\" and a version; is this "
				   "a recording of heaptrack?");
	if (p->in_command) {
		p->in_command = !is_system(line);
		return true;
	}
	switch (letter) {
	case '+':
	case '-':
		return read_change(p, letter, rest);
	case 'c':
		return read_time(p, rest);
	case 'v':
		return read_version(p, rest);
	case 's':
		return defined(p, read_string(p, rest));
	case 'i':
		return defined(p, read_address(p, rest));
	case 't':
		return defined(p, read_trace(p, rest));
	case 'a':
		return defined(p, read_kind(p, rest));
	case 'X':
		p->in_command = true;
		return true;
	case 'm':
	case 'x':
		return reader_fail(p->in,
				   "this is from heaptrack --raw; put it "
				   "through heaptrack_interpret first");
	case '#':
		p->complete |= span_starts(line, "# strings:");
		return true;
	default:
		/* Memory sizes, suppressions and attachment. */
		if (!strchr("IRSA", letter))
			reader_skip(p->in, "expected a line of heaptrack");
		return true;
	}
}

bool heaptrack_prepare(struct collapse *c, void *arg)
{
	(void)arg;
	if (heap_weight_of(c) >= HEAP_ALLOCATED)
		return true;
	/* Which block a free was of is not recorded, only its size and stack.
	 */
	if (collapse_do_without_times(c))
		return true;
	diag_usage("blocks in use have no times; give --weight allocated or "
		   "allocations");
	return false;
}

static bool set_unit(struct collapse *c, enum heap_weight weight)
{
	static const char *const types[] = { "peak_space", "leaked_space",
					     "alloc_space", "alloc_objects" };

	c->recording.profiler = "heaptrack";
	profile_set_type(&c->profile, span_of(types[weight]));
	return collapse_unit(c, weight == HEAP_ALLOCATIONS ? "allocations"
							   : "bytes");
}

bool heaptrack_parse(struct collapse *c, struct reader *in, void *arg)
{
	struct parser p = { .c = c,
			    .in = in,
			    .heap = { .c = c, .weight = heap_weight_of(c) },
			    .locations = collapse_locations(c, false) };
	bool ok = set_unit(c, p.heap.weight);
	uint64_t before = c->profile.tree.total;
	struct span line;

	(void)arg;
	collapse_thread(c, THREAD_NO_ID, THREAD_NO_ID, SPAN(""));
	/* A line that was cut short could pass for another. */
	while (ok && reader_next(in, &line) && !in->unterminated) {
		line = span_trim_right(line);
		ok = !line.len || read_line(&p, line);
	}
	ok = ok && !in->failed && heap_finish(&p.heap);
	if (ok && !p.complete && p.heap.len)
		reader_warn(in,
			    "the recording is cut short, so its peak may be "
			    "too low, and its leaks too high");
	if (ok && p.heap.len && p.heap.weight == HEAP_LEAKED &&
	    c->profile.tree.total == before)
		ok = reader_fail(in, "nothing leaked");
	heap_deinit(&p.heap);
	strtab_deinit(&p.texts);
	ids_deinit(&p.strings);
	ids_deinit(&p.frames);
	ids_deinit(&p.frame_ends);
	ids_deinit(&p.traces);
	buf_deinit(&p.name);
	return ok;
}
