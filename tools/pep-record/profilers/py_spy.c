/*
 * py-spy, which reads a Python interpreter's own stacks and writes them folded.
 * It attaches, since it would hide the status of a program that it ran.
 */
#include "tools/pep-record/plan.h"

#include "lib/io/diag.h"

#include <errno.h>
#include <inttypes.h>

static bool command(struct recorder *recorder, struct words *argv,
		    struct job_spec *spec)
{
	const struct request *r = recorder->plan->request;

	(void)spec;
	/* Without --nonblocking it stops the program for every sample. */
	words_split(argv, "record --format raw --nonblocking");
	if (!r->no_children)
		words_add(argv, "--subprocesses");
	if (!r->lines)
		words_add(argv, "--nolineno");
	if (r->idle)
		words_add(argv, "--idle");
	if (r->threads)
		words_add(argv, "--threads");
	words_add(argv, "--rate");
	words_printf(argv, "%" PRIu64, r->rate);
	words_add(argv, "--output");
	words_add(argv, buf_string(&recorder->file));
	words_add(argv, "--pid");
	words_printf(argv, "%" PRIu32, recorder->pids[0]);
	return true;
}

/* Whether the text after a quote can follow a frame: ";" or " 12\n". */
static bool ends_frame(struct span rest)
{
	uint64_t count;

	return span_starts(rest, ";") ||
	       (span_take(&rest, " ") && span_take_u64(&rest, &count) &&
		span_starts(rest, "\n"));
}

/* The end of `process 42:"python3 x.py"` at the front of `text`, or 0. */
static size_t process_frame_end(struct span text)
{
	struct span rest = text;
	uint64_t pid;

	if (!span_take(&rest, "process ") || !span_take_u64(&rest, &pid) ||
	    !span_take(&rest, ":\""))
		return 0;
	while (rest.len) {
		rest = span_from(rest, span_find_char(rest, '"'));
		if (span_take(&rest, "\"") && ends_frame(rest))
			break;
	}
	return text.len - rest.len;
}

static void take_processes(struct span *text)
{
	size_t end;

	while ((end = process_frame_end(*text))) {
		*text = span_from(*text, end);
		span_take(text, ";");
	}
}

/* "thread (4242): worker" becomes "worker", and one with no name "thread". */
static void take_thread_id(struct span *text, struct buf *out)
{
	if (!span_take(text, "thread ("))
		return;
	*text = span_from(*text, span_find_char(*text, ')'));
	span_take(text, ")");
	if (!span_take(text, ": "))
		buf_str(out, "thread");
}

/* py-spy sees nothing of the other programs that a script runs. */
static void add_unsampled(const struct recorder *recorder, struct buf *out)
{
	/* Less may be a launcher, such as pyenv's, or an interpreter's exit. */
	const uint64_t least = 300 * NS_PER_MS;
	uint64_t cpu = recorder->native_cpu;

	if (cpu >= least && cpu > recorder->cpu / 10)
		buf_printf(out, "[unsampled] %" PRIu64 "\n",
			   cpu / 1000 * recorder->plan->request->rate /
				   1000000);
}

/*
 * With --subprocesses, stacks start with command lines, which may hold secrets,
 * and with ids, which would keep equal workers and two runs apart.
 */
static bool finish(struct recorder *recorder)
{
	const char *path = buf_string(&recorder->file);
	struct buf text = { 0 }, out = { 0 };
	bool ok = os_read_file(path, &text);
	struct span rest = buf_span(&text), line;

	while (rest.len) {
		take_processes(&rest);
		take_thread_id(&rest, &out);
		/* The interpreter was starting or ending, and had no frame. */
		if (span_starts(rest, " ") &&
		    (!out.len || span_ends(buf_span(&out), "\n")))
			buf_str(&out, "[interpreter]");
		if (span_take_until(&rest, '\n', &line))
			buf_add(&out, line);
		buf_char(&out, '\n');
	}
	add_unsampled(recorder, &out);
	ok = ok && os_replace_file(path, buf_span(&out));
	if (!ok)
		diag_error("cannot rewrite %s: %s", path, strerror(errno));
	buf_deinit(&text);
	buf_deinit(&out);
	return ok;
}

static void explain(const struct recorder *recorder, struct buf *remedy)
{
	if (span_has(buf_span(&recorder->log), "ermission"))
		buf_str(remedy, "; it needs the right to trace the process, so "
				"record as root, or with --profiler perf");
	else
		buf_str(remedy, "; upgrade it, or use --profiler perf");
}

const struct profiler profiler_py_spy = {
	.name = "py-spy",
	.install = "pip install py-spy",
	.file = "py-spy.folded",
	.format = "folded",
	.start = START_ON_RUNTIME,
	.stop = STOP_BY_INTERRUPT,
	.ready = "Sampling process",
	.finds_children = true,
	.command = command,
	.explain = explain,
	.finish = finish,
};
