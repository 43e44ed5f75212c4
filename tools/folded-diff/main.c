/* folded-diff: compares two profiles, stack by stack or function by function.
 */
#include "changes.h"
#include "closures.h"

#include "lib/cli/share.h"
#include "lib/folded/notes.h"

struct settings {
	bool normalize, strip_hex, match_roots, subtract, report, verbose;
	bool keep_numbers, gate;
	uint64_t gate_share;
	enum per per;
	struct strings paths[SIDES];
	struct table_options table;
};

static const char *set_gate(void *target, const char *value)
{
	struct settings *settings = target;

	settings->gate = true;
	return option_share(&settings->gate_share, value);
}

static const char *set_per(void *target, const char *value)
{
	enum per *per = target;

	*per = strcmp(value, "run") == 0 ? PER_RUN : PER_SECOND;
	return *per == PER_RUN || strcmp(value, "second") == 0
		       ? NULL
		       : "run or second";
}

/* True if `value` is all of a word of the command line, or follows its "=". */
static bool came_from(const char *value, const char *word)
{
	const char *equals = strchr(word, '=');

	return value == word || (equals && value == equals + 1);
}

/*
 * Gives each file to the --before or --after that it follows, as a shell's
 * pattern leaves them. `words` is the command line in its order.
 */
static bool sort_runs(struct runs *runs, const struct settings *s,
		      const struct files *files, const struct strings *words)
{
	size_t next[SIDES] = { 0 }, operand = 0;
	enum side side = SIDES;

	for (size_t i = 0; i < words->len; i++) {
		if (files->given && operand < files->count &&
		    words->at[i] == files->paths[operand]) {
			if (side == SIDES)
				return false;
			runs_add(runs, side, files->paths[operand++]);
			continue;
		}
		side = SIDES;
		for (int j = 0; j < SIDES; j++)
			if (next[j] < s->paths[j].len &&
			    came_from(s->paths[j].at[next[j]], words->at[i])) {
				side = j;
				runs_add(runs, side, s->paths[j].at[next[j]++]);
			}
	}
	return true;
}

static int list_runs(struct runs *runs, const struct settings *s,
		     const struct files *files, const struct strings *words)
{
	if (!s->paths[BEFORE].len && !s->paths[AFTER].len) {
		if (files->count != SIDES)
			return diag_usage(
				"expected two files, BEFORE and AFTER; "
				"for more, give --before and --after");
		runs_add(runs, BEFORE, files->paths[BEFORE]);
		runs_add(runs, AFTER, files->paths[AFTER]);
	} else if (!s->paths[BEFORE].len || !s->paths[AFTER].len) {
		return diag_usage("give both --before and --after, or neither");
	} else if (!sort_runs(runs, s, files, words)) {
		return diag_usage("each file must follow --before, --after or "
				  "another file");
	}
	return runs_check(runs) ? OPTIONS_RUN : STATUS_USAGE;
}

/* Returns OPTIONS_RUN, or the status after a usage error. */
static int check_usage(const struct settings *s)
{
	const struct table_options *table = &s->table;

	if (s->subtract && s->report)
		return diag_usage("give --subtract or --report, not both");
	if (s->normalize && s->per != PER_AUTO)
		return diag_usage("give --normalize or --per, not both");
	if (!s->report &&
	    (table->format != TABLE_TEXT || table->color != TABLE_COLOR_AUTO ||
	     table->has_limit || table->has_width || table->has_sort))
		return diag_usage("--sort, --limit, --format, --color and "
				  "--width need --report");
	return OPTIONS_RUN;
}

/* Reads the runs and joins them as `pair`. */
static bool prepare(struct comparison *c, const struct settings *s)
{
	/* Samples compared with periods would pass any --fail-above. */
	if (!runs_load(&c->runs, s->gate ? FOLDED_UNDAMAGED : 0) ||
	    (s->gate && !s->normalize && !likeness_check_units(&c->runs)))
		return false;
	noise_count_samples(&c->runs);
	c->basis.per = s->subtract && s->per == PER_AUTO ? PER_RUN : s->per;
	c->basis.shares = s->normalize;
	if (!basis_apply(&c->basis, &c->runs))
		return false;
	noise_init(&c->noise, &c->runs);
	pair_align(&c->runs, s->strip_hex);
	if (!s->keep_numbers && !s->subtract)
		closures_match(&c->runs, &c->renumbering);
	return pair_join(&c->pair, &c->runs);
}

/* Keeps with the stacks what a reader of their graph must know. */
static void label(struct profile *pair, struct comparison *c)
{
	double step = (c->noise.step[BEFORE] + c->noise.step[AFTER]) / SIDES;

	if (!c->basis.scaled)
		return;
	pair->recording.rate = 0;
	pair->recording.length = pair->recording.span = 0;
	pair->recording.cut = false;
	/* Scaled weights no longer show what a sample weighs. */
	if (noise_is_known(&c->noise) && step >= 1)
		pair->sampling = (struct sampling){
			.samples = (uint64_t)((double)pair->tree.total / step),
			.weight = pair->tree.total,
		};
	if (c->basis.how.len)
		folded_warn(pair, "compared", "%s", buf_string(&c->basis.how));
}

static int print_stacks(struct comparison *c, const struct settings *s)
{
	struct profile rest;
	int status = STATUS_FAILED;

	label(&c->pair, c);
	if (s->normalize)
		pair_normalize(&c->pair);
	if (!s->subtract)
		return folded_print(&c->pair, FOLDED_META);
	profile_init(&rest);
	if (pair_subtract(&c->pair, &rest))
		status = folded_print(&rest, FOLDED_META);
	profile_deinit(&rest);
	return status;
}

/* What the report for people says itself. */
static void warn(struct comparison *c, const struct settings *s)
{
	const struct buf *notes[MAX_NOTES];
	size_t count = comparison_notes(c, notes);
	bool judges = s->gate || s->report;

	if (c->basis.how.len && (judges || c->basis.scaled))
		diag_warn("c%s", buf_string(&c->basis.how) + 1);
	for (size_t i = 0; i < count; i++)
		diag_warn("%.*s", (int)notes[i]->len, notes[i]->ptr);
	if (!judges || runs_repeat(&c->runs))
		return;
	if (!noise_is_known(&c->noise))
		diag_warn(NOISE_UNKNOWN);
	diag_warn("with " ONE_RUN);
}

/* The report and the gate. `status` is that of any stacks written before. */
static int compare_functions(struct comparison *c, const struct settings *s,
			     int status)
{
	struct changes changes;

	functions_merge(&c->pair);
	changes_init(&changes, c, s->normalize);
	if (s->gate)
		changes_judge(&changes, s->gate_share);
	if (s->report)
		status = changes_report(&changes, &s->table);
	if (s->gate && !changes_pass(&changes))
		status = STATUS_GREW;
	changes_deinit(&changes);
	return status;
}

static int compare(struct comparison *c, const struct settings *s)
{
	bool match = s->match_roots || s->report || s->gate;
	int status = STATUS_OK;

	likeness_init(&c->likeness, &c->pair);
	if (match)
		likeness_match_roots(&c->likeness, &c->pair, &c->pair);
	likeness_explain(&c->likeness, &c->pair, match);
	if (!s->report || !table_is_prose(&s->table))
		warn(c, s);
	if (!s->report)
		status = print_stacks(c, s);
	if (s->report || s->gate)
		status = compare_functions(c, s, status);
	return status;
}

static int run(const struct settings *s, const struct files *files,
	       const struct strings *words)
{
	struct comparison c = { 0 };
	int status = list_runs(&c.runs, s, files, words);

	profile_init(&c.pair);
	if (status == OPTIONS_RUN)
		status = check_usage(s);
	if (status == OPTIONS_RUN)
		status = prepare(&c, s) ? compare(&c, s) : STATUS_FAILED;
	likeness_deinit(&c.likeness);
	buf_deinit(&c.renumbering);
	basis_deinit(&c.basis);
	profile_deinit(&c.pair);
	runs_deinit(&c.runs);
	return status;
}

int main(int argc, char **argv)
{
	struct settings s = { 0 };
	const struct option_row options[] = {
		{ "before", 0, "FILE", "a run of the old version; repeatable",
		  option_strings, &s.paths[BEFORE] },
		{ "after", 0, "FILE", "a run of the new version; repeatable",
		  option_strings, &s.paths[AFTER] },
		{ "per", 0, "run|second",
		  "compare whole runs, or weight per second (default: per "
		  "second where a duration cut a run)",
		  set_per, &s.per },
		{ "normalize", 'n', NULL, "scale BEFORE to the total of AFTER",
		  option_flag, &s.normalize },
		{ "strip-hex", 's', NULL,
		  "replace each 0x number in a name by 0x...", option_flag,
		  &s.strip_hex },
		{ "match-roots", 0, NULL,
		  "compare a renamed process with its old self", option_flag,
		  &s.match_roots },
		{ "keep-numbers", 0, NULL,
		  "do not match lambdas and closures that were renumbered",
		  option_flag, &s.keep_numbers },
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
		  "report N rows, or all with 0 (default: 20 as text, 10 as "
		  "markdown, else "
		  "all)",
		  table_set_limit, &s.table },
		{ "format", 0, "text|tsv|json|markdown",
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
		.summary = "Compare two profiles, or several runs of two "
			   "versions.",
		.options = options,
	};
	struct strings words = { 0 };
	struct files files;
	int status;

	for (int i = 1; i < argc; i++)
		strings_push(&words, argv[i]);
	status = options_parse(&command, argc, argv, &files);
	if (status == OPTIONS_RUN)
		status = run(&s, &files, &words);
	free(words.at);
	free(s.paths[BEFORE].at);
	free(s.paths[AFTER].at);
	return status;
}
