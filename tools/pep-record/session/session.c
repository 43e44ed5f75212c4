/* Runs the program, keeps the time and answers signals. */
#include "session.h"

#include "tools/pep-record/progress.h"

#include "lib/io/diag.h"

#include <errno.h>
#include <inttypes.h>

/* A runtime is watched closely, so that none of its processes goes unseen. */
#define LOOK_MS 100
#define CLOSE_LOOK_MS 20
/* After a SIGINT that no terminal sent: it may have gone to the whole group. */
#define PASS_ON_MS 500
/* How long a program has to end, before the next and harder signal. */
#define GRACE_MS 2000
/* For the processes that end just after the program, as in a pipeline. */
#define SETTLE_MS 100
/* heaptrack fills its buffer within 4 s, with time stamps if nothing else. */
#define FLUSH_WITHIN_MS 10000
#define MOST_LOG ((size_t)1 << 16)

static bool is_helper(const struct session *s, uint32_t pid)
{
	for (size_t i = 0; i < s->family->helpers.len; i++)
		if (s->family->helpers.at[i] == pid)
			return true;
	return false;
}

void session_tick(struct session *s, unsigned milliseconds)
{
	struct job **jobs =
		mem_alloc(s->recorder_count + 2, sizeof(struct job *));
	size_t count = 0;
	struct job_end end;

	job_nap(milliseconds);
	jobs[count++] = &s->program;
	jobs[count++] = &s->helper;
	for (size_t i = 0; i < s->recorder_count; i++)
		jobs[count++] = &s->recorders[i].job;
	while (job_reap(jobs, count, &end))
		if (!is_helper(s, end.pid))
			s->cpu_reaped += end.cpu;
	free(jobs);
	for (size_t i = 0; i < s->recorder_count; i++) {
		struct recorder *recorder = &s->recorders[i];

		/* The start tells that it was ready, and the end why it failed.
		 */
		if (recorder->log.len > MOST_LOG)
			recorder->log.len = MOST_LOG / 2;
		job_read_log(&recorder->job, &recorder->log);
	}
}

/* Gives the family that long to end. False if some of it did not. */
static bool settle(struct session *s, unsigned milliseconds)
{
	uint64_t limit = os_milliseconds() + milliseconds;

	for (;;) {
		family_update(s->family, true);
		session_tick(s, s->family->living ? 10 : 0);
		if (!s->family->living || os_milliseconds() >= limit)
			return !s->family->living;
	}
}

/* Ends the program and all its descendants. */
static void end_program(struct session *s)
{
	if (!s->request->command)
		return;
	s->we_ended_it |= s->program.running;
	family_signal(s->family, JOB_TERMINATE);
	/* A process may fork between our look at it and our signal. */
	for (int round = 0; round < 20 && !settle(s, round ? 100 : GRACE_MS);
	     round++)
		family_signal(s->family, JOB_KILL);
}

static bool start_program(struct session *s)
{
	const struct plan *plan = s->plan;
	struct words argv = { 0 }, env = { 0 };
	struct job_spec spec = {
		.in = JOB_SHARED,
		/* What it prints must not become part of the recording. */
		.out = s->stream.fd == OS_STDOUT ? OS_STDERR : JOB_SHARED,
		.err = JOB_SHARED,
		.held = true,
		.deaf = plan->profiler->buffers,
	};
	bool ok = !plan->profiler->set_up ||
		  plan->profiler->set_up(plan, s->scratch.ptr, &env);

	maps_set_up(s, &env);
	words_add(&argv, plan->program.ptr);
	for (size_t i = 1; i < s->request->command_len; i++)
		words_add(&argv, s->request->command[i]);
	spec.argv = argv.at;
	spec.env = env.at;
	if (ok && !job_start(&s->program, &spec))
		ok = diag_error("cannot start %s: %s", plan->name.ptr,
				strerror(errno));
	words_deinit(&argv);
	words_deinit(&env);
	return ok;
}

static bool release_program(struct session *s)
{
	if (job_signals().interrupts || job_signals().fatal)
		return diag_error("interrupted before %s had started",
				  s->plan->name.ptr);
	if (job_release(&s->program))
		return true;
	return diag_error("cannot start %s: %s", s->plan->name.ptr,
			  errno == ENOENT ? "the interpreter that it names "
					    "does not exist"
					  : strerror(errno));
}

static void announce(const struct session *s)
{
	const struct request *r = s->request;
	size_t children = 0;
	struct buf what = { 0 };

	if (r->all)
		buf_str(&what, "the whole machine");
	for (size_t i = 0; i < s->family->len; i++) {
		const struct member *member = &s->family->at[i];

		if (member->origin != member->process.pid)
			children += member->alive;
		else
			buf_printf(&what, "%s%s (%" PRIu32 ")",
				   what.len ? ", " : "", member->process.name,
				   member->process.pid);
	}
	if (children)
		buf_printf(&what,
			   " and %zu child process%s, which --no-children "
			   "leaves out,",
			   children, children == 1 ? "" : "es");
	diag_warn("recording %s for %g s; Ctrl-C stops sooner",
		  buf_string(&what), (double)r->duration / (double)NS_PER_S);
	buf_deinit(&what);
}

static uint64_t less(uint64_t a, uint64_t b)
{
	return a > b ? a - b : 0;
}

/* The CPU time used while recording, as of the last look at the processes. */
static uint64_t cpu_used(const struct session *s)
{
	return less(s->cpu_reaped +
			    family_cpu(s->family, !s->request->no_children),
		    s->cpu_before);
}

static uint64_t cpu_now(struct session *s)
{
	family_update(s->family, true);
	return cpu_used(s);
}

static bool begin(struct session *s)
{
	enum start start = s->plan->start;
	bool ok = true;

	s->family->ours = s->request->command;
	if (!s->request->command) {
		announce(s);
		maps_set_up(s, NULL);
		ok = recorders_start(s);
		s->cpu_before = cpu_now(s);
		s->interpreter_cpu_before = s->family->interpreter_cpu;
	} else if (start == START_LAUNCHING) {
		family_update(s->family, false);
		ok = recorders_start(s);
	} else {
		family_update(s->family, false);
		ok = start_program(s) &&
		     (start != START_FIRST || recorders_start(s)) &&
		     release_program(s) &&
		     (start != START_AFTER || recorders_start(s));
	}
	s->started = os_milliseconds();
	s->usage.from_start = s->request->command && start == START_FIRST;
	return ok;
}

/* How far we have gone in answering Ctrl-C. */
struct interruption {
	uint64_t since; /* 0 before the first */
	bool passed_on, terminated, killed;
};

static void signal_program(struct session *s, enum job_signal signal)
{
	family_update(s->family, true);
	for (size_t i = 0; i < s->family->len; i++) {
		const struct member *member = &s->family->at[i];

		/* A profiler that runs the program has yet to save. */
		if (member->alive &&
		    (s->plan->start != START_LAUNCHING ||
		     member->process.pid != s->recorders[0].job.pid))
			job_signal(member->process.pid, signal);
	}
}

/* Call it before ending the program. A second Ctrl-C ends the wait. */
static void await_flush(struct session *s)
{
	uint64_t limit = os_milliseconds() + FLUSH_WITHIN_MS, mark;

	if (!s->plan->profiler->buffers || !s->recorder_count)
		return;
	mark = os_fifo_written(s->recorders[0].held_fd);
	while (s->program.running && recorders_running(s) &&
	       job_signals().interrupts < 2 && !job_signals().fatal &&
	       os_fifo_written(s->recorders[0].held_fd) == mark &&
	       os_milliseconds() < limit)
		session_tick(s, 10);
}

/* The first Ctrl-C asks the program to end, and a second one makes it. */
static void answer_interrupts(struct session *s, struct interruption *state)
{
	struct job_signals signals = job_signals();
	uint64_t now = os_milliseconds();

	if (!signals.interrupts)
		return;
	if (!state->since)
		state->since = now;
	s->cut = s->we_ended_it = true;
	if (signals.interrupts > 1 && !state->killed) {
		state->killed = true;
		signal_program(s, JOB_KILL);
	} else if (!state->passed_on && !signals.from_terminal) {
		if (now < state->since + PASS_ON_MS)
			return;
		state->passed_on = true;
		state->since = now;
		signal_program(s, JOB_INTERRUPT);
	} else if (!state->terminated && now >= state->since + GRACE_MS) {
		state->terminated = true;
		await_flush(s);
		signal_program(s, JOB_TERMINATE);
	}
}

static bool runs_runtime(const struct session *s)
{
	for (size_t i = 0; i < s->family->len; i++)
		if (s->family->at[i].alive && s->family->at[i].runtime &&
		    s->family->at[i].runtime->profiler)
			return true;
	return false;
}

/* Whether the recording should go on. */
static bool goes_on(const struct session *s)
{
	if (s->plan->start == START_LAUNCHING)
		return recorders_running(s);
	if (s->due)
		return false;
	if (!s->request->command)
		return recorders_running(s) && !job_signals().interrupts &&
		       (s->request->all || s->family->living);
	/* py-spy ends with the interpreter, which a script may outlive. */
	if (s->plan->start != START_ON_RUNTIME && !recorders_running(s))
		return false;
	return s->program.running ||
	       (job_signals().interrupts && s->family->living);
}

static void keep_time(struct session *s, uint64_t elapsed)
{
	const struct request *r = s->request;

	if (s->due || !r->duration || elapsed * NS_PER_MS < r->duration ||
	    s->plan->profiler->keeps_time)
		return;
	s->due = true;
	if (s->plan->start == START_LAUNCHING)
		diag_warn("the duration is up; waiting for %s to end, since "
			  "here samply saves only then (Ctrl-C ends it)",
			  s->plan->name.ptr);
}

static unsigned next_look(const struct session *s, uint64_t elapsed)
{
	uint64_t end = s->request->duration / NS_PER_MS + 1;
	unsigned step = s->plan->runtime ? CLOSE_LOOK_MS : LOOK_MS;

	return end > elapsed && end - elapsed < step && s->request->duration
		       ? (unsigned)(end - elapsed)
		       : step;
}

static bool runs_another(const struct session *s)
{
	const char *program = s->plan->program.ptr;
	struct buf now = { 0 }, line = { 0 };
	bool other = s->family->living > 1 ||
		     (process_program(s->program.pid, &now) &&
		      !script_first_line(program, &line) &&
		      path_kind(buf_string(&now)) == PATH_FILE &&
		      !path_same(now.ptr, program));

	buf_deinit(&now);
	buf_deinit(&line);
	return other;
}

/* False when a profiler that starts late could not. */
static bool watch(struct session *s)
{
	struct interruption interruption = { 0 };
	struct progress progress = { 0 };
	uint64_t elapsed = 0, looked = 0;
	bool ok = true;

	do {
		session_tick(s, next_look(s, elapsed));
		family_update(s->family, !s->request->all);
		if (!s->recorders && (runs_runtime(s) || (!s->plan->runtime &&
							  s->program.running)))
			ok = recorders_start(s);
		elapsed = os_milliseconds() - s->started;
		if (elapsed >= looked + LOOK_MS) {
			looked = elapsed;
			s->looks++;
			usage_note(&s->usage, (struct usage_point){
						      elapsed, cpu_used(s) });
			s->idle_looks += !family_is_busy(s->family);
		}
		if (s->request->heap && s->program.running && !s->ran_others)
			s->ran_others = runs_another(s);
		keep_time(s, elapsed);
		progress_show(&progress, elapsed / 1000,
			      s->due ? 0 : request_seconds(s->request));
		if (s->request->command)
			answer_interrupts(s, &interruption);
	} while (!job_signals().fatal && goes_on(s));
	progress_end(&progress);
	if (ok && !s->recorders && !job_signals().fatal)
		return diag_error("%s ran no Python for long enough to be "
				  "sampled; give it more work, or use "
				  "--profiler perf",
				  s->plan->name.ptr);
	return ok;
}

static void measure_cpu(struct session *s)
{
	uint64_t in_runtime;

	s->cpu = cpu_now(s);
	in_runtime = s->family->interpreter_cpu - s->interpreter_cpu_before;
	if (s->recorder_count == 1 && s->plan->runtime && in_runtime) {
		s->recorders[0].cpu = s->cpu;
		s->recorders[0].native_cpu = less(s->cpu, in_runtime);
	}
}

static void stop(struct session *s)
{
	const struct profiler *profiler = s->plan->profiler;
	/* With its profiler gone, nothing would come of the program's run. */
	bool ends = s->program.running && !(s->due && profiler->lets_run);

	s->cut |= s->program.running || s->due ||
		  (!s->request->command && s->family->living);
	s->length = (os_milliseconds() - s->started) * NS_PER_MS;
	if (s->request->command && !s->program.running)
		settle(s, SETTLE_MS);
	measure_cpu(s);
	await_flush(s);
	if (profiler->reads_maps)
		maps_dump(s);
	recorders_stop(s);
	if (ends || (s->request->command && s->cut && !profiler->lets_run))
		end_program(s);
}

int session_run(struct plan *plan, struct report *report)
{
	struct session s = { .plan = plan,
			     .request = plan->request,
			     .family = &plan->family,
			     .report = report };
	bool began = recorders_init(&s) && begin(&s);
	bool ok = began && watch(&s);

	if (ok && !job_signals().fatal) {
		stop(&s);
		ok = recorders_finish(&s);
	}
	if (ok && !plan->profiler->reads_maps)
		maps_dump(&s);
	ok = ok && !job_signals().fatal;
	if (!ok) {
		job_deinit(&s.program);
		end_program(&s);
	}
	if (ok)
		maps_collect(&s);
	if (began && !job_signals().fatal)
		findings_report(&s);
	if (!ok || plan->profiler->reads_maps)
		maps_remove(&s);
	recorders_deinit(&s);
	job_deinit(&s.program);
	words_deinit(&s.maps);
	if (began && s.request->exit_status && findings_status(&s))
		return findings_status(&s);
	return ok ? STATUS_OK : STATUS_FAILED;
}
