/* <pep:times>: each sample's stack, time and weight, as a stream of bits. */
#include "embed.h"

#include "lib/codec/xml.h"

#define LINE_LENGTH 200
/* The viewer's numbers are doubles, which hold differences up to here. */
#define EXACT_LIMIT ((uint64_t)1 << 52)
/* The median is taken from about this many numbers. */
#define MEDIAN_SAMPLES 1001

/* Writes base64, six bits to a character. */
struct bit_writer {
	struct buf text;
	unsigned bits, count, column;
};

/* An exponential Golomb code; see flamegraph(1). */
struct code {
	uint64_t base;
	int order; /* -1: every number is `base`, and takes no bits */
};

static unsigned bit_length(uint64_t value)
{
	return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

/* Writes the last `count` bits of a value, the highest first. */
static void put_bits(struct bit_writer *w, uint64_t value, unsigned count)
{
	static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
				     "abcdefghijklmnopqrstuvwxyz0123456789+/";

	while (count) {
		unsigned take = count < 6 - w->count ? count : 6 - w->count;

		count -= take;
		w->bits = w->bits << take |
			  (unsigned)(value >> count & ((1u << take) - 1));
		if ((w->count += take) < 6)
			continue;
		buf_char(&w->text, digits[w->bits]);
		w->bits = w->count = 0;
		if (++w->column % LINE_LENGTH == 0)
			buf_char(&w->text, '\n');
	}
}

/* With a base, 0, 1, 2, 3 stand for the differences 0, -1, 1, -2. */
static uint64_t offset_from(uint64_t base, uint64_t value)
{
	return !base	       ? value
	       : value >= base ? 2 * (value - base)
			       : 2 * (base - value) - 1;
}

static void put_number(struct bit_writer *w, struct code code, uint64_t value)
{
	unsigned order = (unsigned)code.order, ones;

	if (code.order < 0)
		return;
	value = offset_from(code.base, value);
	ones = bit_length(value >> order);
	put_bits(w, UINT64_MAX, ones);
	put_bits(w, 0, 1);
	put_bits(w, value, ones ? order + ones - 1 : order);
}

/* Replaces *best by the cheapest code with this base, if that is cheaper. */
static void try_base(struct code *best, uint64_t *best_cost, uint64_t base,
		     const uint64_t *values, size_t count)
{
	uint64_t lengths[65] = { 0 };

	for (size_t i = 0; i < count; i++)
		lengths[bit_length(offset_from(base, values[i]))]++;
	for (unsigned order = 0; order < 64; order++) {
		uint64_t cost = 0;

		for (unsigned length = 0; length <= 64; length++)
			cost += lengths[length] * (length > order
							   ? 2 * length - order
							   : order + 1);
		if (cost < *best_cost) {
			*best = (struct code){ base, (int)order };
			*best_cost = cost;
		}
	}
}

/* Regular sampling makes numbers cluster, so the median is tried as a base. */
static struct code choose_code(const uint64_t *values, size_t count)
{
	struct code best = { count ? values[0] : 0, -1 };
	uint64_t some[MEDIAN_SAMPLES], cost = UINT64_MAX, largest = 0;
	size_t taken = 0;
	bool equal = true;

	for (size_t i = 0; i < count; i++) {
		equal &= values[i] == values[0];
		largest = values[i] > largest ? values[i] : largest;
	}
	if (equal)
		return best;
	for (size_t i = 0; i < count; i += count / MEDIAN_SAMPLES + 1)
		some[taken++] = values[i];
	try_base(&best, &cost, 0, values, count);
	if (largest < EXACT_LIMIT)
		try_base(&best, &cost, layout_cutoff(some, taken, taken / 2),
			 values, count);
	return best;
}

static void add_code(struct buf *out, const char *name, struct code code)
{
	buf_printf(out, " %s=\"", name);
	buf_u64(out, code.base);
	if (code.order >= 0)
		buf_printf(out, " %d", code.order);
	buf_char(out, '"');
}

static void start_thread(struct buf *out, struct sampled_thread thread)
{
	buf_str(out, "<pep:thread");
	if (thread.pid != THREAD_NO_ID)
		buf_printf(out, " pid=\"%lld\"", (long long)thread.pid);
	if (thread.tid != THREAD_NO_ID)
		buf_printf(out, " tid=\"%lld\"", (long long)thread.tid);
	embed_attribute(out, "name", span_of(thread.name));
}

struct packer {
	struct bit_writer bits;
	const struct graph *graph;
	const uint32_t *lines; /* by node */
	unsigned line_bits;
};

static void write_lane(struct buf *out, struct packer *p, struct lane lane)
{
	const struct profile *profile = &p->graph->profile;
	const struct sample *samples = profile->tree.samples;
	const uint32_t *order = p->graph->timing.order + lane.from;
	size_t count = lane.to - lane.from;
	uint64_t *gaps = mem_alloc(count, sizeof *gaps), last = 0;
	uint64_t *weights = mem_alloc(count, sizeof *weights);
	struct code gap_code, weight_code;

	for (size_t i = 0; i < count; i++) {
		gaps[i] = samples[order[i]].time / profile->tree.step - last;
		weights[i] = samples[order[i]].weight;
		last += gaps[i];
	}
	gap_code = choose_code(gaps + 1, count - 1);
	weight_code = choose_code(weights, count);
	start_thread(out, profile->threads[lane.thread]);
	xml_attribute_u64(out, "count", count);
	xml_attribute_u64(out, "start", gaps[0]);
	add_code(out, "gaps", gap_code);
	add_code(out, "weights", weight_code);
	buf_str(out, "/>\n");
	for (size_t i = 0; i < count; i++) {
		put_bits(&p->bits, p->lines[samples[order[i]].node],
			 p->line_bits);
		if (i)
			put_number(&p->bits, gap_code, gaps[i]);
		put_number(&p->bits, weight_code, weights[i]);
	}
	free(gaps);
	free(weights);
}

void embed_times(struct buf *out, const struct graph *graph,
		 const uint32_t *lines, size_t line_count)
{
	const struct timing *timing = &graph->timing;
	struct packer packer = { .graph = graph,
				 .lines = lines,
				 .line_bits =
					 bit_length((line_count - 1) | 1) };

	if (!timing->lane_count)
		return;
	buf_str(out, "<pep:times");
	xml_attribute_u64(out, "count", graph->profile.tree.sample_count);
	xml_attribute_u64(out, "step", graph->profile.tree.step);
	buf_printf(out, " interval=\"%.15g\" tick=\"%.15g\">\n",
		   timing->interval, timing->tick);
	for (uint32_t i = 0; i < timing->lane_count; i++)
		write_lane(out, &packer, timing->lanes[i]);
	put_bits(&packer.bits, 0, (6 - packer.bits.count) % 6);
	buf_char(&packer.bits.text, '\n');
	embed_lines(out, "samples", buf_span(&packer.bits.text));
	buf_str(out, "</pep:times>\n");
	buf_deinit(&packer.bits.text);
}
