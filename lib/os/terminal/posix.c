#define _GNU_SOURCE
#define _DARWIN_C_SOURCE

#include "lib/os/terminal/terminal.h"

#ifndef _WIN32

#include "lib/base/mem.h"
#include "lib/os/os.h"

#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <termios.h>
#include <unistd.h>

/* A signal handler has nowhere else to read from. */
static struct termios modes;
static char reset[256];
static volatile sig_atomic_t guarded = -1, reset_len;
static int held = -1, real_errors = -1;

FILE *os_terminal_open(void)
{
	return fopen("/dev/tty", "re");
}

void os_terminal_close(FILE *terminal)
{
	guarded = -1;
	fclose(terminal);
}

bool os_terminal_is_open(FILE *terminal)
{
	struct termios now;

	return tcgetattr(fileno(terminal), &now) == 0;
}

bool os_terminal_locale(bool utf8)
{
	if (!setlocale(LC_CTYPE, "") && utf8)
		setlocale(LC_CTYPE, "C.UTF-8");
	return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

/* A job in the background gave the terminal back when it was stopped. */
static void restore(void)
{
	int fd = guarded;

	guarded = -1;
	if (fd < 0 || tcgetpgrp(fd) != getpgrp())
		return;
	tcsetattr(fd, TCSAFLUSH, &modes);
	if (write(STDOUT_FILENO, reset, (size_t)reset_len) < 0)
		return;
}

static void restore_and_end(int number)
{
	restore();
	raise(number);
}

/* A job that is stopped is not told when the terminal's size changes. */
static void check_size(int number)
{
	(void)number;
	raise(SIGWINCH);
}

void os_terminal_guard(FILE *terminal)
{
	static const int signals[] = { SIGHUP,	SIGINT,	 SIGQUIT,  SIGILL,
				       SIGTRAP, SIGABRT, SIGBUS,   SIGFPE,
				       SIGUSR1, SIGSEGV, SIGUSR2,  SIGALRM,
				       SIGTERM, SIGXCPU, SIGXFSZ,  SIGSYS,
				       SIGPIPE, SIGPROF, SIGVTALRM };
	struct sigaction action = { .sa_handler = restore_and_end,
				    .sa_flags = SA_RESETHAND },
			 old;

	if (tcgetattr(fileno(terminal), &modes) != 0)
		return;
	guarded = fileno(terminal);
	atexit(restore);
	sigfillset(&action.sa_mask);
	for (size_t i = 0; i < COUNT_OF(signals); i++)
		if (sigaction(signals[i], NULL, &old) == 0 &&
		    old.sa_handler == SIG_DFL)
			sigaction(signals[i], &action, NULL);
	sigaction(SIGCONT,
		  &(struct sigaction){ .sa_handler = check_size,
				       .sa_flags = SA_RESTART },
		  NULL);
}

void os_terminal_set_reset(struct span text)
{
	text = span_head(text, sizeof reset);
	memcpy(reset, text.ptr, text.len);
	reset_len = (sig_atomic_t)text.len;
}

/* It must not allocate without `text`: running out of memory is an exit. */
void os_release_errors(struct buf *text)
{
	char bytes[4096];
	ptrdiff_t len;

	if (real_errors < 0)
		return;
	dup2(real_errors, STDERR_FILENO);
	close(real_errors);
	real_errors = -1;
	lseek(held, 0, SEEK_SET);
	while ((len = os_read(held, bytes, sizeof bytes)) > 0) {
		os_write(OS_STDERR, (struct span){ bytes, (size_t)len });
		if (text)
			buf_add(text, (struct span){ bytes, (size_t)len });
	}
	close(held);
}

static void release_at_exit(void)
{
	os_release_errors(NULL);
}

void os_hold_errors(void)
{
	struct buf path = { 0 };

	held = os_open_scratch(&path);
	buf_deinit(&path);
	if (held < 0)
		return;
	real_errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	if (real_errors < 0) {
		close(held);
		return;
	}
	dup2(held, STDERR_FILENO);
	atexit(release_at_exit);
}

#endif
