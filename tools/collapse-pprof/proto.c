#include "proto.h"

#include "lib/codec/protobuf.h"
#include "lib/profile/stack.h"
#include "pieces.h"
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
	uint64_t used_types; /* a bit for each of the first 64 that is not all 0
			      */
	struct pieces pieces;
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

/* What one pass over a Sample finds. */
struct sample_fields {
	struct sum sum;
	size_t values, lists;
	struct span list; /* the last list of locations; most have one */
};

static bool read_values(struct proto *p, struct span list,
			struct sample_fields *s)
{
	uint64_t value;

	for (; protobuf_take_varint(&list, &value); s->values++) {
		if (value && s->values < 64)
			p->used_types |= UINT64_C(1) << s->values;
		if (s->values == p->type)
			s->sum.weight = (int64_t)value;
		if (s->values == p->samples_type)
			s->sum.samples = (int64_t)value;
	}
	return !list.len;
}

static bool read_fields(struct proto *p, struct span sample,
			struct sample_fields *s)
{
	struct protobuf_field field;

	while (protobuf_take_field(&sample, &field)) {
		if (field.number == SAMPLE_LOCATION) {
			s->list = field.bytes;
			s->lists++;
		} else if (field.number == SAMPLE_VALUE &&
			   !read_values(p, field.bytes, s)) {
			return tables_damaged(&p->tables, "sample");
		}
	}
	if (sample.len)
		return tables_damaged(&p->tables, "sample");
	if (s->values != p->tables.type_count)
		return reader_fail(p->pprof->in,
				   "a sample has %zu values for %zu sample "
				   "types",
				   s->values, p->tables.type_count);
	return true;
}

static bool find_node(struct proto *p, struct span sample,
		      const struct sample_fields *s, uint32_t *node)
{
	struct profile *profile = &p->pprof->c->profile;
	struct protobuf_field field;

	if (s->lists == 1 && !p->prune.drop.text)
		return pieces_find_node(&p->pieces, &p->tables, s->list, node);
	p->stack.len = 0;
	while (protobuf_take_field(&sample, &field))
		if (field.number == SAMPLE_LOCATION &&
		    !tables_push(&p->tables, &p->stack, field.bytes))
			return false;
	*node = stack_node(profile, PROFILE_ROOT, &p->stack,
			   prune_count(&p->prune, profile, &p->stack),
			   p->stack.len);
	return true;
}

static bool add_sample(struct proto *p, struct span sample)
{
	struct sample_fields s = { 0 };
	struct sum *sum;
	uint32_t node;

	if (!read_fields(p, sample, &s))
		return false;
	if (!s.sum.weight)
		return true;
	if (!find_node(p, sample, &s, &node))
		return false;
	p->sums = mem_grow(p->sums, &p->sum_cap, (size_t)node + 1,
			   sizeof *p->sums);
	while (p->sum_count <= node)
		p->sums[p->sum_count++] = (struct sum){ 0 };
	sum = &p->sums[node];
	if (__builtin_add_overflow(sum->weight, s.sum.weight, &sum->weight) ||
	    __builtin_add_overflow(sum->samples, s.sum.samples, &sum->samples))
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
		reader_caution(
			p->pprof->in, "lost",
			"left out %zu stack%s of negative weight, %.0f %s "
			"in all; folded-diff compares two profiles",
			negatives, negatives > 1 ? "s" : "", lost,
			c->profile.unit);
	return true;
}

/* As when a heap has nothing in use: names the types that do have weight. */
static void advise_types(struct proto *p)
{
	struct buf names = { 0 };

	for (size_t i = 0; i < 64; i++)
		if (p->used_types >> i & 1)
			buf_printf(&names, "%s%.*s", names.len ? " or " : "",
				   SPAN_ARG(p->tables.types[i].name));
	reader_warn(p->pprof->in, "every sample's %.*s is 0; try --weight %s",
		    SPAN_ARG(p->tables.types[p->type].name),
		    buf_string(&names));
	buf_deinit(&names);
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
	if (!p->sum_count && p->used_types)
		advise_types(p);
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
	pieces_deinit(&p.pieces);
	free(p.sums);
	return ok;
}
