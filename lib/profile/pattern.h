/* POSIX extended regular expressions, matched against frames' names. */
#pragma once

#include "lib/base/buf.h"
#include "lib/cli/options.h"
#include "lib/profile/profile.h"

struct pattern_code;

/* Zeroed, it holds no pattern. */
struct pattern {
	const char *text; /* as the user wrote it; NULL until one compiles */
	/* Private. */
	struct pattern_code *code;
	struct buf source, problem, subject;
};

/*
 * Compiles `text`, replacing any earlier pattern. Returns as an option_fn does;
 * the words last until the next call.
 */
const char *pattern_compile(struct pattern *pattern, struct span text);
option_fn option_pattern; /* struct pattern */
void pattern_deinit(struct pattern *pattern);

/* How many parenthesized groups it has. */
size_t pattern_groups(const struct pattern *pattern);
/*
 * For each frame, whether its name matches, any mark aside. Each distinct name
 * is tried once. The caller frees the result.
 */
bool *pattern_match_frames(struct pattern *pattern,
			   const struct profile *profile);
enum replaced {
	REPLACED_NONE,
	REPLACED_ALL,
	REPLACED_TOO_MANY, /* the matches times the length pass 2^32 */
};

/*
 * Appends `name` with every match replaced by `text`, in which "\0" is the
 * match, "\1" to "\9" are its groups, and a backslash quotes anything else.
 */
enum replaced pattern_replace(struct pattern *pattern, struct buf *out,
			      struct span name, struct span text);
