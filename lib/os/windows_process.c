/* Finding and running programs on Windows. */
#include "lib/os/windows.h"

#include "lib/base/mem.h"

/* The longest path that Windows has, in UTF-8. */
#define MAX_PATH_BYTES (3 * 32768)

void os_list_path(void (*each)(const char *folder, void *arg), void *arg)
{
	const char *rest = getenv("PATH");
	struct buf folder = { 0 };
	bool quoted = false;

	for (; rest; rest = *rest ? rest + 1 : NULL) {
		if (*rest == '"') {
			quoted = !quoted;
		} else if (*rest && (quoted || *rest != ';')) {
			buf_char(&folder, *rest);
		} else if (folder.len) {
			each(buf_string(&folder), arg);
			folder.len = 0;
		}
	}
	buf_deinit(&folder);
}

void os_unset_variable(const char *name)
{
	SetEnvironmentVariableA(name, NULL);
}

/* Not a batch file, whose arguments would pass through a shell. */
static bool has_exe_suffix(const char *name)
{
	size_t len = strlen(name);

	return len > 4 && _stricmp(name + len - 4, ".exe") == 0;
}

static void add_program(struct buf *path, const char *name)
{
	buf_str(path, name);
	if (!has_exe_suffix(name))
		buf_str(path, ".exe");
	buf_string(path);
}

bool os_is_program(const char *path)
{
	struct buf file = { 0 };
	DWORD kind;

	add_program(&file, path);
	kind = GetFileAttributesA(file.ptr);
	buf_deinit(&file);
	errno = ENOENT;
	return kind != INVALID_FILE_ATTRIBUTES &&
	       !(kind & FILE_ATTRIBUTE_DIRECTORY);
}

/* Given folders, SearchPath leaves out the current one, as other systems do. */
bool os_find_program(struct buf *path, const char *name)
{
	const char *folders = getenv("PATH");
	struct buf file = { 0 };

	add_program(&file, name);
	path->len = 0;
	if (folders && *folders)
		path->len =
			SearchPathA(folders, file.ptr, NULL, MAX_PATH_BYTES,
				    buf_reserve(path, MAX_PATH_BYTES), NULL);
	buf_deinit(&file);
	errno = ENOENT;
	return path->len && os_is_program(buf_string(path));
}

bool os_find_sibling(struct buf *path, const char *name)
{
	path->len = 0;
	path->len = GetModuleFileNameA(NULL, buf_reserve(path, MAX_PATH_BYTES),
				       MAX_PATH_BYTES);
	if (!path->len)
		return windows_fail();
	while (path->len && path->ptr[path->len - 1] != '\\')
		path->len--;
	add_program(path, name);
	return os_is_program(path->ptr);
}

/*
 * Quotes an argument for the C runtime's splitting of the command line, in
 * which backslashes are literal except before a quote, where they count in
 * pairs.
 */
static void add_argument(struct buf *line, const char *word)
{
	size_t backslashes = 0;

	buf_str(line, line->len ? " \"" : "\"");
	for (;; word++) {
		if (*word == '"' || !*word) {
			for (size_t i = 0; i < backslashes; i++)
				buf_char(line, '\\');
		}
		if (!*word)
			break;
		if (*word == '"')
			buf_char(line, '\\');
		buf_char(line, *word);
		backslashes = *word == '\\' ? backslashes + 1 : 0;
	}
	buf_char(line, '"');
}

HANDLE windows_inheritable(HANDLE handle)
{
	HANDLE self = GetCurrentProcess(), copy;

	if (handle == INVALID_HANDLE_VALUE ||
	    !DuplicateHandle(self, handle, self, &copy, 0, TRUE,
			     DUPLICATE_SAME_ACCESS))
		return NULL;
	return copy;
}

static bool make_pipe(HANDLE *theirs, int *ours, bool we_write)
{
	HANDLE ends[2];

	if (!CreatePipe(&ends[0], &ends[1], NULL, 1 << 16))
		return windows_fail();
	*theirs = windows_inheritable(ends[!we_write]);
	CloseHandle(ends[!we_write]);
	*ours = windows_descriptor(ends[we_write]);
	return *ours >= 0;
}

static bool make_streams(HANDLE streams[3], struct os_child *child,
			 unsigned flags)
{
	if (!(flags & OS_PIPE_IN))
		streams[OS_STDIN] =
			windows_inheritable(windows_handle(OS_STDIN));
	else if (!make_pipe(&streams[OS_STDIN], &child->in, true))
		return false;
	if (!(flags & OS_PIPE_OUT))
		streams[OS_STDOUT] =
			windows_inheritable(windows_handle(OS_STDOUT));
	else if (!make_pipe(&streams[OS_STDOUT], &child->out, false))
		return false;
	if (flags & OS_SILENT) {
		HANDLE nowhere =
			CreateFileA("NUL", GENERIC_WRITE, FILE_SHARE_WRITE,
				    NULL, OPEN_EXISTING, 0, NULL);

		streams[OS_STDERR] = windows_inheritable(nowhere);
		CloseHandle(nowhere);
	} else {
		streams[OS_STDERR] =
			windows_inheritable(windows_handle(OS_STDERR));
	}
	return true;
}

HANDLE windows_start(const char *const argv[], HANDLE streams[3], DWORD flags)
{
	STARTUPINFOA startup = { .cb = sizeof startup,
				 .dwFlags = STARTF_USESTDHANDLES,
				 .hStdInput = streams[OS_STDIN],
				 .hStdOutput = streams[OS_STDOUT],
				 .hStdError = streams[OS_STDERR] };
	struct buf program = { 0 }, line = { 0 };
	PROCESS_INFORMATION process;
	bool ok;

	add_program(&program, argv[0]);
	for (size_t i = 0; argv[i]; i++)
		add_argument(&line, argv[i]);
	ok = CreateProcessA(program.ptr, buf_string(&line), NULL, NULL, TRUE,
			    flags, NULL, NULL, &startup, &process);
	if (ok)
		CloseHandle(process.hThread);
	else
		windows_fail();
	buf_deinit(&program);
	buf_deinit(&line);
	return ok ? process.hProcess : NULL;
}

static void close_pipes(struct os_child *child)
{
	os_close(child->in);
	os_close(child->out);
	child->in = child->out = -1;
}

/*
 * A child inherits every inheritable handle of the moment. One that got the
 * pipe of another would keep it open, so children start one at a time.
 */
static SRWLOCK starting = SRWLOCK_INIT;

bool os_spawn(struct os_child *child, const char *const argv[], unsigned flags)
{
	HANDLE streams[3] = { 0 };
	bool ok;

	*child = (struct os_child){ .in = -1, .out = -1 };
	AcquireSRWLockExclusive(&starting);
	if (make_streams(streams, child, flags))
		child->id = (intptr_t)windows_start(argv, streams, 0);
	ok = child->id;
	for (size_t i = 0; i < COUNT_OF(streams); i++) {
		if (streams[i])
			CloseHandle(streams[i]);
	}
	ReleaseSRWLockExclusive(&starting);
	if (!ok)
		close_pipes(child);
	return ok;
}

int os_wait(struct os_child *child)
{
	HANDLE process = (HANDLE)child->id;
	DWORD status = EXIT_FAILURE;

	close_pipes(child);
	WaitForSingleObject(process, INFINITE);
	GetExitCodeProcess(process, &status);
	CloseHandle(process);
	/* A crash gives a code such as 0xc0000005; say SIGSEGV's. */
	return status < 256 ? (int)status : 128 + 11;
}

struct feed {
	int fd;
	struct span bytes;
};

/* Ignores write errors: the child's exit status tells whether it failed. */
static DWORD WINAPI feed_child(void *arg)
{
	struct feed *feed = arg;

	os_write(feed->fd, feed->bytes);
	os_close(feed->fd);
	return 0;
}

/* Waits until a read would not block. False when it has ended the child. */
static bool await_output(const struct os_child *child,
			 const struct os_watch *watch)
{
	HANDLE pipe = (HANDLE)_get_osfhandle(child->out);
	DWORD ready;

	while (watch->go_on(watch->arg)) {
		if (!PeekNamedPipe(pipe, NULL, 0, NULL, &ready, NULL) || ready)
			return true;
		Sleep(1);
	}
	TerminateProcess((HANDLE)child->id, EXIT_FAILURE);
	return false;
}

/* Anonymous pipes cannot be polled, so a thread does the writing. */
int os_exchange(const char *const argv[], unsigned flags, struct span input,
		struct buf *output, const struct os_watch *watch)
{
	const size_t chunk = 1 << 16;
	struct os_child child;
	struct feed feed;
	HANDLE feeder;
	ptrdiff_t got;
	int status;

	if (!os_spawn(&child, argv, flags | OS_PIPE_IN | OS_PIPE_OUT))
		return -1;
	feed = (struct feed){ child.in, input };
	feeder = CreateThread(NULL, 0, feed_child, &feed, 0, NULL);
	if (!feeder) {
		windows_fail();
		os_wait(&child);
		return -1;
	}
	child.in = -1;
	while ((!watch || await_output(&child, watch)) &&
	       (got = os_read(child.out, buf_reserve(output, chunk), chunk)) >
		       0)
		output->len += (size_t)got;
	status = os_wait(&child);
	WaitForSingleObject(feeder, INFINITE);
	CloseHandle(feeder);
	return status;
}
