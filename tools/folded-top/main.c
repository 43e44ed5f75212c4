/* folded-top: the hottest functions and paths of folded stacks. */
#include "threads.h"
#include "view.h"

#include "lib/load/load.h"
#include "lib/load/selection.h"
#include "lib/profile/code.h"
#include "lib/profile/times.h"

struct settings {
	struct table_options table;
	struct pattern callers, callees;
	struct selection selection;
	bool tree, occurrences, own, threads;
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

	if (s->own)
		profile_keep_own(profile);
	profile_drop_locations(profile);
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

static bool load(struct profile *profile, struct settings *s,
		 const struct files *files)
{
	bool times = s->threads || selection_given(&s->selection);

	if (!load_files(profile, files,
			FOLDED_PAIRS | (times ? LOAD_TIMES : 0) |
				(s->own ? LOAD_LINES : 0)) ||
	    (s->threads && !selection_need_times(profile, "--threads")) ||
	    !selection_apply(&s->selection, profile))
		return false;
	if (times && !s->threads)
		profile_drop_times(profile);
	return true;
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
	if (s->threads && (s->callers.text || s->callees.text || s->tree ||
			   s->occurrences || s->own || s->table.has_sort))
		return diag_usage(
			"--threads lists no functions, so it does not "
			"take the options that choose or sort them");
	if (!selection_check(&s->selection))
		return STATUS_USAGE;
	if (!s->table.has_sort)
		s->table.by_total =
			s->tree || s->callers.text || s->callees.text;
	profile_init(&profile);
	if (load(&profile, s, files))
		status = s->threads ? threads_print(&profile, &s->table)
				    : show(&profile, s);
	profile_deinit(&profile);
	return status;
}

int main(int argc, char **argv)
{
	struct settings s = { .selection = SELECTION_ALL };
	const struct option_row options[] = {
		{ "limit", 'n', "N",
		  "show N rows, or all with 0 (default: 20 as text, 10 as "
		  "markdown, else all)",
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
		{ "own", 0, NULL,
		  "give the weight of library code to your nearest function",
		  option_flag, &s.own },
		{ "threads", 0, NULL,
		  "list the threads, with their activity over time",
		  option_flag, &s.threads },
		SELECTION_OPTIONS(&s.selection),
		{ "format", 0, "text|tsv|json|markdown",
		  "the format (default: text)", table_set_format, &s.table },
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
		.summary = "List the hottest functions of a profile.",
		.options = options,
	};
	struct files files;
	int status = options_parse(&command, argc, argv, &files);

	if (status == OPTIONS_RUN)
		status = run(&s, &files);
	pattern_deinit(&s.callers);
	pattern_deinit(&s.callees);
	selection_deinit(&s.selection);
	return status;
}
