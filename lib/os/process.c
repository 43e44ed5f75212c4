/* Finding and running programs on POSIX systems. */
#define _GNU_SOURCE
#define _DARWIN_C_SOURCE

#include "lib/os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
extern char **environ;
#endif

#define CHUNK ((size_t)1 << 16)
#define WATCH_MS 100

void os_list_path(void (*each)(const char *folder, void *arg), void *arg)
{
	const char *path = getenv("PATH");
	struct span rest = span_of(path ? path : ""), folder;
	struct buf copy = { 0 };

	while (span_take_until(&rest, ':', &folder)) {
		copy.len = 0;
		buf_add(&copy, folder.len ? folder : SPAN("."));
		each(buf_string(&copy), arg);
	}
	buf_deinit(&copy);
}

bool os_is_program(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
	       access(path, X_OK) == 0;
}

struct search {
	struct buf *path;
	const char *name;
	bool found;
};

static void try_folder(const char *folder, void *arg)
{
	struct search *search = arg;

	if (search->found)
		return;
	search->path->len = 0;
	buf_printf(search->path, "%s/%s", folder, search->name);
	search->found = os_is_program(buf_string(search->path));
}

bool os_find_program(struct buf *path, const char *name)
{
	struct search search = { path, name, false };

	os_list_path(try_folder, &search);
	errno = ENOENT;
	return search.found;
}

/* The running program, with links resolved. The caller frees it. */
static char *own_path(void)
{
#ifdef __APPLE__
	char path[PATH_MAX];
	uint32_t size = sizeof path;

	return _NSGetExecutablePath(path, &size) ? NULL : realpath(path, NULL);
#else
	return realpath("/proc/self/exe", NULL);
#endif
}

bool os_find_sibling(struct buf *path, const char *name)
{
	struct search search = { path, name, false };
	char *own = own_path(), *slash = own ? strrchr(own, '/') : NULL;

	if (slash) {
		*slash = '\0';
		try_folder(own, &search);
	}
	free(own);
	errno = ENOENT;
	return search.found;
}

void os_unset_variable(const char *name)
{
	unsetenv(name);
}

/* A close-on-exec pipe, so that another thread's child cannot keep it open. */
static bool make_pipe(int ends[2])
{
#ifdef __APPLE__
	if (pipe(ends) != 0)
		return false;
	fcntl(ends[0], F_SETFD, FD_CLOEXEC);
	fcntl(ends[1], F_SETFD, FD_CLOEXEC);
	return true;
#else
	return pipe2(ends, O_CLOEXEC) == 0;
#endif
}

static void close_end(int *fd)
{
	if (*fd >= 0)
		os_close(*fd);
	*fd = -1;
}

static bool start(pid_t *pid, const char *const argv[], int in, int out,
		  bool silent)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t ignored;
	int cause;

	posix_spawn_file_actions_init(&actions);
	if (in >= 0)
		posix_spawn_file_actions_adddup2(&actions, in, OS_STDIN);
	if (out >= 0)
		posix_spawn_file_actions_adddup2(&actions, out, OS_STDOUT);
	if (silent)
		posix_spawn_file_actions_addopen(&actions, OS_STDERR,
						 "/dev/null", O_WRONLY, 0);
	sigemptyset(&ignored);
	sigaddset(&ignored, SIGPIPE);
	sigaddset(&ignored, SIGXFSZ);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigdefault(&attributes, &ignored);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
	cause = posix_spawn(pid, argv[0], &actions, &attributes,
			    (char *const *)argv, environ);
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	errno = cause;
	return cause == 0;
}

bool os_spawn(struct os_child *child, const char *const argv[], unsigned flags)
{
	int in[2] = { -1, -1 }, out[2] = { -1, -1 };
	pid_t pid = 0;
	bool started = (!(flags & OS_PIPE_IN) || make_pipe(in)) &&
		       (!(flags & OS_PIPE_OUT) || make_pipe(out)) &&
		       start(&pid, argv, in[0], out[1], flags & OS_SILENT);

	close_end(&in[0]);
	close_end(&out[1]);
	if (!started) {
		close_end(&in[1]);
		close_end(&out[0]);
	}
	*child = (struct os_child){ pid, in[1], out[0] };
	return started;
}

int os_wait(struct os_child *child)
{
	int status;

	close_end(&child->in);
	close_end(&child->out);
	while (waitpid((pid_t)child->id, &status, 0) < 0)
		if (errno != EINTR)
			return 127;
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void feed(struct os_child *child, struct span *input)
{
	ssize_t put =
		write(child->in, input->ptr, span_head(*input, CHUNK).len);

	if (put >= 0)
		*input = span_from(*input, (size_t)put);
	else if (errno != EAGAIN && errno != EINTR)
		input->len = 0;
}

static void drain(struct os_child *child, struct buf *output)
{
	ptrdiff_t got = os_read(child->out, buf_reserve(output, CHUNK), CHUNK);

	if (got > 0)
		output->len += (size_t)got;
	else
		close_end(&child->out);
}

int os_exchange(const char *const argv[], unsigned flags, struct span input,
		struct buf *output, const struct os_watch *watch)
{
	struct os_child child;

	if (!os_spawn(&child, argv, flags | OS_PIPE_IN | OS_PIPE_OUT))
		return -1;
	fcntl(child.in, F_SETFL, O_NONBLOCK);
	while (child.out >= 0) {
		struct pollfd ready[] = { { child.out, POLLIN, 0 },
					  { -1, POLLOUT, 0 } };

		if (!input.len)
			close_end(&child.in);
		ready[1].fd = child.in;
		if (watch && !watch->go_on(watch->arg)) {
			kill((pid_t)child.id, SIGKILL);
			break;
		}
		if (poll(ready, 2, watch ? WATCH_MS : -1) < 0 && errno != EINTR)
			break;
		if (ready[1].revents)
			feed(&child, &input);
		if (ready[0].revents)
			drain(&child, output);
	}
	return os_wait(&child);
}
