/*
 * Allocation that never returns NULL: running out of memory is reported and
 * ends the process with status 1. Release with free().
 */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The name that starts the out-of-memory message. diag_init sets it. */
void mem_set_tool_name(const char *name);
/* Hears of each allocation that is worth huge pages. os_start sets it. */
typedef void mem_large_fn(void *start, size_t len);
void mem_on_large(mem_large_fn *fn);

/* `count` zeroed items. */
void *mem_alloc(size_t count, size_t size);
/* Resizes `items`, which may be NULL. New bytes are not cleared. */
void *mem_resize(void *items, size_t count, size_t size);
/* A NUL-terminated copy. */
char *mem_string(const char *bytes, size_t len);
void *mem_grow_slow(void *items, size_t *cap, size_t need, size_t size);

/*
 * Makes room for `need` items in an array that has room for *cap, growing it
 * geometrically. New bytes are not cleared.
 *
 *	rows = mem_grow(rows, &cap, len + 1, sizeof *rows);
 */
static inline void *mem_grow(void *items, size_t *cap, size_t need, size_t size)
{
	return items && need <= *cap ? items
				     : mem_grow_slow(items, cap, need, size);
}
