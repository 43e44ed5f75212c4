#include "lib/base/hash/strtab.h"

#include "lib/base/hash/hash.h"
#include "lib/base/ids.h"

#define SMALL_BLOCK ((size_t)1 << 10)
#define LARGE_BLOCK ((size_t)1 << 18)

struct strtab_slot {
	uint32_t hash;
	uint32_t id_plus_one; /* 0: free */
};

struct strtab_block {
	struct strtab_block *older;
	char bytes[];
};

void strtab_deinit(struct strtab *table)
{
	while (table->blocks) {
		struct strtab_block *older = table->blocks->older;

		free(table->blocks);
		table->blocks = older;
	}
	free(table->strings);
	free(table->slots);
	*table = (struct strtab){ 0 };
}

/* The slot that holds the string, or the free one where it belongs. */
static inline struct strtab_slot *probe(const struct strtab *table,
					struct span string, uint32_t hash)
{
	for (size_t at = hash;; at++) {
		struct strtab_slot *slot = &table->slots[at & table->mask];

		if (!slot->id_plus_one ||
		    (slot->hash == hash &&
		     span_equal(table->strings[slot->id_plus_one - 1], string)))
			return slot;
	}
}

static void grow(struct strtab *table)
{
	size_t size = table->slots ? table->mask + 1 : 0;
	size_t mask = size ? 2 * size - 1 : 63;
	struct strtab_slot *slots = mem_dense(mask + 1, sizeof *slots);

	for (size_t i = 0; i < size; i++) {
		size_t at = table->slots[i].hash;

		if (!table->slots[i].id_plus_one)
			continue;
		while (slots[at & mask].id_plus_one)
			at++;
		slots[at & mask] = table->slots[i];
	}
	free(table->slots);
	table->slots = slots;
	table->mask = mask;
}

static struct span store(struct strtab *table, struct span string)
{
	char *copy;

	if (string.len >= table->room) {
		size_t size = table->count < 256 ? SMALL_BLOCK : LARGE_BLOCK;
		struct strtab_block *block;

		if (size <= string.len)
			size = string.len + 1;
		block = mem_resize(NULL, sizeof *block + size, 1);
		block->older = table->blocks;
		table->blocks = block;
		table->next = block->bytes;
		table->room = size;
	}
	copy = table->next;
	if (string.len)
		memcpy(copy, string.ptr, string.len);
	copy[string.len] = '\0';
	table->next += string.len + 1;
	table->room -= string.len + 1;
	return (struct span){ copy, string.len };
}

uint32_t strtab_intern(struct strtab *table, struct span string)
{
	uint32_t hash = (uint32_t)hash_span(string);
	struct strtab_slot *slot;

	if (table->count >= table->mask / 2)
		grow(table);
	slot = probe(table, string, hash);
	if (!slot->id_plus_one) {
		table->strings = mem_grow(table->strings, &table->cap,
					  (size_t)table->count + 1,
					  sizeof *table->strings);
		table->strings[table->count] = store(table, string);
		*slot = (struct strtab_slot){ hash, ++table->count };
	}
	return slot->id_plus_one - 1;
}

bool strtab_find(const struct strtab *table, struct span string, uint32_t *id)
{
	const struct strtab_slot *slot;

	if (!table->count)
		return false;
	slot = probe(table, string, (uint32_t)hash_span(string));
	if (!slot->id_plus_one)
		return false;
	*id = slot->id_plus_one - 1;
	return true;
}

static int by_text(uint32_t a, uint32_t b, void *table)
{
	return span_compare(strtab_get(table, a), strtab_get(table, b));
}

uint32_t *strtab_order(const struct strtab *table)
{
	return ids_order(table->count, by_text, (void *)table);
}
