/* The elements that an export has defined so far, by their ids. */
#pragma once

#include "lib/base/map64.h"

enum tag {
	TAG_OTHER,
	TAG_ROW,
	TAG_FRAME,
	TAG_BACKTRACE,
	TAG_ADDRESSES,
	TAG_TIME,
	TAG_THREAD,
	TAG_STATE,
	TAG_WEIGHT,
	TAG_CYCLES,
	TAG_SCHEMA,
	TAG_COUNT
};

/* What an element stands for: a frame, a number, or a run of frames. */
struct item {
	enum tag tag;
	uint32_t count; /* of a run */
	uint64_t value; /* of a run: where it starts in `runs` */
};

/* Zeroed, it is empty. */
struct items {
	struct item *near, *far; /* by id; by what `far_ids` says */
	size_t near_count, near_cap, far_count, far_cap;
	struct map64 far_ids;
	uint64_t defined;
};

void items_deinit(struct items *items);
/* Defines an id, or defines it anew. */
void items_set(struct items *items, uint64_t id, struct item item);
/* Has the tag TAG_OTHER when the id is not defined. */
struct item items_get(const struct items *items, uint64_t id);
