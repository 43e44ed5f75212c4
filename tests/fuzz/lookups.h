/* What the targets of the binary formats ask of a table that they have read. */
#pragma once

#include "tests/fuzz/fuzz.h"

#include "lib/object/symbols.h"

static inline void look_up_symbols(const struct symbols *table)
{
	for (size_t i = 0; i < table->len; i += 1 + table->len / 64) {
		uint64_t address = table->at[i].start + i % 3;
		const struct symbol *found = symbols_find(table, address);

		if (!found)
			continue;
		if (address < found->start || address >= found->end)
			__builtin_trap();
		symbol_is_called(found, SPAN("a::b<c>"));
	}
}
