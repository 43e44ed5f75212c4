#include "lib/base/hash/memo.h"

#include "lib/base/mem.h"

#include <time.h>

uint64_t memo_secret[MEMO_BLOCK / 8 + 2];

/* From the time, and from where the system has put the stack. */
static __attribute__((constructor)) void choose_secret(void)
{
	uint64_t state = hash_u64((uintptr_t)&state) ^ (uint64_t)time(NULL);

	for (size_t i = 0; i < COUNT_OF(memo_secret); i++)
		memo_secret[i] = hash_u64(hash_u64(state + i));
}

static memo_sum sum_short(struct span text)
{
	uint64_t first = 0;

	if (text.len >= 8)
		return memo_term(hash_load(text.ptr),
				 hash_load(text.ptr + text.len - 8), 0);
	for (size_t i = 0; i < text.len; i++)
		first = first << 8 | (uint8_t)text.ptr[i];
	return memo_term(first, 0, 0);
}

static inline memo_sum add_block(memo_sum sum, struct span text, size_t at)
{
	return memo_term((uint64_t)sum, (uint64_t)(sum >> 64), 4) +
	       memo_block(text, at);
}

memo_sum memo_other(struct span text)
{
	memo_sum sum;

	if (text.len <= MEMO_BLOCK)
		return sum_short(text);
	sum = add_block(memo_block(text, 0), text, MEMO_BLOCK);
	for (size_t at = 2 * MEMO_BLOCK; at < text.len; at += MEMO_BLOCK)
		sum = add_block(sum, text, at);
	return sum;
}

void memo_deinit(struct memo *memo)
{
	free(memo->slots);
	*memo = (struct memo){ 0 };
}

static void place(struct memo *memo, struct memo_slot slot)
{
	size_t at = memo_start(slot.high);

	while (memo->slots[at & memo->mask].high)
		at++;
	memo->slots[at & memo->mask] = slot;
}

static void grow(struct memo *memo)
{
	struct memo_slot *old = memo->slots;
	size_t size = old ? memo->mask + 1 : 0;

	memo->mask = size ? 2 * size - 1 : 255;
	memo->slots = mem_dense(memo->mask + 1, sizeof *old);
	for (size_t i = 0; i < size; i++)
		if (old[i].high)
			place(memo, old[i]);
	free(old);
}

void memo_add(struct memo *memo, struct memo_key key, uint32_t value)
{
	if (++memo->count > memo->mask / 2)
		grow(memo);
	place(memo, (struct memo_slot){ key.high, key.low, value });
}
