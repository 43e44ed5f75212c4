/* Threads, their names and their address spaces, as they change over time. */
#pragma once

#include "data_objects.h"

#include "lib/map64.h"

struct mapping {
	uint64_t start, end;
	uint64_t bias; /* a run-time address less its address in the object */
	uint32_t object;
};

/* A forked process shares its parent's until either maps something. */
struct space {
	struct mapping *at; /* in order, and never overlapping */
	size_t len, cap, users;
	uint64_t version; /* above 0; no other state of any space has had it */
};

struct process {
	struct space *space;
	/* The one before its last exec, which called that exec; or NULL. */
	struct space *former;
};

struct thread {
	uint32_t pid, tid;
	uint32_t comm;	  /* in `comms` */
	uint32_t process; /* in `processes` */
	uint32_t root;	  /* for the caller; reset to 0 when the rest changes */
};

struct data_tasks {
	struct data_objects objects;
	struct strtab comms;
	struct space *kernel;
	struct process *processes;
	/* Private. */
	struct thread *threads;
	size_t thread_count, thread_cap, process_count, process_cap;
	size_t mapping_count;
	struct map64 by_tid, by_pid;
	uint64_t versions;
};

void tasks_init(struct data_tasks *tasks);
void tasks_deinit(struct data_tasks *tasks);
/* Follows one record, of any type. Returns what is wrong with it, or NULL. */
const char *tasks_apply(struct data_tasks *tasks, struct span record,
			uint64_t time);
/* Past a limit, which a real recording does not come near. */
bool tasks_are_too_many(const struct data_tasks *tasks);
/* The thread, which is added if it is new. It lasts until the next call. */
struct thread *tasks_thread(struct data_tasks *tasks, uint32_t pid,
			    uint32_t tid);
/* NULL when nothing is mapped there. */
const struct mapping *space_find(const struct space *space, uint64_t address);

#define TASKS_MAX_MAPPINGS 16000000
