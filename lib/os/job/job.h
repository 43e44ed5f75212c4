/*
 * Process control: children that are started held or in a process group of
 * their own, the signals that we get and send, and the table of processes. As
 * in os.h, a function that returns false or -1 leaves the cause in errno.
 */
#pragma once

#include "lib/os/os.h"

/* For a stream of a job, in place of a descriptor. */
enum {
	JOB_SHARED = -1,  /* ours */
	JOB_NOTHING = -2, /* the null device */
	JOB_PIPED = -3,	  /* job.in for input, job.log for output and errors */
};

struct job_spec {
	const char *const *argv; /* argv[0] is a path */
	const char *const *env; /* "NAME=value" to add, up to a NULL; or NULL */
	int in, out, err;
	/* In a process group of its own, out of reach of the terminal's keys.
	 */
	bool apart;
	/* It exists, but waits for job_release to run argv[0]. Not on Windows.
	 */
	bool held;
	/* Ctrl-C does nothing to it, unless it sets a handler. Not on Windows.
	 */
	bool deaf;
};

/* Zeroed, it is a job that never started. */
struct job {
	uint32_t pid;
	bool running;
	int status; /* once it has ended: its status, or 128 plus `signal` */
	int signal; /* the one that killed it, or 0 */
	int in, log;
	/* Private. */
	int gate, failure;
	intptr_t handle;
};

/*
 * Call it once, first. From then on the signals in job_signals are counted
 * instead of ending us, and on Linux our orphaned descendants become our
 * children.
 */
void job_take_control(void);
bool job_start(struct job *job, const struct job_spec *spec);
/* False when the program could not be run. */
bool job_release(struct job *job);
/* Appends what the job has written to job.log so far. Never blocks. */
void job_read_log(struct job *job, struct buf *text);
void job_close_input(struct job *job);
/* Closes its pipes. A job that is still held then ends without running. */
void job_deinit(struct job *job);

/* A child that has ended. */
struct job_end {
	uint32_t pid;
	uint64_t cpu; /* nanoseconds, with the children that it waited for */
};

/*
 * Collects one child that has ended, and updates it if it is among `jobs`.
 * False when there is none. Never blocks.
 */
bool job_reap(struct job *const *jobs, size_t count, struct job_end *end);
/* Sleeps, but no longer than until a signal comes or a child ends. */
void job_nap(unsigned milliseconds);

struct job_signals {
	/* SIGINTs. One that our parent also got and passed on counts once. */
	unsigned interrupts;
	bool from_terminal; /* so our whole process group has had it */
	int fatal;	    /* SIGTERM, SIGHUP or SIGQUIT, if one came */
};

struct job_signals job_signals(void);
/* Ends us as that signal would have. */
void job_die_of(int number);
/* "Segmentation fault" */
const char *job_signal_name(int number);

/* These are the numbers that every POSIX system gives them. */
enum job_signal {
	JOB_PROBE = 0, /* only tells whether we may send one */
	JOB_INTERRUPT = 2,
	JOB_KILL = 9,
	JOB_TERMINATE = 15,
};

bool job_signal(uint32_t pid, enum job_signal signal);

struct process {
	uint32_t pid, parent;
	uint32_t group; /* 0 on Windows */
	uint64_t start; /* tells it from an earlier process with its id */
	/* Nanoseconds: its own, and of the children that it waited for. */
	uint64_t cpu, children_cpu;
	bool ended; /* a zombie */
	char name[64];
};

uint32_t process_self(void);
void process_list(void (*each)(uint32_t pid, void *arg), void *arg);
bool process_describe(uint32_t pid, struct process *process);
/* Whether one of its threads runs or is ready to. False where unknown. */
bool process_is_busy(uint32_t pid);
/* Replaces the contents of `path` with the file that it runs. */
bool process_program(uint32_t pid, struct buf *path);

/* "linux", "macos", "windows" or "other". */
const char *os_system(void);
bool os_is_root(void);
/* The bytes that a process may lock into memory. */
uint64_t os_lockable_memory(void);
/*
 * True when `fd` is a terminal that we are in the foreground of, and that no
 * full-screen program has taken over.
 */
bool os_terminal_is_free(int fd);
/* Makes a FIFO and opens both of its ends, which no child inherits. */
bool os_open_fifo(const char *path, int *read_end, int *write_end);
/* A number that changes when something is written to that FIFO. */
uint64_t os_fifo_written(int fd);
