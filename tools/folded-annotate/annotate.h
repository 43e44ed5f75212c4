/* What the parts of folded-annotate share. Each job returns the exit status. */
#pragma once

#include "lib/annotate/page.h"
#include "lib/profile/pattern.h"
#include "lib/resolve/resolve.h"
#include "lib/view/table.h"

struct settings {
	struct files files;
	const char *wanted;	/* the PATTERN operand */
	struct pattern pattern; /* empty if that is no regular expression */
	struct table_options table;
	struct page_options page;
	struct source_options source;
	struct resolve_options naming;
	const char *objdump;
	bool has_context, has_min_share;
};

/* These take a profile with lines. */
int list_source(const struct profile *profile, struct settings *s);
/* These take one whose tags are as they were read. */
int list_instructions(const struct profile *profile, struct settings *s);
int embed_source(struct profile *profile, struct settings *s);

/* Whether the user asked for the function of this name. */
bool choose_name(struct settings *s, struct span name);
/* Reports that nothing matched, and returns the exit status. */
int choose_nothing(struct settings *s);
/*
 * Sorts `chosen`, hottest first, and cuts it to the limit. `sums` and `names`
 * are indexed by its members. Returns how many were cut.
 */
size_t choose_hottest(const struct settings *s, struct ids *chosen,
		      const struct sum *sums, const struct span *names);

/* Writes the page, and says how many matching functions are not on it. */
int print_page(struct page *page, const struct settings *s, size_t more);
