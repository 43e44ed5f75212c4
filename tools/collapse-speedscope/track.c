#include "track.h"

#include "lib/base/units.h"
#include "lib/profile/stack.h"

#include <inttypes.h>

static bool fail(const struct track *t, const char *list, size_t index,
		 const char *problem)
{
	return reader_fail(t->doc->in,
			   "profile %" PRIu64 ": %s[%" PRIu64 "] %s", t->number,
			   list, (uint64_t)index, problem);
}

/* Gives the profile's weights enough decimals to hold this value. */
static bool make_room(const struct track *t, struct json_number value)
{
	unsigned decimals = json_number_decimals(value);

	if (decimals > UNITS_MAX_DECIMALS)
		decimals = UNITS_MAX_DECIMALS;
	return t->is_time || decimals <= t->c->profile.decimals ||
	       profile_set_decimals(&t->c->profile, decimals) ||
	       collapse_overflow(t->c);
}

/* A value on the axis is scaled by ten to this power. */
static int power_of(const struct track *t)
{
	return t->is_time ? t->power : (int)t->c->profile.decimals;
}

static uint64_t in_steps(const struct track *t, uint64_t time)
{
	return time / t->step + (time % t->step >= (t->step + 1) / 2);
}

/* The file does not say how many samples lie behind a weight. */
static bool add_weight(const struct track *t, uint32_t node, uint64_t weight,
		       uint64_t time)
{
	struct sample sample = { time, weight, node, t->c->thread };

	if (!collapse_keeps_samples(t->c))
		return collapse_add(t->c, node, weight);
	return !weight || profile_add_sample(&t->c->profile, sample) ||
	       collapse_overflow(t->c);
}

/*
 * Adds the part of an interval that --from and --to keep. Its ends are rounded,
 * not its length, so that short intervals still add up. --times spreads its
 * weight over its length, unless it is `one_sample`.
 */
static bool add_time(const struct track *t, uint32_t node, uint64_t from,
		     uint64_t length, bool one_sample)
{
	struct collapse *c = t->c;
	uint64_t to, weight;

	if (__builtin_add_overflow(from, length, &to))
		return collapse_overflow(c);
	if (t->count_samples)
		return collapse_add_timed(c, node, 1, 1, from);
	if (from < c->from && to > c->from)
		from = c->from;
	if (to > c->to && from < c->to)
		to = c->to;
	if (!collapse_covers(c, from)) {
		collapse_leave_out(c, COLLAPSE_OUTSIDE, 1);
		return true;
	}
	weight = in_steps(t, to) - in_steps(t, from);
	return one_sample ? add_weight(t, node, weight, from)
			  : collapse_add_interval(c, node, weight, from,
						  to - from);
}

/*
 * Adds an interval and moves `at` past it. Other axes than time give an order.
 */
static bool add_stretch(const struct track *t, uint32_t node, uint64_t *at,
			uint64_t length, bool one_sample)
{
	uint64_t from = *at;

	if (!t->is_time)
		return add_weight(t, node, length, t->number);
	*at += length;
	return add_time(t, node, from, length, one_sample);
}

static bool find_node(const struct track *t, const struct json_ints *stack,
		      struct ids *trail, uint32_t *node)
{
	*node = t->root;
	for (size_t depth = 0; depth < stack->len; depth++) {
		if ((uint64_t)stack->at[depth] >= t->frames->len)
			return false;
		*node = profile_follow(&t->c->profile, trail, depth, *node,
				       t->frames->at[stack->at[depth]]);
	}
	return true;
}

struct sampled {
	struct json_numbers stacks, weights;
	struct json_ints stack;
	struct ids trail;
	uint64_t at, first_length;
};

static bool add_sample(const struct track *t, struct sampled *s, size_t index)
{
	struct json_number weight;
	uint64_t length;
	uint32_t node;

	if (!json_numbers_ints(&s->stacks, &s->stack))
		return false;
	if (s->stack.len > PROFILE_MAX_DEPTH)
		return stack_too_deep(t->doc->in);
	if (!find_node(t, &s->stack, &s->trail, &node))
		return fail(t, "samples", index,
			    "has a frame that is out of range");
	if (!json_numbers_next(&s->weights, &weight))
		return fail(t, "samples", index, "has no weight");
	if (!make_room(t, weight))
		return false;
	if (!json_number_u64(weight, power_of(t), &length))
		return fail(t, "weights", index, "is negative or out of range");
	if (!index)
		s->first_length = length;
	if (t->count_samples && length)
		t->c->recording.rate = 1e9 / (double)length;
	if (t->count_samples && length != s->first_length)
		return fail(t, "weights", index,
			    "differs from the first, so an entry need not be "
			    "one sample; use --weight time");
	return add_stretch(t, node, &s->at, length, length == s->first_length);
}

/* "samples": [[0, 1], [0, 2]], "weights": [0.01, 0.01] */
bool track_add_sampled(const struct track *t)
{
	struct sampled s = { .at = t->start };
	struct json_number extra;
	size_t index = 0;

	json_numbers_init(&s.stacks, t->doc, json_member(t->profile, "samples"),
			  "\"samples\" of a profile");
	json_numbers_init(&s.weights, t->doc,
			  json_member(t->profile, "weights"),
			  "\"weights\" of a profile");
	while (json_numbers_enter(&s.stacks) && add_sample(t, &s, index))
		index++;
	if (json_numbers_next(&s.weights, &extra))
		fail(t, "weights", index, "has no sample");
	free(s.stack.at);
	ids_deinit(&s.trail);
	return !t->doc->in->failed;
}

struct evented {
	struct ids frames, nodes; /* of what is open, root first */
	struct json_number last;  /* where the previous event was */
	uint64_t at;
};

/* Moves to `next`, giving the interval to the stack that is open. */
static bool advance(const struct track *t, struct evented *e,
		    struct json_number next, size_t index)
{
	int64_t from, to;

	if (!make_room(t, next))
		return false;
	if (!json_number_i64(e->last, power_of(t), &from) ||
	    !json_number_i64(next, power_of(t), &to))
		return fail(t, "events", index, "is out of range");
	if (to < from)
		return fail(t, "events", index,
			    "is earlier than the one before");
	e->last = next;
	if (e->nodes.len && to > from)
		return add_stretch(t, e->nodes.at[e->nodes.len - 1], &e->at,
				   (uint64_t)(to - from), false);
	e->at += (uint64_t)(to - from);
	return true;
}

/* {"type": "O", "frame": 3, "at": 12.5} */
static bool add_event(const struct track *t, struct evented *e,
		      const json_t *event, size_t index)
{
	struct span type = json_text(json_member(event, "type"));
	size_t depth = e->nodes.len;
	struct json_number at;
	uint64_t id;

	if (!json_member_u64(t->doc, event, "frame", "an event", &id))
		return false;
	if (id >= t->frames->len)
		return fail(t, "events", index,
			    "has a frame that is out of range");
	if (!json_number_of(json_member(event, "at"), &at))
		return fail(t, "events", index, "has no \"at\"");
	if (!index) {
		e->last = at;
		if (!make_room(t, at))
			return false;
	}
	if (!advance(t, e, at, index))
		return false;
	if (span_is(type, "C")) {
		if (!depth || e->frames.at[depth - 1] != id)
			return fail(t, "events", index,
				    "closes a frame that is not the innermost "
				    "open one");
		e->frames.len = --e->nodes.len;
		return true;
	}
	if (!span_is(type, "O"))
		return fail(t, "events", index, "has a type other than O or C");
	ids_push(&e->frames, (uint32_t)id);
	ids_push(&e->nodes,
		 profile_child(&t->c->profile,
			       depth ? e->nodes.at[depth - 1] : t->root,
			       t->frames->at[id]));
	return true;
}

/* Closes the frames still open at endValue, or at the last event if later. */
static void end_open_frames(const struct track *t, struct evented *e,
			    size_t index)
{
	struct json_number end;
	int64_t from, to;

	reader_caution(t->doc->in, "incomplete",
		       "profile %" PRIu64 ": some frames are never closed; "
		       "they end with the profile",
		       t->number);
	if (json_number_of(json_member(t->profile, "endValue"), &end) &&
	    make_room(t, end) &&
	    !(json_number_i64(e->last, power_of(t), &from) &&
	      json_number_i64(end, power_of(t), &to) && to < from))
		advance(t, e, end, index);
}

bool track_add_evented(const struct track *t)
{
	struct evented e = { .at = t->start };
	struct json_items events;

	json_items_init(&events, t->doc, json_member(t->profile, "events"),
			"\"events\" of a profile");
	while (json_items_next(&events) &&
	       add_event(t, &e, events.item, events.count - 1))
		continue;
	if (e.nodes.len && !t->doc->in->failed)
		end_open_frames(t, &e, events.count);
	/* A sampled profile's weights leave out the time between its samples.
	 */
	if (t->is_time && events.count && e.at > t->c->recording.span)
		t->c->recording.span = e.at;
	json_items_deinit(&events);
	ids_deinit(&e.frames);
	ids_deinit(&e.nodes);
	return !t->doc->in->failed;
}
