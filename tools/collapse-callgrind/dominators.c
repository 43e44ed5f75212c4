/* The algorithm of Lengauer and Tarjan, with path compression. */
#include "dominators.h"

#define NONE PROFILE_NONE

/* The calls of each function, or those to it, as linked lists. */
struct lists {
	uint32_t *head, *next;
};

/* All but `number` are indexed by the order of a depth-first search. */
struct search {
	uint32_t *number, *parent, *semi, *ancestor, *best, *nearest;
	uint32_t count;
	struct ids path;
};

static uint32_t *empty_array(size_t count)
{
	uint32_t *array = mem_resize(NULL, count + 1, sizeof *array);

	return memset(array, 0xff, (count + 1) * sizeof *array);
}

static struct lists list_calls(const struct graph *graph, bool by_callee)
{
	struct lists lists = { empty_array(graph->function_count),
			       empty_array(graph->call_count) };

	for (uint32_t i = 0; i < graph->call_count; i++) {
		const struct call *call = &graph->calls[i];
		uint32_t *head =
			&lists.head[by_callee ? call->callee : call->caller];

		lists.next[i] = *head;
		*head = i;
	}
	return lists;
}

/* Numbers what can be reached from a function that GRAPH_TOP calls. */
static void visit(struct search *s, uint32_t *order, const struct graph *graph,
		  struct lists *calls, uint32_t at)
{
	uint32_t from = 0;

	for (;;) {
		uint32_t call = calls->head[at];

		if (s->number[at] == NONE) {
			s->parent[s->count] = from;
			order[s->count] = at;
			s->number[at] = s->count++;
		}
		if (call != NONE) {
			calls->head[at] = calls->next[call];
			from = s->number[at];
			if (s->number[graph->calls[call].callee] == NONE)
				at = graph->calls[call].callee;
		} else if (at == GRAPH_TOP) {
			return;
		} else {
			at = order[s->parent[s->number[at]]];
		}
	}
}

static void number_functions(struct search *s, uint32_t *order,
			     struct graph *graph)
{
	struct lists calls = list_calls(graph, false);

	visit(s, order, graph, &calls, GRAPH_TOP);
	for (uint32_t i = 0; i < graph->function_count; i++) {
		if (s->number[i] != NONE)
			continue;
		graph_add_call(graph, GRAPH_TOP, i, 0);
		visit(s, order, graph, &calls, i);
	}
	free(calls.head);
	free(calls.next);
}

/* The ancestor of `v`, among those linked so far, with the least `semi`. */
static uint32_t evaluate(struct search *s, uint32_t v)
{
	if (s->ancestor[v] == NONE)
		return v;
	for (uint32_t u = v; s->ancestor[s->ancestor[u]] != NONE;
	     u = s->ancestor[u])
		ids_push(&s->path, u);
	while (s->path.len) {
		uint32_t u = s->path.at[--s->path.len], above = s->ancestor[u];

		if (s->semi[s->best[above]] < s->semi[s->best[u]])
			s->best[u] = s->best[above];
		s->ancestor[u] = s->ancestor[above];
	}
	return s->best[v];
}

static void find_nearest(struct search *s, const uint32_t *order,
			 const struct graph *graph)
{
	struct lists callers = list_calls(graph, true);
	struct lists waiting = { empty_array(s->count), empty_array(s->count) };

	for (uint32_t v = 0; v < s->count; v++)
		s->semi[v] = s->best[v] = v;
	for (uint32_t w = s->count - 1; w > 0; w--) {
		uint32_t parent = s->parent[w];

		for (uint32_t i = callers.head[order[w]]; i != NONE;
		     i = callers.next[i]) {
			uint32_t u =
				evaluate(s, s->number[graph->calls[i].caller]);

			if (s->semi[u] < s->semi[w])
				s->semi[w] = s->semi[u];
		}
		waiting.next[w] = waiting.head[s->semi[w]];
		waiting.head[s->semi[w]] = w;
		s->ancestor[w] = parent;
		for (uint32_t v = waiting.head[parent]; v != NONE;
		     v = waiting.next[v]) {
			uint32_t u = evaluate(s, v);

			s->nearest[v] = s->semi[u] < s->semi[v] ? u : parent;
		}
		waiting.head[parent] = NONE;
	}
	s->nearest[0] = 0;
	for (uint32_t w = 1; w < s->count; w++)
		if (s->nearest[w] != s->semi[w])
			s->nearest[w] = s->nearest[s->nearest[w]];
	free(callers.head);
	free(callers.next);
	free(waiting.head);
	free(waiting.next);
}

static void measure_subtrees(struct dominators *d, uint32_t count)
{
	uint32_t *used = mem_alloc(count, sizeof *used);

	for (uint32_t i = 0; i < count; i++)
		d->size[i] = 1;
	for (uint32_t i = count - 1; i > 0; i--)
		d->size[d->nearest[d->order[i]]] += d->size[d->order[i]];
	d->first[GRAPH_TOP] = 0;
	for (uint32_t i = 1; i < count; i++) {
		uint32_t at = d->order[i], above = d->nearest[at];

		d->first[at] = d->first[above] + 1 + used[above];
		used[above] += d->size[at];
	}
	free(used);
}

void dominators_init(struct dominators *d, struct graph *graph)
{
	uint32_t count = graph->function_count;
	struct search s = { 0 };
	uint32_t **arrays[] = { &s.number,   &s.parent, &s.semi,
				&s.ancestor, &s.best,	&s.nearest };

	*d = (struct dominators){ empty_array(count), empty_array(count),
				  empty_array(count), empty_array(count) };
	for (size_t i = 0; i < COUNT_OF(arrays); i++)
		*arrays[i] = empty_array(count);
	number_functions(&s, d->order, graph);
	find_nearest(&s, d->order, graph);
	for (uint32_t i = 0; i < count; i++)
		d->nearest[d->order[i]] = d->order[s.nearest[i]];
	measure_subtrees(d, count);
	for (size_t i = 0; i < COUNT_OF(arrays); i++)
		free(*arrays[i]);
	ids_deinit(&s.path);
}

void dominators_deinit(struct dominators *d)
{
	free(d->order);
	free(d->nearest);
	free(d->first);
	free(d->size);
}
