/*
 * samply. On Linux it attaches, since it can then be stopped at any time and
 * kept from the terminal's Ctrl-C, which it may take for an order not to save.
 */
#include "tools/pep-record/plan.h"

#include "lib/io/diag.h"

#include <inttypes.h>

bool samply_works(const char *path)
{
	const char *argv[] = { path,	    "record", "--save-only", "-o",
			       "/dev/null", "--",     "/bin/sh",     "-c",
			       ":",	    NULL };
	struct buf said = { 0 };
	int status = os_exchange(argv, OS_SILENT, SPAN(""), &said, NULL);

	buf_deinit(&said);
	return status == 0;
}

/* Releases spell it differently, and report the same version. */
static void add_symbols_flag(const char *path, struct words *argv)
{
	const char *help[] = { path, "record", "--help", NULL };
	struct buf text = { 0 };

	os_exchange(help, OS_SILENT, SPAN(""), &text, NULL);
	if (span_has(buf_span(&text), " --presymbolicate"))
		words_add(argv, "--presymbolicate");
	else if (span_has(buf_span(&text), " --unstable-presymbolicate"))
		words_add(argv, "--unstable-presymbolicate");
	buf_deinit(&text);
}

static bool command(struct recorder *recorder, struct words *argv,
		    struct job_spec *spec)
{
	const struct plan *plan = recorder->plan;
	const struct request *r = plan->request;

	(void)spec;
	words_split(argv, "record --save-only");
	/* symbolize reads ELF files itself, and more exactly than samply. */
	if (!r->no_symbols || !request_on(r, "linux"))
		add_symbols_flag(plan->path.ptr, argv);
	words_add(argv, "-r");
	words_printf(argv, "%" PRIu64, r->rate);
	/* It compresses a file that is so named. */
	if (span_ends(span_of(r->output), ".gz") &&
	    !span_ends(buf_span(&recorder->file), ".gz"))
		buf_str(&recorder->file, ".gz");
	words_add(argv, "-o");
	words_add(argv, buf_string(&recorder->file));
	if (plan->start != START_LAUNCHING) {
		words_add(argv, "-p");
		words_printf(argv, "%" PRIu32, recorder->pids[0]);
		return true;
	}
	/* samply would take it for a variable. */
	if (strchr(plan->program.ptr, '='))
		return diag_error("samply cannot run a program with \"=\" in "
				  "its path; rename %s, or link to it",
				  plan->program.ptr);
	words_add(argv, "--");
	words_add(argv, plan->program.ptr);
	for (size_t i = 1; i < r->command_len; i++)
		words_add(argv, r->command[i]);
	return true;
}

static void explain(const struct recorder *recorder, struct buf *remedy)
{
	if (request_on(recorder->plan->request, "macos"))
		buf_str(remedy, "; attaching needs 'samply setup' once");
	else
		perf_explain_rights(remedy);
}

const struct profiler profiler_samply = {
	.name = "samply",
	.install = "cargo install --locked samply",
	.file = "profile.json",
	.format = "samply",
	.start = START_FIRST,
	.stop = STOP_WHILE_RECORDING,
	.ready = "Ctrl+C",
	.lets_run = true,
	.reads_maps = true,
	.counts_cpu = true,
	.command = command,
	.explain = explain,
};
