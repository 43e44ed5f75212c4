#include "lib/base/ids.h"

#include <string.h>

/* Runs of this length are sorted by insertion before they are merged. */
#define RUN 8

struct order {
	ids_compare_fn *compare;
	void *arg;
};

static void insertion_sort(uint32_t *ids, size_t count, struct order order)
{
	for (size_t i = 1; i < count; i++) {
		uint32_t id = ids[i];
		size_t at = i;

		for (; at && order.compare(ids[at - 1], id, order.arg) > 0;
		     at--)
			ids[at] = ids[at - 1];
		ids[at] = id;
	}
}

/* Merges ids[0..middle) with ids[middle..count). */
static void merge(uint32_t *ids, size_t middle, size_t count, uint32_t *spare,
		  struct order order)
{
	size_t left = 0, right = middle, to = 0;

	if (order.compare(ids[middle - 1], ids[middle], order.arg) <= 0)
		return;
	memcpy(spare, ids, middle * sizeof *ids);
	while (left < middle && right < count) {
		if (order.compare(spare[left], ids[right], order.arg) <= 0)
			ids[to++] = spare[left++];
		else
			ids[to++] = ids[right++];
	}
	memcpy(ids + to, spare + left, (middle - left) * sizeof *ids);
}

static size_t at_most(size_t a, size_t b)
{
	return a < b ? a : b;
}

void ids_sort(uint32_t *ids, size_t count, ids_compare_fn *compare, void *arg)
{
	struct order order = { compare, arg };
	uint32_t *spare;

	for (size_t at = 0; at < count; at += RUN)
		insertion_sort(ids + at, at_most(RUN, count - at), order);
	if (count <= RUN)
		return;
	spare = mem_resize(NULL, count, sizeof *spare);
	for (size_t run = RUN; run < count; run *= 2)
		for (size_t at = 0; at + run < count; at += 2 * run)
			merge(ids + at, run, at_most(2 * run, count - at),
			      spare, order);
	free(spare);
}

uint32_t *ids_order(size_t count, ids_compare_fn *compare, void *arg)
{
	uint32_t *order = mem_resize(NULL, count, sizeof *order);

	for (size_t i = 0; i < count; i++)
		order[i] = (uint32_t)i;
	ids_sort(order, count, compare, arg);
	return order;
}
