/* Perl-compatible regular expressions (PCRE2), matched against frames' names.
 */
#pragma once

#include "lib/base/buf.h"
#include "lib/cli/options.h"
#include "lib/profile/profile.h"

/* Zeroed, it holds no pattern. */
struct pattern {
	const char *text; /* as the user wrote it; NULL until one compiles */
	bool whole;	  /* set before compiling: match whole names only */
	bool failed;	  /* a match passed the limit; see pattern_check */
	/* Private. */
	struct pcre2_real_code_8 *code;
	struct pcre2_real_match_data_8 *match;
	struct pcre2_real_match_context_8 *limits;
	struct buf source, problem;
};

/*
 * Compiles `text`, replacing any earlier pattern. Returns NULL or, as an
 * option_fn does, what was expected; that text lasts until the next call.
 */
const char *pattern_compile(struct pattern *pattern, struct span text);
option_fn option_pattern; /* struct pattern */
void pattern_deinit(struct pattern *pattern);

/* How many capturing groups it has. */
size_t pattern_groups(const struct pattern *pattern);
bool pattern_match(struct pattern *pattern, struct span name);
/*
 * For each frame, whether its name matches, any mark aside. Each distinct name
 * is tried once. The caller frees the result.
 */
bool *pattern_match_frames(struct pattern *pattern,
			   const struct profile *profile);
/*
 * Appends `name` with every match replaced by `text`, in which "\0" is the
 * match, "\1" to "\9" are its groups, and a backslash quotes anything else.
 * Returns whether anything matched.
 */
bool pattern_replace(struct pattern *pattern, struct buf *out, struct span name,
		     struct span text);
/*
 * Call this before using any result of matching. If a match passed the limit,
 * the results are void: it reports that, after "where: ", and returns false.
 */
bool pattern_check(struct pattern *pattern, const char *where);
