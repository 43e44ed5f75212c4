#include "sweep.h"

#include "lib/profile/stack.h"

/* Tracers round start and length apart, to whole microseconds. */
#define ROUNDING 1000
/* How often a slice may get new callers, on average; and in a small trace. */
#define MOVES_EACH 16
#define MOVES_ANYWAY 100000

struct open_slice {
	int64_t end;
	int64_t soonest; /* the first end among it and its callers */
	uint32_t frame, node;
	bool loose; /* it need not nest with the others */
};

struct sweep {
	struct collapse *c;
	uint32_t root;
	int64_t origin, now;
	struct open_slice *open;
	size_t depth, cap;
	uint64_t moves_left;
};

static void push(struct sweep *s, struct open_slice slice)
{
	const struct open_slice *top = s->depth ? &s->open[s->depth - 1] : NULL;

	slice.soonest =
		top && top->soonest < slice.end ? top->soonest : slice.end;
	slice.node = profile_child(&s->c->profile, top ? top->node : s->root,
				   slice.frame);
	s->open = mem_grow(s->open, &s->cap, s->depth + 1, sizeof slice);
	s->open[s->depth++] = slice;
}

/* Gives the time from now until `until` to the innermost open slice. */
static bool pass_time(struct sweep *s, int64_t until)
{
	uint64_t from = (uint64_t)s->now - (uint64_t)s->origin;
	uint64_t length = (uint64_t)until - (uint64_t)s->now;

	if (until <= s->now)
		return true;
	s->now = until;
	return !s->depth ||
	       collapse_add_interval(s->c, s->open[s->depth - 1].node, length,
				     from, length);
}

/* Closes the slices that end now. Those that outlast them move down. */
static bool close_slices(struct sweep *s)
{
	size_t end = s->depth;

	while (s->depth && s->open[s->depth - 1].soonest <= s->now)
		s->depth--;
	for (size_t i = s->depth; i < end; i++) {
		if (s->open[i].end <= s->now)
			continue;
		if (!s->moves_left--)
			return reader_fail(s->c->in,
					   "the events of one thread overlap "
					   "like parallel jobs, and do not "
					   "nest like calls");
		push(s, s->open[i]);
	}
	return true;
}

static bool advance(struct sweep *s, int64_t until)
{
	while (s->depth && s->open[s->depth - 1].soonest <= until)
		if (!pass_time(s, s->open[s->depth - 1].soonest) ||
		    !close_slices(s))
			return false;
	return true;
}

static bool add_slice(struct sweep *s, const struct slice *slice,
		      uint64_t *overlapping)
{
	struct open_slice opened = { .end = slice->end,
				     .frame = slice->frame,
				     .loose = slice->kind == SLICE_INCLUDE };

	if (!advance(s, slice->start > s->now ? slice->start : s->now))
		return false;
	while (s->depth && s->open[s->depth - 1].soonest < opened.end) {
		const struct open_slice *top = &s->open[s->depth - 1];
		uint64_t inside =
			(uint64_t)top->soonest - (uint64_t)slice->start;
		uint64_t outside =
			(uint64_t)opened.end - (uint64_t)top->soonest;

		if (inside > ROUNDING && outside > ROUNDING) {
			*overlapping += !opened.loose && !top->loose;
			break;
		}
		/* Only rounding made it overlap: it is a callee, or follows. */
		if (outside <= inside)
			opened.end = top->soonest;
		else if (!advance(s, top->soonest))
			return false;
	}
	if (s->depth >= PROFILE_MAX_DEPTH)
		return stack_too_deep(s->c->in);
	if (!pass_time(s, slice->start))
		return false;
	push(s, opened);
	return true;
}

bool sweep_track(struct trace *t, const struct track *track,
		 const struct ids *order, int64_t origin, uint64_t *overlapping)
{
	struct sweep s = { .c = t->c,
			   .root = trace_root(t, track),
			   .origin = origin,
			   .now = origin,
			   .moves_left = MOVES_ANYWAY +
					 (uint64_t)MOVES_EACH * order->len };
	bool ok = true;

	for (size_t i = 0; ok && i < order->len; i++)
		ok = add_slice(&s, &track->slices[order->at[i]], overlapping);
	ok = ok && advance(&s, INT64_MAX);
	free(s.open);
	return ok;
}
