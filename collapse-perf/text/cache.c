#include "cache.h"

#include "lib/base/hash.h"
#include "lib/base/mem.h"
#include "lib/base/vector/vector.h"

#define FULL ((size_t)48 << 20)
#define ALIGNMENT _Alignof(struct text_entry)
/* An entry is known by its offset, which is never this. */
#define NO_ENTRY 0u
#define CPU_CACHE_LINE 64
/* Set in a hash of a whole line, and clear in a key's. */
#define WHOLE 0x80000000u

struct text_entry {
	uint32_t len, value;
	char line[];
};

struct text_slot {
	uint32_t hash, entry;
};

static struct text_entry *entry_at(const struct text_cache *cache,
				   uint32_t entry)
{
	return (void *)(cache->entries.ptr + entry);
}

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

/*
 * The address, the middle and the end of a line nearly always tell it from the
 * others, and take no loop to hash. A line whose key has another line's hash is
 * stored under a hash of all its bytes.
 */
static inline struct text_key key_of(struct span line)
{
	const char *p = line.ptr, *end = p + line.len;
	const char *middle = p + line.len / 2;
	uint64_t hash;

	if (line.len < 32)
		hash = hash_span(line);
	else
		hash = hash_u64(hash_pair(p, line.len) ^ hash_pair(p + 16, 1) ^
				hash_pair(middle, 2) ^ hash_pair(end - 16, 3));
	return (struct text_key){ line, (uint32_t)hash & ~WHOLE, NO_ENTRY };
}

struct text_key text_cache_key(struct span line)
{
	return key_of(line);
}

static uint32_t whole_hash(struct span line)
{
	return (uint32_t)hash_span(line) | WHOLE;
}

/* The next entry with this hash, from slot *at on. */
static inline uint32_t next_candidate(const struct text_cache *cache,
				      uint32_t hash, size_t *at)
{
	struct text_slot slot;

	do
		slot = cache->slots[(*at)++ & cache->mask];
	while (slot.hash != hash && slot.entry != NO_ENTRY);
	return slot.entry;
}

/* The same in the first two slots alone, which takes no branch. */
static inline uint32_t likely_candidate(const struct text_cache *cache,
					uint32_t hash)
{
	struct text_slot a = cache->slots[hash & cache->mask];
	struct text_slot b = cache->slots[(hash + 1) & cache->mask];

	return (a.entry & -(uint32_t)(a.hash == hash)) |
	       (b.entry & -(uint32_t)(b.hash == hash));
}

static size_t take_lines(struct span *text, struct text_key *keys)
{
	uint16_t ends[VECTOR_WINDOW + 1];
	size_t count =
		vector_find_all(span_head(*text, VECTOR_WINDOW), '\n', ends);
	size_t start = 0;

	if (count > TEXT_BATCH)
		count = TEXT_BATCH;
	for (size_t i = 0; i < count; start = ends[i++] + 1u)
		keys[i] = key_of((struct span){ text->ptr + start,
						ends[i] + 1u - start });
	if (!count) {
		start = span_find_char(*text, '\n');
		start = start == SPAN_NONE ? text->len : start + 1;
		keys[count++] = key_of(span_head(*text, start));
	}
	*text = span_from(*text, start);
	return count;
}

size_t text_cache_batch(const struct text_cache *cache, struct span *text,
			struct text_key *keys)
{
	size_t count = take_lines(text, keys);

	if (!cache->count)
		return count;
	for (size_t i = 0; i < count; i++) {
		const char *entry;

		keys[i].entry = likely_candidate(cache, keys[i].hash);
		entry = cache->entries.ptr + keys[i].entry;
		__builtin_prefetch(entry);
		__builtin_prefetch(entry + CPU_CACHE_LINE);
	}
	return count;
}

static inline bool holds(const struct text_entry *entry, struct span line,
			 uint32_t *value)
{
	*value = entry->value;
	return span_equal(line, (struct span){ entry->line, entry->len });
}

static bool find_whole(const struct text_cache *cache, struct span line,
		       uint32_t *value)
{
	uint32_t hash = whole_hash(line), found;
	size_t at = hash;

	while ((found = next_candidate(cache, hash, &at)))
		if (holds(entry_at(cache, found), line, value))
			return true;
	return false;
}

static uint32_t first_candidate(const struct text_cache *cache, uint32_t hash)
{
	size_t at = hash;

	return cache->count ? next_candidate(cache, hash, &at) : NO_ENTRY;
}

static inline bool find(const struct text_cache *cache,
			const struct text_key *key, uint32_t *value)
{
	uint32_t found =
		key->entry ? key->entry : first_candidate(cache, key->hash);

	return found && (holds(entry_at(cache, found), key->line, value) ||
			 find_whole(cache, key->line, value));
}

bool text_cache_find(const struct text_cache *cache, const struct text_key *key,
		     uint32_t *value)
{
	return find(cache, key, value);
}

size_t text_cache_find_run(const struct text_cache *cache,
			   const struct text_key *keys, size_t count,
			   uint32_t *values)
{
	size_t i = 0;

	while (i < count && keys[i].line.len > 2 &&
	       find(cache, &keys[i], &values[i]))
		i++;
	return i;
}

static void place(struct text_cache *cache, struct text_slot slot)
{
	size_t at = slot.hash;

	while (cache->slots[at & cache->mask].entry != NO_ENTRY)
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
		if (old[i].entry != NO_ENTRY)
			place(cache, old[i]);
	free(old);
}

void text_cache_add(struct text_cache *cache, const struct text_key *key,
		    uint32_t value)
{
	struct buf *entries = &cache->entries;
	size_t at = (entries->len / ALIGNMENT + 1) * ALIGNMENT;
	size_t end = at + sizeof(struct text_entry) + key->line.len;
	uint32_t hash = first_candidate(cache, key->hash)
				? whole_hash(key->line)
				: key->hash;
	struct text_entry *entry;

	if (end > 2 * FULL)
		return;
	buf_reserve(entries, end + CPU_CACHE_LINE - entries->len);
	entries->len = end;
	entry = entry_at(cache, (uint32_t)at);
	entry->len = (uint32_t)key->line.len;
	entry->value = value;
	memcpy(entry->line, key->line.ptr, key->line.len);
	if (++cache->count > cache->mask / 2)
		grow(cache);
	place(cache, (struct text_slot){ hash, (uint32_t)at });
}
