#include "chart.h"

#include "lib/base/buf.h"

/* Fewer lines may well be in order by chance, unless a stack repeats. */
#define EVIDENCE 10

/* Most locales sort by letters and digits alone, in either case. */
static void add_name(struct buf *text, struct span name, bool as_locale)
{
	for (size_t i = 0; as_locale && i < name.len; i++)
		if (char_is_alpha(name.ptr[i]) || char_is_digit(name.ptr[i]))
			buf_char(text, (char)(name.ptr[i] | 0x20));
	if (as_locale)
		return;
	if (text->len)
		buf_char(text, ';');
	buf_add(text, name);
}

/*
 * sort(1) compares the counts too, so a stack and those that start with it may
 * come in either order.
 */
static bool is_ascending(const struct profile *profile, bool as_locale)
{
	const struct tree *tree = &profile->tree;
	struct buf texts[2] = { 0 };
	struct ids frames = { 0 };
	bool sorted = true;

	for (size_t i = 0; sorted && i < tree->sample_count; i++) {
		struct buf *text = &texts[i % 2], *last = &texts[1 - i % 2];

		profile_stack(profile, tree->samples[i].node, &frames);
		text->len = 0;
		for (size_t j = 0; j < frames.len; j++)
			add_name(text, profile_name(profile, frames.at[j]),
				 as_locale);
		sorted = span_compare(span_head(buf_span(last), text->len),
				      buf_span(text)) <= 0;
	}
	buf_deinit(&texts[0]);
	buf_deinit(&texts[1]);
	ids_deinit(&frames);
	return sorted;
}

bool chart_is_sorted(const struct profile *profile)
{
	const struct tree *tree = &profile->tree;
	bool *seen = mem_alloc(tree->node_count, sizeof *seen);
	size_t stacks = 0, i;

	/* A stack that comes back after another shows a real time line. */
	for (i = 0; i < tree->sample_count; i++) {
		uint32_t node = tree->samples[i].node;

		if (seen[node] && node != tree->samples[i - 1].node)
			break;
		stacks += !seen[node];
		seen[node] = true;
	}
	free(seen);
	return i == tree->sample_count && stacks > 1 &&
	       (stacks >= EVIDENCE || stacks < tree->sample_count) &&
	       (is_ascending(profile, false) || is_ascending(profile, true));
}
