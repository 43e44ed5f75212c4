/* <pep:times>: unpacks each sample's stack, time and weight. */
#include "embedded.h"

#define DAMAGED "the times are damaged"

struct bit_reader {
	struct span sixes;
	uint64_t at; /* in bits; past the end when the data ran out */
};

bool start_times(struct embedded *e, const char **attributes)
{
	return read_number(e, attributes, "step", &e->step) &&
	       (e->step || reader_fail(e->in, "the times have no step"));
}

/* "1000" or "1000 3" */
static bool read_code(const char **attributes, const char *name,
		      struct code *code)
{
	struct span text;
	uint64_t order;

	code->order = -1;
	if (!find_attribute(attributes, name, &text) ||
	    !span_take_u64(&text, &code->base))
		return false;
	if (!text.len)
		return true;
	if (!span_to_u64(span_trim(text), &order) || order > 63)
		return false;
	code->order = (int)order;
	return true;
}

static int64_t read_id(const char **attributes, const char *name)
{
	struct span text;
	uint64_t id;
	bool negative;

	if (!find_attribute(attributes, name, &text))
		return THREAD_NO_ID;
	negative = span_take(&text, "-");
	if (!span_to_u64(text, &id) || id > INT64_MAX)
		return THREAD_NO_ID;
	return negative ? -(int64_t)id : (int64_t)id;
}

bool start_thread(struct embedded *e, const char **attributes)
{
	struct packed_thread thread;
	struct span name = SPAN("");

	find_attribute(attributes, "name", &name);
	if (!decode(e, name) ||
	    !read_number(e, attributes, "count", &thread.count) ||
	    !read_number(e, attributes, "start", &thread.start))
		return false;
	if (!read_code(attributes, "gaps", &thread.gaps) ||
	    !read_code(attributes, "weights", &thread.weights))
		return reader_fail(e->in, DAMAGED);
	thread.thread =
		profile_thread(&e->c->profile, read_id(attributes, "pid"),
			       read_id(attributes, "tid"), buf_span(&e->text));
	e->threads = mem_grow(e->threads, &e->thread_cap, e->thread_count + 1,
			      sizeof thread);
	e->threads[e->thread_count++] = thread;
	return true;
}

bool parse_samples(struct embedded *e, struct span line)
{
	for (size_t i = 0; i < line.len; i++) {
		char c = line.ptr[i];

		if (c >= 'A' && c <= 'Z')
			buf_char(&e->bits, (char)(c - 'A'));
		else if (c >= 'a' && c <= 'z')
			buf_char(&e->bits, (char)(c - 'a' + 26));
		else if (char_is_digit(c))
			buf_char(&e->bits, (char)(c - '0' + 52));
		else if (c == '+' || c == '/')
			buf_char(&e->bits, c == '+' ? 62 : 63);
		else if (c != ' ')
			return reader_fail(e->in, "the samples are not base64");
	}
	return true;
}

static uint64_t take_bits(struct bit_reader *r, unsigned count)
{
	uint64_t value = 0;

	while (count && r->at / 6 < r->sixes.len) {
		unsigned left = 6 - (unsigned)(r->at % 6);
		unsigned take = count < left ? count : left;
		unsigned six = (unsigned)r->sixes.ptr[r->at / 6];

		value = value << take |
			(six >> (left - take) & ((1u << take) - 1));
		r->at += take;
		count -= take;
	}
	r->at += count;
	return value;
}

static bool take_number(struct bit_reader *r, struct code code, uint64_t *value)
{
	unsigned width = (unsigned)code.order, ones = 0;

	*value = code.base;
	if (code.order < 0)
		return true;
	while (take_bits(r, 1))
		if (++ones + width > 64)
			return false;
	width += ones ? ones - 1 : 0;
	*value = (uint64_t)(ones > 0) << width | take_bits(r, width);
	if (code.base)
		*value = *value % 2 ? code.base - *value / 2 - 1
				    : code.base + *value / 2;
	return true;
}

static bool add_thread(struct embedded *e, struct bit_reader *r,
		       const struct packed_thread *thread, unsigned line_bits)
{
	struct collapse *c = e->c;
	uint64_t steps = thread->start, most_steps = UINT64_MAX / e->step;

	for (uint64_t i = 0; i < thread->count; i++) {
		uint64_t line = take_bits(r, line_bits), gap = 0, weight;

		if ((i && !take_number(r, thread->gaps, &gap)) ||
		    !take_number(r, thread->weights, &weight) ||
		    r->at > 6 * (uint64_t)r->sixes.len ||
		    line >= e->line_count || weight > e->lines[line].weight ||
		    steps > most_steps || gap > most_steps - steps)
			return reader_fail(e->in, DAMAGED);
		steps += gap;
		e->lines[line].weight -= weight;
		if (!collapse_covers(c, steps * e->step))
			collapse_leave_out(c, COLLAPSE_OUTSIDE, 1);
		else if (!profile_add_sample(
				 &c->profile,
				 (struct sample){
					 steps * e->step, weight * e->scale,
					 e->lines[line].node,
					 c->times ? thread->thread : 0 }))
			return collapse_overflow(c);
	}
	return true;
}

bool add_samples(struct embedded *e)
{
	struct bit_reader reader = { buf_span(&e->bits), 0 };
	unsigned line_bits = 1;

	while (line_bits < 63 && (uint64_t)1 << line_bits < e->line_count)
		line_bits++;
	if (e->c->profile.tree.step)
		profile_keep_times(&e->c->profile, e->step);
	for (size_t i = 0; i < e->thread_count; i++)
		if (!add_thread(e, &reader, &e->threads[i], line_bits))
			return false;
	return true;
}
