/*
 * Reads perf.data. Records are read (file/file.c), sorted by time
 * (file/order.c), and then either update the processes (data/tasks.c) or become
 * stacks of addresses (data/samples.c, data/stacks.c). At the end those are
 * named (data/frames.c) and added to the profile.
 */
#include "collapse-perf/data/frames.h"
#include "collapse-perf/data/samples.h"
#include "collapse-perf/file/order.h"
#include "data_script.h"

#include "lib/os/os.h"

#include <inttypes.h>

#define MISC_LOST_BY_FILTER 0x8000

struct parser {
	struct collapse *c;
	struct perf_options *options;
	struct data_file *file;
	struct data_tasks tasks;
	struct data_stacks stacks;
	struct data_samples samples;
	struct data_order order;
	/* perf 6.1 and later count the same losses in both ways. */
	uint64_t lost_records, lost_samples;
	struct data_times times;
};

static bool deliver(const struct perf_record *record, uint64_t time, void *arg)
{
	uint32_t type = record_type(record->bytes);
	struct parser *p = arg;
	const char *problem =
		type == RECORD_SAMPLE || type == RECORD_DEFERRED_CHAIN
			? samples_add(&p->samples, record->bytes)
			: tasks_apply(&p->tasks, record->bytes, time);

	times_add(&p->times, time);
	return !problem || data_corrupt(p->file->in, record->offset, problem);
}

static bool take_record(struct parser *p, const struct perf_record *record)
{
	struct span bytes = record->bytes;

	switch (record_type(bytes)) {
	case RECORD_FINISHED_ROUND:
		return order_end_round(&p->order);
	case RECORD_LOST:
		p->lost_records += data_u64(bytes, 16);
		return true;
	case RECORD_LOST_SAMPLES:
		if (!(record_misc(bytes) & MISC_LOST_BY_FILTER))
			p->lost_samples += data_u64(bytes, 8);
		return true;
	case RECORD_SAMPLE:
	case RECORD_DEFERRED_CHAIN:
	case RECORD_MMAP:
	case RECORD_MMAP2:
	case RECORD_KSYMBOL:
	case RECORD_COMM:
	case RECORD_FORK:
	case RECORD_EXIT:
		return order_add(
			&p->order, record,
			events_record_time(&p->file->facts.events, bytes));
	default:
		return true;
	}
}

static bool read_records(struct parser *p)
{
	struct reader *in = p->file->in;
	struct perf_record record;
	const char *problem;

	while (data_file_next(p->file, &record))
		if (!take_record(p, &record))
			return false;
	if (in->failed || !order_finish(&p->order))
		return false;
	problem = samples_finish(&p->samples);
	if (problem)
		return data_corrupt(in, in->offset, problem);
	if (!data_file_finish(p->file))
		return false;
	return p->stacks.sampled.len ||
	       reader_fail(
		       in,
		       "holds no samples; the program may have ended "
		       "at once or only waited, or the event never happened");
}

static void report_gaps(struct parser *p)
{
	uint64_t lost = p->lost_records > p->lost_samples ? p->lost_records
							  : p->lost_samples;

	if (lost) {
		profile_add_sampling(&p->c->profile,
				     (struct sampling){ .lost = lost });
		reader_warn(p->file->in,
			    "perf lost %" PRIu64 " sample%s while recording; "
			    "lower its -F or raise its -m",
			    lost, lost == 1 ? "" : "s");
	}
	if (p->samples.unfinished)
		reader_warn(p->file->in,
			    "the user frames of %" PRIu64 " sample%s were "
			    "deferred and never recorded",
			    p->samples.unfinished,
			    p->samples.unfinished == 1 ? "" : "s");
}

/* Sets the unit, and checks that the samples hold what the options need. */
static bool accept_event(struct parser *p, const struct data_event *event)
{
	if (collapse_has_span(p->c) && !event_has_times(event))
		return reader_fail(p->file->in,
				   "its samples have no times, which --from "
				   "and --to need; use perf record -T");
	return event_has_periods(event)
		       ? perf_event_unit(p->c, buf_span(&event->name))
		       : collapse_unit(p->c, "samples");
}

/* Selects the events to count, by mapping their nodes to the root. */
static bool choose_events(struct parser *p, uint32_t *to)
{
	struct perf_others others = { 0 };
	bool ok = true, kernel_only = false;

	for (size_t i = 0; ok && i < p->stacks.sampled.len; i++) {
		uint32_t index = p->stacks.sampled.at[i];
		const struct data_event *event =
			&p->file->facts.events.at[index];
		const struct tally *tally = &p->stacks.tallies[index];
		struct span name = buf_span(&event->name);

		if (!perf_event_wanted(p->options, name)) {
			perf_others_add(&others, name, tally->samples);
			continue;
		}
		to[tally->node] = PROFILE_ROOT;
		if (tally->outside)
			collapse_leave_out(p->c, COLLAPSE_OUTSIDE,
					   tally->outside);
		kernel_only |= event_omits_user_frames(event);
		ok = accept_event(p, event);
	}
	perf_others_report(&others, p->file->in, p->options);
	perf_others_deinit(&others);
	if (kernel_only)
		reader_warn(p->file->in, "perf was told to record no callers "
					 "in user code (--kernel-callchains)");
	return ok;
}

static bool add_weights(struct parser *p, const uint32_t *to)
{
	const struct tree *tree = &p->stacks.tree.tree;
	uint64_t origin = UINT64_MAX;
	bool ok = true;

	for (size_t i = 0; ok && i < tree->sample_count; i++) {
		const struct sample *sample = &tree->samples[i];

		if (to[sample->node] == PROFILE_NONE)
			continue;
		if (origin == UINT64_MAX)
			origin = sample->time;
		ok = collapse_add_timed(
			p->c, to[sample->node], sample->weight, 1,
			sample->time > origin ? sample->time - origin : 0);
	}
	if (p->stacks.tree.ordered)
		return ok;
	for (size_t i = 0; ok && i < p->stacks.samples_len; i++)
		if (p->stacks.samples[i] && to[i] != PROFILE_NONE)
			ok = collapse_add_samples(p->c, to[i],
						  tree->nodes[i].self,
						  p->stacks.samples[i]);
	return ok;
}

static bool add_to_profile(struct parser *p)
{
	size_t count = p->stacks.tree.tree.node_count;
	uint32_t *to = mem_alloc(count, sizeof *to);
	struct data_verifier verifier;
	bool ok;

	for (size_t i = 0; i < count; i++)
		to[i] = PROFILE_NONE;
	report_gaps(p);
	verifier_init(&verifier, p->file, &p->tasks.dsos, p->times);
	ok = choose_events(p, to);
	if (ok)
		frames_convert(p->c, p->options, &p->stacks, &verifier, to);
	ok = ok && add_weights(p, to);
	verifier_deinit(&verifier);
	free(to);
	return ok;
}

static bool parse_records(struct collapse *c, struct data_file *file,
			  struct perf_options *options)
{
	struct parser p = {
		.c = c,
		.options = options,
		.file = file,
		.samples = { .events = &file->facts.events,
			     .stacks = &p.stacks },
		.order = { .deliver = deliver, .arg = &p },
		.times.started = os_now(),
	};
	bool ok;

	tasks_init(&p.tasks);
	stacks_init(&p.stacks, c, options, &p.tasks);
	ok = read_records(&p);
	order_deinit(&p.order);
	samples_deinit(&p.samples);
	ok = ok && add_to_profile(&p);
	stacks_deinit(&p.stacks);
	tasks_deinit(&p.tasks);
	return ok;
}

bool perf_data_parse(struct collapse *c, struct reader *in,
		     struct perf_options *options)
{
	struct data_file file;
	bool ok = data_file_open(&file, in);

	if (ok)
		ok = file.needs_perf ? data_script_parse(c, &file, options)
				     : parse_records(c, &file, options);
	data_file_close(&file);
	return ok;
}
