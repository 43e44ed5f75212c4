/* Children, Ctrl-C and the table of processes on Windows. */
#include "lib/os/job/job.h"

#ifdef _WIN32

#include "lib/os/windows.h"

#include <stdio.h>
#include <stdlib.h>
#include <tlhelp32.h>

/* A console's handler has nowhere else to write. */
static volatile LONG interrupts, fatal;

static BOOL WINAPI note_event(DWORD event)
{
	if (event == CTRL_C_EVENT)
		InterlockedIncrement(&interrupts);
	else
		InterlockedExchange(&fatal, JOB_TERMINATE);
	return TRUE;
}

void job_take_control(void)
{
	/* A shell's background command starts with Ctrl-C turned off. */
	SetConsoleCtrlHandler(NULL, FALSE);
	SetConsoleCtrlHandler(note_event, TRUE);
}

struct job_signals job_signals(void)
{
	return (struct job_signals){ (unsigned)interrupts, true, (int)fatal };
}

void job_die_of(int number)
{
	exit(128 + number);
}

const char *job_signal_name(int number)
{
	(void)number;
	return "an unhandled exception";
}

/* Only Ctrl-Break can be sent to one process group. */
bool job_signal(uint32_t pid, enum job_signal number)
{
	HANDLE process;
	bool ok;

	if (number == JOB_INTERRUPT)
		return GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, pid) ||
		       windows_fail();
	process = OpenProcess(PROCESS_TERMINATE, FALSE, pid);
	if (!process)
		return windows_fail();
	ok = number == JOB_PROBE || TerminateProcess(process, 128 + number) ||
	     windows_fail();
	CloseHandle(process);
	return ok;
}

void job_nap(unsigned milliseconds)
{
	Sleep(milliseconds);
}

static HANDLE open_stream(int stream, int given, HANDLE piped)
{
	HANDLE nowhere, copy;

	if (given == JOB_PIPED)
		return windows_inheritable(piped);
	if (given != JOB_NOTHING)
		return windows_inheritable(
			windows_handle(given == JOB_SHARED ? stream : given));
	nowhere = CreateFileA("NUL", GENERIC_READ | GENERIC_WRITE,
			      FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
			      OPEN_EXISTING, 0, NULL);
	copy = windows_inheritable(nowhere);
	CloseHandle(nowhere);
	return copy;
}

bool job_start(struct job *job, const struct job_spec *spec)
{
	HANDLE in[2] = { 0 }, log[2] = { 0 }, streams[3];
	HANDLE process = NULL;

	*job = (struct job){ .in = -1, .log = -1 };
	if (spec->in == JOB_PIPED && CreatePipe(&in[0], &in[1], NULL, 0))
		job->in = windows_descriptor(in[1]);
	if ((spec->out == JOB_PIPED || spec->err == JOB_PIPED) &&
	    CreatePipe(&log[0], &log[1], NULL, 1 << 16))
		job->log = windows_descriptor(log[0]);
	streams[OS_STDIN] = open_stream(OS_STDIN, spec->in, in[0]);
	streams[OS_STDOUT] = open_stream(OS_STDOUT, spec->out, log[1]);
	streams[OS_STDERR] = open_stream(OS_STDERR, spec->err, log[1]);
	/* Later children get these too, which harms none of ours. */
	for (size_t i = 0; spec->env && spec->env[i]; i++)
		_putenv(spec->env[i]);
	process = windows_start(spec->argv, streams,
				spec->apart ? CREATE_NEW_PROCESS_GROUP : 0);
	for (size_t i = 0; i < 3; i++)
		CloseHandle(streams[i]);
	CloseHandle(in[0]);
	CloseHandle(log[1]);
	if (!process) {
		os_close(job->in);
		os_close(job->log);
		return false;
	}
	job->pid = GetProcessId(process);
	job->handle = (intptr_t)process;
	job->running = true;
	return true;
}

bool job_release(struct job *job)
{
	(void)job;
	return true;
}

void job_read_log(struct job *job, struct buf *text)
{
	DWORD ready;
	ptrdiff_t got;

	while (job->pid && job->log >= 0 &&
	       PeekNamedPipe(windows_handle(job->log), NULL, 0, NULL, &ready,
			     NULL) &&
	       ready &&
	       (got = os_read(job->log, buf_reserve(text, ready), ready)) > 0)
		text->len += (size_t)got;
}

void job_close_input(struct job *job)
{
	if (job->pid && job->in >= 0)
		os_close(job->in);
	job->in = -1;
}

void job_deinit(struct job *job)
{
	if (!job->pid)
		return;
	job_close_input(job);
	if (job->log >= 0)
		os_close(job->log);
	CloseHandle((HANDLE)job->handle);
	job->log = -1;
	job->handle = 0;
}

/* A FILETIME counts steps of 100 ns. */
static uint64_t steps(FILETIME time)
{
	return (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

static void read_times(HANDLE handle, uint64_t *start, uint64_t *cpu)
{
	FILETIME made = { 0 }, ended, kernel = { 0 }, user = { 0 };

	GetProcessTimes(handle, &made, &ended, &kernel, &user);
	*start = steps(made);
	*cpu = (steps(kernel) + steps(user)) * 100;
}

bool job_reap(struct job *const *jobs, size_t count, struct job_end *end)
{
	for (size_t i = 0; i < count; i++) {
		struct job *job = jobs[i];
		HANDLE handle = (HANDLE)job->handle;
		DWORD status = 1;
		uint64_t start;

		if (!job->running ||
		    WaitForSingleObject(handle, 0) != WAIT_OBJECT_0)
			continue;
		GetExitCodeProcess(handle, &status);
		job->running = false;
		/* A crash gives a code such as 0xc0000005; say SIGSEGV's. */
		job->signal = status < 256 ? 0 : 11;
		job->status = job->signal ? 128 + job->signal : (int)status;
		end->pid = job->pid;
		read_times(handle, &start, &end->cpu);
		return true;
	}
	return false;
}

uint32_t process_self(void)
{
	return GetCurrentProcessId();
}

/* Calls `each` for every process, or stops at `wanted` and leaves it in `row`.
 */
static bool walk(PROCESSENTRY32 *row, uint32_t wanted,
		 void (*each)(uint32_t pid, void *arg), void *arg)
{
	HANDLE table = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
	bool more;

	row->dwSize = sizeof *row;
	more = Process32First(table, row);
	while (more && (each || row->th32ProcessID != wanted)) {
		if (each)
			each(row->th32ProcessID, arg);
		more = Process32Next(table, row);
	}
	CloseHandle(table);
	return more;
}

void process_list(void (*each)(uint32_t pid, void *arg), void *arg)
{
	PROCESSENTRY32 row;

	walk(&row, 0, each, arg);
}

bool process_describe(uint32_t pid, struct process *process)
{
	PROCESSENTRY32 row;
	HANDLE handle;

	errno = ESRCH;
	if (!walk(&row, pid, NULL, NULL))
		return false;
	*process = (struct process){ .pid = pid,
				     .parent = row.th32ParentProcessID };
	snprintf(process->name, sizeof process->name, "%.63s", row.szExeFile);
	handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, pid);
	if (handle) {
		read_times(handle, &process->start, &process->cpu);
		CloseHandle(handle);
	}
	return true;
}

bool process_is_busy(uint32_t pid)
{
	(void)pid;
	return false;
}

bool process_program(uint32_t pid, struct buf *path)
{
	HANDLE handle =
		OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, pid);
	DWORD len = 3 * 32768;

	path->len = 0;
	if (!handle)
		return windows_fail();
	if (QueryFullProcessImageNameA(handle, 0, buf_reserve(path, len), &len))
		path->len = len;
	CloseHandle(handle);
	return path->len;
}

const char *os_system(void)
{
	return "windows";
}

bool os_is_root(void)
{
	return false;
}

uint64_t os_lockable_memory(void)
{
	return 0;
}

bool os_terminal_is_free(int fd)
{
	DWORD mode;

	return GetConsoleMode(windows_handle(fd), &mode) &&
	       (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

uint64_t os_fifo_written(int fd)
{
	(void)fd;
	return 0;
}

bool os_open_fifo(const char *path, int *read_end, int *write_end)
{
	(void)path;
	*read_end = *write_end = -1;
	errno = ENOSYS;
	return false;
}

#endif
