/* What folded-top shows, before it is given a format. */
#pragma once

#include "lib/profile/functions.h"
#include "lib/view/table.h"

enum relation {
	ALL_FUNCTIONS,
	CALLERS,
	CALLEES,
};

struct row {
	uint32_t frame;
	struct sum sum;
	/* In a tree. */
	uint32_t depth;
	uint32_t elided; /* if not 0: stands for that many frames */
	size_t branches_at, branches_len; /* as in struct line */
};

struct view {
	struct profile *profile;
	const struct table_options *options;
	enum relation relation;
	bool tree, occurrences;
	const bool *matches; /* by frame, unless ALL_FUNCTIONS */
	const char *pattern;

	/* Filled in by view_matches. */
	uint64_t whole;
	struct sum matched;
	uint32_t match_count, first_match;

	/* Filled in by view_flat or view_tree. */
	struct row *rows;
	size_t row_count, row_cap;
	size_t left_out; /* functions, or nodes of the tree */
	struct buf branches;
};

void view_deinit(struct view *view);
/* Weighs the profile and the matches. False, reported, if either is empty. */
bool view_matches(struct view *view);
/* A row for each function. False, reported, on overflow. */
bool view_flat(struct view *view);
/* A row for each hot call path. It may rebuild the profile's tree. */
void view_tree(struct view *view);
/* Returns the exit status. */
int view_print(const struct view *view);
