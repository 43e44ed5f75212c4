/* folded-top: the hottest functions and paths of folded stacks. */
#include "view.h"

#include "lib/folded/folded.h"
#include "lib/profile/pattern.h"

struct settings {
	struct table_options table;
	struct pattern callers, callees;
	bool tree, occurrences;
};

static int show(struct profile *profile, struct settings *s)
{
	struct pattern *pattern = s->callers.text ? &s->callers : &s->callees;
	struct view view = {
		.profile = profile,
		.options = &s->table,
		.tree = s->tree,
		.occurrences = s->occurrences,
		.pattern = pattern->text,
	};
	bool *matches = NULL, ok;
	int status;

	functions_merge(profile);
	if (pattern->text) {
		view.relation = s->callers.text ? CALLERS : CALLEES;
		view.matches = matches = pattern_match_frames(pattern, profile);
	}
	ok = pattern_check(pattern, s->callers.text ? "callers" : "callees") &&
	     view_matches(&view);
	if (ok && s->tree)
		view_tree(&view);
	else if (ok)
		ok = view_flat(&view);
	status = ok ? view_print(&view) : STATUS_FAILED;
	view_deinit(&view);
	free(matches);
	return status;
}

static int run(struct settings *s, const struct files *files)
{
	struct profile profile;
	int status = STATUS_FAILED;

	if (s->callers.text && s->callees.text)
		return diag_usage("give --callers or --callees, not both");
	if (s->tree && s->occurrences)
		return diag_usage("--tree shows each occurrence apart, so it "
				  "does not take --occurrences");
	if (s->tree && s->table.has_sort && !s->table.by_total)
		return diag_usage("--tree is always sorted by total");
	if (!s->table.has_sort)
		s->table.by_total =
			s->tree || s->callers.text || s->callees.text;
	profile_init(&profile);
	if (folded_read_files(&profile, files, FOLDED_PAIRS))
		status = show(&profile, s);
	profile_deinit(&profile);
	return status;
}

int main(int argc, char **argv)
{
	struct settings s = { 0 };
	const struct option_row options[] = {
		{ "limit", 'n', "N",
		  "show N rows, or all with 0 (default: 20 as text, else all)",
		  table_set_limit, &s.table },
		{ "sort", 0, "self|total", "the order (default: self)",
		  table_set_sort, &s.table },
		{ "callers", 0, "RE", "show what calls the matching functions",
		  option_pattern, &s.callers },
		{ "callees", 0, "RE", "show what the matching functions call",
		  option_pattern, &s.callees },
		{ "tree", 0, NULL, "show the hot paths as a tree", option_flag,
		  &s.tree },
		{ "occurrences", 0, NULL,
		  "count a recursive function each time that it appears",
		  option_flag, &s.occurrences },
		{ "format", 0, "text|tsv|json", "the format (default: text)",
		  table_set_format, &s.table },
		{ "color", 0, "auto|always|never",
		  "when to colour (default: on a terminal)", table_set_color,
		  &s.table },
		{ "width", 0, "N",
		  "fit N columns, not the terminal; 0 keeps names whole",
		  table_set_width, &s.table },
		{ 0 },
	};
	const struct command command = {
		.name = "folded-top",
		.summary = "List the hottest functions of folded stacks.",
		.options = options,
	};
	struct files files;
	int status = options_parse(&command, argc, argv, &files);

	if (status == OPTIONS_RUN)
		status = run(&s, &files);
	pattern_deinit(&s.callers);
	pattern_deinit(&s.callees);
	return status;
}
