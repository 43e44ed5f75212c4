/*
 * Puts records in order of time. perf writes each CPU's buffer in turn and then
 * marks the round as finished, so only two rounds need be held at once.
 */
#pragma once

#include "record.h"

#include "lib/base/buf.h"

/* Returning false stops the delivery. */
typedef bool order_deliver_fn(const struct perf_record *record, uint64_t time,
			      void *arg);

struct held_record;

/* Zero it, then set `deliver` and `arg`. */
struct data_order {
	order_deliver_fn *deliver;
	void *arg;
	const char *whole; /* the file, if any record is `lasting` */
	/* The most by which a record's time has been put back. */
	uint64_t lead;
	/* Private. */
	struct held_record *held, *merged;
	size_t len, held_cap, merged_cap;
	struct buf buffers[2];
	bool filling;  /* the buffer that new records go to */
	size_t copied; /* the bytes of the held records that lie in them */
	uint64_t latest, settled;
};

void order_deinit(struct data_order *order);
/* Each of these returns false when `deliver` did. */
/*
 * Copies the record unless it is lasting, leaving out its part `unused`, which
 * may be empty. One with no time, 0, is delivered at once.
 */
bool order_add(struct data_order *order, const struct perf_record *record,
	       uint64_t time, struct span unused);
bool order_end_round(struct data_order *order);
bool order_finish(struct data_order *order);
