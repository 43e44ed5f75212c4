/* One architecture's part of a Mach-O file. Its spans point into the file. */
#pragma once

#include "lib/object/object.h"
#include "lib/object/symbols.h"

/* A symbol names its section in one byte. */
#define MACHO_SECTIONS 255

struct macho {
	bool wide, has_dwarf;
	const char *arch; /* or NULL */
	uint64_t base;	  /* of __TEXT */
	struct span uuid, entries, names, starts;
	struct macho_section {
		uint64_t start, end; /* both 0 unless it holds code */
	} sections[MACHO_SECTIONS];
	size_t section_count;
};

/*
 * Reads the slice whose UUID is `id`, in hex; an empty one takes the only
 * slice. Returns VERDICT_SAME, VERDICT_FOREIGN or VERDICT_CHANGED.
 */
enum verdict macho_read(struct macho *macho, struct span file, struct span id);
/* Adds its functions. Those that were stripped have an empty name. */
void macho_add_symbols(const struct macho *macho, struct symbols *out);
