#define _GNU_SOURCE

#include "lib/os/pipe.h"

#ifdef __linux__
#include "lib/os/os.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_pipe(int fd)
{
	struct stat status;

	return fstat(fd, &status) == 0 && S_ISFIFO(status.st_mode);
}

void pipe_widen(int fd)
{
	fcntl(fd, F_SETPIPE_SZ, 1 << 20);
}

/*
 * While the kernel copies from a pipe, its writer spins on the pipe's lock. So
 * the pages are moved to a pipe of our own, and copied from there.
 */
ptrdiff_t pipe_read_input(char *to, size_t len)
{
	static int relay[2];
	static bool tried, usable;
	ssize_t moved;

	if (!tried) {
		tried = true;
		usable = is_pipe(OS_STDIN) && pipe2(relay, O_CLOEXEC) == 0;
		/* Messages for a closed stream must not come back as input. */
		usable = usable && relay[1] > OS_STDERR;
		if (usable)
			pipe_widen(relay[1]);
	}
	moved = usable ? splice(OS_STDIN, NULL, relay[1], NULL, len, 0) : 0;
	for (ssize_t done = 0, got; done < moved; done += got)
		if ((got = read(relay[0], to + done, (size_t)(moved - done))) <
		    0)
			return -1;
	return moved > 0 ? moved : 0;
}
#else
void pipe_widen(int fd)
{
	(void)fd;
}

ptrdiff_t pipe_read_input(char *to, size_t len)
{
	(void)to;
	(void)len;
	return 0;
}
#endif
