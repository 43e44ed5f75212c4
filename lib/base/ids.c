#include "lib/base/ids.h"

#include <string.h>

/* Runs of this length are sorted by insertion before they are merged. */
#define RUN 8
/* Fewer ids are compared, and so are those whose keys agree this far. */
#define MIN_KEYED 512
#define MAX_LEVELS 32
#define DIGITS 256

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

struct keyed {
	uint64_t key;
	uint32_t id;
};

/* A radix sort, which passes over the bytes that all the keys share. */
static void sort_by_keys(struct keyed *items, struct keyed *spare, size_t count)
{
	struct keyed *from = items, *to = spare, *last;
	uint64_t varying = 0;

	for (size_t i = 1; i < count; i++)
		varying |= items[i].key ^ items->key;
	for (unsigned shift = 0; shift < 64; shift += 8) {
		size_t starts[DIGITS + 1] = { 0 };

		if ((varying >> shift) % DIGITS == 0)
			continue;
		for (size_t i = 0; i < count; i++)
			starts[(from[i].key >> shift) % DIGITS + 1]++;
		for (size_t i = 0; i < DIGITS; i++)
			starts[i + 1] += starts[i];
		for (size_t i = 0; i < count; i++)
			to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
		last = from;
		from = to;
		to = last;
	}
	if (from != items)
		memcpy(items, from, count * sizeof *items);
}

struct keyed_sort {
	uint32_t *ids;
	struct keyed *items, *spare;
	ids_key_fn *key;
	struct order order;
};

/* Sorts a part of the ids, whose keys agree below `level`. */
/* NOLINTNEXTLINE(misc-no-recursion): MAX_LEVELS bounds it. */
static void sort_level(const struct keyed_sort *s, size_t start, size_t count,
		       unsigned level)
{
	struct keyed *items = s->items + start;
	uint32_t *ids = s->ids + start;

	if (count < MIN_KEYED || level == MAX_LEVELS) {
		ids_sort(ids, count, s->order.compare, s->order.arg);
		return;
	}
	for (size_t i = 0; i < count; i++)
		items[i] = (struct keyed){ s->key(ids[i], level, s->order.arg),
					   ids[i] };
	sort_by_keys(items, s->spare, count);
	for (size_t first = 0, end = 0; first < count; first = end) {
		for (; end < count && items[end].key == items[first].key; end++)
			ids[end] = items[end].id;
		sort_level(s, start + first, end - first, level + 1);
	}
}

void ids_sort_keyed(uint32_t *ids, size_t count, ids_key_fn *key,
		    ids_compare_fn *compare, void *arg)
{
	struct keyed *items;

	if (count < MIN_KEYED) {
		ids_sort(ids, count, compare, arg);
		return;
	}
	items = mem_resize(NULL, count, 2 * sizeof *items);
	sort_level(
		&(struct keyed_sort){
			ids, items, items + count, key, { compare, arg } },
		0, count, 0);
	free(items);
}

uint64_t ids_text_key(struct span text, unsigned level)
{
	uint64_t key = 0;

	text = span_from(text, level * sizeof key);
	for (size_t i = 0; i < sizeof key; i++)
		key = key << 8 |
		      (i < text.len ? (unsigned char)text.ptr[i] : 0);
	return key;
}
