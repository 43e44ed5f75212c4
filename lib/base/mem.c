#include "lib/base/mem.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* An array that grows leaves part of its last huge page unused. */
#define LARGE_GROWING (4 * MEM_HUGE_PAGE)

/* Smaller blocks mostly reuse pages that the heap already has. */
#define LEAST_POPULATED ((size_t)128 << 10)
#define POPULATED_STEP ((size_t)64 << 10)

static const char *tool_name = "pep-profile";
static struct mem_huge_pages huge;

void mem_use_huge_pages(struct mem_huge_pages system)
{
	huge = system;
}

void mem_set_tool_name(const char *name)
{
	tool_name = name;
}

static _Noreturn void out_of_memory(void)
{
	fprintf(stderr, "%s: out of memory\n", tool_name);
	_Exit(EXIT_FAILURE);
}

void *mem_alloc(size_t count, size_t size)
{
	void *items = calloc(count ? count : 1, size ? size : 1);

	if (!items)
		out_of_memory();
	if (count * size >= MEM_HUGE_PAGE && huge.advise)
		huge.advise(items, count * size);
	return items;
}

void *mem_dense(size_t count, size_t size)
{
	void *items = mem_resize(NULL, count, size);

	if (huge.populate && count * size >= LEAST_POPULATED &&
	    count * size < MEM_HUGE_PAGE)
		huge.populate(items, count * size);
	return memset(items, 0, count * size);
}

void *mem_resize(void *items, size_t count, size_t size)
{
	size_t bytes;
	bool large;

	if (__builtin_mul_overflow(count, size, &bytes))
		out_of_memory();
	large = huge.advise && bytes >= (items ? LARGE_GROWING : MEM_HUGE_PAGE);
	items = large && !items ? huge.allocate(bytes)
				: realloc(items, bytes ? bytes : 1);
	if (!items)
		out_of_memory();
	if (large)
		huge.advise(items, bytes);
	return items;
}

char *mem_string(const char *bytes, size_t len)
{
	char *copy = mem_alloc(len + 1, 1);

	if (len)
		memcpy(copy, bytes, len);
	return copy;
}

/*
 * The block still doubles, but the array learns of its room step by step, and
 * each step's pages are mapped in one call.
 */
static void *grow_by_step(char *items, size_t *cap, size_t size)
{
	size_t old = *cap * size, block = LEAST_POPULATED;

	*cap += POPULATED_STEP / size;
	while (block < *cap * size)
		block *= 2;
	items = mem_resize(items, block, 1);
	huge.populate(items + old, *cap * size - old);
	return items;
}

void *mem_grow_slow(void *items, size_t *cap, size_t need, size_t size)
{
	size_t grown = *cap < 8 ? 16 : *cap * 2;

	if (huge.populate && items && *cap * size >= LEAST_POPULATED &&
	    *cap * size < LARGE_GROWING / 2 &&
	    need - *cap <= POPULATED_STEP / size)
		return grow_by_step(items, cap, size);
	*cap = grown < need ? need : grown;
	return mem_resize(items, *cap, size);
}
