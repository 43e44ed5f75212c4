#include "checks.h"
#include "copy.h"

#include "lib/io/diag.h"

#include <stdlib.h>

static int save(const char *path, uint64_t run, const char *recording,
		const char *names)
{
	char *to = checks_number(path, run);
	bool ok = recording ? copy_recording(recording, names, to)
			    : copy_input(to);

	free(to);
	return ok ? STATUS_OK : STATUS_FAILED;
}

int main(int argc, char **argv)
{
	struct checks checks = { 0 };
	const char *recording = NULL, *names = NULL;
	bool check_only = false;
	uint64_t run = 0;
	const struct option_row options[] = {
		{ "check", 0, NULL,
		  "write nothing, but find what would go wrong with each FILE",
		  option_flag, &check_only },
		{ "input", 0, "FILE", "refuse to replace this file; repeatable",
		  option_strings, &checks.inputs },
		{ "svg", 0, NULL,
		  "the first FILE is a graph, and replaces only another one",
		  option_flag, &checks.svg },
		{ "raw", 0, "FILE",
		  "check this output too, and the symbols that go beside a "
		  "recording",
		  option_string, &checks.raw },
		{ "recording", 0, "FILE",
		  "copy this recording, with what belongs to it, and not "
		  "standard input",
		  option_string, &recording },
		{ "names", 0, "FILE",
		  "put a server's names before the recording, as pprof --raw "
		  "does",
		  option_string, &names },
		{ "run", 0, "N",
		  "put this number in each file's name; with --check, each "
		  "from 1 to N",
		  option_u64, &run },
		{ "as", 0, "NAME", "start messages with this name", option_name,
		  NULL },
		{ 0 },
	};
	const struct command command = {
		.name = "pep-save",
		.operands = "FILE...",
		.summary =
			"Copy standard input to a file, which is replaced only "
			"by a complete one.",
		.options = options,
	};
	struct files files;
	int status = options_parse(&command, argc, argv, &files);

	if (status == OPTIONS_RUN && files.count > 1 && !check_only)
		status = diag_usage("give one file, or --check");
	if (status == OPTIONS_RUN) {
		status = checks_run(&checks, &files, run);
		while (!status && check_only && run > 1)
			status = checks_run(&checks, &files, --run);
		if (!status && !check_only)
			status = save(files.paths[0], run, recording, names);
	}
	free(checks.inputs.at);
	return status;
}
