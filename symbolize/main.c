/* symbolize: located frames to source names. */
#include "server.h"

#include "lib/resolve/llvm/llvm.h"
#include "lib/resolve/resolve.h"
#include "lib/resolve/sources.h"

#include "lib/folded/folded.h"
#include "lib/os/os.h"

#include <errno.h>

#define DEFAULT_TIMEOUT (60 * UINT64_C(1000000000))

static void ignore_name(const char *name, void *arg)
{
	(void)name;
	(void)arg;
}

/* A slip in a path must not pass for a lack of symbols. */
static bool check_paths(const struct resolve_options *settings)
{
	int fd;

	for (size_t i = 0; i < settings->dirs.len; i++)
		if (!os_list_folder(settings->dirs.at[i], ignore_name, NULL))
			return diag_error("--debug-dir %s: %s",
					  settings->dirs.at[i],
					  strerror(errno));
	if (!settings->kallsyms)
		return true;
	fd = os_open_regular(settings->kallsyms);
	if (fd < 0)
		return diag_error("--kallsyms %s: %s", settings->kallsyms,
				  strerror(errno));
	os_close(fd);
	return true;
}

/* Leaves `path` empty when there is to be no symbolizer. */
static bool choose_symbolizer(const char *given, struct buf *path)
{
	if (!given) {
		if (!llvm_find(path))
			path->len = 0;
		return true;
	}
	if (strcmp(given, "none") == 0)
		return true;
	if (!strpbrk(given, "/\\") && os_find_program(path, given))
		return true;
	path->len = 0;
	buf_str(path, given);
	return os_is_program(given) ||
	       diag_error("--symbolizer %s: no such program; give the path of "
			  "llvm-symbolizer, or \"none\"",
			  given);
}

static bool name_frames(struct profile *profile,
			const struct resolve_options *settings)
{
	struct targets targets;
	bool ok;

	targets_init(&targets, profile, settings);
	embed_read(&targets, profile);
	resolve_targets(&targets, settings);
	diag_progress_end();
	ok = !settings->server || server_name_sites(&targets, settings);
	if (ok) {
		drop_repeated_twins(&targets);
		report_problems(&targets, settings);
		if (settings->embed)
			embed_write(&targets, profile);
		ok = profile->module_count < 2 ||
		     rewrite_frames(profile, &targets, settings);
	}
	targets_deinit(&targets);
	return ok;
}

static int run(const struct files *files,
	       const struct resolve_options *settings)
{
	struct profile profile;
	int status = STATUS_FAILED;

	profile_init(&profile);
	if (folded_read_files(&profile, files,
			      FOLDED_LOCATIONS | FOLDED_PAIRS |
				      FOLDED_FOLLOW_ORDER) &&
	    name_frames(&profile, settings))
		status = folded_print(&profile, settings->embed
							? FOLDED_LOCATIONS
							: FOLDED_META);
	profile_deinit(&profile);
	return status;
}

static int start(const struct files *files, struct resolve_options *settings,
		 const char *symbolizer)
{
	struct buf path = { 0 };
	int status = STATUS_FAILED;

	if (!settings->timeout)
		return diag_usage("--timeout must be above 0");
	if (settings->save_symbols && !settings->server)
		return diag_usage("--save-symbols needs --server");
	llvm_prepare_environment();
	if (check_paths(settings) && choose_symbolizer(symbolizer, &path)) {
		settings->symbolizer = path.len ? buf_string(&path) : NULL;
		settings->terminal = os_mutex_new();
		status = run(files, settings);
		os_mutex_free(settings->terminal);
	}
	buf_deinit(&path);
	return status;
}

int main(int argc, char **argv)
{
	struct resolve_options s = { .timeout = DEFAULT_TIMEOUT,
				     .inlined = true,
				     .demangle = true };
	const char *symbolizer = NULL;
	const struct option_row options[] = {
		{ "lines", 'l', NULL,
		  "one frame per source line: \"work (main.c:17)\"",
		  option_flag, &s.lines },
		{ "no-inline", 0, NULL, "no frames for inlined functions",
		  option_unflag, &s.inlined },
		{ "mark-inlined", 0, NULL,
		  "end the names of inlined functions in _[i]", option_flag,
		  &s.mark_inlined },
		{ "no-demangle", 0, NULL, "leave linker names alone",
		  option_unflag, &s.demangle },
		{ "embed", 0, NULL,
		  "write a portable profile, which holds the symbols it uses",
		  option_flag, &s.embed },
		{ "symbolizer", 0, "PATH",
		  "which llvm-symbolizer to run, or \"none\"", option_string,
		  &symbolizer },
		{ "debug-dir", 0, "DIR",
		  "also look here for binaries and debug files; repeatable",
		  option_strings, &s.dirs },
		{ "kallsyms", 0, "FILE",
		  "a copy of the recorded kernel's /proc/kallsyms",
		  option_string, &s.kallsyms },
		{ "server", 0, "URL",
		  "ask the profiled process, through its /pprof/symbol",
		  option_string, &s.server },
		{ "save-symbols", 0, "FILE",
		  "keep the server's answers, as in a pprof --raw file",
		  option_string, &s.save_symbols },
		{ "timeout", 0, "SECONDS",
		  "how long to wait for the server, or for a symbolizer that "
		  "is silent (default 60)",
		  option_seconds, &s.timeout },
		{ 0 },
	};
	const struct command command = {
		.name = "symbolize",
		.summary = "Names the located frames of folded stacks, with "
			   "inlined functions and source lines.",
		.options = options,
	};
	struct files files;
	int status = options_parse(&command, argc, argv, &files);

	if (status == OPTIONS_RUN)
		status = start(&files, &s, symbolizer);
	free(s.dirs.at);
	return status;
}
