/* Which functions to list, and in what order. */
#include "annotate.h"

#include "lib/names/names.h"

/* A pasted name such as "main.(*T).run" does not match itself as a pattern. */
bool choose_name(struct settings *s, struct span name)
{
	return span_is(name, s->wanted) ||
	       span_is(name_unmarked(name), s->wanted) ||
	       (s->pattern.text &&
		pattern_match(&s->pattern, name_unmarked(name)));
}

int choose_nothing(struct settings *s)
{
	if (!s->pattern.text)
		return diag_usage(
			"'%.200s': expected a function's name or %s", s->wanted,
			pattern_compile(&s->pattern, span_of(s->wanted)));
	diag_error("no function matches '%.200s'; folded-top lists them",
		   s->wanted);
	return STATUS_FAILED;
}

struct ranking {
	const char *wanted;
	const struct sum *sums;
	const struct span *names;
};

static int by_heat(uint32_t a, uint32_t b, void *arg)
{
	const struct ranking *r = arg;
	bool exact = span_is(r->names[a], r->wanted);

	if (exact != span_is(r->names[b], r->wanted))
		return exact ? -1 : 1;
	if (r->sums[a].self != r->sums[b].self)
		return r->sums[a].self > r->sums[b].self ? -1 : 1;
	if (r->sums[a].total != r->sums[b].total)
		return r->sums[a].total > r->sums[b].total ? -1 : 1;
	return span_compare(r->names[a], r->names[b]);
}

size_t choose_hottest(const struct settings *s, struct ids *chosen,
		      const struct sum *sums, const struct span *names)
{
	struct ranking ranking = { s->wanted, sums, names };
	size_t count = chosen->len;

	ids_sort(chosen->at, count, by_heat, &ranking);
	chosen->len = table_limit(&s->table, count);
	return count - chosen->len;
}
