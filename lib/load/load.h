/* Any recording as a profile whose frames are named as pep-profile names them.
 */
#pragma once

#include "lib/folded/folded.h"

/* These go with the reading flags of folded.h. */
enum {
	/* Have the collapsers keep times, where the recording has any. */
	LOAD_TIMES = 1 << 8,
	/* Give a recording's stacks a root frame for their thread. */
	LOAD_THREADS = 1 << 9,
	/* Keep each frame's binary, file and line (source.h), and all records.
	 */
	LOAD_LINES = 1 << 10,
	/* Keep its binary and address instead, where it has an address. */
	LOAD_ADDRESSES = 1 << 11,
	/* Where all the input is folded stacks, do not name their tags. */
	LOAD_KEEP_TAGS = 1 << 12,
	/* Name nothing: keep the tags and records as the collapsers wrote them.
	 */
	LOAD_UNNAMED = 1 << 14,
	/* Do not mark the inlined functions that naming finds. */
	LOAD_UNMARKED = 1 << 13,
};

/*
 * Adds the files to the profile. It reads folded stacks itself, runs the
 * collapser for anything else, and then names the located frames, inlined
 * functions marked "_[i]". Fails as folded_read_files does, and reports it.
 */
bool load_files(struct profile *profile, const struct files *files,
		unsigned flags);
/* The same, and sets *collapsed if any file was not folded stacks. */
bool load_files_noting(struct profile *profile, const struct files *files,
		       unsigned flags, bool *collapsed);

struct resolve_options;

/* The same with the caller's options for naming, such as folders to search. */
bool load_files_with(struct profile *profile, const struct files *files,
		     unsigned flags, const struct resolve_options *naming);
