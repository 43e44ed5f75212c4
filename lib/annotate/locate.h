/* Finds on this machine a source file that a profile names. */
#pragma once

#include "lib/annotate/lines.h"
#include "lib/base/buf.h"
#include "lib/cli/options.h"

/* Where the user says that source has moved to. Free each `at`. */
struct source_options {
	struct strings dirs, prefixes; /* the latter are "OLD=NEW" */
};

option_fn option_prefix_map; /* struct strings */

/* Option rows for a struct source_options and a struct resolve_options. */
/* clang-format off */
#define SOURCE_OPTION_ROWS(source, naming)                                     \
	{ "source-dir", 0, "DIR", "look here first for source; repeatable",    \
	  option_strings, &(source)->dirs },                                   \
	{ "prefix-map", 0, "OLD=NEW",                                          \
	  "source that was in the folder OLD is now in NEW; repeatable",       \
	  option_prefix_map, &(source)->prefixes },                            \
	{ "debug-dir", 0, "DIR",                                               \
	  "also look here for binaries and debug files; repeatable",           \
	  option_strings, &(naming)->dirs },                                   \
	{ "symbolizer", 0, "PATH",                                             \
	  "which llvm-symbolizer to run, or \"none\"",                         \
	  option_string, &(naming)->symbolizer }
/* clang-format on */

/* Reports a --source-dir that is not a folder. */
bool locate_check_options(const struct source_options *options);
/* Replaces `path` with that of a regular file that holds the part's source. */
bool locate_source(struct buf *path, const struct source_options *options,
		   const struct lines *lines, const struct part *part);
