/* What the readers of perf's text and of perf.data share. */
#pragma once

#include "lib/collapse/collapse.h"
#include "lib/resolve/resolve.h"

struct perf_options {
	bool pid, tid, kernel, jit, addrs, srcline;
	bool inlines, context;
	bool wall, after_exec, processes;
	const char *program, *save_chains;
	bool unsaved; /* --save-chains has failed, and said so */
	size_t inputs;
	uint64_t started; /* when we did, in nanoseconds of the monotonic clock
			   */
	struct resolve_options resolve;
	const char *event_filter;
	/* Applied to the finished tree, by name. */
	struct strings skip_after;
	uint64_t threads; /* 0: one for each core */
	/* The event that counts when there is no filter. */
	struct buf first_event;
};

/* Each adds one input, as a collapser's parse function does. */
bool perf_text_parse(struct collapse *c, struct reader *in,
		     struct perf_options *options);
bool perf_data_parse(struct collapse *c, struct reader *in,
		     struct perf_options *options);

/* Whose sample it is. The ids may be empty. */
struct perf_task {
	struct span program, comm, pid, tid;
};

/*
 * The node of the frames that start the task's stacks, below `parent`: its
 * program's with --processes, then its thread's, as "my_thread-4242/4243".
 */
uint32_t perf_task_node(struct profile *profile, uint32_t parent,
			const struct collapse *c,
			const struct perf_options *options,
			const struct perf_task *task, struct buf *scratch);

/* A frame as perf prints it. The symbol is empty or "[unknown]" if unknown. */
struct perf_row {
	struct span symbol, module;
	uint64_t address;
};

bool perf_module_is_kernel(struct span module);
/* "/tmp/perf-4242.map" or ".../jitted-4242-7.so" */
bool perf_module_is_jit(struct span module);
/*
 * Appends the row's name with the effects of --addrs, --kernel and --jit. With
 * NAME_INLINES among the flags it may be several names: see names.h.
 */
void perf_row_name(struct buf *out, const struct perf_options *options,
		   const struct perf_row *row, unsigned name_flags);

/* cpu-clock or task-clock, whose periods are nanoseconds. */
bool perf_event_is_clock(struct span event);
/* The samples a second for such a period, which is not 0. */
double perf_clock_rate(uint64_t period);
/* True for --weight samples. */
bool perf_counts_samples(const struct collapse *c);
/* The same, but also for --weight auto and an event that measures CPU time. */
bool perf_event_counts_samples(const struct collapse *c, struct span event);
/*
 * Whether samples of this event count. With no --event-filter, the first event
 * ever asked about is the one, so ask in the order of the samples.
 */
bool perf_event_wanted(struct perf_options *options, struct span event);
/* Notes the counted event, and calls collapse_unit with what is counted. */
bool perf_event_unit(struct collapse *c, struct span event,
		     bool counts_samples);

/* The samples of unwanted events in one input. Zeroed, it is empty. */
struct perf_others {
	struct strtab events;
	uint64_t *samples;
	size_t cap;
};

void perf_others_add(struct perf_others *others, struct span event,
		     uint64_t samples);
/* Says which events were left out, and how many samples of each. */
void perf_others_report(const struct perf_others *others, struct reader *in,
			const struct perf_options *options);
void perf_others_deinit(struct perf_others *others);
