/* What a collapser's parser calls. */
#include "lib/collapse/collapse.h"

#include "lib/names/names.h"
#include "lib/profile/tree.h"

#define MILLISECOND 1000000
#define MAX_PIECES 1000

bool collapse_unit(struct collapse *c, const char *unit)
{
	return profile_set_unit(&c->profile, span_of(unit)) ||
	       reader_fail(c->in,
			   "counts %s, but earlier input counts %s; different "
			   "units cannot be added",
			   unit, c->profile.unit);
}

bool collapse_heap_unit(struct collapse *c, const char *type)
{
	bool objects = span_ends(span_of(type), "objects");

	return collapse_unit(c, objects ? "objects" : "bytes") &&
	       (profile_set_type(&c->profile, span_of(type)) ||
		reader_fail(c->in, "counts %s, but earlier input counts %s",
			    type, c->profile.type));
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

bool collapse_do_without_times(struct collapse *c)
{
	if (collapse_demands_times(c))
		return false;
	c->times = false;
	return true;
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

static inline bool add_sample(struct collapse *c, struct sample sample)
{
	if (!collapse_keeps_samples(c))
		return collapse_add(c, sample.node, sample.weight);
	return profile_add_sample(&c->profile, sample) || collapse_overflow(c);
}

bool collapse_add_timed(struct collapse *c, uint32_t node, uint64_t weight,
			uint64_t samples, uint64_t time)
{
	struct sample sample = { time, weight, node, c->thread };

	if (!collapse_covers(c, time)) {
		collapse_leave_out(c, COLLAPSE_OUTSIDE, samples);
		return true;
	}
	profile_add_sampling(&c->profile,
			     (struct sampling){ samples, weight, 0 });
	return add_sample(c, sample);
}

bool collapse_add_clocked(struct collapse *c, uint32_t node, uint64_t weight,
			  uint64_t clock)
{
	if (!collapse_needs_times(c))
		return collapse_add_samples(c, node, weight, 1);
	if (__builtin_add_overflow(c->clocked.total, weight, &c->clocked.total))
		return collapse_overflow(c);
	c->clocked.step = c->profile.tree.step;
	c->clocked_count++;
	tree_push_sample(&c->clocked,
			 (struct sample){ clock, weight, node, c->thread });
	return true;
}

bool collapse_add_held(struct collapse *c)
{
	const struct sample *samples = c->clocked.samples;
	uint64_t count = c->clocked.sample_count, origin = UINT64_MAX;
	bool ok = true;

	for (size_t i = 0; i < count; i++)
		if (samples[i].time < origin)
			origin = samples[i].time;
	if (c->clocked.coarsened) {
		profile_keep_times(&c->profile, c->clocked.step);
		c->profile.tree.coarsened = true;
	}
	/* No sample is written ahead of the one being read: one array does. */
	if (!c->profile.tree.sample_count && count) {
		tree_take_samples(&c->profile.tree, &c->clocked);
		c->profile.tree.sample_count = 0;
	}
	/* Coarsening has merged samples; their number is spread evenly. */
	for (size_t i = 0; ok && i < count; i++) {
		c->thread = samples[i].thread;
		ok = collapse_add_timed(c, samples[i].node, samples[i].weight,
					c->clocked_count * (i + 1) / count -
						c->clocked_count * i / count,
					samples[i].time - origin);
	}
	tree_deinit(&c->clocked);
	c->clocked_count = 0;
	return ok;
}

/* The part of `weight` that lies in the first `part` of `length`. */
static uint64_t share(uint64_t weight, uint64_t part, uint64_t length)
{
	__extension__ unsigned __int128 product = weight;

	return (uint64_t)(product * part / length);
}

bool collapse_add_interval(struct collapse *c, uint32_t node, uint64_t weight,
			   uint64_t time, uint64_t length)
{
	uint64_t at = time > c->from ? time : c->from, end, piece = MILLISECOND;

	if (!length)
		return collapse_add_timed(c, node, weight, 0, time);
	if (__builtin_add_overflow(time, length, &end))
		return collapse_overflow(c);
	if (end > c->to)
		end = c->to;
	if (at >= end) {
		collapse_leave_out(c, COLLAPSE_OUTSIDE, 1);
		return true;
	}
	while ((end - at) / piece >= MAX_PIECES)
		piece *= 10;
	while (at < end) {
		uint64_t room = piece - at % piece;
		uint64_t next = c->times && room < end - at ? at + room : end;
		uint64_t part = share(weight, next - time, length) -
				share(weight, at - time, length);

		if (!add_sample(c,
				(struct sample){ at, part, node, c->thread }))
			return false;
		at = next;
	}
	return true;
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
