/* The profilers that pep-record drives, and what differs between them. */
#pragma once

#include "request.h"
#include "words.h"

#include "lib/os/job/job.h"

struct plan;

/* One run of a profiler. */
struct recorder {
	const struct plan *plan;
	/* The processes that it records; none with --all or START_LAUNCHING. */
	const uint32_t *pids;
	size_t pid_count;
	const char *scratch; /* a private folder */
	struct buf file;     /* that it writes; "-" for our output stream */
	struct job job;
	struct buf log; /* what it has printed */
	bool stopped;	/* we have asked it to finish */
	/* The CPU time of its processes, and that of those with no runtime. */
	uint64_t cpu, native_cpu;
	/* For the profiler's own use, and kept from one attempt to the next. */
	unsigned changes;
	int held_fd; /* closed to stop it; or -1 */
};

/* When a profiler starts, for a program that we run. */
enum start {
	START_FIRST,	  /* it attaches while the program is held */
	START_AFTER,	  /* it attaches once the program runs */
	START_ON_RUNTIME, /* it attaches once the interpreter runs */
	START_LAUNCHING,  /* it runs the program itself */
};

enum stop {
	STOP_BY_INPUT,	   /* its input is closed */
	STOP_BY_INTERRUPT, /* it is sent SIGINT */
	/* The same, but it ends when its processes do, and SIGINT is then
	 * fatal. */
	STOP_WHILE_RECORDING,
};

struct profiler {
	const char *name;
	const char *install; /* how to get it */
	const char *file;    /* a name for its recording */
	const char *format;  /* of that, as collapse-guess names it */
	enum start start;
	enum stop stop;
	/* What it prints once it records; NULL if it need not be waited for. */
	const char *ready;
	bool streams;	     /* it can write to a pipe */
	bool writes_stdout;  /* and never opens its file itself */
	bool takes_many;     /* one run records several processes */
	bool finds_children; /* also those that are older than the run */
	bool keeps_time;     /* it ends by itself when the duration is up */
	bool lets_run;	     /* the program outlives the duration */
	bool reads_maps;     /* it copies JIT names into the recording */
	/*
	 * The program holds its latest events in a buffer, which a signal would
	 * lose. It writes them to the FIFO of `held_fd` every few seconds.
	 */
	bool buffers;
	bool counts_cpu; /* on Linux, samples measure CPU time at the rate */
	/* Fills in the command. `spec` comes with the usual streams. */
	bool (*command)(struct recorder *recorder, struct words *argv,
			struct job_spec *spec);
	/* The rest are optional. */
	/* Adds to the program's environment, before it starts. */
	bool (*set_up)(const struct plan *plan, const char *scratch,
		       struct words *env);
	/* After a failure to start: true if it changed something worth a try.
	 */
	bool (*adapt)(struct recorder *recorder);
	/* Adds the remedy for a failure to start. */
	void (*explain)(const struct recorder *recorder, struct buf *remedy);
	/* Works on the finished file. Reports a failure. */
	bool (*finish)(struct recorder *recorder);
};

extern const struct profiler profiler_perf, profiler_samply, profiler_sample,
	profiler_py_spy, profiler_heaptrack;

/* Adds how to lower kernel.perf_event_paranoid, if it is above 1. */
void perf_explain_rights(struct buf *remedy);
/* The highest rate that the kernel allows; perf lowers a higher one to it. */
uint64_t perf_most_rate(void);
/* Tries samply on a program that does nothing. */
bool samply_works(const char *path);
