#include "lib/base/mem.h"

#include <stdio.h>
#include <string.h>

/*
 * A huge page holds 2 MiB. An array that grows leaves part of its last one
 * unused, so it must be several times that size.
 */
#define LARGE_FIXED ((size_t)2 << 20)
#define LARGE_GROWING ((size_t)8 << 20)

static const char *tool_name = "pep-profile";
static mem_large_fn *on_large;

void mem_on_large(mem_large_fn *fn)
{
	on_large = fn;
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
	if (count * size >= LARGE_FIXED && on_large)
		on_large(items, count * size);
	return items;
}

void *mem_resize(void *items, size_t count, size_t size)
{
	size_t bytes, large = items ? LARGE_GROWING : LARGE_FIXED;

	if (__builtin_mul_overflow(count, size, &bytes))
		out_of_memory();
	items = realloc(items, bytes ? bytes : 1);
	if (!items)
		out_of_memory();
	if (bytes >= large && on_large)
		on_large(items, bytes);
	return items;
}

char *mem_string(const char *bytes, size_t len)
{
	char *copy = mem_alloc(len + 1, 1);

	if (len)
		memcpy(copy, bytes, len);
	return copy;
}

void *mem_grow_slow(void *items, size_t *cap, size_t need, size_t size)
{
	size_t grown = *cap < 8 ? 16 : *cap * 2;

	*cap = grown < need ? need : grown;
	return mem_resize(items, *cap, size);
}
