/* The source of the chosen functions. */
#include "annotate.h"

static struct sum *sum_functions(const struct lines *lines)
{
	const struct tree *tree = &lines->profile->tree;
	uint32_t *keys = mem_alloc(tree->node_count, sizeof *keys);
	struct sum *sums;

	for (uint32_t i = 1; i < tree->node_count; i++)
		keys[i] = lines_function(lines, tree->nodes[i].frame);
	sums = functions_sum(lines->profile, keys, lines->functions.count, 0);
	free(keys);
	return sums;
}

/* For each function, whether a source file is known. The caller frees it. */
static bool *find_located(const struct lines *lines)
{
	bool *located = mem_alloc(lines->functions.count, sizeof *located);

	for (uint32_t i = 0; i < lines->part_count; i++)
		located[lines->parts[i].function] |= lines->parts[i].file != 0;
	return located;
}

static int report_no_lines(const struct lines *lines, uint32_t function)
{
	struct span name = strtab_get(&lines->functions, function);

	if (lines->profile->module_count < 2)
		diag_error("the profile has names only, and no addresses or "
			   "lines; give the recording itself, or a portable "
			   "profile");
	else
		diag_error("no source lines are known for %.*s: they need the "
			   "recorded binary, built with -g, and "
			   "llvm-symbolizer; --asm needs only the binary",
			   SPAN_ARG(name));
	return STATUS_FAILED;
}

static int print_functions(const struct lines *lines, struct settings *s,
			   const struct ids *chosen, size_t more)
{
	struct page page = { lines->profile, lines->profile->tree.total,
			     .count = 0 };
	bool *listed = mem_alloc(lines->functions.count, sizeof *listed);
	struct listing listing;
	struct sources sources;
	int status;

	listing_init(&listing, lines);
	sources_init(&sources, lines, &s->source, &s->files);
	for (size_t i = 0; i < chosen->len; i++)
		listed[chosen->at[i]] = true;
	for (size_t i = 0; i < chosen->len; i++) {
		if (i)
			page_add(&page,
				 (struct page_row){ .kind = PAGE_BLANK });
		listing_weigh(&listing, chosen->at[i], lines->weights);
		page_add_listing(&page, &listing, &sources, &s->page, listed);
	}
	status = print_page(&page, s, more);
	sources_report(&sources);
	page_deinit(&page);
	sources_deinit(&sources);
	listing_deinit(&listing);
	free(listed);
	return status;
}

static int list_chosen(const struct lines *lines, struct settings *s,
		       const struct sum *sums, struct ids *chosen)
{
	bool *located = find_located(lines), any = false;
	size_t more;

	for (size_t i = 0; i < chosen->len; i++)
		any |= located[chosen->at[i]];
	free(located);
	more = choose_hottest(s, chosen, sums, lines->functions.strings);
	return any ? print_functions(lines, s, chosen, more)
		   : report_no_lines(lines, chosen->at[0]);
}

int list_source(const struct profile *profile, struct settings *s)
{
	struct ids chosen = { 0 };
	struct lines lines;
	struct sum *sums;
	int status;

	lines_init(&lines, profile);
	sums = sum_functions(&lines);
	for (uint32_t i = 0; i < lines.functions.count; i++)
		if (sums[i].total &&
		    choose_name(s, strtab_get(&lines.functions, i)))
			ids_push(&chosen, i);
	if (!pattern_check(&s->pattern, "PATTERN"))
		status = STATUS_FAILED;
	else if (!chosen.len)
		status = choose_nothing(s);
	else
		status = list_chosen(&lines, s, sums, &chosen);
	ids_deinit(&chosen);
	free(sums);
	lines_deinit(&lines);
	return status;
}
