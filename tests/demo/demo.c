/*
 * The program that `make demo` profiles: it makes up a text, counts its words
 * and ranks them. It runs for about two seconds, and has what a flame graph
 * should show: inlined helpers, recursion, and one needlessly slow function.
 */
#include <stdint.h>
#include <stdio.h>
#include <time.h>

#define STEP __attribute__((noinline))

enum {
	TEXT_BYTES = 1 << 18,
	SLOTS = 1 << 16,
	SECONDS = 2
};

struct word {
	uint32_t hash, count;
};

struct index {
	char text[TEXT_BYTES];
	struct word slots[SLOTS], ranked[SLOTS], spare[SLOTS];
	int words;
};

static inline uint32_t next_random(uint32_t *state)
{
	*state ^= *state << 13;
	*state ^= *state >> 17;
	*state ^= *state << 5;
	return *state;
}

static inline char pick_letter(uint32_t *state)
{
	return "  etaoins "[next_random(state) % 10];
}

STEP void write_text(struct index *index, uint32_t seed)
{
	for (int i = 0; i < TEXT_BYTES - 1; i++)
		index->text[i] = pick_letter(&seed);
	index->text[TEXT_BYTES - 1] = ' ';
}

static inline uint32_t hash_word(const char **cursor)
{
	uint32_t hash = 2166136261u;

	while (**cursor != ' ')
		hash = (hash ^ (uint8_t)(*(*cursor)++)) * 16777619u;
	return hash;
}

static inline struct word *find_slot(struct index *index, uint32_t hash)
{
	uint32_t i = hash % SLOTS;

	while (index->slots[i].count && index->slots[i].hash != hash)
		i = (i + 1) % SLOTS;
	return &index->slots[i];
}

STEP void count_words(struct index *index)
{
	for (const char *p = index->text; p < index->text + TEXT_BYTES; p++) {
		uint32_t hash = hash_word(&p);
		struct word *word = find_slot(index, hash);

		word->hash = hash;
		word->count++;
	}
}

STEP void collect_words(struct index *index)
{
	index->words = 0;
	for (int i = 0; i < SLOTS; i++) {
		if (index->slots[i].count)
			index->ranked[index->words++] = index->slots[i];
		index->slots[i].count = 0;
	}
}

static inline void merge(struct word *words, struct word *spare, int count)
{
	int half = count / 2, left = 0, right = half;

	for (int i = 0; i < count; i++) {
		if (right == count ||
		    (left < half && words[left].count >= words[right].count))
			spare[i] = words[left++];
		else
			spare[i] = words[right++];
	}
	for (int i = 0; i < count; i++)
		words[i] = spare[i];
}

/* NOLINTNEXTLINE(misc-no-recursion): recursion is part of the picture */
STEP void merge_sort(struct word *words, struct word *spare, int count)
{
	if (count < 2)
		return;
	merge_sort(words, spare, count / 2);
	merge_sort(words + count / 2, spare, count - count / 2);
	merge(words, spare, count);
}

static inline int same_bucket(struct word a, struct word b)
{
	return a.hash % 4093 == b.hash % 4093;
}

/* The slow one: it compares every pair. */
STEP int count_collisions(const struct word *words, int count)
{
	int collisions = 0;

	for (int i = 0; i < count; i++) {
		for (int j = 0; j < i; j++)
			collisions += same_bucket(words[i], words[j]);
	}
	return collisions;
}

STEP int build_index(struct index *index, uint32_t seed)
{
	write_text(index, seed);
	count_words(index);
	collect_words(index);
	return index->words;
}

STEP int report(struct index *index)
{
	merge_sort(index->ranked, index->spare, index->words);
	return count_collisions(index->ranked, index->words / 8) +
	       (int)index->ranked[0].count;
}

int main(void)
{
	static struct index index;
	uint32_t texts = 0;
	long score = 0;

	while (clock() < SECONDS * CLOCKS_PER_SEC) {
		score += build_index(&index, ++texts);
		score += report(&index);
	}
	printf("demo: indexed %u texts, with a score of %ld\n", texts, score);
	return 0;
}
