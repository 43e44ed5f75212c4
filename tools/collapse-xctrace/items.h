/* The elements that an export has defined so far, by their ids. */
#pragma once

#include "lib/base/hash/map64.h"

enum element_kind {
	ELEMENT_OTHER,
	ELEMENT_ROW,
	ELEMENT_FRAME,
	ELEMENT_BACKTRACE,
	ELEMENT_ADDRESSES,
	ELEMENT_TIME,
	ELEMENT_THREAD,
	ELEMENT_STATE,
	ELEMENT_WEIGHT,
	ELEMENT_CYCLES,
	ELEMENT_SCHEMA,
	ELEMENT_COUNT
};

/* An element's value: a frame, a number, or a run of frames. */
struct item {
	enum element_kind kind;
	uint32_t count; /* of a run; of a thread, its index */
	uint64_t value; /* of a run: where it starts in `runs` */
};

/* Zeroed, it is empty. */
struct items {
	struct item *near, *far; /* small ids, by id; others, by `far_ids` */
	size_t near_count, near_cap, far_count, far_cap;
	struct map64 far_ids;
	uint64_t defined;
};

void items_deinit(struct items *items);
/* Defines an id, or defines it anew. */
void items_set(struct items *items, uint64_t id, struct item item);
/* Its kind is ELEMENT_OTHER when the id is not defined. */
struct item items_get(const struct items *items, uint64_t id);
