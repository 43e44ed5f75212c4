/* Streams and files on POSIX systems. */
#define _GNU_SOURCE
#define _DARWIN_C_SOURCE
#define _FILE_OFFSET_BITS 64

#include "lib/os/os.h"

#include "lib/base/mem.h"
#include "lib/os/pipe.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef MADV_HUGEPAGE
/* MADV_POPULATE_WRITE, which older headers lack. */
#define POPULATE_WRITE 23

static void *allocate_aligned(size_t len)
{
	void *start;

	return posix_memalign(&start, MEM_HUGE_PAGE, len) ? NULL : start;
}

/* It covers whole pages: a mapping that it split could not grow in place. */
static void advise(void *start, size_t len, int advice)
{
	size_t before = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);

	madvise((char *)start - before, before + len, advice);
}

/* One fault for 2 MiB takes a tenth of the time of 512 small ones. */
static void prefer_huge_pages(void *start, size_t len)
{
	advise(start, len, MADV_HUGEPAGE);
}

/* Takes half the time of a fault for each page. Linux has it since 5.14. */
static void populate(void *start, size_t len)
{
	advise(start, len, POPULATE_WRITE);
}
#endif

void os_start(void)
{
#ifdef MADV_HUGEPAGE
	mem_use_huge_pages((struct mem_huge_pages){
		allocate_aligned, prefer_huge_pages, populate });
#endif
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	pipe_widen(OS_STDIN);
}

bool os_is_terminal(int fd)
{
	return isatty(fd);
}

unsigned os_columns(int fd)
{
	struct winsize size;

	return ioctl(fd, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

uint64_t os_milliseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

void os_close(int fd)
{
	int cause = errno;

	close(fd);
	errno = cause;
}

static int refuse(int fd, int cause)
{
	close(fd);
	errno = cause;
	return -1;
}

int os_open(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	struct stat status;

	if (fd >= 0 && fstat(fd, &status) == 0 && S_ISDIR(status.st_mode))
		return refuse(fd, EISDIR);
	return fd;
}

int os_open_regular(const char *path)
{
	struct stat status;
	int fd;

	/* Merely opening a device can have effects. */
	if (stat(path, &status) != 0)
		return -1;
	if (!S_ISREG(status.st_mode)) {
		errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
		return -1;
	}
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
	if (fd >= 0 && (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)))
		return refuse(fd, EINVAL);
	return fd;
}

bool os_file_size(int fd, uint64_t *size)
{
	struct stat status;

	if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
		return false;
	*size = (uint64_t)status.st_size;
	return true;
}

/* Some parents leave our standard streams in non-blocking mode. */
static bool should_retry(int fd, short wanted)
{
	struct pollfd ready = { fd, wanted, 0 };

	if (errno == EAGAIN && fd <= OS_STDERR)
		return poll(&ready, 1, -1) >= 0 || errno == EINTR;
	return errno == EINTR;
}

/* macOS refuses a transfer of more than INT_MAX bytes. */
static size_t one_transfer(size_t len)
{
	return len < 1u << 30 ? len : 1u << 30;
}

ptrdiff_t os_read(int fd, void *to, size_t len)
{
	ssize_t got = fd == OS_STDIN ? pipe_read_input(to, len) : 0;

	if (got)
		return got;
	do
		got = read(fd, to, one_transfer(len));
	while (got < 0 && should_retry(fd, POLLIN));
	return got;
}

bool os_write(int fd, struct span bytes)
{
	while (bytes.len) {
		ssize_t put = write(fd, bytes.ptr, one_transfer(bytes.len));

		if (put >= 0)
			bytes = span_from(bytes, (size_t)put);
		else if (!should_retry(fd, POLLOUT))
			return false;
	}
	return true;
}

/* NFS flushes at every close, also of a duplicate. */
bool os_finish_output(int fd)
{
	int copy = dup(fd);

	return copy < 0 || close(copy) == 0 || errno == EINTR;
}

bool os_map(const char *path, struct span *bytes)
{
	int fd = os_open_regular(path);
	const void *start = "";
	uint64_t size = 0;

	if (fd < 0)
		return false;
	if (os_file_size(fd, &size) && size)
		start = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, fd, 0);
	os_close(fd);
	if (start == MAP_FAILED)
		return false;
	*bytes = (struct span){ start, (size_t)size };
	return true;
}

/* The NUL is written to a private page, since the file may yet grow. */
bool os_map_terminated(int fd, size_t size, struct span *bytes)
{
	char *start;

	if (size % (size_t)sysconf(_SC_PAGESIZE) == 0)
		return false;
	start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
	if (start == MAP_FAILED)
		return false;
	start[size] = '\0';
	*bytes = (struct span){ start, size };
	return true;
}

void os_unmap(struct span bytes)
{
	if (bytes.len)
		munmap((void *)bytes.ptr, bytes.len);
}

void os_page_out(struct span start)
{
	if (start.len)
		madvise((void *)start.ptr, start.len, MADV_DONTNEED);
}

bool os_rewind(int fd)
{
	return lseek(fd, 0, SEEK_SET) == 0;
}

static mode_t mode_for(const char *path)
{
	struct stat status;
	mode_t mask;

	if (stat(path, &status) == 0)
		return status.st_mode & 0777;
	mask = umask(0);
	umask(mask);
	return 0666 & ~mask;
}

bool os_replace_file(const char *path, struct span bytes)
{
	char *real = realpath(path, NULL);
	struct buf fresh = { 0 };
	bool done = false;
	int fd, cause;

	if (real)
		path = real;
	buf_printf(&fresh, "%s.XXXXXX", path);
	fd = mkstemp(buf_string(&fresh));
	if (fd >= 0) {
		fchmod(fd, mode_for(path));
		done = os_write(fd, bytes) && os_finish_output(fd) &&
		       rename(fresh.ptr, path) == 0;
		os_close(fd);
	}
	cause = errno;
	if (fd >= 0 && !done)
		unlink(fresh.ptr);
	buf_deinit(&fresh);
	free(real);
	errno = cause;
	return done;
}

bool os_list_folder(const char *path, void (*each)(const char *name, void *arg),
		    void *arg)
{
	DIR *folder = opendir(path);
	const struct dirent *entry;

	if (!folder)
		return false;
	while ((entry = readdir(folder)))
		if (strcmp(entry->d_name, ".") != 0 &&
		    strcmp(entry->d_name, "..") != 0)
			each(entry->d_name, arg);
	closedir(folder);
	return true;
}
