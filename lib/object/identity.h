/*
 * Decides whether a file is the one that was recorded. A build id is the best
 * evidence, and opening a file compares it (build_id.h). These weigh the weaker
 * evidence that is left when the recording has none.
 */
#pragma once

#include "lib/object/elf.h"
#include "lib/object/pe.h"
#include "lib/os/os.h"
#include "lib/profile/module.h"

/* The inode and time of a regular file. False if there is none at the path. */
bool identity_stamp(struct span path, struct os_stamp *stamp);
/* Compares inodes and their generations, where both sides know them. */
bool identity_inodes_differ(struct os_stamp a, struct os_stamp b);
/*
 * Judges the file at `path` by its inode and time. It has changed if it was
 * written after recorded.modified (0: unknown), but not later than `latest`.
 */
enum verdict identity_by_stamp(struct span path, struct os_stamp recorded,
			       uint64_t latest);
/*
 * Judges by what the collapser noted about the file at the module's path. A
 * copy that was found elsewhere passes, since the user pointed to it.
 */
enum verdict identity_by_origin(const struct module *module, const char *path);
/* Judges a Windows program by its PDB's id, or else by its code id. */
enum verdict identity_of_pe(const struct module *module, const struct pe *pe);
/* Judges by how many of the names that perf printed match no symbol. */
enum verdict identity_by_votes(size_t named, size_t mismatched);

/* A recorded address, as evidence of what the file held there. */
struct witness {
	struct span name; /* the recorded name, with no mark */
	bool placed;	  /* it lies in the file's code, at `vaddr` */
	uint64_t vaddr;
	double calling; /* the weight of its callees; 0 if not to be checked */
};

/* Judges by the code and symbols. `elf` is NULL for other formats. */
enum verdict identity_by_contents(const struct module *module,
				  const struct elf *elf,
				  const struct symbols *table,
				  const struct witness *witnesses,
				  size_t count);
/*
 * Whether the recorded name is that of a function which ends before the
 * address. samply names the hidden functions of a stripped file so.
 */
bool identity_name_is_borrowed(const struct symbols *table,
			       const struct witness *witness);
/* False for names that recorders make up, and for stubs, which perf misnames.
 */
bool identity_name_is_real(struct span name);
