/*
 * Fetches binaries and debug files by build id, with libdebuginfod. It is
 * loaded only when a file is lacking, since it brings some 30 libraries with
 * it.
 */
#include "lib/resolve/debug/debug.h"
#include "lib/resolve/sources.h"

#include "lib/io/diag.h"
#include "lib/os/unix/library.h"

#include <errno.h>

#define LIBRARY "libdebuginfod.so.1"
/* They wait for the network, not for a CPU. */
#define THREADS 16
/* The library's limit on one transfer, in seconds. */
#define TIME_LIMIT "DEBUGINFOD_MAXTIME"

typedef int find_fn(void *client, const char *id, int id_len, char **path);
typedef int progress_fn(void *client, long done, long total);

struct debuginfod {
	void *(*begin)(void);
	void (*end)(void *client);
	void (*set_progress)(void *client, progress_fn *fn);
	void (*set_data)(void *client, void *data);
	find_fn *find_debug_file, *find_binary;
};

struct fetcher {
	struct debuginfod api;
	bool sought, loaded;
	uint64_t deadline; /* no transfer starts after it */
};

#define LOAD(member, name)                                                     \
	(api->member = (__typeof__(api->member))os_library_function(           \
		 library, "debuginfod_" name))

static bool load(struct debuginfod *api)
{
	void *library = os_load_library(LIBRARY);

	return library && LOAD(begin, "begin") && LOAD(end, "end") &&
	       LOAD(set_progress, "set_progressfn") &&
	       LOAD(set_data, "set_user_data") &&
	       LOAD(find_debug_file, "find_debuginfo") &&
	       LOAD(find_binary, "find_executable");
}

/*
 * Called at least once a second. It could end the transfer, but before 0.189
 * the library would then remember for ten minutes that no server has the file.
 */
static int show_progress(void *client, long done, long total)
{
	void *(*get_data)(void *) = (void *(*)(void *))os_library_function(
		os_load_library(LIBRARY), "debuginfod_get_user_data");
	const struct target *t = get_data(client);
	struct buf what = { 0 };

	buf_printf(&what, "fetching the debug info of %.*s",
		   SPAN_ARG(span_base_name(span_of(t->module->path))));
	os_mutex_lock(t->options->terminal);
	diag_progress(buf_string(&what), done > 0 ? (uint64_t)done : 0,
		      total > 0 ? (uint64_t)total : 0);
	os_mutex_unlock(t->options->terminal);
	buf_deinit(&what);
	return 0;
}

static bool is_build_id(const char *id)
{
	size_t len = strspn(id, "0123456789abcdef");

	return len >= 8 && len <= 128 && !id[len];
}

static bool is_loaded(struct fetcher *f, struct target *target)
{
	bool loaded;

	os_mutex_lock(target->options->terminal);
	if (!f->sought)
		f->loaded = load(&f->api);
	f->sought = true;
	loaded = f->loaded;
	os_mutex_unlock(target->options->terminal);
	if (!loaded)
		target->fetch_problem = PROBLEM_NO_DEBUGINFOD;
	return loaded;
}

/* The library keeps each file as FOLDER/ID/KIND, and the target gets FOLDER. */
static bool fetch(struct fetcher *f, struct target *target, const char *id,
		  bool binary)
{
	char *path = NULL;
	find_fn *find;
	void *client;
	int fd;

	if (!is_build_id(id) || !is_loaded(f, target) ||
	    !(client = f->api.begin()))
		return false;
	find = binary ? f->api.find_binary : f->api.find_debug_file;
	f->api.set_data(client, target);
	f->api.set_progress(client, show_progress);
	fd = os_milliseconds() > f->deadline ? -ETIME
					     : find(client, id, 0, &path);
	f->api.end(client);
	if (fd >= 0) {
		struct span folder = span_of(path);

		for (int i = 0; i < 2; i++)
			folder = span_head(folder, span_find_last(folder, '/'));
		target->fetched.len = 0;
		buf_add(&target->fetched, folder);
		buf_string(&target->fetched);
		os_close(fd);
	} else if (fd != -ENOENT) {
		target->fetch_problem = fd == -ETIME ? PROBLEM_FETCH_TIMED_OUT
						     : PROBLEM_FETCH_FAILED;
	}
	free(path);
	return fd >= 0;
}

/* After each file the binary is opened again, and may then lack another. */
static void fetch_for(struct target *target, void *arg)
{
	struct fetcher *f = arg;
	struct binary binary = { 0 };
	enum problem problem = file_open_elf(&binary, target, false);
	struct elf_shared shared;

	if (problem == PROBLEM_FORMAT ||
	    span_starts(span_of(target->module->path), "["))
		problem = PROBLEM_FORMAT;
	else if ((problem || binary.elf.debug_only) &&
		 fetch(f, target, target->module->build_id, true)) {
		binary_close(&binary);
		problem = file_open_elf(&binary, target, false);
	}
	if (!problem && !elf_dwarf_path(&binary.elf) &&
	    fetch(f, target, buf_string(&binary.elf.build_id), false)) {
		binary_close(&binary);
		problem = file_open_elf(&binary, target, false);
	}
	if (!problem && (shared = elf_shared_dwarf(&binary.elf)).needed &&
	    !shared.path)
		fetch(f, target, shared.build_id, false);
	binary_close(&binary);
}

void debug_fetch(struct targets *targets, const struct resolve_options *options)
{
	struct fetcher f = { .deadline = os_milliseconds() +
					 options->timeout / 1000000 };
	bool limited = getenv(TIME_LIMIT);
	struct buf seconds = { 0 };

	buf_u64(&seconds, (options->timeout - 1) / 1000000000 + 1);
	if (!limited)
		os_set_variable(TIME_LIMIT, buf_string(&seconds));
	targets_each_file(targets, THREADS, fetch_for, &f);
	if (!limited)
		os_unset_variable(TIME_LIMIT);
	buf_deinit(&seconds);
}
