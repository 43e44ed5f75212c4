/* The wall clock, and files' inodes and modification times. */
#define _GNU_SOURCE
#define _DARWIN_C_SOURCE
#define _FILE_OFFSET_BITS 64

#include "lib/os/os.h"

#include <sys/stat.h>
#include <time.h>
#ifdef __linux__
#include <linux/fs.h>
#include <sys/ioctl.h>
#endif

#define BILLION 1000000000

uint64_t os_now(void)
{
#ifdef _WIN32
	return ((uint64_t)time(NULL) + 1) * BILLION;
#else
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return (uint64_t)now.tv_sec * BILLION + (uint64_t)now.tv_nsec;
#endif
}

bool os_file_stamp(int fd, struct os_stamp *stamp)
{
	struct stat status;

	if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
		return false;
	*stamp = (struct os_stamp){
		.inode = status.st_ino,
		.modified = (uint64_t)status.st_mtime * BILLION,
		.changed = (uint64_t)status.st_ctime * BILLION,
	};
#ifdef __linux__
	/* Declared as a long, though most file systems store an int. */
	union {
		long room;
		uint32_t value;
	} generation = { 0 };

	if (ioctl(fd, FS_IOC_GETVERSION, &generation) == 0)
		stamp->generation = generation.value;
	stamp->modified += (uint64_t)status.st_mtim.tv_nsec;
	stamp->changed += (uint64_t)status.st_ctim.tv_nsec;
#endif
	return true;
}
