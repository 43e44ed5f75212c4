/*
 * A folder of files that only this user can read or have written, as a cache
 * needs. On Windows each of these fails.
 */
#pragma once

#include "lib/base/buf.h"

/* Whether the folder exists and belongs to this user. */
bool os_is_own_folder(const char *path);
/* Makes the folder if it is new, unless its parent is another user's. */
bool os_make_own_folder(const char *path);
/* Writes the parts to a new file and renames it to `path`: all or nothing. */
bool os_write_private(const char *path, const struct span *parts, size_t count);
/* Sets a file's time to now. */
void os_touch(const char *path);
void os_remove(const char *path);
