/*
 * All that differs between systems. Nothing here prints: a function that
 * returns false or -1 leaves the cause in errno.
 */
#pragma once

#include "lib/base/buf.h"

enum {
	OS_STDIN,
	OS_STDOUT,
	OS_STDERR
};

/* Binary standard streams; a closed pipe gives EPIPE and no signal. */
void os_start(void);
bool os_is_terminal(int fd);
/* The width of the terminal on `fd`, or 0. */
unsigned os_columns(int fd);
/* A monotonic clock. */
uint64_t os_milliseconds(void);
/* Nanoseconds since 1970. */
uint64_t os_now(void);

/* Opens input that the user named, which may be a pipe but not a folder. */
int os_open(const char *path);
/*
 * Opens a path that a recording named. Anything but a regular file fails, so
 * a FIFO or a device never blocks. Files under /proc count as regular.
 */
int os_open_regular(const char *path);
/* Appends a whole regular file, also one under /proc, which cannot be mapped.
 */
bool os_read_file(const char *path, struct buf *out);
void os_close(int fd);
/* The size of a regular file; false for anything else. */
bool os_file_size(int fd, uint64_t *size);

/* Metadata that changes when a file is replaced or rewritten. 0 is unknown. */
struct os_stamp {
	uint64_t inode, generation;
	uint64_t modified; /* nanoseconds since 1970 */
	/* The same for the status-change time, which no program can set. */
	uint64_t changed;
};

/* False for anything but a regular file. */
bool os_file_stamp(int fd, struct os_stamp *stamp);
/*
 * Opens a private, empty file that is gone once it is closed. Our children can
 * open it by the name that replaces the contents of `path`.
 */
int os_open_scratch(struct buf *path);
/* Returns the bytes read, 0 at the end, or -1. */
ptrdiff_t os_read(int fd, void *to, size_t len);
/* Writes all of it. */
bool os_write(int fd, struct span bytes);
/* False for a write error that only close() reports; `fd` stays open. */
bool os_finish_output(int fd);
/* Maps a regular file, read-only, until os_unmap. */
bool os_map(const char *path, struct span *bytes);
/*
 * The same for the first `size` bytes of an open file, with a NUL after them.
 * False where that cannot be done, so that the file must be read.
 */
bool os_map_terminated(int fd, size_t size, struct span *bytes);
void os_unmap(struct span bytes);
/* Frees the memory of the start of a mapping, which can still be read. */
void os_page_out(struct span start);
/* Makes the next write go to the start of the file. */
bool os_rewind(int fd);
/* Writes a new file and renames it over `path`: all of it or nothing. */
bool os_replace_file(const char *path, struct span bytes);
/* Calls `each` with every name in a folder but "." and "..", in any order. */
bool os_list_folder(const char *path, void (*each)(const char *name, void *arg),
		    void *arg);

/* Calls `each` with every folder on PATH, in order. */
void os_list_path(void (*each)(const char *folder, void *arg), void *arg);
bool os_is_program(const char *path);
/* These replace the contents of `path`, and add ".exe" where it is due. */
bool os_find_program(struct buf *path, const char *name);
/* Finds a tool of the suite, in the folder of the running program. */
bool os_find_sibling(struct buf *path, const char *name);
/* Removes an environment variable. Call it before any thread runs. */
void os_unset_variable(const char *name);

enum {
	OS_PIPE_IN = 1,	 /* child.in writes to its standard input */
	OS_PIPE_OUT = 2, /* child.out reads its standard output */
	OS_SILENT = 4,	 /* its standard error is discarded */
};

struct os_child {
	intptr_t id;
	int in, out; /* -1 when not piped; set to -1 after closing one */
};

/*
 * Starts the program at the path argv[0], with no shell and no search. It
 * shares the streams that are not piped.
 */
bool os_spawn(struct os_child *child, const char *const argv[], unsigned flags);
/* Closes the pipes and waits. Returns its status, or 128 plus a signal. */
int os_wait(struct os_child *child);

/* A callback, polled while a child runs. Returning false kills the child. */
struct os_watch {
	bool (*go_on)(void *arg);
	void *arg;
};

/*
 * Runs a program, feeding it `input` while appending what it writes to
 * `output`. Returns as os_wait does, or -1 when it could not start. `watch`
 * may be NULL.
 */
int os_exchange(const char *const argv[], unsigned flags, struct span input,
		struct buf *output, const struct os_watch *watch);

unsigned os_cpu_count(void);
/*
 * Calls work(0, arg) to work(count - 1, arg) at the same time and waits for
 * them. Where threads cannot be had, the calls run one after another.
 */
void os_parallel(unsigned count, void (*work)(unsigned index, void *arg),
		 void *arg);

struct os_mutex;
struct os_mutex *os_mutex_new(void);
void os_mutex_free(struct os_mutex *mutex);
void os_mutex_lock(struct os_mutex *mutex);
void os_mutex_unlock(struct os_mutex *mutex);

/* Appends whole UTF-16 characters as UTF-8. False if any is invalid. */
bool os_from_utf16(struct buf *out, struct span utf16, bool big_endian);

/*
 * Appends a C++, Rust or D symbol as the source spells it. It may have an
 * argument list. False, with nothing added, when it is none of these.
 */
bool os_demangle(struct buf *out, const char *symbol);
