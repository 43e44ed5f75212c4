/* The events of a recording, which decide how its samples are laid out. */
#pragma once

#include "record.h"

#include "lib/base/buf.h"
#include "lib/base/map64.h"
#include "lib/base/strtab.h"

/* The size of the first perf_event_attr, and so the least. */
#define ATTR_MIN_SIZE 64

struct data_event {
	struct buf name;
	uint64_t sample_type, read_format, flags;
	uint64_t period; /* 0 unless it is fixed */
};

/* Zeroed, it is empty. */
struct data_events {
	struct data_event *at;
	size_t len, cap;
	struct map64 by_id;
	struct strtab guessed; /* the names made up so far */
};

/* The spans lie in the record. */
struct data_sample {
	uint32_t event, pid, tid;
	enum cpu_mode mode;
	bool has_ip;
	uint64_t ip, time, period;
	struct span chain;    /* addresses and markers, leaf first */
	struct span counters; /* see sample_next_counter */
};

void events_deinit(struct data_events *events);
/*
 * Adds the event of a perf_event_attr, named as well as that allows. `ids` are
 * the 64-bit numbers by which records refer to it.
 */
void events_add(struct data_events *events, struct span attr, struct span ids);
/* NULL for an id that no event has. */
struct data_event *events_find(const struct data_events *events, uint64_t id);
void event_rename(struct data_event *event, struct span name);
bool event_has_times(const struct data_event *event);
/* False when each sample weighs 1 for want of a period. */
bool event_has_periods(const struct data_event *event);
/* True when the kernel was told to leave user frames out of call chains. */
bool event_omits_user_frames(const struct data_event *event);
/* What the attr records that only perf can turn into stacks, or NULL. */
const char *attr_needs_perf(struct span attr);

/* When one of the kernel's records was written; 0 if it does not say. */
uint64_t events_record_time(const struct data_events *events,
			    struct span record);
/* The thread that caused a record other than a sample; 0 if it does not say. */
uint32_t events_record_tid(const struct data_events *events,
			   struct span record);
/* Returns what is wrong with the record, or NULL. */
const char *sample_parse(const struct data_events *events, struct span record,
			 struct data_sample *sample);
/*
 * A sample of "{a,b}:S" holds the running count of each event in its group.
 * Takes the next of them.
 */
bool sample_next_counter(const struct data_events *events,
			 struct data_sample *sample, uint64_t *id,
			 uint64_t *count);
/* True when each thread counts this event apart, under the one id. */
bool event_is_inherited(const struct data_event *event);
