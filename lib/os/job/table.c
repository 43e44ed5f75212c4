/* The table of processes on POSIX systems: libproc on macOS, else /proc. */
#define _GNU_SOURCE
#define _DARWIN_C_SOURCE

#include "lib/os/job/job.h"

#ifndef _WIN32

#include "lib/base/mem.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#ifdef __APPLE__

#include <libproc.h>

const char *os_system(void)
{
	return "macos";
}

void process_list(void (*each)(uint32_t pid, void *arg), void *arg)
{
	int room = proc_listallpids(NULL, 0) + 64;
	pid_t *pids = mem_alloc((size_t)room, sizeof *pids);
	int count = proc_listallpids(pids, room * (int)sizeof *pids);

	while (count > 0)
		each((uint32_t)pids[--count], arg);
	free(pids);
}

bool process_describe(uint32_t pid, struct process *process)
{
	struct proc_bsdinfo info;

	if (proc_pidinfo((int)pid, PROC_PIDTBSDINFO, 0, &info, sizeof info) <=
	    0)
		return false;
	*process = (struct process){
		.pid = pid,
		.parent = info.pbi_ppid,
		.group = info.pbi_pgid,
		.start = info.pbi_start_tvsec * 1000000 + info.pbi_start_tvusec,
	};
	snprintf(process->name, sizeof process->name, "%.*s",
		 (int)sizeof info.pbi_comm, info.pbi_comm);
	return true;
}

bool process_is_busy(uint32_t pid)
{
	struct proc_taskinfo info;

	return proc_pidinfo((int)pid, PROC_PIDTASKINFO, 0, &info, sizeof info) >
		       0 &&
	       info.pti_numrunning > 0;
}

bool process_program(uint32_t pid, struct buf *path)
{
	const uint32_t room = PROC_PIDPATHINFO_MAXSIZE;
	int len;

	path->len = 0;
	len = proc_pidpath((int)pid, buf_reserve(path, room), room);
	path->len = len > 0 ? (size_t)len : 0;
	return len > 0;
}

#else

/* Fields of /proc/PID/stat, counted from the one after the name. */
enum {
	STAT_STATE,
	STAT_PARENT,
	STAT_GROUP,
	STAT_USER = 11,
	STAT_SYSTEM,
	STAT_CHILDREN_USER,
	STAT_CHILDREN_SYSTEM,
	STAT_THREADS = 17,
	STAT_START = 19,
	STAT_FIELDS
};

/* Looking at more threads than this would itself load the machine. */
#define MOST_THREADS 128

const char *os_system(void)
{
#ifdef __linux__
	return "linux";
#else
	return "other";
#endif
}

struct listing {
	void (*each)(uint32_t pid, void *arg);
	void *arg;
};

static void list_number(const char *name, void *arg)
{
	const struct listing *listing = arg;
	uint64_t pid;

	if (span_to_u64(span_of(name), &pid))
		listing->each((uint32_t)pid, listing->arg);
}

void process_list(void (*each)(uint32_t pid, void *arg), void *arg)
{
	os_list_folder("/proc", list_number, &(struct listing){ each, arg });
}

/* "4242 (my app) S 4100 4242 ..."; the state is kept as its letter. */
static bool read_stat(const char *path, struct process *process,
		      uint64_t fields[STAT_FIELDS])
{
	char bytes[1024];
	int fd = os_open(path);
	ptrdiff_t got = fd < 0 ? 0 : os_read(fd, bytes, sizeof bytes);
	struct span text = { bytes, got > 0 ? (size_t)got : 0 }, word;
	size_t open = span_find_char(text, '('),
	       end = span_find_last(text, ')');

	if (fd >= 0)
		os_close(fd);
	if (end == SPAN_NONE || open > end)
		return false;
	snprintf(process->name, sizeof process->name, "%.*s",
		 (int)(end - open - 1), bytes + open + 1);
	text = span_from(text, end + 1);
	for (size_t i = 0; i < STAT_FIELDS; i++) {
		if (!span_take_word(&text, &word))
			return false;
		if (!span_to_u64(word, &fields[i]))
			fields[i] = i == STAT_STATE ? (uint8_t)word.ptr[0] : 0;
	}
	return true;
}

bool process_describe(uint32_t pid, struct process *process)
{
	uint64_t f[STAT_FIELDS];
	uint64_t tick = 1000000000 / (uint64_t)sysconf(_SC_CLK_TCK);
	char path[64];

	snprintf(path, sizeof path, "/proc/%" PRIu32 "/stat", pid);
	if (!read_stat(path, process, f))
		return false;
	process->pid = pid;
	process->parent = (uint32_t)f[STAT_PARENT];
	process->group = (uint32_t)f[STAT_GROUP];
	process->start = f[STAT_START];
	process->cpu = (f[STAT_USER] + f[STAT_SYSTEM]) * tick;
	process->children_cpu =
		(f[STAT_CHILDREN_USER] + f[STAT_CHILDREN_SYSTEM]) * tick;
	/* A main thread that has ended before the others is a zombie too. */
	process->ended = f[STAT_STATE] == 'Z' && f[STAT_THREADS] <= 1;
	return true;
}

struct survey {
	uint32_t pid;
	unsigned threads;
	bool busy;
};

static void look_at_thread(uint32_t tid, void *arg)
{
	struct survey *survey = arg;
	uint64_t fields[STAT_FIELDS];
	struct process thread;
	char path[64];

	if (survey->busy || survey->threads++ >= MOST_THREADS)
		return;
	snprintf(path, sizeof path, "/proc/%" PRIu32 "/task/%" PRIu32 "/stat",
		 survey->pid, tid);
	survey->busy =
		read_stat(path, &thread, fields) && fields[STAT_STATE] == 'R';
}

bool process_is_busy(uint32_t pid)
{
	struct survey survey = { .pid = pid };
	char path[64];

	snprintf(path, sizeof path, "/proc/%" PRIu32 "/task", pid);
	os_list_folder(path, list_number,
		       &(struct listing){ look_at_thread, &survey });
	return survey.busy;
}

bool process_program(uint32_t pid, struct buf *path)
{
	char link[64];
	ssize_t len;

	snprintf(link, sizeof link, "/proc/%" PRIu32 "/exe", pid);
	path->len = 0;
	len = readlink(link, buf_reserve(path, PATH_MAX), PATH_MAX);
	path->len = len > 0 ? (size_t)len : 0;
	if (span_ends(buf_span(path), " (deleted)"))
		path->len -= strlen(" (deleted)");
	return len > 0;
}

#endif
#endif
