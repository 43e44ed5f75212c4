/*
 * A routine is a function's machine code in a binary, with all that was inlined
 * into it. These are the routines that hold a chosen function.
 */
#pragma once

#include "annotate.h"
#include "objdump.h"

#include "lib/resolve/binary.h"

struct routine {
	struct span name;
	struct code_range range;
	uint32_t module;
};

struct routines {
	const struct profile *profile;
	struct routine *at;
	uint32_t count;
	/* Private. */
	size_t cap;
	struct resolve_options naming;
	struct buf symbolizer;
	struct targets targets;
	struct binary *binaries; /* by module; open where it was verified */
	struct strtab keys;	 /* a routine's start and path */
	uint32_t *of_site;
};

/* False, after reporting it, if a chosen function's binary is unusable. */
bool routines_init(struct routines *routines, const struct profile *profile,
		   struct settings *s);
void routines_deinit(struct routines *routines);

/* The routine of a node, and the address in it; PROFILE_NONE for any other. */
uint32_t routines_at(const struct routines *routines, uint32_t node,
		     uint64_t *vaddr);
/*
 * For each instruction, adds a stack to `origins`: the routine and the
 * functions inlined there, each at its line. Pushes its node on `nodes`.
 */
void routines_origins(struct routines *routines, const struct routine *routine,
		      const struct disassembly *code, struct profile *origins,
		      struct ids *nodes);
