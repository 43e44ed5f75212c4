#include "proto.h"

#include "lib/codec/protobuf.h"
#include "lib/profile/stack.h"
#include "prune.h"
#include "tables.h"

#include <inttypes.h>

enum {
	SAMPLE_LOCATION = 1,
	SAMPLE_VALUE = 2,
};

/* A difference of two profiles has negative values, which cancel others. */
struct sum {
	int64_t weight, samples;
};

struct proto {
	struct pprof *pprof;
	struct tables tables;
	struct prune prune;
	size_t type;
	size_t samples_type; /* or type_count, when no type counts samples */
	struct ids stack;
	struct sum *sums; /* by node */
	size_t sum_count, sum_cap;
};

static size_t find_type(const struct tables *tables, struct span name)
{
	size_t i = 0;

	while (i < tables->type_count &&
	       !span_equal(tables->types[i].name, name))
		i++;
	return i;
}

static bool choose_type(struct proto *p)
{
	const struct tables *tables = &p->tables;

	p->type = find_type(tables, tables->default_type);
	if (!tables->default_type.len || p->type == tables->type_count)
		p->type = tables->type_count - 1;
	p->samples_type = find_type(tables, SPAN("samples"));
	return pprof_choose(p->pprof, tables->types, tables->type_count,
			    &p->type);
}

static bool read_values(struct proto *p, struct span sample, struct sum *sum)
{
	struct protobuf_field field;
	size_t count = 0;
	uint64_t value;

	while (protobuf_take_field(&sample, &field)) {
		if (field.number != SAMPLE_VALUE)
			continue;
		for (; protobuf_take_varint(&field.bytes, &value); count++) {
			if (count == p->type)
				sum->weight = (int64_t)value;
			if (count == p->samples_type)
				sum->samples = (int64_t)value;
		}
		if (field.bytes.len)
			return tables_damaged(&p->tables, "sample");
	}
	if (sample.len)
		return tables_damaged(&p->tables, "sample");
	if (count != p->tables.type_count)
		return reader_fail(p->pprof->in,
				   "a sample has %zu values for %zu sample "
				   "types",
				   count, p->tables.type_count);
	return true;
}

static bool read_stack(struct proto *p, struct span sample)
{
	struct protobuf_field field;
	uint64_t id;

	p->stack.len = 0;
	while (protobuf_take_field(&sample, &field)) {
		if (field.number != SAMPLE_LOCATION)
			continue;
		while (protobuf_take_varint(&field.bytes, &id))
			if (!tables_push(&p->tables, &p->stack, id))
				return false;
		if (field.bytes.len)
			return tables_damaged(&p->tables, "sample");
	}
	return true;
}

static bool add_sample(struct proto *p, struct span sample)
{
	struct profile *profile = &p->pprof->c->profile;
	struct sum own = { 0 }, *sum;
	uint32_t node;

	if (!read_values(p, sample, &own))
		return false;
	if (!own.weight)
		return true;
	if (!read_stack(p, sample))
		return false;
	node = stack_node(profile, PROFILE_ROOT, &p->stack,
			  prune_count(&p->prune, profile, &p->stack),
			  p->stack.len);
	p->sums = mem_grow(p->sums, &p->sum_cap, (size_t)node + 1,
			   sizeof *p->sums);
	while (p->sum_count <= node)
		p->sums[p->sum_count++] = (struct sum){ 0 };
	sum = &p->sums[node];
	if (__builtin_add_overflow(sum->weight, own.weight, &sum->weight) ||
	    __builtin_add_overflow(sum->samples, own.samples, &sum->samples))
		return reader_fail(p->pprof->in, "the values of one stack pass "
						 "the limit of 2^63 - 1");
	return true;
}

static bool add_sums(struct proto *p)
{
	struct collapse *c = p->pprof->c;
	size_t negatives = 0;
	double lost = 0;

	for (uint32_t node = 0; node < p->sum_count; node++) {
		struct sum sum = p->sums[node];
		uint64_t weight = (uint64_t)sum.weight;

		if (sum.weight < 0) {
			negatives++;
			lost += (double)sum.weight;
		} else if (weight &&
			   !(sum.samples > 0 ? collapse_add_samples(
						       c, node, weight,
						       (uint64_t)sum.samples)
					     : collapse_add(c, node, weight))) {
			return false;
		}
	}
	if (negatives)
		reader_warn(p->pprof->in,
			    "left out %zu stack%s of negative weight, %.0f %s "
			    "in all; folded-diff compares two profiles",
			    negatives, negatives > 1 ? "s" : "", lost,
			    c->profile.unit);
	return true;
}

static bool add_samples(struct proto *p, struct span bytes)
{
	struct protobuf_field field;

	if (!p->pprof->all_frames)
		prune_init(&p->prune, p->pprof->in, p->tables.drop_frames,
			   p->tables.keep_frames);
	while (protobuf_take_field(&bytes, &field))
		if (field.number == PROTO_SAMPLE && !add_sample(p, field.bytes))
			return false;
	return prune_check(&p->prune, p->pprof->in) && add_sums(p);
}

bool proto_read(struct pprof *pprof, struct span bytes)
{
	struct proto p = { .pprof = pprof };
	bool ok = tables_init(&p.tables, pprof, bytes) && choose_type(&p) &&
		  add_samples(&p, bytes);

	tables_deinit(&p.tables);
	prune_deinit(&p.prune);
	ids_deinit(&p.stack);
	free(p.sums);
	return ok;
}
