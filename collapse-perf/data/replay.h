/*
 * Replays a recording. Records are read (file/file.c), sorted by time
 * (file/order.c), and then either update the processes (tasks.c) or become
 * stacks of addresses (unwind/, samples.c, wall.c, stacks.c).
 */
#pragma once

#include "collapse-perf/file/order.h"
#include "collapse-perf/file/save.h"
#include "samples.h"
#include "unwind/unwind.h"
#include "verify.h"

struct replay {
	struct data_file *file;
	struct data_tasks tasks;
	struct data_stacks stacks;
	struct data_samples samples;
	struct data_wall wall;
	struct unwinder unwinder;
	struct data_saver saver;
	struct data_times times;
	/* perf 6.1 and later count the same losses in both ways. */
	uint64_t lost_records, lost_samples, lost_helpers;
	uint64_t throttled;
	/* Private. */
	const struct perf_options *options;
	struct data_order order;
	bool begun;
	uint64_t launched; /* with --after-exec, when the program started */
};

/* The other arguments must outlive it, and it must not be moved. */
void replay_init(struct replay *replay, struct collapse *c,
		 const struct perf_options *options, struct data_file *file);
/* Reads all of the file. False after reporting a failure. */
bool replay_run(struct replay *replay);
/* Leaves the saver to the caller. */
void replay_deinit(struct replay *replay);
