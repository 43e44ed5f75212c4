/*
 * The file knows pairs of caller and callee, not stacks. A function with one
 * caller stands on it. One with several stands on the nearest function that all
 * its stacks hold, with a frame between them for the calls that vary. Sharing
 * its cost among the callers would be a guess, unless it calls nothing itself.
 */
#include "dominators.h"

#define GAP "[several callers]"
/* Costs and calls disagree by a little, through rounding and signals. */
#define SLACK_DIVISOR 20

/* What the calls say of one function. */
struct facts {
	uint64_t received, passed_on;
	bool has_caller, has_callee;
	bool has_gap; /* not only its nearest dominator calls it */
	uint32_t node;
};

void graph_deinit(struct graph *graph)
{
	free(graph->functions);
	free(graph->calls);
	map64_deinit(&graph->pairs);
}

uint32_t graph_add_function(struct graph *graph, uint32_t frame)
{
	graph->functions = mem_grow(graph->functions, &graph->function_cap,
				    (size_t)graph->function_count + 1,
				    sizeof *graph->functions);
	graph->functions[graph->function_count] = (struct function){ frame, 0 };
	return graph->function_count++;
}

void graph_add_call(struct graph *graph, uint32_t caller, uint32_t callee,
		    uint64_t cost)
{
	uint64_t pair = (uint64_t)caller << 32 | callee;
	uint32_t index;

	if (!map64_get(&graph->pairs, pair, &index)) {
		index = graph->call_count++;
		map64_set(&graph->pairs, pair, index);
		graph->calls =
			mem_grow(graph->calls, &graph->call_cap,
				 graph->call_count, sizeof *graph->calls);
		graph->calls[index] = (struct call){ caller, callee, 0 };
	}
	graph->calls[index].cost = cost_sum(graph->calls[index].cost, cost);
}

static void add_up_calls(const struct graph *graph, struct facts *facts)
{
	for (uint32_t i = 0; i < graph->call_count; i++) {
		const struct call *call = &graph->calls[i];
		struct facts *from = &facts[call->caller];
		struct facts *to = &facts[call->callee];

		from->passed_on = cost_sum(from->passed_on, call->cost);
		to->received = cost_sum(to->received, call->cost);
		from->has_callee = true;
		to->has_caller |= call->caller != call->callee;
	}
}

/* A function that cost more than its calls did was also entered otherwise. */
static void add_roots(struct graph *graph, const struct facts *facts)
{
	for (uint32_t i = 1; i < graph->function_count; i++) {
		const struct facts *f = &facts[i];
		uint64_t cost =
			cost_sum(graph->functions[i].self, f->passed_on);

		if (!f->has_caller || cost - cost / SLACK_DIVISOR > f->received)
			graph_add_call(graph, GRAPH_TOP, i, 0);
	}
}

/* A call back to a dominator is recursion, and is folded into that one. */
static void find_gaps(const struct graph *graph, const struct dominators *d,
		      struct facts *facts)
{
	for (uint32_t i = 0; i < graph->call_count; i++) {
		const struct call *call = &graph->calls[i];

		if (call->caller != d->nearest[call->callee] &&
		    !dominators_holds(d, call->callee, call->caller))
			facts[call->callee].has_gap = true;
	}
}

static void place_functions(const struct graph *graph,
			    const struct dominators *d, struct facts *facts,
			    struct profile *profile)
{
	uint32_t gap = profile_frame(profile, SPAN(GAP));

	for (uint32_t i = 1; i < graph->function_count; i++) {
		uint32_t at = d->order[i], node = facts[d->nearest[at]].node;

		if (facts[at].has_gap)
			node = profile_child(profile, node, gap);
		facts[at].node = profile_child(profile, node,
					       graph->functions[at].frame);
	}
}

/* The calls to a function that makes none say what it cost under each caller.
 */
static bool add_leaves(struct graph *graph, const struct facts *facts,
		       struct collapse *c)
{
	for (uint32_t i = 0; i < graph->call_count; i++) {
		const struct call *call = &graph->calls[i];
		struct function *leaf = &graph->functions[call->callee];
		const struct facts *f = &facts[call->callee];
		uint64_t cost =
			call->cost < leaf->self ? call->cost : leaf->self;

		if (f->has_callee || !f->has_gap || !cost)
			continue;
		leaf->self -= cost;
		if (!collapse_add(c,
				  profile_child(&c->profile,
						facts[call->caller].node,
						leaf->frame),
				  cost))
			return false;
	}
	return true;
}

bool graph_collapse(struct graph *graph, struct collapse *c)
{
	struct facts *facts = mem_alloc(graph->function_count, sizeof *facts);
	struct dominators d;
	bool ok;

	add_up_calls(graph, facts);
	add_roots(graph, facts);
	dominators_init(&d, graph);
	find_gaps(graph, &d, facts);
	place_functions(graph, &d, facts, &c->profile);
	ok = add_leaves(graph, facts, c);
	for (uint32_t i = 0; ok && i < graph->function_count; i++)
		ok = !graph->functions[i].self ||
		     collapse_add(c, facts[i].node, graph->functions[i].self);
	dominators_deinit(&d);
	free(facts);
	return ok;
}
