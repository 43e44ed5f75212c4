/* folded-view: a flame graph in the terminal. */
#include "app.h"

#include "lib/io/diag.h"
#include "lib/load/load.h"
#include "lib/load/selection.h"
#include "lib/os/os.h"
#include "lib/os/terminal/terminal.h"
#include "lib/profile/times.h"
#include "lib/resolve/resolve.h"
#include "lib/view/recording.h"

#define NAME "folded-view"

struct settings {
	const char *title;
	struct files files;
	struct selection selection;
	struct source_options source;
	struct resolve_options naming;
};

/* The screen would hide what loading prints, so `messages` gets a copy. */
static bool load(struct profile *profile, struct settings *s,
		 struct buf *messages)
{
	bool quiet = diag_quiet(), ok;

	os_hold_errors();
	/* Standard error is no terminal now, and must get no progress. */
	diag_init(NAME);
	diag_set_quiet(quiet);
	ok = load_files_with(profile, &s->files,
			     LOAD_LINES | LOAD_TIMES | FOLDED_PAIRS,
			     &s->naming) &&
	     selection_apply(&s->selection, profile) &&
	     (profile->tree.total ||
	      diag_error("no samples: every second count is 0"));
	profile_settle_times(profile);
	os_release_errors(messages);
	return ok;
}

/* A tool often prints a warning that it also records. */
static void add_messages(struct strtab *warnings, struct span messages)
{
	uint32_t recorded = warnings->count;
	struct span line, tool;

	while (span_take_until(&messages, '\n', &line)) {
		bool known = !span_trim(line).len;
		struct span text = line;

		if (span_take_word(&text, &tool) && span_ends(tool, ":"))
			line = span_trim(text);
		for (uint32_t i = 0; i < recorded; i++)
			known |= span_has(line, strtab_get(warnings, i).ptr);
		if (!known)
			strtab_intern(warnings, line);
	}
}

static const char *title_of(const struct settings *s)
{
	if (s->title)
		return s->title;
	return s->files.count == 1 && strcmp(s->files.paths[0], "-") != 0
		       ? span_base_name(span_of(s->files.paths[0])).ptr
		       : "";
}

static bool view(struct term *term, const struct profile *profile,
		 const struct settings *s, struct span messages)
{
	struct app app = { .term = term, .title = title_of(s) };
	bool ok;

	app_init(&app, profile, &s->source, &s->files);
	recording_list_facts(&app.facts, profile);
	recording_list_warnings(&app.warnings, profile);
	add_messages(&app.warnings, messages);
	ok = term_start(term) && app_run(&app);
	term_stop(term);
	app_deinit(&app);
	return ok;
}

static int run(struct settings *s)
{
	struct buf messages = { 0 };
	struct profile profile;
	struct term term;
	bool ok;

	if (!s->files.given && os_is_terminal(OS_STDIN))
		return diag_usage(
			"give a recording, as a file or through a pipe");
	if (!selection_check(&s->selection))
		return STATUS_USAGE;
	profile_init(&profile);
	ok = term_init(&term) && locate_check_options(&s->source) &&
	     resolve_check_options(&s->naming) &&
	     load(&profile, s, &messages) &&
	     view(&term, &profile, s, buf_span(&messages));
	term_deinit(&term);
	profile_deinit(&profile);
	buf_deinit(&messages);
	return ok ? STATUS_OK : STATUS_FAILED;
}

int main(int argc, char **argv)
{
	struct settings s = { .selection = SELECTION_ALL,
			      .naming = RESOLVE_DEFAULTS };
	const struct option_row options[] = {
		{ "title", 0, "TEXT", "the title (default: the file's name)",
		  option_string, &s.title },
		SELECTION_OPTIONS(&s.selection),
		SOURCE_OPTION_ROWS(&s.source, &s.naming),
		{ 0 },
	};
	const struct command command = {
		.name = NAME,
		.summary = "Show a flame graph in the terminal. There, ? lists "
			   "the keys.",
		.options = options,
	};
	int status = options_parse(&command, argc, argv, &s.files);

	if (status == OPTIONS_RUN)
		status = run(&s);
	selection_deinit(&s.selection);
	free(s.source.dirs.at);
	free(s.source.prefixes.at);
	free(s.naming.dirs.at);
	return status;
}
