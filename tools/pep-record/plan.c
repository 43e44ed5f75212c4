/* Finds the program or the processes that a request names. */
#include "plan.h"

#include "lib/io/diag.h"
#include "lib/os/output/output.h"

#include <errno.h>
#include <inttypes.h>

static bool find_program(struct plan *plan)
{
	const char *word = plan->request->command[0];
	struct span name = span_base_name(span_of(word));
	bool has_folder = name.len < strlen(word);
	bool is_source = plan->request->choose && span_take_last(&name, ".pep");

	span_take_last(&name, ".exe");
	buf_add(&plan->name, name);
	buf_printf(&plan->program, "%s%s", has_folder ? "" : "./", word);
	if (!has_folder && !os_is_program(buf_string(&plan->program)) &&
	    !os_find_program(&plan->program, word)) {
		plan->program.len = 0;
		buf_printf(&plan->program, "./%s", word);
	}
	plan->runtime = runtime_of_program(buf_string(&plan->program));
	if (os_is_program(plan->program.ptr))
		return true;
	if (path_kind(word) == PATH_MISSING)
		return diag_error("%s: no such program", word);
	/* The choice can be made for a program that is yet to be built. */
	if (is_source)
		return true;
	return diag_error("%s is not executable; to draw a recording, use "
			  "--input of pep-profile",
			  word);
}

static bool add_process(struct plan *plan, uint32_t pid)
{
	if (!family_add(&plan->family, pid))
		return diag_error("there is no process %" PRIu32
				  "; it may have ended",
				  pid);
	return true;
}

/* A recorder that was given another user's process would record nothing. */
static void drop_foreign(struct family *family, size_t first)
{
	for (size_t i = first; i < family->len; i++) {
		struct member *member = &family->at[i];

		if (!member->alive ||
		    job_signal(member->process.pid, JOB_PROBE))
			continue;
		diag_warn("leaving out %s (%" PRIu32 "), which is another "
			  "user's",
			  member->process.name, member->process.pid);
		member->alive = false;
		member->runtime = NULL;
		family->living--;
	}
}

static bool find_processes(struct plan *plan)
{
	const struct request *r = plan->request;
	struct family *family = &plan->family;
	size_t named;

	for (size_t i = 0; i < r->pids.len; i++)
		if (!add_process(plan, r->pids.at[i]))
			return false;
	named = family->len;
	buf_add(&plan->name,
		span_base_name(span_of(family->at[0].process.name)));
	family_update(family, !r->no_children);
	if (!family->living)
		return diag_error("%s has ended", buf_string(&plan->name));
	if (job_signal(r->pids.at[0], JOB_PROBE))
		drop_foreign(family, named);
	for (size_t i = 0; i < family->len; i++)
		family->at[i].runtime =
			runtime_of_process(family->at[i].process.pid);
	plan->runtime = family->at[0].runtime;
	return true;
}

int plan_init(struct plan *plan, const struct request *request)
{
	*plan = (struct plan){ .request = request };
	if (request->all)
		buf_str(&plan->name, "machine");
	else if (!(request->command ? find_program : find_processes)(plan))
		return STATUS_FAILED;
	buf_string(&plan->name);
	if (request->runtime)
		plan->runtime = runtime_named(request->runtime);
	if (request->heap)
		plan->runtime = NULL;
	return plan_choose(plan);
}

/* What the profiler's collapser should be told about this recording. */
static void report_options(const struct plan *plan, struct report *report)
{
	const struct request *r = plan->request;
	const struct profiler *profiler = plan->profiler;

	if (!profiler->counts_cpu && profiler != &profiler_sample)
		return;
	if (r->all || r->pids.len > 1)
		report_line(report, "option", "--processes");
	else if (profiler != &profiler_sample)
		report_line(report, "option", "--program=%s", plan->name.ptr);
	if (profiler == &profiler_samply && r->pids.len)
		report_line(report, "option", "--attached");
	if (r->command && plan->start == START_FIRST)
		report_line(report, "option", "--after-exec");
	if (r->event)
		report_line(report, "option", "--weight=period");
	if (plan->start == START_LAUNCHING && r->duration)
		report_line(report, "option", "--to=%" PRIu64 ".%09" PRIu64,
			    r->duration / NS_PER_S, r->duration % NS_PER_S);
}

void plan_report(const struct plan *plan, struct report *report)
{
	struct buf name = { 0 };

	/* It is to name a file. */
	for (const char *c = plan->name.ptr; *c; c++)
		if ((unsigned char)*c >= ' ' && *c != '\177')
			buf_char(&name, *c);
	report_line(report, "name", "%s", buf_string(&name));
	report_line(report, "profiler", "%s", plan->profiler->name);
	report_line(report, "path", "%s", plan->path.ptr);
	report_line(report, "format", "%s", plan->profiler->format);
	if (plan->program.len)
		report_line(report, "program", "%s", plan->program.ptr);
	report_options(plan, report);
	buf_deinit(&name);
}

void plan_deinit(struct plan *plan)
{
	buf_deinit(&plan->name);
	buf_deinit(&plan->program);
	buf_deinit(&plan->path);
	family_deinit(&plan->family);
}
