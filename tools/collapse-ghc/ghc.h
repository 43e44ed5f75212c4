/* GHC's time and allocation profiles: a tree of cost centres with own costs. */
#pragma once

#include "lib/collapse/collapse.h"

/* 100%, in the per mille in which shares of time and allocation are kept. */
#define PER_MILLE 1000

enum weight {
	WEIGHT_TICKS,
	WEIGHT_TIME,
	WEIGHT_ALLOC,
	WEIGHT_ENTRY,
	WEIGHT_BYTES,
	WEIGHT_COUNT
};

/* Ends in NULL. */
extern const char *const weight_names[WEIGHT_COUNT + 1];

/* Settles what one input counts, and its unit. False after reporting. */
bool weight_choose(struct collapse *c, bool has_ticks, enum weight *weight);
/* Fails, with the remedy, for a run that ended before its first tick. */
bool weight_check_ticks(struct collapse *c, enum weight weight, uint64_t ticks);
/* Notes the time between two ticks, which is 0 if unknown. */
void weight_note_tick(struct collapse *c, uint64_t microseconds);

/* The frame "Module.label". */
uint32_t centre_frame(struct collapse *c, struct buf *scratch,
		      struct span module, struct span label);
/* Adds a cost centre's own cost, unless it is the time spent waiting. */
bool centre_add(struct collapse *c, uint32_t node, enum weight weight,
		uint64_t cost, uint64_t ticks);

bool ghc_parse_text(struct collapse *c, struct reader *in);
bool ghc_parse_json(struct collapse *c, struct reader *in);
