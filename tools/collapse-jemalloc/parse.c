/* "heap_v2/524288", then "@ ADDRESS..." with its counts below, then the map. */
#include "parse.h"

#include "heap.h"
#include "lib/base/text.h"

#include <math.h>

enum part {
	PART_PREAMBLE,
	PART_SYMBOLS, /* which jeprof --raw puts first */
	PART_STACKS,
	PART_MAP,
};

struct parser {
	struct collapse *c;
	struct reader *in;
	struct heap heap;
	enum part part;
	bool allocated, objects; /* what --weight chose */
	uint64_t interval;	 /* the mean number of bytes between samples */
	bool awaits_counts;
	size_t first; /* of the addresses that do */
	struct buf text;
};

static bool declare_unit(struct parser *p)
{
	struct collapse *c = p->c;
	const char *weight = c->weight ? c->weight : "inuse_space";

	p->allocated = span_starts(span_of(weight), "alloc");
	p->objects = span_ends(span_of(weight), "objects");
	return collapse_heap_unit(c, weight);
}

static bool take_number(struct span *text, uint64_t *value, const char *then)
{
	*text = span_trim_left(*text);
	return span_take_u64(text, value) && span_take(text, then);
}

/* " 3: 12288 [5: 20480]": objects and bytes in use, then allocated. */
static bool weigh(const struct parser *p, struct span text, uint64_t *weight)
{
	uint64_t numbers[4], *pair = numbers + 2 * p->allocated;
	double estimate, size;

	if (!take_number(&text, &numbers[0], ":") ||
	    !take_number(&text, &numbers[1], " [") ||
	    !take_number(&text, &numbers[2], ":") ||
	    !take_number(&text, &numbers[3], "]"))
		return false;
	*weight = pair[!p->objects];
	if (!pair[0] || !pair[1] || !p->interval)
		return true;
	/* Each object stands for 1 / the chance that it was sampled. */
	size = (double)pair[1] / (double)pair[0];
	estimate = (double)*weight / -expm1(-size / (double)p->interval);
	if (!(estimate < 0x1p64))
		return false;
	*weight = (uint64_t)estimate;
	return true;
}

static void drop_stack(struct parser *p)
{
	p->heap.address_count = p->first;
	p->awaits_counts = false;
}

static void read_counts(struct parser *p, struct span text)
{
	struct heap *heap = &p->heap;
	uint64_t weight = 0;

	if (!weigh(p, text, &weight))
		reader_skip(p->in, "expected \"t*: OBJECTS: BYTES [OBJECTS: "
				   "BYTES]\", below 2^64");
	if (weight) {
		heap->stacks =
			mem_grow(heap->stacks, &heap->stack_cap,
				 heap->stack_count + 1, sizeof *heap->stacks);
		heap->stacks[heap->stack_count++] =
			(struct heap_stack){ p->first, heap->address_count,
					     weight };
		p->first = heap->address_count;
	}
	drop_stack(p);
}

static void check_counted(struct parser *p)
{
	if (p->awaits_counts)
		reader_caution(p->in, "damaged",
			       "the stack above has no \"t*:\" line, so its "
			       "weight is missing");
	drop_stack(p);
}

static void read_addresses(struct parser *p, struct span text)
{
	struct heap *heap = &p->heap;
	uint64_t address;

	check_counted(p);
	p->awaits_counts = true;
	while (text = span_trim_left(text),
	       span_take(&text, "0x") && span_take_hex(&text, &address)) {
		heap->addresses =
			mem_grow(heap->addresses, &heap->address_cap,
				 heap->address_count + 1, sizeof address);
		heap->addresses[heap->address_count++] = address;
	}
	if (text.len)
		reader_warn(p->in,
			    "expected an address at \"%.*s\"; the stack's root "
			    "end is missing",
			    SPAN_ARG(text));
}

/* The first "t*:" is the total, and "t0:" and so on split each by thread. */
static void read_stack_line(struct parser *p, struct span line)
{
	struct span text = span_trim(line);

	if (span_take(&text, "@")) {
		read_addresses(p, text);
	} else if (span_take(&text, "t*:")) {
		if (p->awaits_counts)
			read_counts(p, text);
	} else if (span_starts(text, "MAPPED_LIBRARIES:")) {
		check_counted(p);
		p->part = PART_MAP;
	} else if (text.len && text.ptr[0] != 't' &&
		   !char_is_space(line.ptr[0])) {
		reader_skip(p->in, "expected \"@\" and addresses, or counts");
	}
}

static bool read_line(struct parser *p, struct span line)
{
	struct span text = span_trim(line);
	struct buf *kept =
		p->part == PART_MAP ? &p->heap.map : &p->heap.symbols;

	if (span_take(&text, "heap_v2/")) {
		if (p->part >= PART_STACKS)
			return reader_fail(p->in,
					   "a second profile starts here; "
					   "name each file instead of "
					   "joining them");
		p->part = PART_STACKS;
		return span_to_u64(text, &p->interval) ||
		       reader_fail(p->in, "expected \"heap_v2/BYTES\"");
	}
	if (p->part == PART_STACKS) {
		read_stack_line(p, line);
	} else if (p->part != PART_PREAMBLE) {
		buf_add(kept, text);
		buf_char(kept, '\n');
	} else if (span_starts(text, "--- symbol")) {
		p->part = PART_SYMBOLS;
	}
	return true;
}

static bool check_ending(struct parser *p)
{
	struct reader *in = p->in;

	in->line = 0;
	if (p->part < PART_STACKS)
		return reader_fail(in, "no \"heap_v2/\" line; expected a heap "
				       "profile of jemalloc");
	if (p->part == PART_STACKS || !p->heap.map.len)
		reader_caution(in, "incomplete",
			       "no memory map follows the stacks; the profile "
			       "is cut short, and cannot be given names");
	else if (in->unterminated)
		reader_caution(in, "incomplete",
			       "the last line has no end; the memory map may "
			       "be cut short");
	if (!p->heap.stack_count && p->allocated)
		return reader_fail(in,
				   "counts nothing as allocated; record with "
				   "prof_accum:true in MALLOC_CONF");
	return !in->failed;
}

bool jemalloc_parse(struct collapse *c, struct reader *in, void *arg)
{
	struct parser p = { .c = c, .in = in };
	bool ok = declare_unit(&p);
	struct span line;

	while (ok && reader_next(in, &line))
		ok = read_line(&p, text_plain_spaces(&p.text, line));
	ok = ok && check_ending(&p) &&
	     heap_collapse(&p.heap, c, *(const bool *)arg);
	heap_deinit(&p.heap);
	buf_deinit(&p.text);
	return ok;
}
