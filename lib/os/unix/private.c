#define _POSIX_C_SOURCE 200809L
#include "lib/os/unix/private.h"

#include "lib/os/os.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

bool os_is_own_folder(const char *path)
{
#ifdef _WIN32
	(void)path;
	return false;
#else
	struct stat status;

	return stat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
	       status.st_uid == geteuid();
#endif
}

bool os_make_own_folder(const char *path)
{
#ifndef _WIN32
	struct span whole = span_of(path);
	struct buf parent = { 0 };
	struct stat status;

	/* Under sudo, HOME may be another user's. /tmp is open to all. */
	buf_add(&parent,
		span_head(whole, whole.len - span_base_name(whole).len));
	if (stat(buf_string(&parent), &status) == 0 &&
	    (status.st_uid == geteuid() || status.st_mode & S_IWOTH))
		mkdir(path, 0700);
	buf_deinit(&parent);
#endif
	return os_is_own_folder(path);
}

bool os_write_private(const char *path, const struct span *parts, size_t count)
{
	struct buf fresh = { 0 };
	bool done;
	int fd;

	buf_printf(&fresh, "%s.XXXXXX", path);
	fd = mkstemp(buf_string(&fresh));
	done = fd >= 0;
	for (size_t i = 0; done && i < count; i++)
		done = os_write(fd, parts[i]);
	if (fd >= 0) {
		os_close(fd);
		done = done && rename(fresh.ptr, path) == 0;
		if (!done)
			remove(fresh.ptr);
	}
	buf_deinit(&fresh);
	return done;
}

void os_touch(const char *path)
{
	utime(path, NULL);
}

void os_remove(const char *path)
{
	remove(path);
}
