/* Streams and files on Windows. */
#include "lib/os/windows.h"

#include "lib/base/mem.h"

#include <limits.h>

/* Windows counts the bytes of one read or write in 32 bits. */
#define MAX_TRANSFER ((size_t)1 << 24)

static const struct {
	DWORD code;
	int number;
} errors[] = {
	{ ERROR_FILE_NOT_FOUND, ENOENT },
	{ ERROR_PATH_NOT_FOUND, ENOENT },
	{ ERROR_INVALID_NAME, ENOENT },
	{ ERROR_INVALID_DRIVE, ENOENT },
	{ ERROR_BAD_NETPATH, ENOENT },
	{ ERROR_DIRECTORY, ENOTDIR },
	{ ERROR_ACCESS_DENIED, EACCES },
	{ ERROR_SHARING_VIOLATION, EACCES },
	{ ERROR_WRITE_PROTECT, EROFS },
	{ ERROR_BROKEN_PIPE, EPIPE },
	{ ERROR_NO_DATA, EPIPE },
	{ ERROR_PIPE_NOT_CONNECTED, EPIPE },
	{ ERROR_DISK_FULL, ENOSPC },
	{ ERROR_HANDLE_DISK_FULL, ENOSPC },
	{ ERROR_INVALID_HANDLE, EBADF },
	{ ERROR_NOT_ENOUGH_MEMORY, ENOMEM },
	{ ERROR_OUTOFMEMORY, ENOMEM },
	{ ERROR_FILE_EXISTS, EEXIST },
	{ ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG },
	{ ERROR_BAD_EXE_FORMAT, ENOEXEC },
};

bool windows_fail(void)
{
	DWORD code = GetLastError();

	errno = EIO;
	for (size_t i = 0; i < COUNT_OF(errors); i++) {
		if (errors[i].code == code)
			errno = errors[i].number;
	}
	return false;
}

int windows_descriptor(HANDLE handle)
{
	int fd = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);

	if (fd < 0)
		CloseHandle(handle);
	return fd;
}

void os_start(void)
{
	for (int fd = OS_STDIN; fd <= OS_STDERR; fd++) {
		DWORD mode;

		_setmode(fd, _O_BINARY);
		/* Colours and the progress line are escape sequences. */
		if (fd != OS_STDIN && GetConsoleMode(windows_handle(fd), &mode))
			SetConsoleMode(
				windows_handle(fd),
				mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
	}
}

/* Not _isatty, which is true of NUL too. */
bool os_is_terminal(int fd)
{
	DWORD mode;

	return GetConsoleMode(windows_handle(fd), &mode);
}

unsigned os_columns(int fd)
{
	CONSOLE_SCREEN_BUFFER_INFO screen;

	if (!GetConsoleScreenBufferInfo(windows_handle(fd), &screen))
		return 0;
	return (unsigned)(screen.srWindow.Right - screen.srWindow.Left + 1);
}

uint64_t os_milliseconds(void)
{
	return GetTickCount64();
}

int os_open(const char *path)
{
	HANDLE file = CreateFileA(
		path, GENERIC_READ,
		FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
		OPEN_EXISTING, FILE_FLAG_SEQUENTIAL_SCAN, NULL);
	DWORD kind;

	if (file != INVALID_HANDLE_VALUE)
		return windows_descriptor(file);
	windows_fail();
	kind = GetFileAttributesA(path);
	if (kind != INVALID_FILE_ATTRIBUTES && kind & FILE_ATTRIBUTE_DIRECTORY)
		errno = EISDIR;
	return -1;
}

/*
 * True for \\host\share or \\.\pipe\name. Merely opening one contacts another
 * machine or program, which a path from a recording must not cause.
 */
static bool is_remote_or_device(const char *path)
{
	return strspn(path, "\\/") >= 2 ||
	       (strspn(path, "\\/") == 1 && path[1] == '?');
}

int os_open_regular(const char *path)
{
	int fd;

	if (is_remote_or_device(path)) {
		errno = EINVAL;
		return -1;
	}
	fd = os_open(path);
	if (fd >= 0 && GetFileType(windows_handle(fd)) != FILE_TYPE_DISK) {
		os_close(fd);
		errno = EINVAL;
		return -1;
	}
	return fd;
}

void os_close(int fd)
{
	int cause = errno;

	if (fd >= 0)
		_close(fd);
	errno = cause;
}

bool os_file_size(int fd, uint64_t *size)
{
	LARGE_INTEGER bytes;

	if (GetFileType(windows_handle(fd)) != FILE_TYPE_DISK) {
		errno = EINVAL;
		return false;
	}
	if (!GetFileSizeEx(windows_handle(fd), &bytes))
		return windows_fail();
	*size = (uint64_t)bytes.QuadPart;
	return true;
}

static DWORD one_transfer(size_t len)
{
	return (DWORD)(len < MAX_TRANSFER ? len : MAX_TRANSFER);
}

ptrdiff_t os_read(int fd, void *to, size_t len)
{
	HANDLE handle = windows_handle(fd);
	DWORD got;

	while (ReadFile(handle, to, one_transfer(len), &got, NULL)) {
		/* On a pipe that is still open, 0 bytes is not the end. */
		if (got || !len ||
		    !PeekNamedPipe(handle, NULL, 0, NULL, NULL, NULL))
			return (ptrdiff_t)got;
	}
	windows_fail();
	return errno == EPIPE ? 0 : -1;
}

/* A console would read bytes in its own code page, which is rarely UTF-8. */
static bool write_console(HANDLE console, struct span bytes)
{
	WCHAR *wide = mem_alloc(bytes.len, sizeof *wide);
	int len = MultiByteToWideChar(CP_UTF8, 0, bytes.ptr, (int)bytes.len,
				      wide, (int)bytes.len);
	DWORD done;
	bool ok = WriteConsoleW(console, wide, (DWORD)len, &done, NULL) ||
		  windows_fail();

	free(wide);
	return ok;
}

static bool write_all(HANDLE handle, struct span bytes)
{
	for (size_t at = 0; at < bytes.len;) {
		DWORD done;

		if (!WriteFile(handle, bytes.ptr + at,
			       one_transfer(bytes.len - at), &done, NULL))
			return windows_fail();
		at += done;
	}
	return true;
}

bool os_write(int fd, struct span bytes)
{
	if (bytes.len <= INT_MAX && os_is_terminal(fd))
		return write_console(windows_handle(fd), bytes);
	return write_all(windows_handle(fd), bytes);
}

/* Windows reports a full disk when writing, and nothing when closing. */
bool os_finish_output(int fd)
{
	(void)fd;
	return true;
}

static bool map_descriptor(int fd, struct span *bytes)
{
	HANDLE mapping;
	uint64_t size = 0;

	if (!os_file_size(fd, &size))
		return false;
	/* An empty file cannot be mapped. */
	*bytes = (struct span){ "", 0 };
	if (size == 0)
		return true;
	mapping = CreateFileMappingA(windows_handle(fd), NULL, PAGE_READONLY, 0,
				     0, NULL);
	if (!mapping)
		return windows_fail();
	bytes->ptr = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0);
	if (bytes->ptr)
		bytes->len = (size_t)size;
	else
		windows_fail();
	CloseHandle(mapping);
	return bytes->ptr != NULL;
}

bool os_map(const char *path, struct span *bytes)
{
	int fd = os_open_regular(path);
	bool ok = fd >= 0 && map_descriptor(fd, bytes);

	os_close(fd);
	return ok;
}

bool os_map_terminated(int fd, size_t size, struct span *bytes)
{
	(void)fd;
	(void)size;
	(void)bytes;
	return false;
}

void os_unmap(struct span bytes)
{
	if (bytes.len)
		UnmapViewOfFile(bytes.ptr);
}

/* Unlocking pages that are not locked takes them from the working set. */
void os_page_out(struct span start)
{
	VirtualUnlock((void *)start.ptr, start.len);
}

bool os_rewind(int fd)
{
	return SetFilePointer(windows_handle(fd), 0, NULL, FILE_BEGIN) == 0 ||
	       windows_fail();
}

bool os_replace_file(const char *path, struct span bytes)
{
	struct buf name = { 0 };
	HANDLE file;
	bool ok;

	buf_printf(&name, "%s.%lu.new", path, GetCurrentProcessId());
	file = CreateFileA(buf_string(&name), GENERIC_WRITE, 0, NULL,
			   CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
	if (file == INVALID_HANDLE_VALUE) {
		ok = windows_fail();
	} else {
		ok = write_all(file, bytes);
		CloseHandle(file);
		if (ok &&
		    !MoveFileExA(name.ptr, path, MOVEFILE_REPLACE_EXISTING))
			ok = windows_fail();
		if (!ok)
			DeleteFileA(name.ptr);
	}
	buf_deinit(&name);
	return ok;
}

bool os_list_folder(const char *path, void (*each)(const char *name, void *arg),
		    void *arg)
{
	struct buf pattern = { 0 };
	WIN32_FIND_DATAA found;
	HANDLE search;

	buf_printf(&pattern, "%s\\*", path);
	search = FindFirstFileA(buf_string(&pattern), &found);
	if (search == INVALID_HANDLE_VALUE)
		windows_fail();
	buf_deinit(&pattern);
	if (search == INVALID_HANDLE_VALUE)
		return false;
	do {
		if (strcmp(found.cFileName, ".") != 0 &&
		    strcmp(found.cFileName, "..") != 0)
			each(found.cFileName, arg);
	} while (FindNextFileA(search, &found));
	FindClose(search);
	return true;
}
