#include "lib/base/mem.h"

#include <stdio.h>
#include <string.h>

static const char *tool_name = "pep-profile";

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
	return items;
}

void *mem_resize(void *items, size_t count, size_t size)
{
	size_t bytes;

	if (__builtin_mul_overflow(count, size, &bytes))
		out_of_memory();
	items = realloc(items, bytes ? bytes : 1);
	if (!items)
		out_of_memory();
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
