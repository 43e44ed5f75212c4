#define _GNU_SOURCE
#define _DARWIN_C_SOURCE
#define _FILE_OFFSET_BITS 64

#include "lib/os/output/output.h"

#include "lib/base/mem.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32

#include "lib/os/windows.h"

#include <direct.h>

#define OPEN_FLAGS (O_BINARY | O_NOINHERIT)

/* Links are rare here, and path_same sees through them. */
bool path_resolve(struct buf *real, const char *path)
{
	char *full = _fullpath(NULL, path, 0);

	real->len = 0;
	if (!full)
		return false;
	buf_str(real, full);
	free(full);
	return true;
}

static bool identify(const char *path, uint64_t id[2])
{
	BY_HANDLE_FILE_INFORMATION info;
	int fd = os_open_regular(path);
	bool ok = fd >= 0 &&
		  GetFileInformationByHandle(windows_handle(fd), &info);

	if (fd >= 0)
		os_close(fd);
	if (!ok)
		return false;
	id[0] = info.dwVolumeSerialNumber;
	id[1] = (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow;
	return true;
}

bool path_make_folder(struct buf *path)
{
	return _mktemp(buf_string(path)) && _mkdir(path->ptr) == 0;
}

static bool put_in_place(const char *from, const char *to)
{
	return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) ||
	       windows_fail();
}

static int take_descriptor(int fd)
{
	return dup(fd);
}

/* A new file takes the permissions of its folder. */
static bool take_mode(const char *path, const char *final, bool private)
{
	(void)path;
	(void) final;
	(void)private;
	return true;
}

#else

#define OPEN_FLAGS (O_CLOEXEC | O_NOCTTY)
#define MOST_LINKS 40

/* realpath would refuse a link to a file that is yet to be made. */
static bool follow_links(struct buf *path)
{
	char target[PATH_MAX];

	for (int hops = 0; hops < MOST_LINKS; hops++) {
		ssize_t len = readlink(buf_string(path), target, sizeof target);

		if (len <= 0)
			return errno == EINVAL || errno == ENOENT;
		path->len = target[0] == '/'
				    ? 0
				    : span_find_last(buf_span(path), '/') + 1;
		buf_add(path, (struct span){ target, (size_t)len });
	}
	errno = ELOOP;
	return false;
}

bool path_resolve(struct buf *real, const char *path)
{
	struct buf last = { 0 };
	char *folder = NULL;

	real->len = 0;
	buf_str(&last, path);
	if (follow_links(&last)) {
		buf_add(real, path_folder(buf_string(&last)));
		folder = realpath(buf_string(real), NULL);
		real->len = 0;
	}
	if (folder) {
		buf_printf(real, "%s/", folder[1] ? folder : "");
		buf_str(real,
			last.ptr + (span_find_last(buf_span(&last), '/') + 1));
	}
	free(folder);
	buf_deinit(&last);
	return real->len;
}

static bool identify(const char *path, uint64_t id[2])
{
	struct stat status;

	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
		return false;
	id[0] = (uint64_t)status.st_dev;
	id[1] = status.st_ino;
	return true;
}

bool path_make_folder(struct buf *path)
{
	return mkdtemp(buf_string(path));
}

static bool put_in_place(const char *from, const char *to)
{
	return rename(from, to) == 0;
}

/* A child that inherited a pipe would keep its reader waiting. */
static int take_descriptor(int fd)
{
	if (fd > OS_STDERR)
		fcntl(fd, F_SETFD, FD_CLOEXEC);
	return fcntl(fd, F_DUPFD_CLOEXEC, OS_STDERR + 1);
}

static bool take_mode(const char *path, const char *final, bool private)
{
	mode_t mask = umask(0);
	struct stat old;

	umask(mask);
	if (stat(final, &old) != 0)
		return chmod(path, (private ? 0600 : 0666) & ~mask) == 0;
	/* Another group must not gain what the old one was allowed. */
	if (chown(path, old.st_uid, old.st_gid) != 0 &&
	    chown(path, (uid_t)-1, old.st_gid) != 0)
		old.st_mode &= ~(mode_t)070 | (old.st_mode & 07) << 3;
	return chmod(path, old.st_mode & 0777) == 0;
}

#endif

/* The standard stream that a path names, or -1. */
static int standard_stream(const char *path)
{
	if (!strcmp(path, "-") || !strcmp(path, "/dev/stdout"))
		return OS_STDOUT;
	return strcmp(path, "/dev/stderr") ? -1 : OS_STDERR;
}

enum path_kind path_kind(const char *path)
{
	struct stat status;

	if (standard_stream(path) >= 0 || !strcmp(path, "/dev/stdin") ||
	    span_starts(span_of(path), "/dev/fd/"))
		return PATH_STREAM;
	if (stat(path, &status) != 0)
		return PATH_MISSING;
	if (S_ISDIR(status.st_mode))
		return PATH_FOLDER;
	return S_ISREG(status.st_mode) ? PATH_FILE : PATH_STREAM;
}

bool path_same(const char *a, const char *b)
{
	struct buf real_a = { 0 }, real_b = { 0 };
	uint64_t id_a[2], id_b[2];
	bool same;

	if (path_kind(a) != PATH_MISSING)
		return identify(a, id_a) && identify(b, id_b) &&
		       id_a[0] == id_b[0] && id_a[1] == id_b[1];
	same = path_resolve(&real_a, a) && path_resolve(&real_b, b) &&
	       span_equal(buf_span(&real_a), buf_span(&real_b));
	buf_deinit(&real_a);
	buf_deinit(&real_b);
	return same;
}

struct span path_folder(const char *path)
{
	struct span all = span_of(path);
#ifdef _WIN32
	size_t slash = all.len - span_base_name(all).len - 1;
#else
	size_t slash = span_find_last(all, '/');
#endif

	return slash == SPAN_NONE ? SPAN(".") : span_head(all, slash + !slash);
}

bool path_remove(const char *path)
{
	return unlink(path) == 0 || rmdir(path) == 0;
}

/* False when `final` has a name that no file can have, or may not be written.
 */
static bool may_replace(const char *final)
{
	if (path_kind(final) != PATH_FOLDER)
		return access(final, W_OK) == 0 || errno == ENOENT;
	errno = EISDIR;
	return false;
}

static void start_file(struct output *out, const char *path, bool private)
{
	if (!path_resolve(&out->final, path) ||
	    !may_replace(buf_string(&out->final)))
		return;
	buf_add(&out->partial, path_folder(out->final.ptr));
	buf_str(&out->partial, "/.pep-profile.XXXXXX");
	out->fd = mkstemp(buf_string(&out->partial));
	if (out->fd < 0)
		return;
#ifdef _WIN32
	_setmode(out->fd, O_BINARY);
#else
	fcntl(out->fd, F_SETFD, FD_CLOEXEC);
#endif
	/* A file system without permissions leaves it as mkstemp made it. */
	take_mode(out->partial.ptr, out->final.ptr, private);
}

bool output_open(struct output *out, const char *path, bool private)
{
	struct span number = span_of(path);
	uint64_t fd;

	*out = (struct output){ .fd = standard_stream(path) };
	if (out->fd >= 0)
		return true;
	if (span_take(&number, "/dev/fd/") && span_to_u64(number, &fd) &&
	    fd <= INT_MAX)
		out->fd = take_descriptor((int)fd);
	else if (path_kind(path) == PATH_STREAM)
		out->fd = open(path, O_WRONLY | O_APPEND | OPEN_FLAGS);
	else
		start_file(out, path, private);
	return out->fd >= 0 || output_close(out, false);
}

bool output_copy(struct output *out, int fd)
{
	const size_t chunk = (size_t)1 << 20;
	char *bytes = mem_resize(NULL, chunk, 1);
	ptrdiff_t got;

	do
		got = os_read(fd, bytes, chunk);
	while (got > 0 &&
	       os_write(out->fd, (struct span){ bytes, (size_t)got }));
	free(bytes);
	return got == 0;
}

bool output_close(struct output *out, bool keep)
{
	bool is_file = out->fd >= 0 && out->partial.len;
	int cause;

	keep = keep && os_finish_output(out->fd);
	if (out->fd > OS_STDERR)
		os_close(out->fd);
	if (is_file)
		keep = keep && put_in_place(out->partial.ptr, out->final.ptr);
	cause = errno;
	if (is_file && !keep)
		unlink(out->partial.ptr);
	buf_deinit(&out->final);
	buf_deinit(&out->partial);
	*out = (struct output){ .fd = -1 };
	errno = cause;
	return keep;
}

bool output_move(const char *from, const char *path, bool private)
{
	struct output out;
	bool moved;
	int fd;

	if (!output_open(&out, path, private))
		return false;
	if (out.partial.len && take_mode(from, out.final.ptr, private) &&
	    put_in_place(from, out.final.ptr)) {
		output_close(&out, false);
		return true;
	}
	fd = os_open(from);
	moved = output_close(&out, fd >= 0 && output_copy(&out, fd));
	if (fd >= 0)
		os_close(fd);
	return moved && path_remove(from);
}
