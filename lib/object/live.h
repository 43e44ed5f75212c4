/*
 * The files of a living process, through Linux's /proc/PID. A path in a
 * recording is the one that the process saw: it may lie in a container, or a
 * deploy may have put another file there since.
 */
#pragma once

#include "lib/base/buf.h"

/*
 * Replaces `found` with a path to the very file that the process maps as
 * `path`. `inode`, unless 0, must be that file's. False when there is no such
 * file, or this user may not open it.
 */
bool live_find_file(struct buf *found, uint64_t pid, struct span path,
		    uint64_t inode);
/* Replaces `root` with the path of the folder that is "/" to the process. */
void live_root(struct buf *root, uint64_t pid);
/*
 * Replaces `found` with the place of the process's JIT map: in its own /tmp,
 * and under its id in its own PID namespace. False when the process is gone.
 */
bool live_jit_map(struct buf *found, uint64_t pid);
