/* One recording, from the start of the program to the finished file. */
#pragma once

#include "usage.h"

#include "tools/pep-record/plan.h"
#include "tools/pep-record/report.h"

#include "lib/os/output/output.h"

struct session {
	struct plan *plan;
	const struct request *request;
	struct family *family; /* the plan's */
	struct report *report;
	struct buf scratch; /* a private folder */
	struct output
		stream; /* fd is -1 unless the profiler writes straight to it */
	struct job program;
	struct recorder *recorders;
	size_t recorder_count;
	struct ids targets; /* the recorders' processes */
	struct job helper;  /* a short command of ours, such as jcmd */
	struct words maps;  /* the JIT maps that exist because we asked */

	/* In nanoseconds. Two are CPU time from before the recording. */
	uint64_t cpu_before, interpreter_cpu_before, cpu_reaped, cpu, length;
	struct usage usage;
	uint64_t started; /* as os_milliseconds counts */
	/* How often we looked at the processes, and found none of them running.
	 */
	unsigned looks, idle_looks;
	bool due;	  /* the duration is up */
	bool cut;	  /* the recording stopped before its processes did */
	bool ran_others;  /* the program started, or became, another one */
	bool we_ended_it; /* we sent the program a signal to end it */
};

/* Returns the exit status. */
int session_run(struct plan *plan, struct report *report);
/* Sleeps up to that long, and then collects ended children and what they said.
 */
void session_tick(struct session *s, unsigned milliseconds);

/* recorders.c. Those that return false have reported why. */

/* Makes `scratch`, and opens `stream` where that is due. */
bool recorders_init(struct session *s);
/* Starts them on the family, and waits until they record. */
bool recorders_start(struct session *s);
bool recorders_running(const struct session *s);
/* Asks them to finish. */
void recorders_stop(struct session *s);
/* Waits for them, and puts their files at the output. */
bool recorders_finish(struct session *s);
/* Ends any that still run, and removes `scratch`. */
void recorders_deinit(struct session *s);

/* maps.c: the JIT maps of runtimes. */

/* Adds what makes the program's runtime write one, and says so. */
void maps_set_up(struct session *s, struct words *env);
/* Asks the living processes that can be asked for theirs. */
void maps_dump(struct session *s);
/* Reports those that are missing, and lists ours in `maps`. */
void maps_collect(struct session *s);
void maps_remove(struct session *s);

/* findings.c: tells the user and the report what came of the run. */
void findings_report(struct session *s);
/* The program's status, but 0 where we ended it or it runs on. */
int findings_status(const struct session *s);
