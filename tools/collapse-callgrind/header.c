#include "header.h"

#include <inttypes.h>

static const struct {
	const char *event, *unit;
	uint64_t scale;
} units[] = {
	{ "Ir", "instructions", 1 },
	{ "Dr", "reads", 1 },
	{ "Dw", "writes", 1 },
	{ "Bc", "branches", 1 },
	{ "ns", "nanoseconds", 1 },
	{ "Nanoseconds", "nanoseconds", 1 },
	{ "Microseconds", "microseconds", 1 },
	{ "Milliseconds", "milliseconds", 1 },
	{ "Hits", "samples", 1 },
	{ "Time_(10ns)", "nanoseconds", 10 },
	{ "Time_(\xc2\xb5s)", "microseconds", 1 },
	{ "Memory_(bytes)", "bytes", 1 },
};

static bool declare_unit(struct header *h, struct span event)
{
	h->scale = 1;
	/* Xdebug 2 does not name its units. */
	if (h->is_xdebug && span_is(event, "Time"))
		return collapse_unit(h->c, "microseconds");
	if (h->is_xdebug && span_is(event, "Memory"))
		return collapse_unit(h->c, "bytes");
	for (size_t i = 0; i < COUNT_OF(units); i++) {
		if (!span_is(event, units[i].event))
			continue;
		h->scale = units[i].scale;
		return collapse_unit(h->c, units[i].unit);
	}
	return collapse_unit(h->c, profile_string(&h->c->profile, event));
}

/* "Memory" will do for "Memory_(bytes)", which a shell would need quoted. */
static bool is_chosen(const char *weight, struct span event)
{
	return !weight || (span_take(&event, weight) &&
			   (!event.len || span_starts(event, "_(")));
}

static bool read_events(struct header *h, struct span list)
{
	struct span rest = list, event;

	header_finish(h);
	h->awaits_total = true;
	h->seen = 0;
	for (h->column = 0; span_take_word(&rest, &event); h->column++)
		if (is_chosen(h->c->weight, event))
			return declare_unit(h, event);
	if (!list.len)
		return reader_fail(h->c->in, "\"events:\" names no event");
	return reader_fail(h->c->in,
			   "no event \"%s\"; --weight takes one of %.*s",
			   h->c->weight, SPAN_ARG(list));
}

bool header_cost(const struct header *h, struct span costs, uint64_t *cost)
{
	struct span word;

	*cost = 0;
	for (size_t i = 0; i <= h->column; i++)
		if (!span_take_word(&costs, &word))
			return true;
	/* Cachegrind writes "." for 0. */
	if (span_to_u64(word, cost) || span_is(word, "."))
		return true;
	/* Xdebug 2 has negative costs where memory was freed. */
	if (span_take(&word, "-"))
		return h->is_xdebug && span_is_digits(word);
	return span_take(&word, "0x") && span_take_hex(&word, cost) &&
	       !word.len;
}

/* "summary:" may count more than the lines do, but "totals:" may not. */
static void check_totals(const struct header *h, struct span costs)
{
	uint64_t total;

	if (header_cost(h, costs, &total) && total && total != h->seen)
		reader_caution(h->c->in, "damaged",
			       "the self costs add up to %" PRIu64
			       ", not to the total of %" PRIu64
			       "; lines are missing or damaged",
			       h->seen, total);
}

bool header_read(struct header *h, struct span key, struct span value)
{
	struct span word;

	if (span_is(key, "events"))
		return read_events(h, value);
	if (span_is(key, "positions")) {
		for (h->positions = 0; span_take_word(&value, &word);)
			h->positions++;
	} else if (span_is(key, "creator")) {
		h->is_xdebug = span_starts(value, "xdebug");
		h->ending = h->is_xdebug		      ? "summary"
			    : span_starts(value, "callgrind") ? "totals"
							      : NULL;
	} else if (span_is(key, "desc") && !h->ending &&
		   span_starts(value, "I1 cache:")) {
		h->ending = "summary";
	} else if (span_is(key, "totals") && h->seen) {
		check_totals(h, value);
	}
	if (h->ending && span_is(key, h->ending))
		h->awaits_total = false;
	return true;
}

void header_finish(const struct header *h)
{
	if (h->awaits_total && h->ending)
		reader_caution(
			h->c->in, "incomplete",
			"no \"%s:\" line ends the profile; it is cut short, "
			"and costs and callers are missing",
			h->ending);
}
