/* The events of a recording, which decide how its samples are laid out. */
#pragma once

#include "record.h"

#include "lib/base/hash/map64.h"
#include "lib/base/hash/strtab.h"
#include "lib/object/cfi/cfi.h"

/* The size of the first perf_event_attr, and so the least. */
#define ATTR_MIN_SIZE 64

/* The offsets of a sample's fixed fields in its record; 0 for an absent one. */
struct sample_layout {
	uint8_t ip_at, task_at, time_at, period_at;
	uint8_t end; /* after the last of them */
};

struct data_event {
	struct buf name;
	uint64_t sample_type, read_format, flags;
	struct sample_layout layout;
	uint64_t period;	 /* 0 unless it is fixed */
	uint64_t frequency;	 /* 0 if the period is fixed */
	uint64_t user_registers; /* a bit for each that its samples hold */
	struct buf attr, ids;	 /* as the recording has them */
	/*
	 * One event cannot have both a frame pointer chain and a stack copy, so
	 * a recording may sample a counter twice. The two are then each other's
	 * `partner`, and the samples of the `helper` are not counted.
	 */
	uint32_t partner; /* its own index if there is none */
	bool helper;
	bool copies; /* private: see event_has_copies */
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
	/* For an event with stack copies; `abi` is 0 if there is no user part.
	 */
	uint64_t abi;
	struct span registers;
	struct span stack; /* the valid part of the copy */
	size_t stack_room; /* the most that the copy could have held */
	/* Where its chain, the fields after that, its registers and its last
	 * fields start. */
	uint16_t chain_at, middle_at, registers_at;
	size_t tail_at;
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
/* Appends its name without the terms that only choose a call graph. */
void event_add_short_name(const struct data_event *event, struct buf *out);
bool event_has_times(const struct data_event *event);
/* False when each sample weighs 1 for want of a period. */
bool event_has_periods(const struct data_event *event);
/* True when the kernel was told to leave user frames out of call chains. */
bool event_omits_user_frames(const struct data_event *event);
/* True when its samples hold the user's registers and a copy of the stack. */
static inline bool event_has_copies(const struct data_event *event)
{
	return event->copies;
}
/* cpu-clock or task-clock, whose periods are nanoseconds. */
bool event_is_clock(const struct data_event *event);
/* context-switches or sched:sched_switch, with a sample of every switch. */
bool event_is_switch(const struct data_event *event);
/* True with perf record --switch-events. */
bool event_reports_switches(const struct data_event *event);
/* True with perf record -k mono. */
bool event_has_monotonic_times(const struct data_event *event);
/* Appends its attr, changed to say that it has whole chains and no copies. */
void event_add_unwound_attr(const struct data_event *event, struct buf *out);
/* Tells the processor from the registers that are sampled. False if it is
 * another. */
bool registers_machine(uint64_t user_registers, enum cfi_machine *machine);
bool attr_has_copies(struct span attr);
bool attr_has_user_chains(struct span attr);
/* What the attr records that only perf can turn into stacks, or NULL. */
const char *attr_needs_perf(struct span attr);

/* The layout of the samples of an event with this sample_type. */
struct sample_layout sample_layout(uint64_t sample_type);

/* Private. */
const struct data_event *events_by_record_id(const struct data_events *events,
					     struct span record);
uint64_t event_trailing_time(const struct data_event *event,
			     struct span record);

/* The event of one of the kernel's records; NULL if it names none of them. */
static inline const struct data_event *
events_of_record(const struct data_events *events, struct span record)
{
	return events->len < 2 ? events->at
			       : events_by_record_id(events, record);
}

/* When one of the kernel's records was written; 0 if it does not say. */
static inline uint64_t events_record_time(const struct data_events *events,
					  struct span record)
{
	const struct data_event *event = events_of_record(events, record);

	if (!event || !event->layout.time_at)
		return 0;
	return record_type(record) == RECORD_SAMPLE
		       ? data_u64(record, event->layout.time_at)
		       : event_trailing_time(event, record);
}

/* Who caused a record other than a sample: pid | tid << 32, or 0. */
uint64_t events_record_task(const struct data_events *events,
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
