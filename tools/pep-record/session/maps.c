/* Gets runtimes to write their JIT maps, and sees that ours are removed. */
#include "session.h"

#include "lib/io/diag.h"

#include <inttypes.h>

#define DUMP_WITHIN_MS 15000

/* Only Linux's profilers of machine code read maps. */
static bool uses_maps(const struct session *s)
{
	const struct request *r = s->request;

	return s->plan->profiler->counts_cpu && request_on(r, "linux") &&
	       !(r->runtime && !s->plan->runtime);
}

/* Whether the process writes its map only because of the variable that we set.
 */
static bool writes_for_us(const struct session *s, const struct member *member)
{
	const struct request *r = s->request;
	const struct runtime *runtime = s->plan->runtime;

	return r->command && uses_maps(s) && runtime &&
	       (member->runtime == runtime ||
		member->first_runtime == runtime) &&
	       !runtime_map_is_wanted(runtime, r->command, r->command_len);
}

void maps_set_up(struct session *s, struct words *env)
{
	const struct runtime *runtime = s->plan->runtime;
	const char *profiler = s->plan->profiler->name;

	if (!runtime)
		return;
	if (runtime->profiler && !strcmp(runtime->profiler, profiler)) {
		diag_warn("%s: recording its functions with %s", runtime->title,
			  profiler);
	} else if (env && uses_maps(s)) {
		runtime_set_up(runtime, env);
		diag_warn("%s: set %s, so that it names its functions for %s",
			  runtime->title, runtime->variable, profiler);
	} else if (!uses_maps(s)) {
		report_warning(s->report, "jit-map", false,
			       "%s: %s cannot name its functions here",
			       runtime->title, profiler);
	} else if (s->plan->profiler->reads_maps) {
		report_warning(s->report, "jit-map", false,
			       "%s: %s cannot name code that was compiled "
			       "before it attached; use --profiler perf",
			       runtime->title, profiler);
	} else if (runtime->dumper) {
		diag_warn("%s: asking %s for its functions afterwards; their "
			  "callers need a start with -XX:+PreserveFramePointer",
			  runtime->title, runtime->dumper);
	}
}

static void run_helper(struct session *s, const struct words *argv)
{
	const struct job_spec spec = { .argv = argv->at,
				       .in = JOB_NOTHING,
				       .out = JOB_NOTHING,
				       .err = JOB_NOTHING,
				       .apart = true };
	uint64_t limit = os_milliseconds() + DUMP_WITHIN_MS;

	if (s->request->verbose)
		words_trace(argv);
	if (!job_start(&s->helper, &spec))
		return;
	ids_push(&s->family->helpers, s->helper.pid);
	while (s->helper.running) {
		session_tick(s, 20);
		if (s->helper.running &&
		    (os_milliseconds() > limit || job_signals().fatal))
			job_signal(s->helper.pid, JOB_KILL);
	}
	job_deinit(&s->helper);
}

void maps_dump(struct session *s)
{
	struct buf map = { 0 };

	for (size_t i = 0; uses_maps(s) && i < s->family->len; i++) {
		const struct member *member = &s->family->at[i];
		struct words argv = { 0 };
		bool existed;

		if (!member->alive || !member->runtime ||
		    !runtime_dump_command(member->runtime, member->process.pid,
					  &argv))
			continue;
		runtime_map_path(&map, member->process.pid);
		existed = path_kind(map.ptr) != PATH_MISSING;
		run_helper(s, &argv);
		runtime_map_path(&map, member->process.pid);
		if (!existed && !writes_for_us(s, member))
			words_add(&s->maps, map.ptr);
		words_deinit(&argv);
	}
	buf_deinit(&map);
}

/* A process that outlives us writes its map when we are no longer there. */
static void remove_later(struct session *s, uint32_t pid, const char *map)
{
	struct words argv = { 0 };

	words_split(&argv, "/bin/sh -c");
	words_add(&argv,
		  "{ trap '' HUP; cd /; while kill -0 \"$0\"; do sleep 1; "
		  "done; sleep 1; rm -f \"$1\"; } &");
	words_printf(&argv, "%" PRIu32, pid);
	words_add(&argv, map);
	run_helper(s, &argv);
	words_deinit(&argv);
}

static void report_missing(struct session *s, const struct runtime *runtime)
{
	if (s->request->command && runtime != s->plan->runtime)
		report_warning(
			s->report, "jit-map", false,
			"%s ran without a JIT map, so its functions have "
			"no names; record with --runtime %s",
			runtime->title, runtime->name);
	else
		report_warning(s->report, "jit-map", false,
			       "%s wrote no JIT map, so its functions have no "
			       "names; %s",
			       runtime->title, runtime->remedy);
}

/* A helper script of a build is not worth a warning. */
static bool matters(const struct session *s, const struct member *member)
{
	return member->runtime == s->plan->runtime ||
	       member->process.cpu > s->cpu / 10;
}

void maps_collect(struct session *s)
{
	const struct runtime *missing = NULL;
	struct buf map = { 0 };

	for (size_t i = 0; uses_maps(s) && i < s->family->len; i++) {
		const struct member *member = &s->family->at[i];

		if (!member->runtime)
			continue;
		runtime_map_path(&map, member->process.pid);
		if (path_kind(map.ptr) != PATH_FILE && matters(s, member))
			missing = member->runtime;
		if (!writes_for_us(s, member))
			continue;
		words_add(&s->maps, map.ptr);
		if (member->alive && member->runtime->writes_at_exit)
			remove_later(s, member->process.pid, map.ptr);
	}
	buf_deinit(&map);
	if (missing)
		report_missing(s, missing);
	for (size_t i = 0; i < s->maps.len; i++) {
		if (s->plan->profiler->reads_maps ||
		    path_kind(s->maps.at[i]) != PATH_FILE)
			continue;
		report_line(s->report, "map", "%s", s->maps.at[i]);
		if (!s->request->report)
			diag_warn("keeping %s, from which the recording's "
				  "frames are named",
				  s->maps.at[i]);
	}
}

void maps_remove(struct session *s)
{
	struct buf map = { 0 };

	for (size_t i = 0; i < s->family->len; i++) {
		if (!writes_for_us(s, &s->family->at[i]))
			continue;
		runtime_map_path(&map, s->family->at[i].process.pid);
		path_remove(map.ptr);
	}
	for (size_t i = 0; i < s->maps.len; i++)
		path_remove(s->maps.at[i]);
	buf_deinit(&map);
}
