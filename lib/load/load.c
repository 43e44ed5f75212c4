#include "lib/load/load.h"

#include "lib/folded/count.h"
#include "lib/load/collapser.h"
#include "lib/resolve/resolve.h"

#define WINDOW ((size_t)32 << 10)

/*
 * True if every line of the input's start ends in a count. Frames may have any
 * names, also those by which other formats are told.
 */
static bool holds_only_stacks(struct reader *in)
{
	struct span head = reader_peek(in, WINDOW), line;
	size_t want = WINDOW, stacks = 0;

	while (head.len >= want && want < READER_MAX_LINE &&
	       span_find_char(head, '\n') == SPAN_NONE)
		head = reader_peek(in, want *= 4);
	if (head.len >= want)
		head = span_head(head, span_find_last(head, '\n'));
	while (span_take_until(&head, '\n', &line)) {
		line = span_trim(line);
		if (!line.len || span_starts(line, "# "))
			continue;
		if (!folded_ends_in_count(line) ||
		    span_find_char(line, '\0') != SPAN_NONE)
			return false;
		stacks++;
	}
	return stacks;
}

/* Sets *collapsed if any file was a recording or a graph. */
static bool read_files(struct profile *profile, const struct files *files,
		       unsigned flags, bool *collapsed)
{
	struct collapser_options options = COLLAPSER_NO_OPTIONS;
	struct folded_inputs *sum = folded_inputs_open(
		profile, flags | FOLDED_LOCATIONS |
				 (flags & LOAD_TIMES ? FOLDED_TIMES : 0));
	const struct tree *tree = &profile->tree;
	bool ok = true;

	options.defaults = true;
	options.no_threads = !(flags & LOAD_THREADS);
	options.times_if_any = flags & LOAD_TIMES;
	for (size_t i = 0; ok && i < files->count; i++) {
		struct input input;

		ok = input_open(&input, files->paths[i]);
		if (ok && input.format > FORMAT_FOLDED &&
		    holds_only_stacks(&input.reader))
			input.format = FORMAT_FOLDED;
		ok = ok && collapser_add(&options, &input, sum) == STATUS_OK;
		*collapsed |= input.format > FORMAT_FOLDED;
		if (ok && i + 1 == files->count && !tree->total &&
		    !tree->before_total)
			reader_fail(&input.reader,
				    "no samples: every stack counts 0");
		ok &= input_close(&input);
	}
	folded_inputs_close(sum, ok);
	return ok;
}

/* A tag whose module has no record says nothing. */
static bool has_modules(const struct profile *profile)
{
	for (uint32_t i = 1; i < profile->module_count; i++)
		if (profile->modules[i].kind != ADDRESS_UNKNOWN)
			return true;
	return false;
}

static bool load(struct profile *profile, const struct files *files,
		 unsigned flags, struct resolve_options options,
		 bool *collapsed)
{
	*collapsed = false;
	if (!read_files(profile, files, flags, collapsed))
		return false;
	if ((flags & LOAD_UNNAMED) || ((flags & LOAD_KEEP_TAGS) && !*collapsed))
		return true;
	options.mark_inlined = !(flags & LOAD_UNMARKED);
	options.keep = flags & LOAD_ADDRESSES ? KEEP_ADDRESSES
		       : flags & LOAD_LINES   ? KEEP_LINES
					      : KEEP_NOTHING;
	if (has_modules(profile) && !resolve_profile(profile, &options))
		return false;
	if (options.keep == KEEP_NOTHING) {
		profile_drop_locations(profile);
		folded_keep_meta_only(profile);
	}
	return true;
}

bool load_files_with(struct profile *profile, const struct files *files,
		     unsigned flags, const struct resolve_options *naming)
{
	bool collapsed;

	return load(profile, files, flags, *naming, &collapsed);
}

bool load_files_noting(struct profile *profile, const struct files *files,
		       unsigned flags, bool *collapsed)
{
	const struct resolve_options naming = RESOLVE_DEFAULTS;

	return load(profile, files, flags, naming, collapsed);
}

bool load_files(struct profile *profile, const struct files *files,
		unsigned flags)
{
	bool collapsed;

	return load_files_noting(profile, files, flags, &collapsed);
}
