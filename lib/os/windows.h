/*
 * Shared by windows_*.c. They call the narrow forms of Windows' functions,
 * which windows.manifest makes UTF-8.
 */
#pragma once

#include "lib/os/os.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>
#include <fcntl.h>
#include <io.h>

/* Sets errno from GetLastError(). Always returns false. */
bool windows_fail(void);
/* Takes over a handle as a binary descriptor; closes it and gives -1 if not. */
int windows_descriptor(HANDLE handle);
/* A copy that a child may inherit, or NULL for a stream that is closed. */
HANDLE windows_inheritable(HANDLE handle);
/* Starts argv[0] with inheritable standard streams. NULL if it could not. */
HANDLE windows_start(const char *const argv[], HANDLE streams[3], DWORD flags);

static inline HANDLE windows_handle(int fd)
{
	return (HANDLE)_get_osfhandle(fd);
}
