/*
 * Allocation that never returns NULL: running out of memory is reported and
 * ends the process with status 1. Release with free().
 */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define MEM_HUGE_PAGE ((size_t)2 << 20)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The name that starts the out-of-memory message. diag_init sets it. */
void mem_set_tool_name(const char *name);
/* How the system gives huge pages to large allocations. os_start sets it. */
struct mem_huge_pages {
	/* As malloc, at the start of such a page. */
	void *(*allocate)(size_t len);
	void (*advise)(void *start, size_t len);
	/* For a block too small for one: maps all its pages in one call. */
	void (*populate)(void *start, size_t len);
};

void mem_use_huge_pages(struct mem_huge_pages system);

/* `count` zeroed items. */
void *mem_alloc(size_t count, size_t size);
/*
 * The same for an array that will be used all over, as a hash table is. It is
 * cleared at once: a fresh page that is read before it is written faults twice.
 */
void *mem_dense(size_t count, size_t size);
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
