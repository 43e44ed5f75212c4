/* folded-diff: compares two profiles, stack by stack or function by function.
 */
#include "changes.h"

#include "lib/cli/share.h"
#include "lib/folded/folded.h"

struct settings {
	bool normalize, strip_hex, match_roots, subtract, report, verbose;
	bool gate;
	uint64_t gate_share;
	struct table_options table;
};

static const char *set_gate(void *target, const char *value)
{
	struct settings *settings = target;

	settings->gate = true;
	return option_share(&settings->gate_share, value);
}

/* Returns OPTIONS_RUN, or the status after a usage error. */
static int check_usage(const struct settings *s, const struct files *files)
{
	const struct table_options *table = &s->table;

	if (files->count != SIDES)
		return diag_usage("expected two files, BEFORE and AFTER");
	if (strcmp(files->paths[BEFORE], "-") == 0 &&
	    strcmp(files->paths[AFTER], "-") == 0)
		return diag_usage("only one file can be standard input");
	if (s->subtract && s->report)
		return diag_usage("give --subtract or --report, not both");
	if (!s->report &&
	    (table->format != TABLE_TEXT || table->color != TABLE_COLOR_AUTO ||
	     table->has_limit || table->has_width || table->has_sort))
		return diag_usage("--sort, --limit, --format, --color and "
				  "--width need --report");
	return OPTIONS_RUN;
}

/* Reading ends with the differential profile in sides[AFTER]. */
static bool read_pair(struct profile sides[SIDES], struct noise *noise,
		      const struct settings *s, const struct files *files)
{
	for (int side = 0; side < SIDES; side++) {
		struct files one = { &files->paths[side], 1, true };

		if (!folded_read_files(&sides[side], &one,
				       s->gate ? FOLDED_UNDAMAGED : 0))
			return false;
	}
	if (!pair_agree(sides))
		return false;
	/* Samples compared with periods would pass any --fail-above. */
	if (s->gate && !s->normalize && !likeness_check_units(sides))
		return false;
	noise_init(noise, sides);
	pair_align(sides, s->strip_hex);
	pair_join(sides);
	return true;
}

static int print_stacks(struct profile *pair, const struct settings *s)
{
	struct profile rest;
	int status = STATUS_FAILED;

	if (s->normalize)
		pair_normalize(pair);
	if (!s->subtract)
		return folded_print(pair, FOLDED_META);
	profile_init(&rest);
	if (pair_subtract(pair, &rest))
		status = folded_print(&rest, FOLDED_META);
	profile_deinit(&rest);
	return status;
}

static void warn(struct likeness *likeness, const struct noise *noise,
		 const struct settings *s)
{
	for (size_t i = 0; i < LIKENESS_NOTES; i++)
		if (likeness->notes[i].len)
			diag_warn("%s", buf_string(&likeness->notes[i]));
	if ((s->gate || s->report) && !noise_is_known(noise))
		diag_warn(NOISE_UNKNOWN);
}

/* The report and the gate. `status` is that of any stacks written before. */
static int compare_functions(struct profile *pair,
			     const struct likeness *likeness,
			     const struct noise *noise,
			     const struct settings *s, int status)
{
	struct changes changes;

	functions_merge(pair);
	changes_init(&changes, pair, noise, s->normalize);
	if (s->report)
		status = changes_report(&changes, likeness, &s->table);
	if (s->gate && !changes_pass(&changes, s->gate_share))
		status = STATUS_GREW;
	changes_deinit(&changes);
	return status;
}

static int compare(struct profile *pair, const struct noise *noise,
		   const struct settings *s)
{
	bool match = s->match_roots || s->report || s->gate;
	struct likeness likeness;
	int status = STATUS_OK;

	likeness_init(&likeness, pair);
	if (match)
		likeness_match_roots(&likeness, pair);
	likeness_explain(&likeness, pair, match);
	/* The text report prints these notes itself. */
	if (!s->report || s->table.format != TABLE_TEXT)
		warn(&likeness, noise, s);
	if (!s->report)
		status = print_stacks(pair, s);
	if (s->report || s->gate)
		status = compare_functions(pair, &likeness, noise, s, status);
	likeness_deinit(&likeness);
	return status;
}

static int run(const struct settings *s, const struct files *files)
{
	struct profile sides[SIDES];
	struct noise noise;
	int status = STATUS_FAILED;

	profile_init(&sides[BEFORE]);
	profile_init(&sides[AFTER]);
	if (read_pair(sides, &noise, s, files))
		status = compare(&sides[AFTER], &noise, s);
	profile_deinit(&sides[AFTER]);
	profile_deinit(&sides[BEFORE]);
	return status;
}

int main(int argc, char **argv)
{
	struct settings s = { 0 };
	const struct option_row options[] = {
		{ "normalize", 'n', NULL, "scale BEFORE to the total of AFTER",
		  option_flag, &s.normalize },
		{ "strip-hex", 's', NULL,
		  "replace each 0x number in a name by 0x...", option_flag,
		  &s.strip_hex },
		{ "match-roots", 0, NULL,
		  "compare a renamed process with its old self", option_flag,
		  &s.match_roots },
		{ "subtract", 0, NULL,
		  "write AFTER less BEFORE, with one count", option_flag,
		  &s.subtract },
		{ "report", 0, NULL, "list the functions that changed most",
		  option_flag, &s.report },
		{ "fail-above", 0, "PCT",
		  "exit 3 if a function's total grew by more than PCT percent "
		  "of BEFORE and more than noise",
		  set_gate, &s },
		{ "sort", 0, "self|total",
		  "the weight to report (default: self)", table_set_sort,
		  &s.table },
		{ "limit", 0, "N",
		  "report N rows, or all with 0 (default: 20 as text, else "
		  "all)",
		  table_set_limit, &s.table },
		{ "format", 0, "text|tsv|json",
		  "the report's format (default: text)", table_set_format,
		  &s.table },
		{ "color", 0, "auto|always|never",
		  "when to colour (default: on a terminal)", table_set_color,
		  &s.table },
		{ "width", 0, "N",
		  "fit N columns, not the terminal; 0 keeps names whole",
		  table_set_width, &s.table },
		{ "verbose", 'v', NULL,
		  "no effect; inferno-diff-folded accepts it", option_flag,
		  &s.verbose },
		{ 0 },
	};
	const struct command command = {
		.name = "folded-diff",
		.operands = "BEFORE AFTER",
		.summary = "Compare two files of folded stacks.",
		.options = options,
	};
	struct files files;
	int status = options_parse(&command, argc, argv, &files);

	if (status == OPTIONS_RUN)
		status = check_usage(&s, &files);
	return status == OPTIONS_RUN ? run(&s, &files) : status;
}
