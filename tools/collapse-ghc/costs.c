/* What the text and JSON forms have in common. */
#include "ghc.h"

const char *const weight_names[] = {
	[WEIGHT_TICKS] = "ticks", [WEIGHT_TIME] = "time",
	[WEIGHT_ALLOC] = "alloc", [WEIGHT_ENTRY] = "entry",
	[WEIGHT_BYTES] = "bytes", [WEIGHT_COUNT] = NULL,
};

static const char *const units[] = {
	[WEIGHT_TICKS] = "ticks",
	[WEIGHT_TIME] = "per mille of time",
	[WEIGHT_ALLOC] = "per mille of allocation",
	[WEIGHT_ENTRY] = "entries",
};

bool weight_choose(struct collapse *c, bool has_ticks, enum weight *weight)
{
	*weight = has_ticks ? WEIGHT_TICKS : WEIGHT_TIME;
	for (enum weight i = 0; c->weight && i < WEIGHT_COUNT; i++)
		if (strcmp(c->weight, weight_names[i]) == 0)
			*weight = i;
	if (!has_ticks && (*weight == WEIGHT_TICKS || *weight == WEIGHT_BYTES))
		return reader_fail(c->in,
				   "the report has no %s column; run the "
				   "program with +RTS -P, or use --%s",
				   weight_names[*weight],
				   *weight == WEIGHT_TICKS ? "time" : "alloc");
	c->recording.profiler = "ghc";
	return *weight == WEIGHT_BYTES ? collapse_heap_unit(c, "alloc_space")
				       : collapse_unit(c, units[*weight]);
}

static bool counts_time(enum weight weight)
{
	return weight == WEIGHT_TICKS || weight == WEIGHT_TIME;
}

bool weight_check_ticks(struct collapse *c, enum weight weight, uint64_t ticks)
{
	return ticks || !counts_time(weight) ||
	       reader_fail(c->in, "the run was too short for a single tick; "
				  "run it longer, or use --alloc or --entry");
}

void weight_note_tick(struct collapse *c, uint64_t microseconds)
{
	if (microseconds)
		c->recording.rate = 1e6 / (double)microseconds;
}

uint32_t centre_frame(struct collapse *c, struct buf *scratch,
		      struct span module, struct span label)
{
	scratch->len = 0;
	buf_add(scratch, module);
	buf_char(scratch, '.');
	buf_add(scratch, label);
	return profile_frame(&c->profile, buf_span(scratch));
}

/* True for the built-in IDLE cost centre, which is a child of MAIN. */
static bool is_idle(const struct profile *profile, uint32_t node)
{
	const struct node *nodes = profile->tree.nodes;

	return nodes[nodes[node].parent].parent == PROFILE_ROOT &&
	       span_is(profile_name(profile, nodes[node].frame), "IDLE.IDLE");
}

bool centre_add(struct collapse *c, uint32_t node, enum weight weight,
		uint64_t cost, uint64_t ticks)
{
	if (!cost)
		return true;
	if (counts_time(weight) && !c->idle && is_idle(&c->profile, node)) {
		collapse_leave_out(c, COLLAPSE_IDLE, ticks);
		return true;
	}
	if (weight == WEIGHT_TICKS)
		return collapse_add_samples(c, node, cost, cost);
	return collapse_add(c, node, cost);
}
