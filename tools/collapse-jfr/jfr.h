/* One recording: a run of chunks, each complete in itself. */
#pragma once

#include "chunk.h"
#include "lib/collapse/collapse.h"

struct jfr_options {
	bool numbers, classes;
};

struct jfr {
	struct collapse *c;
	const struct jfr_options *options;
	const char *weight;
	const char *other_weight; /* one that the file has events for */
	unsigned rank; /* of the kinds of event that count; see events.c */
	uint64_t events, stacks, truncated;
	uint64_t period; /* of the event that counts, in nanoseconds */
	bool mixed_periods;
	bool records_exit, saw_exit; /* of the event jdk.Shutdown */
};

/* `arg` is a struct jfr_options. */
bool jfr_parse(struct collapse *c, struct reader *in, void *arg);
/* Adds the events of a chunk that count towards jfr->weight. */
void events_collapse(struct jfr *jfr, struct chunk *chunk);

/* These fill jfr->c->recording. A setting is a jdk.ActiveSetting event. */
void facts_add_setting(struct jfr *jfr, struct chunk *chunk,
		       struct value setting);
void facts_add_chunk(struct jfr *jfr, const struct chunk *chunk);
void facts_finish(struct jfr *jfr);
