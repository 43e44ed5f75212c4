/* A table of functions, looked up by address. Zeroed, it is empty. */
#pragma once

#include "lib/base/buf.h"
#include "lib/base/hash/strtab.h"

/* Of several names for one address, a later binding is preferred. */
enum binding {
	BINDING_LABEL, /* not known to be a function */
	BINDING_WEAK,
	BINDING_LOCAL,
	BINDING_GLOBAL,
};

struct symbol {
	uint64_t start, end;
	const char *name; /* borrowed, and ends in a NUL */
	/* The size is unknown: it runs to the next symbol, or to `end`. */
	bool open;
	unsigned char binding;
	/* Private. */
	uint32_t outer;
};

struct symbols {
	struct symbol *at;
	size_t len, cap;
};

void symbols_deinit(struct symbols *table);
/* Makes room for `count` more, which saves growing step by step. */
void symbols_reserve(struct symbols *table, size_t count);
void symbols_add(struct symbols *table, struct symbol symbol);
/* Puts the table in order. Call it once, after the last symbols_add. */
void symbols_finish(struct symbols *table);

/*
 * Appends a finished table, for a later run on this machine. Most of its names
 * lie in `strings`, which must end in a NUL. False if it is too large.
 */
bool symbols_save(struct buf *out, const struct symbols *table,
		  struct span strings);
/* Fills an empty table from that. `names` keeps the other names. */
bool symbols_restore(struct symbols *table, struct span bytes,
		     struct span strings, struct strtab *names);

/* The innermost function that holds `address`, by its best name; or NULL. */
const struct symbol *symbols_find(const struct symbols *table,
				  uint64_t address);
/* The last symbol to start at or below `address`, wherever it ends; or NULL. */
const struct symbol *symbols_below(const struct symbols *table,
				   uint64_t address);
/*
 * Whether a profiler could have called this symbol `name`, which is a frame's
 * name, demangled or not. Allows for the ways in which demanglers differ.
 */
bool symbol_is_called(const struct symbol *symbol, struct span name);
/* The same for a symbol that was found in the table, or any alias of it. */
bool symbols_any_alias_is(const struct symbols *table,
			  const struct symbol *symbol, struct span name);
