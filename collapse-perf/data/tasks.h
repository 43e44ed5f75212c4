/* Threads, their names and their address spaces, as they change over time. */
#pragma once

#include "dsos.h"
#include "space.h"

#include "lib/base/hash/map64.h"

/*
 * Each change gives an address space a new version, so equal versions mean
 * equal mappings.
 */
struct process {
	struct space space;
	struct space former; /* its address space before its last exec */
	uint32_t program; /* in `comms`: its name at that exec; 0 if unknown */
	uint64_t samples; /* counted by stacks.c */
};

struct thread {
	uint32_t pid, tid;
	uint32_t comm;	  /* in `comms` */
	uint32_t process; /* in `processes` */
	/* Cached by stacks.c: the node of its name, and that node's event. */
	uint32_t root, root_event; /* `root` is 0 after a rename */
	uint32_t in_profile;	   /* its index there, with --times */
};

struct data_tasks {
	struct dsos dsos;
	struct strtab comms;
	struct space kernel;
	struct process *processes;
	size_t named_processes; /* perf's own workload aside */
	uint64_t ended_samples; /* those of the processes that have exited */
	bool any_exec;
	/* Private. */
	struct thread *threads;
	size_t thread_count, thread_cap, process_count, process_cap;
	struct map64 by_tid, by_pid;
	uint64_t versions;
};

/*
 * What perf calls its command until that execs. With -p it lists the command
 * under this name too, but does not sample it.
 */
static inline bool is_workload_name(struct span comm)
{
	return span_is(comm, "perf-exec") || span_is(comm, "perf");
}

void tasks_init(struct data_tasks *tasks);
void tasks_deinit(struct data_tasks *tasks);
/* Follows one record, of any type. Returns what is wrong with it, or NULL. */
const char *tasks_apply(struct data_tasks *tasks, struct span record,
			uint64_t time);
/* The thread, which is added if it is new. It lasts until the next call. */
struct thread *tasks_thread(struct data_tasks *tasks, uint32_t pid,
			    uint32_t tid);
