/*
 * Linux perf. It always attaches, and runs cat beside the recording: perf
 * starts that only once it records, and finishes when cat's input is closed.
 */
#include "tools/pep-record/plan.h"

#include <inttypes.h>

#define READY "pep-record: recording"
#define PAGE 4096
/* For each CPU. With stack copies, a smaller ring loses samples under load. */
#define MOST_PAGES 1024
#define LEAST_PAGES 32
/* The most that the kernel copies of a stack, and the size for a small ring. */
#define LARGE_COPY 65528
#define SMALL_COPY 32768

/* Bits of recorder.changes, for what an older perf or kernel refuses. */
enum {
	WITH_BPF_EVENTS = 1,
	NO_BUILD_IDS = 2,
	USER_CHAINS = 4,
	HALVE_RING = 8, /* counts from here up */
};

static bool read_setting(const char *name, uint64_t *value)
{
	struct buf path = { 0 }, text = { 0 };
	bool known;

	buf_printf(&path, "/proc/sys/kernel/%s", name);
	known = os_read_file(buf_string(&path), &text) &&
		span_to_u64(span_trim(buf_span(&text)), value);
	buf_deinit(&path);
	buf_deinit(&text);
	return known;
}

uint64_t perf_most_rate(void)
{
	uint64_t rate;

	return read_setting("perf_event_max_sample_rate", &rate) ? rate
								 : UINT64_MAX;
}

static void explain_level(struct buf *remedy, uint64_t needed)
{
	uint64_t level;

	if (read_setting("perf_event_paranoid", &level) && level > needed)
		buf_printf(remedy,
			   " (kernel.perf_event_paranoid is %" PRIu64
			   "; to lower it: sudo sysctl "
			   "kernel.perf_event_paranoid=%" PRIu64 ")",
			   level, needed);
}

void perf_explain_rights(struct buf *remedy)
{
	explain_level(remedy, 1);
}

/*
 * The pages of each CPU's ring. Without root, the rings and a page more for
 * each must fit in perf_event_mlock_kb for each CPU, plus `ulimit -l`.
 */
static uint64_t ring_pages(const struct recorder *recorder)
{
	const uint64_t all_rings = (uint64_t)512 << 20;
	uint64_t each = 516, pages = MOST_PAGES, room = all_rings;

	if (!os_is_root() && os_lockable_memory() < room)
		room = os_lockable_memory();
	read_setting("perf_event_mlock_kb", &each);
	room = room / os_cpu_count() + each * 1024;
	while (pages > LEAST_PAGES && (pages + 1) * PAGE > room)
		pages /= 2;
	return pages >> (recorder->changes / HALVE_RING);
}

/* Takes the "u" of "page-faults:u" or "cpu/event=0x3c/u", but not "sched:x". */
static struct span take_modifiers(struct span *event)
{
	size_t at = span_find_last(*event, span_has(*event, "/") ? '/' : ':');
	struct span modifiers = span_from(*event, at + 1);

	if (at == SPAN_NONE ||
	    strspn(modifiers.ptr, "ukhIGHpPSDWeb") < modifiers.len)
		return SPAN("");
	event->len = at;
	return modifiers;
}

/* Terms override perf's configuration file, as -g would not. */
static void add_event(struct words *argv, const char *name, const char *terms,
		      const char *call_graph)
{
	struct span event = span_of(name), modifiers = take_modifiers(&event);

	words_add(argv, "-e");
	words_printf(argv, "%.*s%s%scall-graph=%s/%.*s", (int)event.len,
		     event.ptr, span_has(event, "/") ? "," : "/", terms,
		     call_graph, SPAN_ARG(modifiers));
}

/*
 * One event gives either a chain of frame pointers or a copy of the stack, so
 * "auto" takes two, and collapse-perf uses whichever reaches the root.
 */
static void add_walked(const struct recorder *recorder, struct words *argv,
		       const char *name, const char *terms)
{
	const char *how = recorder->plan->request->call_graph;
	struct buf copies = { 0 };

	buf_printf(&copies, "dwarf,stack-size=%d",
		   ring_pages(recorder) > 128 ? LARGE_COPY : SMALL_COPY);
	if (strcmp(how, "dwarf") != 0)
		add_event(argv, name, terms, "fp");
	if (strcmp(how, "fp") != 0)
		add_event(argv, name, terms, buf_string(&copies));
	buf_deinit(&copies);
}

static void add_events(const struct recorder *recorder, struct words *argv)
{
	const struct request *r = recorder->plan->request;
	const char *event = r->event ? r->event : "cpu-clock";
	bool is_auto = strcmp(r->call_graph, "auto") == 0;
	struct buf rate = { 0 };

	words_split(argv, "-k mono -m");
	words_printf(argv, "%" PRIu64 "K", ring_pages(recorder) * PAGE / 1024);
	if (r->wall) {
		buf_printf(&rate, "freq=%" PRIu64 ",", r->rate);
		words_add(argv, "--switch-events");
		add_walked(recorder, argv, event, buf_string(&rate));
		/* Without ":k", perf would settle for no switches at all. */
		add_walked(recorder, argv, "context-switches:k", "period=1,");
		buf_deinit(&rate);
		return;
	}
	words_add(argv, "-F");
	words_printf(argv, "%" PRIu64, r->rate);
	/* A breakpoint takes no terms. */
	if (is_auto && !span_starts(span_of(event), "mem:")) {
		add_walked(recorder, argv, event, "");
		return;
	}
	if (r->event) {
		words_add(argv, "-e");
		words_add(argv, r->event);
	}
	words_add(argv, "--call-graph");
	words_add(argv, is_auto ? "dwarf" : r->call_graph);
}

static bool command(struct recorder *recorder, struct words *argv,
		    struct job_spec *spec)
{
	const struct request *r = recorder->plan->request;
	struct buf pids = { 0 };

	words_add(argv, "record");
	/* Watching for BPF programs adds most of a second to each run. */
	if (!(recorder->changes & WITH_BPF_EVENTS))
		words_add(argv, "--no-bpf-event");
	if (span_is(buf_span(&recorder->file), "-") &&
	    !(recorder->changes & NO_BUILD_IDS))
		words_add(argv, "--buildid-mmap");
	if (r->no_symbols)
		words_add(argv, "-N");
	if (recorder->changes & USER_CHAINS)
		words_add(argv, "--user-callchains");
	add_events(recorder, argv);
	words_add(argv, "-o");
	words_add(argv, buf_string(&recorder->file));
	words_add(argv, r->all ? "-a" : "-p");
	for (size_t i = 0; i < recorder->pid_count; i++)
		buf_printf(&pids, "%s%" PRIu32, i ? "," : "",
			   recorder->pids[i]);
	if (pids.len)
		words_add(argv, buf_string(&pids));
	buf_deinit(&pids);
	words_split(argv, "-- cat");
	spec->in = JOB_PIPED;
	return true;
}

static bool change(struct recorder *recorder, unsigned bit)
{
	bool is_new = !(recorder->changes & bit);

	recorder->changes |= bit;
	return is_new;
}

static bool adapt(struct recorder *recorder)
{
	struct span log = buf_span(&recorder->log);

	if (span_has(log, "option `no-bpf-event"))
		return change(recorder, WITH_BPF_EVENTS);
	if (span_has(log, "option `buildid-mmap") ||
	    span_has(log, "build id in mmap"))
		return change(recorder, NO_BUILD_IDS);
	/* The user's other recordings share the allowance. */
	if (span_has(log, "mapping pages") || span_has(log, "failed to mmap")) {
		recorder->changes += HALVE_RING;
		return ring_pages(recorder) >= LEAST_PAGES;
	}
	/*
	 * For a user who may not see the kernel's frames, some kernels leave
	 * them out, and others give no stacks unless asked for the user's
	 * alone.
	 */
	return !os_is_root() && !span_has(log, "event syntax") &&
	       change(recorder, USER_CHAINS);
}

static void explain(const struct recorder *recorder, struct buf *remedy)
{
	const struct request *r = recorder->plan->request;
	struct span log = buf_span(&recorder->log);

	if (span_has(log, "tracing") && !os_is_root())
		buf_str(remedy, "; only root may use tracepoints");
	else if (r->event && (span_has(log, "event syntax") ||
			      span_has(log, "not supported")))
		buf_printf(remedy,
			   "; it has no event %s, and 'perf list' names those "
			   "that it has",
			   r->event);
	else if (span_has(log, "mapping pages"))
		buf_str(remedy, "; raise 'ulimit -l'");
	else
		explain_level(remedy, r->all ? 0 : 1);
}

const struct profiler profiler_perf = {
	.name = "perf",
	.install = "apt install linux-perf",
	.file = "perf.data",
	.format = "perf-data",
	.start = START_FIRST,
	.stop = STOP_BY_INPUT,
	.ready = READY,
	.streams = true,
	.takes_many = true,
	.counts_cpu = true,
	.command = command,
	.adapt = adapt,
	.explain = explain,
};
