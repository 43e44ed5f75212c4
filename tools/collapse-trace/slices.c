/* Puts each thread's slices in order, callers first. */
#include "sweep.h"

#include <inttypes.h>

struct ordering {
	const struct slice *slices;
	bool children_first; /* "X" events are written as they end */
};

/* What was odd about a trace, for the warnings. */
struct oddities {
	uint64_t unopened, unended, overlapping;
};

static int by_start(uint32_t a, uint32_t b, void *arg)
{
	const struct slice *slices = arg;

	return (slices[a].start > slices[b].start) -
	       (slices[a].start < slices[b].start);
}

static int callers_first(uint32_t a, uint32_t b, void *arg)
{
	const struct ordering *o = arg;
	const struct slice *x = &o->slices[a], *y = &o->slices[b];

	if (x->start != y->start)
		return x->start < y->start ? -1 : 1;
	if (x->end != y->end)
		return x->end > y->end ? -1 : 1;
	if (x->kind != y->kind)
		return x->kind < y->kind ? -1 : 1;
	return (a < b) == (x->kind == SLICE_BEGIN || !o->children_first) ? -1
									 : 1;
}

/* Each "E" closes the innermost "B". */
static void pair_up(struct track *track, struct ids *order,
		    struct oddities *odd)
{
	size_t open = 0; /* the front of `order` serves as the stack */

	order->len = 0;
	for (uint32_t i = 0; i < track->count; i++)
		if (track->slices[i].kind <= SLICE_END)
			ids_push(order, i);
	ids_sort(order->at, order->len, by_start, track->slices);
	for (size_t i = 0; i < order->len; i++) {
		const struct slice *slice = &track->slices[order->at[i]];

		if (slice->kind == SLICE_BEGIN)
			order->at[open++] = order->at[i];
		else if (open)
			track->slices[order->at[--open]].end = slice->start;
		else
			odd->unopened++;
	}
}

/*
 * Two slices with the same start and end do not show which called the other,
 * but the thread's other slices show in which order its tracer writes.
 */
static bool writes_children_first(const struct track *track)
{
	int64_t votes = 0;

	for (size_t i = 1; i < track->count; i++) {
		const struct slice *b = &track->slices[i], *a = b - 1;

		if (a->kind != SLICE_COMPLETE || b->kind != SLICE_COMPLETE ||
		    a->start >= a->end || b->start >= b->end)
			continue;
		votes += b->start <= a->start && a->end <= b->end;
		votes -= a->start <= b->start && b->end <= a->end;
	}
	return votes >= 0;
}

static void put_in_order(struct track *track, struct ids *order, int64_t last,
			 struct oddities *odd)
{
	struct ordering o = { track->slices, writes_children_first(track) };

	pair_up(track, order, odd);
	order->len = 0;
	for (uint32_t i = 0; i < track->count; i++) {
		struct slice *slice = &track->slices[i];

		if (slice->kind == SLICE_END)
			continue;
		if (slice->end < slice->start) {
			slice->end = last;
			odd->unended++;
		}
		if (slice->end > slice->start)
			ids_push(order, i);
	}
	ids_sort(order->at, order->len, callers_first, &o);
}

/* clang's sums, in a trace that has lost its "args": one on each thread. */
static bool is_total_row(const struct trace *t, const struct track *track)
{
	const struct slice *only = track->slices;

	return track->count == 1 && t->track_count > 1 && !only->start &&
	       only->kind == SLICE_COMPLETE &&
	       span_starts(profile_name(&t->c->profile, only->frame), "Total ");
}

/* False when there is no slice. */
static bool find_extent(struct trace *t, int64_t *first, int64_t *last)
{
	*first = INT64_MAX;
	*last = INT64_MIN;
	for (size_t i = 0; i < t->track_count; i++) {
		struct track *track = &t->tracks[i];

		if (is_total_row(t, track))
			track->count = 0;
		for (size_t j = 0; j < track->count; j++) {
			const struct slice *slice = &track->slices[j];

			if (slice->start < *first)
				*first = slice->start;
			if (slice->start > *last)
				*last = slice->start;
			if (slice->end > *last)
				*last = slice->end;
		}
	}
	return *first <= *last;
}

static void report(struct reader *in, const char *kind, uint64_t count,
		   const char *what)
{
	if (count)
		reader_caution(in, kind, "%" PRIu64 " event%s %s", count,
			       count == 1 ? "" : "s", what);
}

bool slices_collapse(struct trace *t)
{
	struct reader *in = t->c->in;
	struct oddities odd = { 0 };
	struct ids order = { 0 };
	int64_t first, last;
	bool ok = collapse_unit(t->c, "nanoseconds");

	if (!find_extent(t, &first, &last))
		return reader_fail(
			in, "holds no events of the phases X, B and E%s",
			t->has_v8_samples ? "; collapse-cpuprofile reads its "
					    "JavaScript samples"
			: t->async_events ? ", only asynchronous ones, which "
					    "form no stacks"
					  : "");
	t->c->recording.span = (uint64_t)last - (uint64_t)first;
	for (size_t i = 0; ok && i < t->track_count; i++) {
		put_in_order(&t->tracks[i], &order, last, &odd);
		ok = !order.len || sweep_track(t, &t->tracks[i], &order, first,
					       &odd.overlapping);
	}
	ids_deinit(&order);
	report(in, "unopened", odd.unopened,
	       "ended without having begun: left out");
	report(in, "incomplete", odd.unended,
	       "never ended: counted up to the end of the trace, which may be "
	       "cut short");
	report(in, "overlap", odd.overlapping,
	       "began inside another and outlasted it: the rest is counted "
	       "outside that one");
	report(in, "asynchronous", t->async_events,
	       "of the asynchronous kind, which is no thread's time: left out");
	return ok;
}
