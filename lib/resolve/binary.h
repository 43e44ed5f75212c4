/* A program or library in any of the three formats, once found and checked. */
#pragma once

#include "lib/resolve/target.h"

#include "lib/object/elf.h"

struct binary {
	bool is_elf;
	struct elf elf;
	uint64_t base; /* what "relative" addresses are added to */
	/* The rest is for Mach-O and PE. */
	struct buf path;
	struct span file, debug_file; /* mapped */
	struct symbols symbols;
	struct strtab made_names;
	struct buf debug_path; /* for llvm-symbolizer; empty if no debug info */
	const char *arch;      /* of the slice of a fat file, or NULL */
	bool pdb;
};

/*
 * Each looks for the target's module, in its own format. Unless it returns
 * PROBLEM_NONE there is nothing to close. PROBLEM_FORMAT means that the file at
 * the module's path is in another format.
 */
/* `elsewhere` passes over the module's own path. */
enum problem file_open_elf(struct binary *binary, const struct target *target,
			   bool elsewhere);
enum problem macho_open(struct binary *binary, const struct target *target);
/* Sets the target's problem, and still succeeds, when only the PDB is wrong. */
enum problem pe_open(struct binary *binary, struct target *target);
/*
 * Finds the module's file in any format, checks that it is the recorded one and
 * places the open sites in it. Only PROBLEM_NONE leaves anything to close.
 */
enum problem file_open_sites(struct binary *binary, struct target *target);
/* The file that was found; "" for the vDSO, or a dSYM without its program. */
const char *binary_path(struct binary *binary);
void binary_close(struct binary *binary);

/*
 * Replaces `path` with one of the places where the module's file may be: its
 * own path for index 0, then under each --debug-dir. False after the last.
 */
bool binary_candidate(const struct target *target, size_t index,
		      struct buf *path);
const struct symbols *binary_symbols(struct binary *binary);
/* The same, through the cache in that folder if the table is a large one. */
const struct symbols *binary_cached_symbols(struct binary *binary,
					    const char *folder);
/* Names the sites that are placed, from symbols and debug info. */
void binary_name_sites(struct binary *binary, struct target *target);
/* Sets the made name of the placed sites that are still open. */
void binary_bound_sites(struct binary *binary, struct target *target);
