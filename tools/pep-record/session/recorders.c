/* Starting and stopping the runs of the profiler, and delivering their files.
 */
#include "session.h"

#include "lib/io/companion.h"
#include "lib/io/diag.h"

#include <errno.h>
#include <inttypes.h>

#define MOST_ATTEMPTS 12
/* For a profiler that is too old or too new to print what we wait for. */
#define READY_WITHIN_MS 20000
/* For one that should end with its processes. It may be looking up symbols. */
#define ENDS_WITHIN_MS 60000
#define SAMPLE_ENDS_WITHIN_MS 2000

bool recorders_init(struct session *s)
{
	const char *output = s->request->output, *temporary = getenv("TMPDIR");
	bool is_stream = path_kind(output) == PATH_STREAM;
	struct buf real = { 0 };

	if (!output_open(&s->stream, output, true))
		return diag_error("cannot write %s: %s", output,
				  strerror(errno));
	if (!is_stream)
		output_close(&s->stream, false);
	/* Beside the output, a finished file needs only to be renamed. */
	if (!is_stream && path_resolve(&real, output))
		buf_add(&s->scratch, path_folder(buf_string(&real)));
	else if (path_resolve(&real,
			      temporary && *temporary ? temporary : "/tmp"))
		buf_add(&s->scratch, buf_span(&real));
	buf_deinit(&real);
	buf_str(&s->scratch, "/.pep-record.XXXXXX");
	if (path_make_folder(&s->scratch))
		return true;
	diag_error("cannot make %s: %s", s->scratch.ptr, strerror(errno));
	s->scratch.len = 0;
	return false;
}

static bool start(struct session *s, struct recorder *recorder)
{
	const struct profiler *profiler = s->plan->profiler;
	bool launches = s->plan->start == START_LAUNCHING, ok = true;
	struct job_spec spec = { .in = JOB_NOTHING,
				 .out = JOB_PIPED,
				 .err = JOB_PIPED,
				 .apart = !launches };
	struct output file = { .fd = -1 };
	struct words argv = { 0 };

	if (launches) {
		spec.in = spec.err = JOB_SHARED;
		spec.out = s->stream.fd == OS_STDOUT ? OS_STDERR : JOB_SHARED;
	} else if (span_is(buf_span(&recorder->file), "-")) {
		spec.out = s->stream.fd;
	} else if (profiler->writes_stdout) {
		ok = output_open(&file, recorder->file.ptr, true);
		spec.out = file.fd;
	}
	words_add(&argv, s->plan->path.ptr);
	if (ok && !profiler->command(recorder, &argv, &spec)) {
		ok = false;
	} else {
		spec.argv = argv.at;
		if (s->request->verbose)
			words_trace(&argv);
		ok = (ok && job_start(&recorder->job, &spec)) ||
		     diag_error("cannot run %s: %s", argv.at[0],
				strerror(errno));
	}
	output_close(&file, file.fd >= 0);
	if (spec.in >= 0)
		os_close(spec.in);
	if (ok && !launches)
		ids_push(&s->family->helpers, recorder->job.pid);
	/* It echoes this once it records. */
	if (ok && spec.in == JOB_PIPED)
		os_write(recorder->job.in, span_of(profiler->ready));
	words_deinit(&argv);
	return ok;
}

static bool is_ready(const struct recorder *recorder)
{
	const char *ready = recorder->plan->profiler->ready;

	return !ready || recorder->plan->start == START_LAUNCHING ||
	       span_has(buf_span(&recorder->log), ready);
}

static bool await_ready(struct session *s, struct recorder *recorder)
{
	uint64_t limit = os_milliseconds() + READY_WITHIN_MS;

	while (!is_ready(recorder) && recorder->job.running &&
	       !job_signals().fatal && os_milliseconds() < limit)
		session_tick(s, 2);
	return is_ready(recorder) || recorder->job.running;
}

/* Its own words, without the help text or the backtrace that may follow. */
static void show_log(const struct recorder *recorder)
{
	struct span rest = buf_span(&recorder->log), line;
	const char *name = recorder->plan->profiler->name;
	const char *ready = recorder->plan->profiler->ready;

	for (unsigned shown = 0;
	     shown < 6 && span_take_until(&rest, '\n', &line);) {
		if (ready)
			span_take(&line, ready);
		if (span_has(line, "Usage:") || span_has(line, "backtrace:"))
			break;
		if (!span_trim(line).len || (ready && span_has(line, ready)))
			continue;
		diag_error("%s: %.*s", name, SPAN_ARG(span_trim_right(line)));
		shown++;
	}
}

static bool explain_refusal(struct session *s, const struct recorder *recorder)
{
	const struct profiler *profiler = s->plan->profiler;
	struct buf remedy = { 0 };

	for (size_t i = 0; i < s->request->pids.len && !remedy.len; i++) {
		uint32_t pid = s->request->pids.at[i];

		if (!job_signal(pid, JOB_PROBE))
			buf_printf(&remedy, ": process %" PRIu32 " %s", pid,
				   errno == ESRCH ? "has ended"
						  : "is another user's; record "
						    "as that user, or as root");
	}
	if (!remedy.len && profiler->explain)
		profiler->explain(recorder, &remedy);
	show_log(recorder);
	diag_error("%s cannot record %s%s", profiler->name,
		   s->plan->start == START_FIRST ? "here" : s->plan->name.ptr,
		   buf_string(&remedy));
	buf_deinit(&remedy);
	return false;
}

static void list_targets(struct session *s)
{
	const struct request *r = s->request;

	s->targets.len = 0;
	if (s->program.pid)
		ids_push(&s->targets, s->program.pid);
	for (size_t i = 0; r->pids.len && i < s->family->len; i++) {
		struct member *member = &s->family->at[i];

		if (!member->alive || (s->plan->profiler->finds_children &&
				       member->origin != member->process.pid))
			continue;
		ids_push(&s->targets, member->process.pid);
		if (!s->plan->profiler->finds_children)
			member->origin = member->process.pid;
	}
}

/* A descendant that ends while perf attaches makes it fail. */
static bool retry_without_the_dead(struct session *s, struct recorder *recorder)
{
	size_t kept = 0;

	if (!s->plan->profiler->takes_many || !s->request->pids.len)
		return false;
	for (size_t i = 0; i < s->targets.len; i++) {
		struct process process;

		if (process_describe(s->targets.at[i], &process) &&
		    !process.ended)
			s->targets.at[kept++] = s->targets.at[i];
	}
	if (!kept || kept == s->targets.len)
		return false;
	recorder->pid_count = s->targets.len = kept;
	return true;
}

static bool start_until_ready(struct session *s, struct recorder *recorder)
{
	const struct profiler *profiler = s->plan->profiler;

	for (unsigned attempt = 1; start(s, recorder); attempt++) {
		if (await_ready(s, recorder))
			return true;
		/* Ctrl-C has ended the process that it was to attach to. */
		if (job_signals().interrupts)
			return diag_error("interrupted before the recording "
					  "had started");
		if (attempt == MOST_ATTEMPTS ||
		    !(retry_without_the_dead(s, recorder) ||
		      (profiler->adapt && profiler->adapt(recorder)))) {
			/* A program that has ended already leaves no samples.
			 */
			if (s->plan->start == START_ON_RUNTIME &&
			    !s->program.running)
				return diag_error("%s ended before %s could "
						  "attach; give it more work",
						  s->plan->name.ptr,
						  profiler->name);
			return explain_refusal(s, recorder);
		}
		job_deinit(&recorder->job);
		recorder->log.len = 0;
	}
	return false;
}

bool recorders_start(struct session *s)
{
	const struct profiler *profiler = s->plan->profiler;
	bool one, ok = true;

	list_targets(s);
	one = profiler->takes_many || s->targets.len < 2;
	if (!one && s->stream.fd >= 0)
		return diag_error("%s makes a recording for each process, so "
				  "the output must be a file",
				  profiler->name);
	s->recorders = mem_alloc(s->targets.len + 1, sizeof *s->recorders);
	for (size_t i = 0; ok && i < (one ? 1 : s->targets.len); i++) {
		struct recorder *recorder = &s->recorders[s->recorder_count++];

		*recorder = (struct recorder){
			.plan = s->plan,
			.pids = one ? s->targets.at : &s->targets.at[i],
			.pid_count = one ? s->targets.len : 1,
			.scratch = s->scratch.ptr,
			.held_fd = -1,
		};
		if (profiler->streams && s->stream.fd >= 0)
			buf_str(&recorder->file, "-");
		else
			buf_printf(&recorder->file, "%s/%zu-%s", s->scratch.ptr,
				   i, profiler->file);
		buf_string(&recorder->file);
		ok = start_until_ready(s, recorder);
	}
	return ok;
}

bool recorders_running(const struct session *s)
{
	for (size_t i = 0; i < s->recorder_count; i++)
		if (s->recorders[i].job.running)
			return true;
	return false;
}

static void interrupt(struct recorder *recorder)
{
	if (recorder->job.running && !recorder->stopped)
		job_signal(recorder->job.pid, JOB_INTERRUPT);
	recorder->stopped = true;
}

static void close_input(struct recorder *recorder)
{
	job_close_input(&recorder->job);
	if (recorder->held_fd >= 0)
		os_close(recorder->held_fd);
	recorder->held_fd = -1;
	recorder->stopped = true;
}

void recorders_stop(struct session *s)
{
	enum stop how = s->plan->profiler->stop;

	family_update(s->family, true);
	for (size_t i = 0; i < s->recorder_count; i++) {
		struct recorder *recorder = &s->recorders[i];
		uint32_t origin = s->request->command || !recorder->pid_count
					  ? 0
					  : recorder->pids[0];

		if (how == STOP_BY_INPUT)
			close_input(recorder);
		else if (how == STOP_BY_INTERRUPT ||
			 family_lives(s->family, origin))
			interrupt(recorder);
	}
}

static void await_recorders(struct session *s)
{
	uint64_t limit = os_milliseconds() + (s->plan->profiler->keeps_time
						      ? SAMPLE_ENDS_WITHIN_MS
						      : ENDS_WITHIN_MS);

	while (recorders_running(s) && !job_signals().fatal) {
		session_tick(s, 20);
		for (size_t i = 0; i < s->recorder_count; i++)
			if (os_milliseconds() > limit)
				interrupt(&s->recorders[i]);
	}
}

/* The second recording of out/x.json is out/2-x.json. */
static void output_path(struct buf *path, const char *output, size_t index)
{
	struct span all = span_of(output), name = span_base_name(all);

	path->len = 0;
	buf_add(path, span_head(all, all.len - name.len));
	if (index)
		buf_printf(path, "%zu-", index + 1);
	buf_add(path, name);
	buf_string(path);
}

static bool copy_to_stream(struct session *s, const char *file)
{
	int fd = os_open(file);
	bool ok = fd >= 0 && output_copy(&s->stream, fd);

	if (fd >= 0)
		os_close(fd);
	return ok;
}

static bool deliver(struct session *s, struct recorder *recorder, size_t index)
{
	const char *file = buf_string(&recorder->file);
	struct buf to = { 0 }, symbols = { 0 };
	/* perf's hold kernel addresses, and may hold stack memory. */
	bool private = s->plan->profiler == &profiler_perf, ok;

	output_path(&to, s->request->output, index);
	ok = s->stream.fd >= 0 ? copy_to_stream(s, file)
			       : output_move(file, to.ptr, private);
	if (ok)
		report_line(s->report, "recording", "%s", to.ptr);
	samply_symbols_path(&symbols, file);
	if (ok && s->stream.fd < 0 && path_kind(symbols.ptr) == PATH_FILE) {
		struct buf profile = to;

		to = (struct buf){ 0 };
		samply_symbols_path(&to, profile.ptr);
		buf_deinit(&profile);
		ok = output_move(symbols.ptr, to.ptr, false);
	}
	if (!ok)
		diag_error("cannot write %s: %s", to.ptr, strerror(errno));
	buf_deinit(&to);
	buf_deinit(&symbols);
	return ok;
}

/* A profiler's status says little, unless it is perf's own failure. */
static bool check_outcome(struct session *s, const struct recorder *recorder)
{
	const struct profiler *profiler = s->plan->profiler;
	const struct job *job = &recorder->job;
	bool streamed = span_is(buf_span(&recorder->file), "-");
	bool killed = job->signal && job->signal != JOB_INTERRUPT &&
		      job->signal != JOB_TERMINATE;

	if (span_has(buf_span(&recorder->log), "No space left"))
		return diag_error("%s stopped, since there is no space left in "
				  "%.*s; free some, or set TMPDIR",
				  profiler->name,
				  SPAN_ARG(path_folder(s->scratch.ptr)));
	if ((streamed || path_kind(recorder->file.ptr) == PATH_FILE) &&
	    (job->signal || !job->status || !profiler->streams)) {
		if (killed)
			report_warning(s->report, "profiler", true,
				       "%s was killed (%s), so the recording "
				       "stops early",
				       profiler->name,
				       job_signal_name(job->signal));
		return true;
	}
	show_log(recorder);
	if (job->signal && job->signal != JOB_INTERRUPT)
		return diag_error("%s recorded nothing: it was killed (%s)",
				  profiler->name, job_signal_name(job->signal));
	if (s->plan->start == START_LAUNCHING && job_signals().interrupts)
		return diag_error("%s quit on Ctrl-C before it had saved; "
				  "record again, and let the program end",
				  profiler->name);
	return diag_error("%s recorded nothing, and ended with status %d",
			  profiler->name, job->status);
}

bool recorders_finish(struct session *s)
{
	const struct profiler *profiler = s->plan->profiler;
	bool ok = true;

	await_recorders(s);
	for (size_t i = 0; ok && i < s->recorder_count; i++) {
		struct recorder *recorder = &s->recorders[i];

		ok = !job_signals().fatal && check_outcome(s, recorder) &&
		     (span_is(buf_span(&recorder->file), "-") ||
		      ((!profiler->finish || profiler->finish(recorder)) &&
		       deliver(s, recorder, i)));
	}
	return ok;
}

static void remove_in_scratch(const char *name, void *arg)
{
	struct buf path = { 0 };

	buf_printf(&path, "%s/%s", (const char *)arg, name);
	path_remove(buf_string(&path));
	buf_deinit(&path);
}

void recorders_deinit(struct session *s)
{
	for (size_t i = 0; i < s->recorder_count; i++) {
		close_input(&s->recorders[i]);
		if (s->recorders[i].job.running)
			job_signal(s->recorders[i].job.pid, JOB_KILL);
	}
	while (recorders_running(s))
		session_tick(s, 20);
	for (size_t i = 0; i < s->recorder_count; i++) {
		job_deinit(&s->recorders[i].job);
		buf_deinit(&s->recorders[i].file);
		buf_deinit(&s->recorders[i].log);
	}
	free(s->recorders);
	ids_deinit(&s->targets);
	output_close(&s->stream, false);
	if (s->scratch.len) {
		os_list_folder(s->scratch.ptr, remove_in_scratch,
			       s->scratch.ptr);
		path_remove(s->scratch.ptr);
	}
	buf_deinit(&s->scratch);
}
