/*
 * The tables of a profile.proto, which its samples refer to. Messages come in
 * any order and refer forward, so all are indexed before any is resolved.
 */
#pragma once

#include "pprof.h"

/* So that a small compressed file cannot ask for all of the memory. */
#define TABLES_MAX_ENTRIES 10000000

/* The fields of a Profile. */
enum {
	PROTO_SAMPLE_TYPE = 1,
	PROTO_SAMPLE = 2,
	PROTO_MAPPING = 3,
	PROTO_LOCATION = 4,
	PROTO_FUNCTION = 5,
	PROTO_STRING = 6,
	PROTO_DROP_FRAMES = 7,
	PROTO_KEEP_FRAMES = 8,
	PROTO_DURATION = 10,
	PROTO_PERIOD_TYPE = 11,
	PROTO_PERIOD = 12,
	PROTO_DEFAULT_SAMPLE_TYPE = 14,
};

struct table {
	struct span *at;
	size_t len, cap;
	/* Ids mostly count up from 1, and only the others need the map. */
	size_t in_order;
	struct map64 ids;
};

struct tables {
	struct pprof *pprof;
	struct sample_type *types;
	size_t type_count;
	struct span default_type, drop_frames, keep_frames;
	/* Private. */
	struct table type_messages, mappings, locations, functions, strings;
	struct mapping *mapped;
	uint32_t *function_frames; /* each plus 1; 0 until it is made */
	/* By location: its one frame; or RUN and its place in `runs`; or none.
	 */
	uint32_t *frames;
	struct ids runs; /* frames, leaf first, then PROFILE_NONE */
};

/* Borrows `bytes`. Call tables_deinit even when it fails. */
bool tables_init(struct tables *tables, struct pprof *pprof, struct span bytes);
void tables_deinit(struct tables *tables);
/* Pushes the frames of a packed list of locations, as stack_push does. */
bool tables_push(struct tables *tables, struct ids *stack, struct span list);
/* Reports a malformed part of the profile: "sample". Always false. */
bool tables_damaged(const struct tables *tables, const char *part);
