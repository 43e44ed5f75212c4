#include "lib/cli/options.h"

#include "lib/cli/options_help.h"
#include "lib/io/diag.h"
#include "lib/os/os.h"

struct parser {
	const struct command *command;
	const struct option_row *tables[OPTION_TABLES];
	char **next, **end;
};

static const struct option_row *find_letter(const struct parser *p, char letter)
{
	for (size_t i = 0; i < OPTION_TABLES; i++)
		for (const struct option_row *row = p->tables[i];
		     row && row->name; row++)
			if (row->letter == letter)
				return row;
	return NULL;
}

/*
 * The row of that name, or the only one that it abbreviates. If there are
 * several, returns NULL and sets *ambiguous.
 */
static const struct option_row *find_name(const struct parser *p,
					  struct span name, bool *ambiguous)
{
	const struct option_row *found = NULL;
	bool several = false;

	for (size_t i = 0; i < OPTION_TABLES; i++) {
		for (const struct option_row *row = p->tables[i];
		     row && row->name; row++) {
			struct span full = span_of(row->name);

			if (span_equal(full, name))
				return row;
			if (!p->command->abbreviations || !name.len ||
			    !span_equal(span_head(full, name.len), name))
				continue;
			several |= found && (found->set != row->set ||
					     found->target != row->target);
			found = row;
		}
	}
	*ambiguous = several;
	return several ? NULL : found;
}

/* `value` is what was joined to the option, or NULL. */
static bool apply(struct parser *p, const struct option_row *row,
		  const char *value)
{
	const char *expected;

	if (!row->value && value) {
		diag_usage("--%s takes no value", row->name);
		return false;
	}
	if (row->value && !value) {
		if (p->next == p->end) {
			diag_usage("--%s needs a value: %s", row->name,
				   row->value);
			return false;
		}
		value = *p->next++;
	}
	expected = row->set(row->target, value);
	if (expected)
		diag_usage("--%s '%s': expected %s", row->name,
			   value ? value : "", expected);
	return !expected;
}

/* "-qn4" */
static bool parse_letters(struct parser *p, const char *word)
{
	for (const char *at = word + 1; *at; at++) {
		const struct option_row *row = find_letter(p, *at);

		if (!row) {
			diag_usage("unknown option '%s'", word);
			return false;
		}
		if (row->value && at[1])
			return apply(p, row, at + 1 + (at[1] == '='));
		if (!apply(p, row, NULL))
			return false;
	}
	return true;
}

static bool parse_option(struct parser *p, const char *word)
{
	bool two_dashes = word[1] == '-', ambiguous = false;
	const char *text = word + 1 + two_dashes, *equals = strchr(text, '=');
	struct span name = { text, strcspn(text, "=") };
	const struct option_row *row;

	if (!two_dashes && (!p->command->abbreviations || name.len == 1))
		return parse_letters(p, word);
	row = find_name(p, name, &ambiguous);
	if (row)
		return apply(p, row, equals ? equals + 1 : NULL);
	if (!two_dashes && !ambiguous)
		return parse_letters(p, word);
	diag_usage("%s option '%.*s'", ambiguous ? "ambiguous" : "unknown",
		   (int)strcspn(word, "="), word);
	return false;
}

int options_parse(const struct command *command, int argc, char **argv,
		  struct files *files)
{
	static const char *const standard_input[] = { "-" };
	bool quiet = false, help = false, version = false, options = true;
	const struct option_row universal[] = {
		{ "quiet", 'q', NULL, "print errors only", option_flag,
		  &quiet },
		{ "help", 'h', NULL, "print this help", option_flag, &help },
		{ "version", 'V', NULL, "print the version", option_flag,
		  &version },
		{ 0 },
	};
	struct parser p = { command,
			    { command->options, command->shared, universal },
			    argv + (argc > 0),
			    argv + argc };
	size_t count = 0;

	os_start();
	diag_init(command->name);
	while (p.next < p.end) {
		char *word = *p.next++;

		if (!options || word[0] != '-' || !word[1])
			argv[1 + count++] = word;
		else if (strcmp(word, "--") == 0)
			options = false;
		else if (!parse_option(&p, word))
			return STATUS_USAGE;
		if (help)
			return options_print_help(command, p.tables);
		if (version)
			return options_print_version(command);
	}
	diag_set_quiet(quiet);
	*files = count ? (struct files){ (const char *const *)argv + 1, count,
					 true }
		       : (struct files){ standard_input, 1, false };
	return OPTIONS_RUN;
}
