/* What the parts of the DWARF reader share. An "entry" is DWARF's DIE. */
#pragma once

#include "lib/object/dwarf/dwarf.h"
#include "lib/object/dwarf/lines.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

/* Entries nested deeper than this are passed over. */
#define MAX_NESTING 1024

/* Visits a unit's entries, each before its children. */
struct walk {
	Dwarf_Die entry;
	size_t depth; /* 0 for the unit's own entry */
	bool damaged;
	/* Private. */
	const char *end;
};

/* False when the unit is in no .debug_info. */
bool walk_start(struct walk *walk, Dwarf_Die *unit);
/* Moves on, past the children unless `enter`. False at the end of the unit. */
bool walk_next(struct walk *walk, bool enter);

struct scope_list;

/* Names functions, and remembers what that took. Starts zeroed. */
struct namer {
	struct answers *answers;
	const struct symbols *symbols;
	bool damaged; /* a reference led nowhere */
	/* Private. */
	struct map64 by_entry, by_unit, symbol_of;
	struct answer_call *known;
	struct scope_list *units;
	size_t known_count, known_cap, unit_count, unit_cap;
	struct buf name;
};

/* The names of a function or of an inlined call, with no file or line. */
struct answer_call namer_name(struct namer *namer, Dwarf_Die *entry,
			      int language);
void namer_deinit(struct namer *namer);

struct reader {
	const struct dwarf_query *query;
	struct line_sections lines;
	struct namer namer;
	bool damaged;
};

/* Answers for these addresses, which are in order and lie in the unit. */
void unit_answer(struct reader *reader, Dwarf_Die *unit,
		 const uint64_t *addresses, size_t count);

/*
 * An inlined call refers to its function, and that to its declaration. Takes
 * one such step; false where there is none.
 */
bool entry_follow(Dwarf_Die *entry);
/* Where those steps end. */
Dwarf_Die entry_declaration(Dwarf_Die entry);
/* The first such attribute along those steps; NULL if there is none. */
const char *entry_string(Dwarf_Die entry, unsigned name);

/* An attribute of the entry itself that is a number; 0 if it has none. */
static inline uint64_t entry_number(Dwarf_Die *entry, unsigned name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value;

	return dwarf_formudata(dwarf_attr(entry, name, &attribute), &value)
		       ? 0
		       : value;
}
