/* Children and signals on POSIX systems. */
#define _GNU_SOURCE
#define _DARWIN_C_SOURCE

#include "lib/os/job/job.h"

#ifndef _WIN32

#include "lib/base/mem.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

/* A signal handler has nowhere else to write. */
static volatile sig_atomic_t direct, passed_on, from_terminal, fatal, woken;

static void note_signal(int number, siginfo_t *info, void *context)
{
	(void)context;
	woken = 1;
	if (number == SIGCHLD)
		return;
	if (number != SIGINT)
		fatal = number;
	else if (info->si_pid && info->si_pid == getppid())
		passed_on++;
	else
		direct++;
	if (number == SIGINT && !info->si_pid)
		from_terminal = 1;
}

static const int caught[] = { SIGINT, SIGQUIT, SIGTERM, SIGCHLD, SIGHUP };

static bool is_ignored(int number)
{
	struct sigaction old;

	return sigaction(number, NULL, &old) == 0 && old.sa_handler == SIG_IGN;
}

/* Under nohup, SIGHUP stays ignored for us and for our children. */
static size_t caught_count(void)
{
	return COUNT_OF(caught) - is_ignored(SIGHUP);
}

void job_take_control(void)
{
	struct sigaction action = { .sa_sigaction = note_signal,
				    .sa_flags = SA_SIGINFO | SA_RESTART };

	/* No pipe of ours may take the number of a closed standard stream. */
	for (int fd = OS_STDIN; fd <= OS_STDERR; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			(void)open("/dev/null", O_RDWR);
	sigfillset(&action.sa_mask);
	for (size_t i = 0; i < caught_count(); i++)
		sigaction(caught[i], &action, NULL);
#ifdef __linux__
	prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
}

struct job_signals job_signals(void)
{
	return (struct job_signals){ (unsigned)(direct > passed_on ? direct
								   : passed_on),
				     from_terminal, fatal };
}

void job_die_of(int number)
{
	signal(number, SIG_DFL);
	raise(number);
}

const char *job_signal_name(int number)
{
	return strsignal(number);
}

bool job_signal(uint32_t pid, enum job_signal number)
{
	errno = ESRCH;
	return pid && pid <= INT32_MAX && kill((pid_t)pid, (int)number) == 0;
}

void job_nap(unsigned milliseconds)
{
	struct timespec time = { milliseconds / 1000,
				 (long)(milliseconds % 1000) * 1000000 };

	if (!woken)
		nanosleep(&time, NULL);
	woken = 0;
}

static void close_end(int *fd)
{
	if (*fd >= 0)
		os_close(*fd);
	*fd = -1;
}

/* The pipes of a job that is starting; each is read at 0 and written at 1. */
struct pipes {
	int in[2], log[2], gate[2], failure[2];
};

static bool make_pipe(int ends[2], bool wanted)
{
	if (!wanted)
		return true;
	if (pipe(ends) != 0)
		return false;
	fcntl(ends[0], F_SETFD, FD_CLOEXEC);
	fcntl(ends[1], F_SETFD, FD_CLOEXEC);
	return true;
}

static void set_stream(int stream, int given, int piped)
{
	if (given == JOB_NOTHING)
		given = open("/dev/null", O_RDWR | O_CLOEXEC);
	if (given == JOB_PIPED)
		given = piped;
	if (given >= 0)
		dup2(given, stream);
}

static _Noreturn void become(const struct job_spec *spec, struct pipes *p,
			     const sigset_t *mask)
{
	char go;
	int cause;

	if (spec->apart)
		setpgid(0, 0);
#ifdef __linux__
	/* Under Yama this lets a profiler that we start read its memory. */
	if (spec->held)
		prctl(PR_SET_PTRACER, getppid());
	if (spec->apart)
		prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
	for (size_t i = 0; i < caught_count(); i++)
		signal(caught[i], SIG_DFL);
	if (spec->deaf)
		signal(SIGINT, SIG_IGN);
	signal(SIGPIPE, SIG_DFL);
	signal(SIGXFSZ, SIG_DFL);
	sigprocmask(SIG_SETMASK, mask, NULL);
	set_stream(OS_STDIN, spec->in, p->in[0]);
	set_stream(OS_STDOUT, spec->out, p->log[1]);
	set_stream(OS_STDERR, spec->err, p->log[1]);
	for (size_t i = 0; spec->env && spec->env[i]; i++)
		putenv((char *)spec->env[i]);
	close_end(&p->gate[1]);
	if (spec->held && os_read(p->gate[0], &go, 1) != 1)
		_exit(127);
	/* Unlike execv, this hands a script with no "#!" to the shell. */
	execvp(spec->argv[0], (char *const *)spec->argv);
	cause = errno;
	os_write(p->failure[1], (struct span){ (char *)&cause, sizeof cause });
	_exit(127);
}

/* The child's end of the pipe closes at the exec, or brings an errno. */
static bool await_exec(struct job *job)
{
	int cause = 0;

	os_read(job->failure, &cause, sizeof cause);
	close_end(&job->failure);
	errno = cause;
	return !cause;
}

bool job_start(struct job *job, const struct job_spec *spec)
{
	struct pipes p = { { -1, -1 }, { -1, -1 }, { -1, -1 }, { -1, -1 } };
	sigset_t all, mask;
	pid_t pid = -1;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &mask);
	if (make_pipe(p.in, spec->in == JOB_PIPED) &&
	    make_pipe(p.log,
		      spec->out == JOB_PIPED || spec->err == JOB_PIPED) &&
	    make_pipe(p.gate, spec->held) && make_pipe(p.failure, true))
		pid = fork();
	if (pid == 0)
		become(spec, &p, &mask);
	sigprocmask(SIG_SETMASK, &mask, NULL);
	close_end(&p.in[0]);
	close_end(&p.log[1]);
	close_end(&p.gate[0]);
	close_end(&p.failure[1]);
	*job = (struct job){ .pid = (uint32_t)pid,
			     .running = true,
			     .in = p.in[1],
			     .log = p.log[0],
			     .gate = p.gate[1],
			     .failure = p.failure[0] };
	if (job->log >= 0)
		fcntl(job->log, F_SETFL, O_NONBLOCK);
	if (pid > 0 && (spec->held || await_exec(job)))
		return true;
	job_deinit(job);
	*job = (struct job){ 0 };
	return false;
}

bool job_release(struct job *job)
{
	if (job->gate < 0)
		return true;
	os_write(job->gate, SPAN("\n"));
	close_end(&job->gate);
	return await_exec(job);
}

void job_read_log(struct job *job, struct buf *text)
{
	const size_t chunk = 4096;
	ptrdiff_t got;

	while (job->pid && job->log >= 0 &&
	       (got = os_read(job->log, buf_reserve(text, chunk), chunk)) > 0)
		text->len += (size_t)got;
}

void job_close_input(struct job *job)
{
	if (job->pid)
		close_end(&job->in);
}

void job_deinit(struct job *job)
{
	if (!job->pid)
		return;
	close_end(&job->in);
	close_end(&job->log);
	close_end(&job->gate);
	close_end(&job->failure);
}

static uint64_t nanoseconds(struct timeval time)
{
	return (uint64_t)time.tv_sec * 1000000000 +
	       (uint64_t)time.tv_usec * 1000;
}

bool job_reap(struct job *const *jobs, size_t count, struct job_end *end)
{
	struct rusage usage;
	int status;
	pid_t pid = wait4(-1, &status, WNOHANG, &usage);

	if (pid <= 0)
		return false;
	end->pid = (uint32_t)pid;
	end->cpu = nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime);
	for (size_t i = 0; i < count; i++) {
		struct job *job = jobs[i];

		if (!job->running || job->pid != end->pid)
			continue;
		job->running = false;
		job->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
		job->status =
			job->signal ? 128 + job->signal : WEXITSTATUS(status);
	}
	return true;
}

uint32_t process_self(void)
{
	return (uint32_t)getpid();
}

bool os_is_root(void)
{
	return geteuid() == 0;
}

uint64_t os_lockable_memory(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_MEMLOCK, &limit) != 0)
		return 0;
	return limit.rlim_cur == RLIM_INFINITY ? UINT64_MAX : limit.rlim_cur;
}

bool os_terminal_is_free(int fd)
{
	struct termios mode;

	return tcgetattr(fd, &mode) == 0 && (mode.c_lflag & ICANON) &&
	       tcgetpgrp(fd) == getpgrp();
}

bool os_open_fifo(const char *path, int *read_end, int *write_end)
{
	*read_end = *write_end = -1;
	if (mkfifo(path, 0600) != 0)
		return false;
	*read_end = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (*read_end >= 0)
		*write_end = open(path, O_WRONLY | O_CLOEXEC);
	if (*write_end >= 0 && fcntl(*read_end, F_SETFL, 0) == 0)
		return true;
	close_end(read_end);
	close_end(write_end);
	return false;
}

uint64_t os_fifo_written(int fd)
{
	struct stat status;

	if (fstat(fd, &status) != 0)
		return 0;
#ifdef __linux__
	return (uint64_t)status.st_mtim.tv_sec * 1000000000 +
	       (uint64_t)status.st_mtim.tv_nsec;
#else
	return (uint64_t)status.st_mtime;
#endif
}

#endif
