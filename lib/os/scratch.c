/* A temporary file, for a child process that cannot read from a pipe. */
#define _GNU_SOURCE
#define _DARWIN_C_SOURCE
#define _FILE_OFFSET_BITS 64

#include "lib/os/os.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

int os_open_scratch(struct buf *path)
{
#ifdef _WIN32
	(void)path;
	errno = ENOSYS;
	return -1;
#else
	const char *folder = getenv("TMPDIR");
	int fd;

	path->len = 0;
	buf_printf(path, "%s/pep-profile.XXXXXX",
		   folder && *folder ? folder : "/tmp");
	fd = mkstemp(buf_string(path));
	if (fd < 0)
		return -1;
	unlink(buf_string(path));
	path->len = 0;
	buf_printf(path, "/dev/fd/%d", fd);
	return fd;
#endif
}
