#include "fetch.h"
#include "session/session.h"

#include "lib/cli/options.h"
#include "lib/io/diag.h"

#define DEFAULT_RATE 999
#define ATTACHED_SECONDS 10

static const char *set_pids(void *target, const char *value)
{
	struct span rest = span_of(value), word;
	uint64_t pid;

	do {
		if (!span_take_until(&rest, ',', &word) ||
		    !span_to_u64(word, &pid) || !pid || pid > INT32_MAX)
			return "process ids, with commas between them";
		ids_push(target, (uint32_t)pid);
	} while (rest.len);
	return NULL;
}

static const char *set_rate(void *target, const char *value)
{
	uint64_t *rate = target;

	if (option_u64(rate, value) || !*rate || *rate > INT32_MAX)
		return "a positive whole number";
	return NULL;
}

static const char *set_duration(void *target, const char *value)
{
	if (option_seconds(target, value) || !*(uint64_t *)target)
		return "a positive number of seconds";
	return NULL;
}

static const char *set_profiler(void *target, const char *value)
{
	if (!plan_profiler_named(value))
		return "samply, perf, sample, py-spy, heaptrack or a path to "
		       "one";
	return option_string(target, value);
}

static const char *set_call_graph(void *target, const char *value)
{
	if (strcmp(value, "auto") != 0 && strcmp(value, "fp") != 0 &&
	    strcmp(value, "dwarf") != 0)
		return "auto, fp or dwarf";
	return option_string(target, value);
}

static const char *set_runtime(void *target, const char *value)
{
	if (!runtime_named(value) && strcmp(value, "none") != 0)
		return "node, java, python or none";
	return option_string(target, value);
}

static const char *set_event(void *target, const char *value)
{
	bool in_terms = false;

	for (const char *c = value; *c; c++) {
		in_terms ^= *c == '/';
		if (!in_terms && strchr(",{* ", *c))
			return "one event, since a graph has one unit";
	}
	return option_string(target, value);
}

static const char *set_url(void *target, const char *value)
{
	struct span url = span_of(value);

	if ((!span_starts(url, "http://") && !span_starts(url, "https://")) ||
	    strpbrk(value, "\r\n"))
		return "one line that starts with http:// or https://";
	return option_string(target, value);
}

/* Counted before options_parse, which rearranges them. */
static size_t words_after_dashes(int argc, char **argv)
{
	for (int i = 1; i < argc; i++)
		if (strcmp(argv[i], "--") == 0)
			return (size_t)(argc - i - 1);
	return 0;
}

static int check(struct request *r)
{
	int forms = !!r->command + !!r->pids.len + r->all + !!r->url;

	if (forms != 1)
		return diag_usage(
			"give one of a program, --pid, --all and --url");
	if (r->wall + r->heap + !!r->event > 1)
		return diag_usage(
			"give only one of --wall, --heap and --event");
	if (r->url && (r->wall || r->heap || r->event))
		return diag_usage("a server's path says what it records, not "
				  "--wall, --heap or --event");
	if (!r->command && (r->heap || r->exit_status))
		return diag_usage("%s needs a program to run",
				  r->heap ? "--heap" : "--exit-status");
	if (r->no_children && !r->pids.len)
		return diag_usage("--no-children goes with --pid");
	if (!r->choose && !strcmp(r->output, "-") && os_is_terminal(OS_STDOUT))
		return diag_usage("a recording is not for a terminal; give "
				  "--output, or a pipe");
	if (!r->duration && !r->command && !r->url)
		r->duration = ATTACHED_SECONDS * NS_PER_S;
	return STATUS_OK;
}

static int record(const struct request *r)
{
	struct report report = { 0 };
	struct plan plan = { 0 };
	int status;

	job_take_control();
	if (r->url)
		status = r->choose ? STATUS_OK : fetch_run(r, &report);
	else if (!(status = plan_init(&plan, r)))
		plan_report(&plan, &report);
	if (!status && !r->url && !r->choose)
		status = session_run(&plan, &report);
	if (!report_close(&report, r->report || !r->choose ? r->report : "-") &&
	    !status)
		status = STATUS_FAILED;
	plan_deinit(&plan);
	if (job_signals().fatal)
		job_die_of(job_signals().fatal);
	return status;
}

int main(int argc, char **argv)
{
	struct request r = { .output = "-",
			     .call_graph = "auto",
			     .system = os_system(),
			     .rate = DEFAULT_RATE };
	const struct option_row options[] = {
		{ "output", 'o', "FILE",
		  "the recording (default: standard output)", option_string,
		  &r.output },
		{ "pid", 'p', "PID[,PID...]",
		  "attach to running processes and their descendants", set_pids,
		  &r.pids },
		{ "no-children", 0, NULL,
		  "leave out the descendants that they have already",
		  option_flag, &r.no_children },
		{ "all", 'a', NULL, "record the whole machine", option_flag,
		  &r.all },
		{ "url", 0, "URL", "fetch a profile from a pprof server",
		  set_url, &r.url },
		{ "duration", 'd', "SECONDS",
		  "length of the recording (default: until the program ends; "
		  "30 for a URL; else 10)",
		  set_duration, &r.duration },
		{ "frequency", 'F', "HZ", "sampling rate (default: 999)",
		  set_rate, &r.rate },
		{ "wall", 0, NULL, "record waiting as well as running",
		  option_flag, &r.wall },
		{ "event", 'e', "EVENT", "sample this perf event", set_event,
		  &r.event },
		{ "heap", 0, NULL, "record allocations, with heaptrack",
		  option_flag, &r.heap },
		{ "profiler", 0, "NAME",
		  "samply, perf, sample, py-spy, heaptrack, or a path to one",
		  set_profiler, &r.profiler },
		{ "call-graph", 0, "auto|fp|dwarf",
		  "how perf walks stacks (default: auto)", set_call_graph,
		  &r.call_graph },
		{ "runtime", 0, "NAME",
		  "node, java, python or none (default: recognised)",
		  set_runtime, &r.runtime },
		{ "lines", 'l', NULL, "have py-spy keep line numbers",
		  option_flag, &r.lines },
		{ "threads", 0, NULL, "have py-spy name threads", option_flag,
		  &r.threads },
		{ "idle", 0, NULL, "have py-spy sample waiting threads too",
		  option_flag, &r.idle },
		{ "no-symbols", 0, NULL,
		  "save no symbols for later, as for a recording that is read "
		  "at once",
		  option_flag, &r.no_symbols },
		{ "split", 0, NULL,
		  "allow a recording for each process, where the profiler "
		  "takes only one",
		  option_flag, &r.split },
		{ "exit-status", 0, NULL, "exit with the program's status",
		  option_flag, &r.exit_status },
		{ "report", 0, "FILE", "write what later stages need to know",
		  option_string, &r.report },
		{ "choose", 0, NULL,
		  "only check the request, and report the choice of profiler",
		  option_flag, &r.choose },
		{ "system", 0, "NAME",
		  "follow the rules of linux, macos or windows (default: this "
		  "system's)",
		  option_string, &r.system },
		{ "verbose", 'v', NULL, "print the profiler's command",
		  option_flag, &r.verbose },
		{ "as", 0, "NAME", "start messages with this name", option_name,
		  NULL },
		{ 0 },
	};
	const struct command command = {
		.name = "pep-record",
		.operands = "[-- PROGRAM [ARGUMENT...]]",
		.summary = "Record a program or running processes with an "
			   "installed profiler.",
		.options = options,
	};
	size_t literal = words_after_dashes(argc, argv);
	struct files files;
	int status = options_parse(&command, argc, argv, &files);

	if (status == OPTIONS_RUN && files.given) {
		r.command = files.paths;
		r.command_len = files.count;
	}
	if (status == OPTIONS_RUN && r.command_len != literal)
		status =
			diag_usage("the program and its arguments go after --");
	if (status == OPTIONS_RUN && !(status = check(&r)))
		status = record(&r);
	ids_deinit(&r.pids);
	return status;
}
