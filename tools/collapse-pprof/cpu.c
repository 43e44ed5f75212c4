#include "cpu.h"

#include "lib/base/bytes.h"
#include "lib/profile/stack.h"

#include <inttypes.h>

struct cpu {
	struct span bytes;
	size_t width, words; /* of a word in bytes; in the file */
	bool big_endian;
	uint64_t period;   /* microseconds */
	size_t first, end; /* the words of the complete records */
	bool has_trailer;
	bool rewritten; /* by `pprof --raw`, from a local file of any kind */
	bool doubled_leaves;
};

static uint64_t word(const struct cpu *cpu, size_t index)
{
	size_t at = index * cpu->width;

	if (cpu->big_endian)
		return bytes_big(cpu->bytes, at, (unsigned)cpu->width);
	/* With a constant size, each is one load. */
	return cpu->width == 8 ? bytes_little(cpu->bytes, at, 8)
			       : bytes_little(cpu->bytes, at, 4);
}

bool cpu_is_profile(struct span bytes)
{
	return span_equal(span_head(bytes, 4), SPAN("\0\0\0\0"));
}

/* 0, the number of words that follow, the version, the period, 0 */
static bool read_header(struct reader *in, struct cpu *cpu)
{
	struct span bytes = cpu->bytes;
	uint64_t follow;

	cpu->width = cpu_is_profile(span_from(bytes, 4)) ? 8 : 4;
	cpu->words = bytes.len / cpu->width;
	if (cpu->words < 5)
		return reader_fail(in, "the CPU profile is cut short in its "
				       "header");
	cpu->big_endian = !bytes.ptr[cpu->width];
	follow = word(cpu, 1);
	if (follow < 3 || follow > cpu->words - 2 || word(cpu, 2))
		return reader_fail(in, "not the header of a gperftools CPU "
				       "profile of version 0");
	cpu->period = word(cpu, 3);
	cpu->first = 2 + (size_t)follow;
	return true;
}

/*
 * Finds where the records end. Old releases, unwinding with no frame pointer,
 * wrote every leaf twice; in a few stacks only, that is recursion.
 */
static void survey(struct cpu *cpu)
{
	size_t at = cpu->first, deep = 0, doubled = 0;

	while (cpu->words - at >= 2 &&
	       word(cpu, at + 1) <= cpu->words - at - 2) {
		size_t depth = (size_t)word(cpu, at + 1);

		if (!word(cpu, at) && depth == 1 && !word(cpu, at + 2)) {
			cpu->has_trailer = true;
			break;
		}
		deep += depth > 1;
		doubled += depth > 1 && word(cpu, at + 2) == word(cpu, at + 3);
		at += 2 + depth;
	}
	cpu->end = at;
	cpu->doubled_leaves = deep > 1 && doubled == deep;
}

static bool read_ending(struct addresses *addresses, const struct cpu *cpu)
{
	struct reader *in = addresses->c->in;
	struct span rest = span_from(cpu->bytes, cpu->end * cpu->width);

	if (!cpu->has_trailer) {
		if (rest.len || !cpu->rewritten)
			reader_caution(
				in, "incomplete",
				"cut short or damaged after %zu bytes of "
				"the CPU profile; later samples%s are "
				"missing",
				cpu->end * cpu->width,
				addresses->symbolized ? ""
						      : " and the memory map");
		return true;
	}
	rest = span_from(rest, 3 * cpu->width);
	while (rest.len && !rest.ptr[rest.len - 1])
		rest.len--;
	if (span_find_char(rest, '\0') != SPAN_NONE)
		return reader_fail(in, "binary data follows the memory map; if "
				       "profiles were joined, name each file");
	if (rest.len && !span_ends(rest, "\n"))
		reader_caution(in, "incomplete", "the memory map is cut short");
	else if (!rest.len && !addresses->symbolized)
		reader_caution(in, "incomplete",
			       "no memory map follows the samples; the file "
			       "may be cut short");
	addresses_read_map(addresses, rest);
	return true;
}

static bool push_stack(struct addresses *addresses, const struct cpu *cpu,
		       size_t at, struct ids *stack)
{
	size_t depth = (size_t)word(cpu, at + 1);

	stack->len = 0;
	for (size_t i = 0; i < depth; i++) {
		uint64_t address = word(cpu, at + 2 + i);

		if (i == 1 && cpu->doubled_leaves && !cpu->rewritten)
			continue;
		if (i && address && !cpu->rewritten)
			address--;
		if (!addresses_push(addresses, stack, address))
			return false;
	}
	return true;
}

static bool add_records(struct addresses *addresses, const struct cpu *cpu,
			uint64_t scale, struct ids *stack)
{
	struct collapse *c = addresses->c;
	struct reader *in = addresses->c->in;
	bool suspect = false;

	for (size_t at = cpu->first; at < cpu->end;
	     at += 2 + (size_t)word(cpu, at + 1)) {
		uint64_t count = word(cpu, at), weight;
		uint32_t node;

		if (__builtin_mul_overflow(count, scale, &weight))
			return reader_fail(in, "a record's time passes the "
					       "limit of 2^64 - 1");
		if (!push_stack(addresses, cpu, at, stack))
			return false;
		node = stack_node(&c->profile, PROFILE_ROOT, stack, 0,
				  stack->len);
		/* A rewritten profile may count bytes, and does not say. */
		if (!(cpu->rewritten
			      ? collapse_add(c, node, weight)
			      : collapse_add_samples(c, node, weight, count)))
			return false;
		suspect |= cpu->rewritten && count >> 31 == 1;
	}
	if (suspect)
		reader_caution(in, "lost",
			       "a count lies between 2^31 and 2^32; if pprof "
			       "was run with --base it is really negative, "
			       "and the graph wrong");
	return true;
}

bool cpu_read(struct pprof *pprof, struct addresses *addresses,
	      struct span bytes)
{
	const struct sample_type types[] = {
		{ SPAN("samples"), SPAN("count") },
		{ SPAN("cpu"), SPAN("nanoseconds") },
	};
	struct cpu cpu = { .bytes = bytes };
	struct ids stack = { 0 };
	uint64_t scale = 1;
	size_t type = 0;
	bool ok;

	pprof->in->line = 0;
	if (!read_header(pprof->in, &cpu))
		return false;
	survey(&cpu);
	cpu.rewritten =
		addresses->symbolized && !cpu.has_trailer && cpu.period == 1;
	if (!pprof_choose(pprof, types, cpu.rewritten ? 1 : 2, &type) ||
	    !read_ending(addresses, &cpu))
		return false;
	if (type == 1 &&
	    (!cpu.period || __builtin_mul_overflow(cpu.period, 1000, &scale)))
		return reader_fail(pprof->in,
				   "a period of %" PRIu64 " microseconds gives "
				   "no time; use --weight samples",
				   cpu.period);
	pprof->c->recording.profiler = "gperftools";
	if (cpu.period && !cpu.rewritten) {
		pprof->c->recording.event = "cpu";
		pprof->c->recording.rate = 1e6 / (double)cpu.period;
	}
	ok = add_records(addresses, &cpu, scale, &stack);
	ids_deinit(&stack);
	return ok;
}
