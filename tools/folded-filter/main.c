/* folded-filter: merges folded stacks, and selects and reshapes them. */
#include "steps.h"

#include "lib/cli/share.h"
#include "lib/load/load.h"
#include "lib/load/selection.h"
#include "lib/names/names.h"
#include "lib/profile/source.h"

struct settings {
	struct step *steps;
	size_t count, cap;
	bool by_name;  /* some step looks at names */
	bool own;      /* some step needs modules and source files */
	int locations; /* 1, 0, or -1 to keep only folded stacks' tags */
	bool records;
	struct selection selection;
};

static struct step *add_step(struct settings *settings, step_fn *apply,
			     const char *option, const char *value)
{
	struct step *step;

	settings->steps = mem_grow(settings->steps, &settings->cap,
				   settings->count + 1, sizeof *step);
	step = &settings->steps[settings->count++];
	*step = (struct step){ .apply = apply,
			       .option = option,
			       .value = value };
	settings->by_name |= apply != step_root && apply != step_reverse &&
			     apply != step_no_marks && apply != step_demangle;
	return step;
}

static const char *set_focus(void *settings, const char *value)
{
	return option_pattern(
		&add_step(settings, step_focus, "focus", value)->pattern,
		value);
}

static const char *set_ignore(void *settings, const char *value)
{
	return option_pattern(
		&add_step(settings, step_ignore, "ignore", value)->pattern,
		value);
}

static const char *set_hide(void *settings, const char *value)
{
	return option_pattern(
		&add_step(settings, step_hide, "hide", value)->pattern, value);
}

static const char *set_base(void *settings, const char *value)
{
	add_step(settings, step_base, "base", value);
	return *value ? NULL : "a name";
}

static const char *set_fold_recursion(void *settings, const char *value)
{
	add_step(settings, step_fold_recursion, "fold-recursion", value);
	return NULL;
}

static const char *set_reverse(void *settings, const char *value)
{
	add_step(settings, step_reverse, "reverse", value);
	return NULL;
}

/* Takes the RE of "RE=TEXT", in which "\=" stands for "=". */
static bool take_expression(struct span *value, struct buf *expression)
{
	while (!span_take(value, "=")) {
		size_t len = span_starts(*value, "\\") ? 2 : 1;

		if (!value->len)
			return false;
		buf_add(expression, span_starts(*value, "\\=")
					    ? SPAN("=")
					    : span_head(*value, len));
		*value = span_from(*value, len);
	}
	return true;
}

static size_t highest_group(struct span text)
{
	size_t highest = 0;

	for (size_t i = 0; i + 1 < text.len; i++)
		if (text.ptr[i] == '\\' && char_is_digit(text.ptr[++i]) &&
		    (size_t)(text.ptr[i] - '0') > highest)
			highest = (size_t)(text.ptr[i] - '0');
	return highest;
}

static const char *set_rename(void *settings, const char *value)
{
	struct step *step = add_step(settings, step_rename, "rename", value);
	struct buf expression = { 0 };
	const char *expected = "RE=TEXT";

	step->text = span_of(value);
	if (take_expression(&step->text, &expression))
		expected =
			pattern_compile(&step->pattern, buf_span(&expression));
	buf_deinit(&expression);
	if (!expected &&
	    highest_group(step->text) > pattern_groups(&step->pattern))
		return "a group in RE for each \\N in TEXT";
	return expected;
}

static const char *set_root(void *settings, const char *value)
{
	add_step(settings, step_root, "root", value);
	return *value ? NULL : "a name";
}

static const char *set_min_share(void *settings, const char *value)
{
	struct step *step =
		add_step(settings, step_min_share, "min-share", value);

	if (option_share(&step->share, value) || step->share > SHARE_WHOLE)
		return "a percentage from 0 to 100";
	return NULL;
}

static const char *set_no_marks(void *settings, const char *value)
{
	add_step(settings, step_no_marks, "no-marks", value);
	return NULL;
}

static const char *set_demangle(void *settings, const char *value)
{
	add_step(settings, step_demangle, "demangle", value);
	return NULL;
}

static const char *set_own(void *target, const char *value)
{
	struct settings *settings = target;

	add_step(settings, step_own, "own", value);
	settings->own = true;
	return NULL;
}

/* True when a frame has a location and, as its name, only "[module]". */
static bool awaits_symbols(const struct profile *profile)
{
	for (uint32_t i = 0; i < profile->frame_count; i++) {
		struct span name = name_unmarked(profile_name(profile, i));

		if (profile->frames[i].module &&
		    !profile_is_named(profile, i) && span_starts(name, "[") &&
		    span_ends(name, "]"))
			return true;
	}
	return false;
}

static bool apply_steps(struct profile *profile, struct settings *settings)
{
	if (settings->by_name && awaits_symbols(profile))
		diag_warn("some frames have an address but no name; "
			  "run symbolize first to filter them by name");
	for (size_t i = 0; i < settings->count; i++) {
		struct step *step = &settings->steps[i];
		bool matched = step->apply(profile, step);

		if (!pattern_check(&step->pattern, step->option))
			return false;
		if (!profile->tree.total && !profile->tree.before_total)
			return diag_error("--%s '%s' leaves nothing: %s",
					  step->option, step->value,
					  matched ? "every stack matches"
						  : "no frame matches");
		if (!matched)
			diag_warn("--%s '%s' matches no frame", step->option,
				  step->value);
	}
	return true;
}

static unsigned output_flags(const struct settings *s, bool collapsed)
{
	if (!s->records)
		return 0;
	return (s->locations < 0 ? !collapsed : s->locations) ? FOLDED_LOCATIONS
							      : FOLDED_META;
}

static int run(struct settings *s, const struct files *files)
{
	unsigned how = FOLDED_PAIRS | FOLDED_FOLLOW_ORDER |
		       (s->own ? LOAD_LINES : LOAD_KEEP_TAGS) |
		       (s->locations > 0 ? LOAD_LINES : 0) |
		       (selection_given(&s->selection) ? LOAD_TIMES : 0);
	struct profile profile;
	bool ok, collapsed;
	unsigned flags;

	if (!selection_check(&s->selection))
		return STATUS_USAGE;
	profile_init(&profile);
	ok = load_files_noting(&profile, files, how, &collapsed);
	flags = output_flags(s, collapsed);
	if (ok && !s->own && flags != FOLDED_LOCATIONS)
		profile_drop_locations(&profile);
	ok = ok && selection_apply(&s->selection, &profile) &&
	     apply_steps(&profile, s) &&
	     folded_print(&profile, flags) == STATUS_OK;
	profile_deinit(&profile);
	return ok ? STATUS_OK : STATUS_FAILED;
}

int main(int argc, char **argv)
{
	struct settings s = { .locations = -1,
			      .records = true,
			      .selection = SELECTION_ALL };
	const struct option_row options[] = {
		SELECTION_OPTIONS(&s.selection),
		{ "focus", 0, "RE", "keep the stacks with a matching frame",
		  set_focus, &s },
		{ "ignore", 0, "RE", "drop the stacks with a matching frame",
		  set_ignore, &s },
		{ "hide", 0, "RE",
		  "remove matching frames and keep their weight", set_hide,
		  &s },
		{ "own", 0, NULL,
		  "give the weight of library code to your nearest function",
		  set_own, &s },
		{ "base", 0, "NAME",
		  "keep the stacks that hold NAME, with it as their root",
		  set_base, &s },
		{ "fold-recursion", 0, NULL,
		  "merge a function's direct calls of itself",
		  set_fold_recursion, &s },
		{ "reverse", 0, NULL, "turn every stack round", set_reverse,
		  &s },
		{ "rename", 0, "RE=TEXT",
		  "replace each match in a name; \\1 is the first group",
		  set_rename, &s },
		{ "demangle", 0, NULL, "spell linker names as the source does",
		  set_demangle, &s },
		{ "root", 0, "NAME", "add a root frame, such as the host",
		  set_root, &s },
		{ "min-share", 0, "PCT",
		  "merge calls below PCT percent into [other]", set_min_share,
		  &s },
		{ "no-marks", 0, NULL, "remove marks such as _[k] from names",
		  set_no_marks, &s },
		{ "locations", 0, NULL,
		  "keep a recording's source files and lines, as tags",
		  option_yes, &s.locations },
		{ "no-locations", 0, NULL,
		  "write no tags, and of the records only # meta", option_no,
		  &s.locations },
		{ "plain", 0, NULL, "write no tags and no records",
		  option_unflag, &s.records },
		{ 0 },
	};
	const struct command command = {
		.name = "folded-filter",
		.summary = "Merge folded stacks, and filter them in the order "
			   "given.",
		.options = options,
	};
	struct files files;
	int status = options_parse(&command, argc, argv, &files);

	if (status == OPTIONS_RUN)
		status = run(&s, &files);
	for (size_t i = 0; i < s.count; i++)
		pattern_deinit(&s.steps[i].pattern);
	free(s.steps);
	selection_deinit(&s.selection);
	return status;
}
