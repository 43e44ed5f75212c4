/* One recording: a run of chunks, each complete in itself. */
#pragma once

#include "chunk.h"
#include "lib/collapse/collapse.h"

struct jfr_options {
	bool numbers, classes;
};

/* Events that count, held until the best kind and the first time are known. */
struct jfr_sample {
	uint64_t time, weight, samples;
	uint32_t node;
};

struct jfr {
	struct collapse *c;
	const struct jfr_options *options;
	const char *weight;
	const char *other_weight; /* one that the file has events for */
	unsigned rank; /* of the kinds of event that count; see events.c */
	uint64_t events, truncated, idle;
	uint64_t ranked_events; /* those that are not always idle */
	uint64_t outranked;	/* events of other kinds, for the same weight */
	struct map64 sums; /* without times: each node's place in `samples` */
	struct jfr_sample *samples;
	size_t sample_count, sample_cap;
};

/* `arg` is a struct jfr_options. */
bool jfr_parse(struct collapse *c, struct reader *in, void *arg);
/* Adds the events of a chunk that count towards jfr->weight. */
void events_collapse(struct jfr *jfr, struct chunk *chunk);
