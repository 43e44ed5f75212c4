/*
 * Files that are written: where a path leads, and replacing a file only with a
 * whole one. As in os.h, a function that returns false or -1 leaves the cause
 * in errno.
 */
#pragma once

#include "lib/os/os.h"

enum path_kind {
	PATH_MISSING,
	PATH_FILE,
	PATH_FOLDER,
	/* A pipe or a device, or "-", /dev/stdout and the like: never replaced.
	 */
	PATH_STREAM,
};

enum path_kind path_kind(const char *path);
/*
 * Replaces the contents of `real` with an absolute path that has no links in
 * it. The file need not exist, but its folder must.
 */
bool path_resolve(struct buf *real, const char *path);
/* True for two names of one regular file, or of one that does not exist yet. */
bool path_same(const char *a, const char *b);
/* What stands before the last slash: "." if there is none. */
struct span path_folder(const char *path);
/* Makes a private folder. The "XXXXXX" that ends `path` is filled in. */
bool path_make_folder(struct buf *path);
/* Removes a file or an empty folder. */
bool path_remove(const char *path);

/* A file being written. A stream is appended to; "-" is standard output. */
struct output {
	int fd;
	/* Private. */
	struct buf final, partial;
};

/*
 * The file keeps the permissions of the one that it replaces. A new one is its
 * owner's alone if `private`.
 */
bool output_open(struct output *out, const char *path, bool private);
/* Appends all that can be read from `fd`. */
bool output_copy(struct output *out, int fd);
/* With `keep`, puts the file in place; an existing one is otherwise untouched.
 */
bool output_close(struct output *out, bool keep);
/* Puts the file `from` at `path` as the three above would, and removes it. */
bool output_move(const char *from, const char *path, bool private);
