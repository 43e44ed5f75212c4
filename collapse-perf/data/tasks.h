/* Threads, their names and their address spaces, as they change over time. */
#pragma once

#include "dsos.h"
#include "space.h"

#include "lib/base/map64.h"

/*
 * Each change gives an address space a new version, so equal versions mean
 * equal mappings.
 */
struct process {
	struct space space;
	struct space former; /* its address space before its last exec */
};

struct thread {
	uint32_t pid, tid;
	uint32_t comm;	  /* in `comms` */
	uint32_t process; /* in `processes` */
	uint32_t root;	  /* its root frame, cached; 0 after a rename */
};

struct data_tasks {
	struct dsos dsos;
	struct strtab comms;
	struct space kernel;
	struct process *processes;
	/* Private. */
	struct thread *threads;
	size_t thread_count, thread_cap, process_count, process_cap;
	struct map64 by_tid, by_pid;
	uint64_t versions;
};

void tasks_init(struct data_tasks *tasks);
void tasks_deinit(struct data_tasks *tasks);
/* Follows one record, of any type. Returns what is wrong with it, or NULL. */
const char *tasks_apply(struct data_tasks *tasks, struct span record,
			uint64_t time);
/* The thread, which is added if it is new. It lasts until the next call. */
struct thread *tasks_thread(struct data_tasks *tasks, uint32_t pid,
			    uint32_t tid);
