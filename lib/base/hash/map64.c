#include "lib/base/hash/map64.h"

#include "lib/base/hash/hash.h"
#include "lib/base/mem.h"

struct map64_slot {
	uint64_t key;
	uint32_t value;
	bool used;
};

void map64_deinit(struct map64 *map)
{
	free(map->slots);
	*map = (struct map64){ 0 };
}

static struct map64_slot *probe(const struct map64 *map, uint64_t key)
{
	for (size_t at = (size_t)hash_u64(key);; at++) {
		struct map64_slot *slot = &map->slots[at & map->mask];

		if (!slot->used || slot->key == key)
			return slot;
	}
}

bool map64_get(const struct map64 *map, uint64_t key, uint32_t *value)
{
	const struct map64_slot *slot = map->count ? probe(map, key) : NULL;

	if (!slot || !slot->used)
		return false;
	*value = slot->value;
	return true;
}

static void grow(struct map64 *map)
{
	struct map64 old = *map;
	size_t size = old.slots ? old.mask + 1 : 0;

	map->mask = size ? 2 * size - 1 : 15;
	map->slots = mem_dense(map->mask + 1, sizeof *map->slots);
	for (size_t i = 0; i < size; i++)
		if (old.slots[i].used)
			*probe(map, old.slots[i].key) = old.slots[i];
	free(old.slots);
}

void map64_set(struct map64 *map, uint64_t key, uint32_t value)
{
	struct map64_slot *slot;

	if (map->count >= map->mask / 2)
		grow(map);
	slot = probe(map, key);
	map->count += !slot->used;
	*slot = (struct map64_slot){ key, value, true };
}
