/* Gives a profile's located frames the names of their functions. */
#pragma once

#include "lib/cli/options.h"
#include "lib/profile/profile.h"

struct targets;

/* What a frame keeps of its location once it is named. */
enum resolve_keep {
	KEEP_NOTHING,
	KEEP_LINES,	/* its binary, source file and line; see source.h */
	KEEP_ADDRESSES, /* its address, which inlined functions share */
};

/* Start from RESOLVE_DEFAULTS. symbolize(1) describes most of these. */
struct resolve_options {
	/*
	 * Who reads debug info: llvm-symbolizer's name or path, "none", or NULL
	 * for libdw, and the llvm-symbolizer that is found where that cannot.
	 */
	const char *symbolizer;
	const char *kallsyms, *server, *save_symbols;
	/* Required with `server`: asks it. False after reporting a failure. */
	bool (*ask_server)(struct targets *targets,
			   const struct resolve_options *options);
	struct strings dirs; /* further folders with binaries and debug files */
	uint64_t timeout;    /* nanoseconds */
	bool inlined, mark_inlined, demangle;
	bool lines;	  /* "work (a.c:9)" */
	bool colon_lines; /* with `lines`: "work:a.c:9" instead */
	bool portable;	  /* keep the locations, and add "# symbol" records */
	enum resolve_keep keep; /* without `portable` */
	bool no_cache;
	/* Private. */
	bool symbols_only; /* no inlined functions or lines are sought */
	bool use_libdw, without_debug_info, fetches;
	const char *cache_folder;  /* or NULL */
	struct os_mutex *terminal; /* held while showing progress */
};

#define RESOLVE_DEFAULTS                                                       \
	{                                                                      \
		.timeout = 60 * UINT64_C(1000000000), .inlined = true,         \
		.demangle = true                                               \
	}

/* Checks that the paths in the options exist. Reports the one that does not. */
bool resolve_check_options(const struct resolve_options *options);
/*
 * Replaces each located frame with its functions, and warns of the files that
 * could not be used. False after reporting a failure.
 */
bool resolve_profile(struct profile *profile,
		     const struct resolve_options *options);
/*
 * Only looks up each located frame's linker symbol, and leaves the profile
 * alone. Returns for each frame an id in `symbols`, that of "" where there is
 * none; the caller frees the array.
 */
uint32_t *resolve_symbols(const struct profile *profile,
			  const struct resolve_options *given, bool warn,
			  struct strtab *symbols);
/* Appends a source file's path as a portable profile has it: "~/src/a.c". */
void resolve_portable_path(struct buf *out, struct span path);
