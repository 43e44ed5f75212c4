/* Chooses the profiler, and refuses what it cannot do. */
#include "plan.h"

#include "lib/io/diag.h"

/* Each run of a profiler that takes one process has buffers for every CPU. */
#define MOST_RECORDERS 32

/* "samply" comes before "sample", and "perf" may be part of any path. */
static const struct profiler *const profilers[] = {
	&profiler_samply, &profiler_py_spy, &profiler_heaptrack,
	&profiler_perf,	  &profiler_sample,
};

const struct profiler *plan_profiler_named(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(profilers); i++)
		if (span_has(span_base_name(span_of(name)), profilers[i]->name))
			return profilers[i];
	return NULL;
}

static bool take(struct plan *plan, const struct profiler *profiler)
{
	plan->profiler = profiler;
	return os_find_program(&plan->path, profiler->name);
}

static bool take_named(struct plan *plan, const char *name)
{
	plan->profiler = plan_profiler_named(name);
	buf_str(&plan->path, name);
	if (strpbrk(name, "/\\") ? os_is_program(name)
				 : os_find_program(&plan->path, name))
		return true;
	return diag_error("cannot find the profiler %s; install it (%s)", name,
			  plan->profiler->install);
}

/* The option that only perf serves, or NULL. */
static const char *perf_option(const struct request *r)
{
	if (r->event)
		return "--event";
	if (r->all)
		return "--all";
	if (r->wall && request_on(r, "linux"))
		return "--wall";
	return strcmp(r->call_graph, "fp") ? NULL : "--call-graph fp";
}

/* samply takes one process at a time, and misses code compiled before it came.
 */
static bool prefers_perf(const struct plan *plan)
{
	for (size_t i = 0; i < plan->family.len; i++)
		if (plan->family.at[i].runtime)
			return true;
	return plan->family.living > 1 ||
	       strcmp(plan->request->call_graph, "dwarf") == 0;
}

static bool take_on_linux(struct plan *plan)
{
	struct buf perf = { 0 }, remedy = { 0 };
	bool has_perf = os_find_program(&perf, "perf");

	buf_deinit(&perf);
	if (!(has_perf && prefers_perf(plan)) && take(plan, &profiler_samply)) {
		if (!has_perf || samply_works(buf_string(&plan->path)))
			return true;
		perf_explain_rights(&remedy);
		diag_warn("samply cannot record here, so using perf%s",
			  buf_string(&remedy));
		buf_deinit(&remedy);
	}
	return take(plan, &profiler_perf) ||
	       diag_error("no profiler found; install samply (%s) or perf (%s)",
			  profiler_samply.install, profiler_perf.install);
}

static bool take_needed(struct plan *plan, const struct profiler *profiler,
			const char *option)
{
	if (!request_on(plan->request, "linux"))
		return diag_error("%s needs %s, which runs only on Linux",
				  option, profiler->name);
	return take(plan, profiler) ||
	       diag_error("%s needs %s; install it (%s)", option,
			  profiler->name, profiler->install);
}

/* Elsewhere than on Linux, reading another process needs root. */
static bool take_runtimes_own(struct plan *plan)
{
	const struct request *r = plan->request;

	return plan->runtime && plan->runtime->profiler && !r->wall &&
	       r->pids.len < 2 && strcmp(r->call_graph, "auto") == 0 &&
	       (request_on(r, "linux") || os_is_root()) &&
	       take(plan, plan_profiler_named(plan->runtime->profiler));
}

static bool take_default(struct plan *plan)
{
	const struct request *r = plan->request;

	if (r->heap)
		return take_needed(plan, &profiler_heaptrack, "--heap");
	if (perf_option(r))
		return take_needed(plan, &profiler_perf, perf_option(r));
	if (take_runtimes_own(plan))
		return true;
	if (request_on(r, "linux"))
		return take_on_linux(plan);
	return take(plan, &profiler_samply) ||
	       (request_on(r, "macos") && take(plan, &profiler_sample)) ||
	       diag_error("no profiler found; install samply (%s)",
			  profiler_samply.install);
}

static int check_options(const struct plan *plan)
{
	const struct request *r = plan->request;
	const struct profiler *p = plan->profiler;
	const char *option = perf_option(r);
	size_t runs = p->finds_children ? r->pids.len : plan->family.living;

	if (p->takes_many)
		runs = 1;
	if (r->heap != (p == &profiler_heaptrack))
		return diag_usage(
			r->heap ? "%s cannot record --heap; leave out "
				  "--profiler"
				: "%s records only memory; add --heap",
			p->name);
	if (p == &profiler_sample && r->wall && !r->event && !r->all)
		option = NULL;
	if (p == &profiler_py_spy && r->wall)
		option = "--wall";
	if (option && p != &profiler_perf)
		return diag_usage("%s cannot serve %s%s; use --profiler perf",
				  p->name, option,
				  request_on(r, "linux") ? "" : " here");
	if (r->exit_status && plan->start == START_LAUNCHING)
		return diag_usage("%s does not tell the program's status here, "
				  "so --exit-status cannot be served",
				  p->name);
	if (runs > (r->split ? MOST_RECORDERS : 1))
		return diag_usage(
			"%s cannot put %zu processes in one recording; use "
			"--profiler perf, or one --pid with --no-children",
			p->name, runs);
	return STATUS_OK;
}

static bool succeeds(const char *program, const char *argument)
{
	struct buf path = { 0 }, said = { 0 };
	bool ok = os_find_program(&path, program) &&
		  !os_exchange(
			  (const char *[]){ buf_string(&path), argument, NULL },
			  OS_SILENT, SPAN(""), &said, NULL);

	buf_deinit(&path);
	buf_deinit(&said);
	return ok;
}

int plan_choose(struct plan *plan)
{
	const struct request *r = plan->request;

	if (!(r->profiler ? take_named(plan, r->profiler) : take_default(plan)))
		return STATUS_FAILED;
	buf_string(&plan->path);
	plan->start = plan->profiler->start;
	if (!r->command)
		plan->start = START_FIRST;
	/* There it attaches only after "samply setup", or not before an exec.
	 */
	else if (plan->profiler == &profiler_samply && !request_on(r, "linux"))
		plan->start = START_LAUNCHING;
	/* These two need the same rights as samply, which would raise a prompt.
	 */
	if (request_on(r, "windows") && !succeeds("net", "session") &&
	    !succeeds("fltmc", NULL)) {
		diag_error("on Windows %s needs an Administrator terminal",
			   plan->profiler->name);
		return STATUS_FAILED;
	}
	return check_options(plan);
}
