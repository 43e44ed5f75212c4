#include "runtime.h"

#include "lib/base/mem.h"
#include "lib/os/job/job.h"
#include "lib/os/output/output.h"

#include <inttypes.h>

static const struct runtime runtimes[] = {
	{
		.name = "node",
		.title = "Node",
		.programs = "node nodejs",
		.library = "libnode.so",
		.variable = "NODE_OPTIONS",
		/* --perf-basic-prof would also leave a log. */
		.setting = "--perf-basic-prof-only-functions "
			   "--interpreted-frames-native-stack",
		.is_list = true,
		.own_flag = "--perf-basic-prof",
		.remedy = "start it with --perf-basic-prof-only-functions "
			  "--interpreted-frames-native-stack",
	},
	{
		.name = "java",
		.title = "Java",
		.programs = "java",
		.library = "libjvm.so",
		.variable = "JAVA_TOOL_OPTIONS",
		/* Before 17 a JVM would refuse to start without the first. */
		.setting = "-XX:+IgnoreUnrecognizedVMOptions "
			   "-XX:+UnlockDiagnosticVMOptions "
			   "-XX:+DumpPerfMapAtExit -XX:+PreserveFramePointer",
		.is_list = true,
		.own_flag = "+DumpPerfMapAtExit",
		.writes_at_exit = true,
		.dumper = "jcmd",
		.dump_command = "Compiler.perfmap",
		.remedy = "that needs JDK 17 or later, and either an orderly "
			  "exit or jcmd on PATH",
	},
	{
		.name = "python",
		.title = "Python",
		.programs = "python Python",
		.library = "libpython",
		.variable = "PYTHONPERFSUPPORT",
		.setting = "1",
		.own_flag = "-Xperf",
		.profiler = "py-spy",
		.remedy = "install py-spy (pip install py-spy) and record with "
			  "it, or run Python 3.12 or later with -X perf",
	},
};

const struct runtime *runtime_named(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(runtimes); i++)
		if (strcmp(runtimes[i].name, name) == 0)
			return &runtimes[i];
	return NULL;
}

/* "", "3", "3.13t" or "-20", but not "3-config" or "c". */
static bool is_version(struct span rest)
{
	bool digits = false;

	span_take(&rest, "-");
	while (rest.len && (char_is_digit(rest.ptr[0]) || rest.ptr[0] == '.')) {
		digits = true;
		rest = span_from(rest, 1);
	}
	return rest.len <= (digits ? 1 : 0);
}

const struct runtime *runtime_of_executable(struct span path)
{
	struct span name = span_base_name(path);

	span_take_last(&name, ".exe");
	for (size_t i = 0; i < COUNT_OF(runtimes); i++) {
		struct span rest = span_of(runtimes[i].programs), program;

		while (span_take_word(&rest, &program))
			if (span_equal(span_head(name, program.len), program) &&
			    is_version(span_from(name, program.len)))
				return &runtimes[i];
	}
	return NULL;
}

bool script_first_line(const char *path, struct buf *line)
{
	char head[256];
	int fd = os_open_regular(path);
	ptrdiff_t got = fd < 0 ? 0 : os_read(fd, head, sizeof head);
	struct span text = { head, got > 0 ? (size_t)got : 0 };

	if (fd >= 0)
		os_close(fd);
	if (!span_take(&text, "#!"))
		return false;
	buf_add(line, span_head(text, span_find_char(text, '\n')));
	return true;
}

/* "/usr/bin/python3 -u" or "/usr/bin/env -S A=b node --flag" */
static const struct runtime *of_first_line(struct span line)
{
	struct span word;

	if (!span_take_word(&line, &word))
		return NULL;
	if (span_is(span_base_name(word), "env"))
		while (span_take_word(&line, &word) &&
		       (span_starts(word, "-") || span_has(word, "=")))
			;
	return runtime_of_executable(word);
}

const struct runtime *runtime_of_program(const char *path)
{
	const struct runtime *runtime = runtime_of_executable(span_of(path));
	struct buf real = { 0 }, line = { 0 };

	if (!runtime && path_resolve(&real, path))
		runtime = runtime_of_executable(buf_span(&real));
	if (!runtime && script_first_line(path, &line))
		runtime = of_first_line(buf_span(&line));
	buf_deinit(&real);
	buf_deinit(&line);
	return runtime;
}

static void read_process_file(struct buf *text, uint32_t pid, const char *name)
{
	struct buf path = { 0 };

	buf_printf(&path, "/proc/%" PRIu32 "/%s", pid, name);
	os_read_file(buf_string(&path), text);
	buf_deinit(&path);
}

const struct runtime *runtime_of_process(uint32_t pid)
{
	const struct runtime *runtime = NULL;
	struct buf text = { 0 };

	if (process_program(pid, &text))
		runtime = runtime_of_executable(buf_span(&text));
	text.len = 0;
	if (!runtime)
		read_process_file(&text, pid, "maps");
	/* A native program may embed an interpreter that it seldom runs. */
	for (size_t i = 0; !runtime && i < COUNT_OF(runtimes); i++)
		if (!runtimes[i].profiler &&
		    span_has(buf_span(&text), runtimes[i].library))
			runtime = &runtimes[i];
	buf_deinit(&text);
	return runtime;
}

void runtime_set_up(const struct runtime *runtime, struct words *env)
{
	const char *own = runtime->is_list ? getenv(runtime->variable) : NULL;

	words_printf(env, "%s=%s%s%s", runtime->variable, runtime->setting,
		     own && *own ? " " : "", own ? own : "");
}

bool runtime_map_is_wanted(const struct runtime *runtime,
			   const char *const *command, size_t len)
{
	const char *own = getenv(runtime->variable);
	struct buf line = { 0 };
	bool wanted;

	if (own && !runtime->is_list && strcmp(own, runtime->setting) == 0)
		return true;
	buf_str(&line, own ? own : "");
	/* With nothing between the words, "-X perf" is "-Xperf". */
	for (size_t i = 1; i < len; i++)
		buf_str(&line, command[i]);
	wanted = span_has(buf_span(&line), runtime->own_flag);
	buf_deinit(&line);
	return wanted;
}

/* The value on the line of /proc/PID/status that starts with `key`. */
static struct span status_field(const struct buf *status, const char *key)
{
	struct span rest = buf_span(status), line;

	while (span_take_until(&rest, '\n', &line))
		if (span_take(&line, key))
			return span_trim(line);
	return SPAN("");
}

void runtime_map_path(struct buf *path, uint32_t pid)
{
	struct buf status = { 0 };
	struct span ids, inner;

	read_process_file(&status, pid, "status");
	ids = status_field(&status, "NSpid:");
	path->len = 0;
	if (span_take_last_word(&ids, &inner))
		buf_printf(path, "/proc/%" PRIu32 "/root/tmp/perf-%.*s.map",
			   pid, SPAN_ARG(inner));
	buf_deinit(&status);
	status = (struct buf){ 0 };
	buf_printf(&status, "/tmp/perf-%" PRIu32 ".map", pid);
	/* The plain name still holds once the process has gone. */
	if (!path->len || path_kind(buf_string(path)) != PATH_FILE ||
	    path_same(path->ptr, buf_string(&status))) {
		path->len = 0;
		buf_add(path, buf_span(&status));
	}
	buf_string(path);
	buf_deinit(&status);
}

/* jcmd knocks with SIGQUIT, which kills a process that has no handler. */
static bool catches_quit(uint32_t pid)
{
	const uint64_t quit = 1 << (3 - 1);
	struct buf status = { 0 };
	struct span mask;
	uint64_t caught = 0;

	read_process_file(&status, pid, "status");
	mask = status_field(&status, "SigCgt:");
	span_take_hex(&mask, &caught);
	buf_deinit(&status);
	return caught & quit;
}

bool runtime_dump_command(const struct runtime *runtime, uint32_t pid,
			  struct words *argv)
{
	struct buf path = { 0 };
	bool can = runtime->dumper && catches_quit(pid) &&
		   os_find_program(&path, runtime->dumper);

	if (can) {
		words_add(argv, buf_string(&path));
		words_printf(argv, "%" PRIu32, pid);
		words_add(argv, runtime->dump_command);
	}
	buf_deinit(&path);
	return can;
}
