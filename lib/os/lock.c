#define _GNU_SOURCE
#define _DARWIN_C_SOURCE

#include "lib/os/lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

int os_lock_folder(void)
{
	int fd = open(".", O_RDONLY | O_CLOEXEC);

	if (fd < 0 || flock(fd, LOCK_EX) == 0)
		return fd;
	close(fd);
	return -1;
}
