/* folded-annotate: a function's source or instructions, with their shares. */
#include "annotate.h"

#include "lib/load/load.h"
#include "lib/os/os.h"

#define MAX_CONTEXT 100000

enum mode {
	SOURCE,
	INSTRUCTIONS,
	EMBED,
};

static const char *set_context(void *target, const char *value)
{
	struct settings *s = target;

	s->has_context = true;
	if (option_u64(&s->page.context, value) ||
	    s->page.context > MAX_CONTEXT)
		return "a number of lines, up to 100000";
	return NULL;
}

static const char *set_min_share(void *target, const char *value)
{
	struct settings *s = target;

	s->has_min_share = true;
	return option_share(&s->page.min_share, value);
}

static const char *set_format(void *target, const char *value)
{
	if (strcmp(value, "text") != 0 && strcmp(value, "tsv") != 0)
		return "text or tsv";
	return table_set_format(target, value);
}

/* Takes the first operand. Returns OPTIONS_RUN, or the exit status. */
static int take_pattern(struct settings *s)
{
	static const char *const standard_input[] = { "-" };

	if (!s->files.given || !*s->files.paths[0])
		return diag_usage("give a pattern for the functions to list, "
				  "or . for the hottest");
	s->wanted = *s->files.paths++;
	if (!--s->files.count && os_is_terminal(OS_STDIN))
		return diag_usage("give a pattern, and then a recording");
	if (!s->files.count)
		s->files = (struct files){ standard_input, 1, false };
	pattern_compile(&s->pattern, span_of(s->wanted));
	return OPTIONS_RUN;
}

static int run(struct settings *s, enum mode mode)
{
	static const unsigned flags[] = {
		[SOURCE] = LOAD_LINES,
		[INSTRUCTIONS] = LOAD_UNNAMED | LOAD_ADDRESSES,
		[EMBED] = LOAD_LINES | LOAD_KEEP_TAGS | FOLDED_FOLLOW_ORDER,
	};
	int status = mode == EMBED ? OPTIONS_RUN : take_pattern(s);
	struct profile profile;

	if (status != OPTIONS_RUN)
		return status;
	if (!locate_check_options(&s->source) ||
	    !resolve_check_options(&s->naming))
		return STATUS_FAILED;
	if (s->table.format == TABLE_TSV && !s->has_min_share)
		set_min_share(s, "0");
	profile_init(&profile);
	if (!load_files_with(&profile, &s->files, flags[mode] | FOLDED_PAIRS,
			     &s->naming))
		status = STATUS_FAILED;
	else if (mode == EMBED)
		status = embed_source(&profile, s);
	else if (mode == INSTRUCTIONS)
		status = list_instructions(&profile, s);
	else
		status = list_source(&profile, s);
	profile_deinit(&profile);
	return status;
}

int main(int argc, char **argv)
{
	struct settings s = { .page = PAGE_DEFAULTS,
			      .naming = RESOLVE_DEFAULTS };
	bool instructions = false, embed = false;
	const struct option_row options[] = {
		{ "asm", 0, NULL, "list instructions, with source between them",
		  option_flag, &instructions },
		{ "context", 'C', "N",
		  "show N lines around each hot one (default 3)", set_context,
		  &s },
		{ "min-share", 0, "PERCENT",
		  "a line is hot from this share of its function (default 0.5)",
		  set_min_share, &s },
		{ "limit", 'n', "N",
		  "list N functions, or all with 0 (default: 20 as text, else "
		  "all)",
		  table_set_limit, &s.table },
		SOURCE_OPTION_ROWS(&s.source, &s.naming),
		{ "objdump", 0, "PATH", "which llvm-objdump or objdump to run",
		  option_string, &s.objdump },
		{ "format", 0, "text|tsv", "the format (default: text)",
		  set_format, &s.table },
		{ "color", 0, "auto|always|never",
		  "when to colour (default: on a terminal)", table_set_color,
		  &s.table },
		{ "width", 0, "N",
		  "fit N columns, not the terminal; 0 keeps lines whole",
		  table_set_width, &s.table },
		{ "embed", 0, NULL,
		  "take no pattern, and write the profile with the text of its "
		  "hot lines",
		  option_flag, &embed },
		{ 0 },
	};
	const struct command command = {
		.name = "folded-annotate",
		.operands = "PATTERN [FILE...]",
		.summary = "List the source of the matching functions, with "
			   "each line's share.",
		.options = options,
	};
	int status = options_parse(&command, argc, argv, &s.files);

	if (status == OPTIONS_RUN && embed && instructions)
		status = diag_usage("give --asm or --embed, not both");
	if (status == OPTIONS_RUN)
		status = run(&s, embed		? EMBED
				 : instructions ? INSTRUCTIONS
						: SOURCE);
	pattern_deinit(&s.pattern);
	free(s.source.dirs.at);
	free(s.source.prefixes.at);
	free(s.naming.dirs.at);
	return status;
}
