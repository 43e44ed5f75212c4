#include "chart.h"

#include "lib/base/buf.h"

/* Fewer lines may well be in order by chance. */
#define EVIDENCE 10

bool chart_is_sorted(const struct profile *profile)
{
	const struct tree *tree = &profile->tree;
	bool sorted = tree->sample_count >= EVIDENCE;
	struct buf texts[2] = { 0 };
	struct ids frames = { 0 };

	for (size_t i = 0; sorted && i < tree->sample_count; i++) {
		struct buf *text = &texts[i % 2], *last = &texts[1 - i % 2];

		profile_stack(profile, tree->samples[i].node, &frames);
		text->len = 0;
		for (size_t j = 0; j < frames.len; j++) {
			if (j)
				buf_char(text, ';');
			buf_add(text, profile_name(profile, frames.at[j]));
		}
		sorted = span_compare(buf_span(last), buf_span(text)) < 0;
	}
	buf_deinit(&texts[0]);
	buf_deinit(&texts[1]);
	ids_deinit(&frames);
	return sorted;
}
