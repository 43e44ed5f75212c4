/*
 * Interned strings. Ids count up from 0 in order of first appearance, so an
 * array beside the table can remember something for each: a string is new when
 * its id equals the count before the call. A zeroed struct strtab is empty.
 */
#pragma once

#include "lib/base/span.h"

struct strtab_slot;
struct strtab_block;

struct strtab {
	struct span *strings;
	uint32_t count;
	/* Private. */
	size_t cap, mask, room;
	struct strtab_slot *slots;
	struct strtab_block *blocks;
	char *next;
};

void strtab_deinit(struct strtab *table);
uint32_t strtab_intern(struct strtab *table, struct span string);
bool strtab_find(const struct strtab *table, struct span string, uint32_t *id);
/* The ids, in byte order of their strings. The caller frees them. */
uint32_t *strtab_order(const struct strtab *table);

/* The bytes end in a NUL, never move, and last as long as the table. */
static inline struct span strtab_get(const struct strtab *table, uint32_t id)
{
	return table->strings[id];
}
