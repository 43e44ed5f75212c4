/* What a collapser's parser calls. */
#include "lib/collapse/collapse.h"

#include "lib/names/names.h"

bool collapse_unit(struct collapse *c, const char *unit)
{
	return profile_set_unit(&c->profile, span_of(unit)) ||
	       reader_fail(c->in,
			   "counts %s, but earlier input counts %s; different "
			   "units cannot be added",
			   unit, c->profile.unit);
}

bool collapse_locations(struct collapse *c, bool by_default)
{
	bool wanted = c->locations < 0 ? by_default : c->locations;

	c->located |= wanted;
	return wanted;
}

uint32_t collapse_symbol(struct collapse *c, struct span symbol)
{
	uint32_t id = strtab_intern(&c->symbols, symbol);

	if (id == c->symbol_frames.len) {
		c->scratch.len = 0;
		name_from_symbol(&c->scratch, symbol, c->name_flags);
		ids_push(&c->symbol_frames,
			 profile_frame(&c->profile, buf_span(&c->scratch)));
	}
	return c->symbol_frames.at[id];
}

bool collapse_overflow(struct collapse *c)
{
	return reader_fail(c->in, "the weights overflow: their sum passes the "
				  "limit of 2^64 - 1");
}

bool collapse_add(struct collapse *c, uint32_t node, uint64_t weight)
{
	return profile_add(&c->profile, node, weight) || collapse_overflow(c);
}

bool collapse_add_samples(struct collapse *c, uint32_t node, uint64_t weight,
			  uint64_t samples)
{
	profile_add_sampling(&c->profile,
			     (struct sampling){ samples, weight, 0 });
	return collapse_add(c, node, weight);
}

bool collapse_add_timed(struct collapse *c, uint32_t node, uint64_t weight,
			uint64_t samples, uint64_t time)
{
	struct sample sample = { .time = time, .weight = weight, .node = node };

	if (!collapse_covers(c, time)) {
		collapse_leave_out(c, COLLAPSE_OUTSIDE, samples);
		return true;
	}
	profile_add_sampling(&c->profile,
			     (struct sampling){ samples, weight, 0 });
	return profile_add_sample(&c->profile, sample) || collapse_overflow(c);
}

void collapse_leave_out(struct collapse *c, const char *why, uint64_t samples)
{
	size_t i = 0;

	while (i + 1 < COLLAPSE_REASONS && c->left_out[i].why &&
	       c->left_out[i].why != why &&
	       strcmp(c->left_out[i].why, why) != 0)
		i++;
	c->left_out[i].why = why;
	if (__builtin_add_overflow(c->left_out[i].samples, samples,
				   &c->left_out[i].samples))
		c->left_out[i].samples = UINT64_MAX;
}
