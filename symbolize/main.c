/* symbolize: located frames to source names. */
#include "server.h"

#include "lib/folded/folded.h"
#include "lib/resolve/resolve.h"

static int run(const struct files *files, const struct resolve_options *options)
{
	struct profile profile;
	int status = STATUS_FAILED;

	if (!options->timeout)
		return diag_usage("--timeout must be above 0");
	if (options->save_symbols && !options->server)
		return diag_usage("--save-symbols needs --server");
	if (options->portable && options->keep)
		return diag_usage("--embed and --locations exclude each other");
	profile_init(&profile);
	if (resolve_check_options(options) &&
	    folded_read_files(&profile, files,
			      FOLDED_LOCATIONS | FOLDED_PAIRS |
				      FOLDED_FOLLOW_ORDER) &&
	    resolve_profile(&profile, options))
		status = folded_print(&profile,
				      options->portable || options->keep
					      ? FOLDED_LOCATIONS
					      : FOLDED_META);
	profile_deinit(&profile);
	return status;
}

int main(int argc, char **argv)
{
	struct resolve_options s = RESOLVE_DEFAULTS;
	bool locations = false;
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
		{ "locations", 0, NULL,
		  "keep each frame's binary, source file and line, as a tag",
		  option_flag, &locations },
		{ "embed", 0, NULL,
		  "write a portable profile, which holds the symbols it uses",
		  option_flag, &s.portable },
		{ "symbolizer", 0, "PATH",
		  "read debug info with this llvm-symbolizer, or \"none\"",
		  option_string, &s.symbolizer },
		{ "debug-dir", 0, "DIR",
		  "also look here for binaries and debug files; repeatable",
		  option_strings, &s.dirs },
		{ "no-cache", 0, NULL,
		  "neither read nor write the cache of earlier lookups",
		  option_flag, &s.no_cache },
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
		  "how long to wait for the server, for debuginfod, or for a "
		  "symbolizer that is silent (default 60)",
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

	s.keep = locations ? KEEP_LINES : KEEP_NOTHING;
	s.ask_server = server_name_sites;
	if (status == OPTIONS_RUN)
		status = run(&files, &s);
	free(s.dirs.at);
	return status;
}
