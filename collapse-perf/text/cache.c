#include "cache.h"

#include "lib/base/hash.h"
#include "lib/base/mem.h"

#define FULL ((size_t)48 << 20)
#define ALIGNMENT _Alignof(struct text_entry)

void text_cache_deinit(struct text_cache *cache)
{
	buf_deinit(&cache->entries);
	free(cache->slots);
	*cache = (struct text_cache){ 0 };
}

bool text_cache_is_full(const struct text_cache *cache)
{
	return cache->entries.len > FULL;
}

uint32_t text_cache_find(const struct text_cache *cache, struct span line)
{
	uint32_t hash;

	if (!cache->count)
		return TEXT_CACHE_NONE;
	hash = (uint32_t)hash_span(line);
	for (size_t at = hash;; at++) {
		struct text_slot slot = cache->slots[at & cache->mask];
		const struct text_entry *entry;

		if (slot.entry == TEXT_CACHE_NONE)
			return TEXT_CACHE_NONE;
		if (slot.hash != hash)
			continue;
		entry = text_cache_at(cache, slot.entry);
		if (span_equal(line, (struct span){ entry->line, entry->len }))
			return slot.entry;
	}
}

static void place(struct text_cache *cache, struct text_slot slot)
{
	size_t at = slot.hash;

	while (cache->slots[at & cache->mask].entry != TEXT_CACHE_NONE)
		at++;
	cache->slots[at & cache->mask] = slot;
}

static void grow(struct text_cache *cache)
{
	struct text_slot *old = cache->slots;
	size_t size = old ? cache->mask + 1 : 0;

	cache->mask = size ? 2 * size - 1 : 1023;
	cache->slots = mem_alloc(cache->mask + 1, sizeof *old);
	for (size_t i = 0; i < size; i++)
		if (old[i].entry != TEXT_CACHE_NONE)
			place(cache, old[i]);
	free(old);
}

uint32_t text_cache_add(struct text_cache *cache, struct span line,
			uint32_t value)
{
	struct buf *entries = &cache->entries;
	size_t at = (entries->len / ALIGNMENT + 1) * ALIGNMENT;
	size_t end = at + sizeof(struct text_entry) + line.len;
	struct text_entry *entry;

	if (end > 2 * FULL)
		return TEXT_CACHE_NONE;
	buf_reserve(entries, end - entries->len);
	entries->len = end;
	entry = text_cache_at(cache, (uint32_t)at);
	entry->len = (uint32_t)line.len;
	entry->next = TEXT_CACHE_NONE;
	entry->value = value;
	memcpy(entry->line, line.ptr, line.len);
	if (++cache->count > cache->mask / 2)
		grow(cache);
	place(cache,
	      (struct text_slot){ (uint32_t)hash_span(line), (uint32_t)at });
	return (uint32_t)at;
}
