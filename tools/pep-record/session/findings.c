/* What the user should know about a run, beyond what its samples show. */
#include "session.h"

#include "lib/io/diag.h"

#include <inttypes.h>

/* Too short a run says nothing about how a program spends its time. */
#define LEAST_LOOKS 3

/* A shell gives 128 plus the signal's number. */
static bool died_of_ending(const struct session *s)
{
	int signal = s->program.status - 128;

	return s->we_ended_it &&
	       (signal == JOB_INTERRUPT || signal == JOB_TERMINATE ||
		signal == JOB_KILL);
}

int findings_status(const struct session *s)
{
	if (s->program.running ||
	    (died_of_ending(s) && !job_signals().interrupts))
		return 0;
	return s->program.status;
}

static void report_end(struct session *s)
{
	const struct job *program = &s->program;
	const char *name = s->plan->name.ptr;
	size_t living = s->family->living;

	report_line(s->report, "status", "%d", findings_status(s));
	if (program->running)
		diag_warn("%s (%" PRIu32 ") runs on", name, program->pid);
	else if (living)
		diag_warn("%s has ended; %zu process%s that it started run%s "
			  "on, and can be recorded with --pid",
			  name, living, living == 1 ? "" : "es",
			  living == 1 ? "s" : "");
	if (program->running || died_of_ending(s))
		return;
	if (program->signal)
		report_warning(s->report, "crashed", true,
			       "%s was killed by signal %d (%s)", name,
			       program->signal,
			       job_signal_name(program->signal));
	else if (program->status)
		report_warning(s->report, "failed", true,
			       "%s failed with status %d", name,
			       program->status);
}

/* On a busy machine, little CPU time alone does not show that it waited. */
static void report_waiting(struct session *s)
{
	const struct request *r = s->request;

	if (r->wall || r->heap || r->event || r->idle || r->all ||
	    s->looks < LEAST_LOOKS || s->idle_looks <= s->looks / 2 ||
	    s->cpu >= s->length / 2)
		return;
	report_warning(s->report, "waiting", false,
		       "%s waited for most of the run, and used the CPU for "
		       "%.0f%% of it; --wall shows where it waits",
		       s->plan->name.ptr,
		       100 * (double)s->cpu / (double)s->length);
}

/* Only a later stage can tell whether there are any samples. */
static void report_if_empty(struct session *s)
{
	const struct request *r = s->request;
	const char *name = s->plan->name.ptr;

	if (r->heap)
		report_line(s->report, "empty",
			    "no allocations: heaptrack sees only the malloc of "
			    "a dynamically linked program");
	else if (r->event)
		report_line(s->report, "empty",
			    "no samples: there was no %s in that time",
			    r->event);
	else if (!r->command)
		report_line(s->report, "empty",
			    "no samples: %s probably used no CPU in that time; "
			    "--wall shows where it waits",
			    name);
	else
		report_line(s->report, "empty",
			    "no samples: %s probably ended too soon, or only "
			    "waited; give it more work, or raise -F",
			    name);
}

/* The facts that the profiler's collapser cannot read from the recording. */
static struct recording gather_facts(const struct session *s)
{
	const struct request *r = s->request;
	struct recording facts = { .profiler = s->plan->profiler->name,
				   .length = s->length,
				   .cut = s->cut };

	if (s->plan->start == START_LAUNCHING && s->due)
		facts.length = r->duration;
	if (s->plan->profiler == &profiler_py_spy)
		facts.rate = (double)r->rate;
	return facts;
}

static void report_samples_due(struct session *s)
{
	uint64_t most = perf_most_rate(), rate = s->request->rate;
	struct usage_point end = { s->length / NS_PER_MS, s->cpu };
	struct buf due = { 0 };

	usage_format(&s->usage, end, rate < most ? rate : most, &due);
	report_line(s->report, "samples", "%s", buf_string(&due));
	buf_deinit(&due);
}

void findings_report(struct session *s)
{
	const struct request *r = s->request;
	const struct profiler *profiler = s->plan->profiler;
	struct recording facts = gather_facts(s);

	if (s->program.pid)
		report_end(s);
	if (s->ran_others)
		report_warning(s->report, "other-programs", false,
			       "%s ran other processes or programs, and "
			       "heaptrack did not see their memory; name the "
			       "one that does the work",
			       s->plan->name.ptr);
	if (request_on(r, "linux") && profiler != &profiler_sample)
		report_waiting(s);
	if (profiler->counts_cpu && request_on(r, "linux") && !r->event &&
	    !r->all && !r->wall)
		report_samples_due(s);
	if (profiler == &profiler_py_spy)
		report_line(s->report, "#", "meta profile unit=samples 0");
	if (profiler == &profiler_perf && !strcmp(r->call_graph, "dwarf") &&
	    !r->no_symbols)
		diag_warn("the recording holds copies of the stack, and with "
			  "them the environment and any secret that lay there");
	report_if_empty(s);
	report_facts(s->report, &facts);
}
