/* Inlined functions and source lines from an ELF file's DWARF. */
#pragma once

#include "lib/object/dwarf/answers.h"
#include "lib/object/elf.h"

/* A compressed section's flag, and the methods that its header may name. */
enum {
	SECTION_PACKED = 0x800,
	METHOD_ZLIB = 1,
	METHOD_ZSTD = 2
};

/* How a file's debug sections are compressed. */
enum dwarf_packing {
	DWARF_PLAIN,
	DWARF_ZLIB,
	DWARF_RARE, /* zstd, or ".zdebug": only some LLVM releases read each */
};

enum dwarf_packing dwarf_packing(const struct elf_image *image);
/*
 * Fills the empty `out` with an ELF file that has, uncompressed, the sections
 * that dwarf_answer reads. False when one is damaged.
 */
bool dwarf_unpack(struct buf *out, const struct elf_image *image);

struct dwarf_query {
	/* ELF files whose packing is DWARF_PLAIN. */
	struct span file;
	struct span shared; /* what dwz moved out of `file`; or empty */
	const struct symbols *symbols;
	/* A linker leaves the code that it dropped at addresses below this. */
	uint64_t code_start;
	const uint64_t *addresses; /* distinct, and in order */
	size_t count;
};

/*
 * Adds an answer for each address but those whose debug info is in a .dwo file.
 * False when the debug info is damaged; the answers may then lack calls.
 */
bool dwarf_answer(struct answers *answers, const struct dwarf_query *query);
/* libdw's release; NULL in a build without it, where those two fail. */
const char *dwarf_reader(void);
