#include "lib/annotate/listing.h"

void listing_init(struct listing *listing, const struct lines *lines)
{
	*listing = (struct listing){
		.lines = lines,
		.of_line = mem_alloc(lines->count, sizeof(struct tally)),
		.of_part = mem_alloc(lines->part_count, sizeof(struct tally)),
		.visits = mem_alloc(lines->profile->tree.node_count,
				    sizeof *listing->visits),
	};
}

void listing_deinit(struct listing *listing)
{
	free(listing->of_line);
	free(listing->of_part);
	free(listing->visits);
	ids_deinit(&listing->order);
}

static void clear(struct listing *listing)
{
	for (size_t i = 0; i < listing->order.len; i++) {
		uint32_t line = listing->order.at[i];

		listing->of_line[line] = (struct tally){ 0 };
		listing->of_part[listing->lines->at[line].part] =
			(struct tally){ 0 };
	}
	listing->order.len = 0;
	listing->whole = (struct tally){ 0 };
	listing->visit++;
}

static void count_call(struct listing *listing, const uint64_t *weights,
		       uint32_t at)
{
	const struct line_call *call = &listing->lines->calls[at];
	uint32_t part = listing->lines->at[call->line].part;

	listing->visits[at] = listing->visit;
	if (weights[call->end] == weights[at])
		return;
	if (!listing->of_line[call->line].until)
		ids_push(&listing->order, call->line);
	tally_add(&listing->of_line[call->line], weights, at, call->end);
	tally_add(&listing->of_part[part], weights, at, call->end);
	if (call->function == listing->function)
		tally_add(&listing->whole, weights, at, call->end);
}

/*
 * Visits the function's calls and those inlined into them, in depth-first
 * order. It steps over other subtrees, but for the function's calls in them.
 */
static void count_calls(struct listing *listing, const uint64_t *weights)
{
	const struct lines *lines = listing->lines;
	uint32_t count = lines->profile->tree.node_count;
	uint32_t next = lines->starts[listing->function];
	uint32_t last = lines->starts[listing->function + 1];
	struct ids resume = { 0 }; /* where subtrees stepped into end */

	for (uint32_t at = next < last ? lines->by_function[next] : count;
	     at < count;) {
		const struct line_call *call = &lines->calls[at];
		bool own = call->function == listing->function;
		bool called = listing->visits[call->parent] == listing->visit;

		if (own || (called && call->inlined)) {
			next += own;
			count_call(listing, weights, at++);
			continue;
		}
		while (resume.len && resume.at[resume.len - 1] <= at)
			resume.len--;
		if (called)
			ids_push(&resume, call->end);
		at = next < last ? lines->by_function[next] : count;
		if (resume.len && resume.at[resume.len - 1] < at)
			at = resume.at[resume.len - 1];
	}
	ids_deinit(&resume);
}

static int by_part_and_number(uint32_t a, uint32_t b, void *arg)
{
	const struct listing *listing = arg;
	const struct lines *lines = listing->lines;
	struct code_line x = lines->at[a], y = lines->at[b];
	struct part p = lines->parts[x.part], q = lines->parts[y.part];
	struct sum m = listing->of_part[x.part].sum;
	struct sum n = listing->of_part[y.part].sum;

	if (x.part == y.part)
		return x.number < y.number ? -1 : 1;
	if ((p.function == listing->function) !=
	    (q.function == listing->function))
		return p.function == listing->function ? -1 : 1;
	if (m.total != n.total)
		return m.total > n.total ? -1 : 1;
	/* Of two that weigh the same, the caller has less of its own. */
	if (m.self != n.self)
		return m.self < n.self ? -1 : 1;
	if (p.function != q.function)
		return span_compare(strtab_get(&lines->functions, p.function),
				    strtab_get(&lines->functions, q.function));
	return span_compare(strtab_get(&lines->files, p.file),
			    strtab_get(&lines->files, q.file));
}

void listing_weigh(struct listing *listing, uint32_t function,
		   const uint64_t *weights)
{
	clear(listing);
	listing->function = function;
	count_calls(listing, weights);
	ids_sort(listing->order.at, listing->order.len, by_part_and_number,
		 listing);
}
