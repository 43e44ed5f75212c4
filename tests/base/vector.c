/*
 * Checks each set of kernels that this CPU has against the plain one, and the
 * interface against loops over single bytes. Prints the sets that it checked.
 * Buffers have their exact size, so that ASan sees any read past one.
 */
#include "lib/base/vector/kernels.h"

#include <stdio.h>
#include <stdlib.h>

#define ROUNDS 20000
#define MAX_BLOCKS 6

/* A run of bytes, a copy that may differ, and a range to mark. */
struct trial {
	char *memory[2];
	struct span a, b;
	uint8_t low, high;
};

static size_t below(uint64_t *seed, size_t limit)
{
	*seed = *seed * 6364136223846793005 + 1442695040888963407;
	return (size_t)(*seed >> 33) % limit;
}

static char *place(uint64_t *seed, char **memory, size_t len)
{
	size_t offset = 1 + below(seed, VECTOR_BLOCK);

	if (!(*memory = malloc(offset + len)))
		abort();
	return *memory + offset;
}

/* Half the bytes lie next to an end of the range, where mistakes would show. */
static struct trial make_trial(uint64_t *seed, size_t len)
{
	struct trial t = { .low = (uint8_t)below(seed, 256) };
	char *a = place(seed, &t.memory[0], len);
	char *b = place(seed, &t.memory[1], len);

	t.high = t.low;
	if (below(seed, 2))
		t.high += (uint8_t)below(seed, 256u - t.low);
	for (size_t i = 0; i < len; i++) {
		size_t end = below(seed, 2) ? t.low : t.high;

		a[i] = b[i] = (char)(below(seed, 2) ? end + below(seed, 3) - 1
						    : below(seed, 256));
	}
	for (size_t changes = len ? below(seed, 3) : 0; changes; changes--) {
		size_t at = below(seed, len);

		b[at] = (char)(b[at] ^ 1 << below(seed, 8));
	}
	t.a = (struct span){ a, len };
	t.b = (struct span){ b, len };
	return t;
}

static bool kernels_agree(const struct vector_kernels *set, struct trial t)
{
	const struct vector_kernels *plain = vector_plain();
	uint64_t got[MAX_BLOCKS + 1] = { 0 }, want[MAX_BLOCKS + 1] = { 0 };
	size_t blocks = t.a.len / VECTOR_BLOCK;
	uint8_t width = (uint8_t)(t.high - t.low);

	set->mark(t.a.ptr, blocks, t.low, width, got);
	plain->mark(t.a.ptr, blocks, t.low, width, want);
	return memcmp(got, want, sizeof got) == 0 &&
	       set->mismatch(t.a.ptr, t.b.ptr, blocks) ==
		       plain->mismatch(t.a.ptr, t.b.ptr, blocks);
}

static bool finds_all(struct span bytes, char byte)
{
	uint16_t offsets[MAX_BLOCKS * VECTOR_BLOCK + 1];
	size_t count = vector_find_all(bytes, byte, offsets), seen = 0;

	for (size_t i = 0; i < bytes.len; i++)
		if (bytes.ptr[i] == byte &&
		    (seen == count || offsets[seen++] != i))
			return false;
	return seen == count;
}

static bool interface_is_right(struct trial t, size_t cut)
{
	uint64_t got[MAX_BLOCKS + 1] = { 0 }, want[MAX_BLOCKS + 1] = { 0 };
	struct span b = span_head(t.b, cut);
	size_t same = 0;

	for (size_t i = 0; i < t.a.len; i++)
		if ((uint8_t)t.a.ptr[i] >= t.low &&
		    (uint8_t)t.a.ptr[i] <= t.high)
			want[i / 64] |= UINT64_C(1) << i % 64;
	while (same < b.len && t.a.ptr[same] == b.ptr[same])
		same++;
	vector_mark(t.a, (char)t.low, (char)t.high, got);
	return memcmp(got, want, sizeof got) == 0 &&
	       finds_all(t.a, (char)t.low) &&
	       vector_common_prefix(t.a, b) == same &&
	       vector_common_prefix(b, t.a) == same;
}

/* With no set, checks the interface. */
static bool check(const struct vector_kernels *set)
{
	const char *name = set ? set->name : "interface";
	uint64_t seed = 1;

	for (unsigned round = 0; round < ROUNDS; round++) {
		size_t len = set ? below(&seed, MAX_BLOCKS + 1) * VECTOR_BLOCK
				 : below(&seed, MAX_BLOCKS * VECTOR_BLOCK + 1);
		struct trial t = make_trial(&seed, len);
		bool ok =
			set ? kernels_agree(set, t)
			    : interface_is_right(t, below(&seed, 2 * len + 1));

		free(t.memory[0]);
		free(t.memory[1]);
		if (!ok) {
			fprintf(stderr, "%s is wrong in round %u\n", name,
				round);
			return false;
		}
	}
	puts(name);
	return true;
}

int main(void)
{
	const struct vector_kernels *sets[] = { vector_avx2(), vector_sse2(),
						vector_neon() };
	bool ok = check(NULL);

	for (size_t i = 0; i < sizeof sets / sizeof sets[0]; i++)
		if (sets[i])
			ok &= check(sets[i]);
	return !ok;
}
