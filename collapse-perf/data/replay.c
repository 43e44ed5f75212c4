#include "replay.h"

#define MISC_LOST_BY_FILTER 0x8000
#define MILLISECOND 1000000
/* A reader that started later than this after perf is not its live reader. */
#define LIVE_SLACK (1000 * (uint64_t)MILLISECOND)

/* With --after-exec: the first process has yet to start its program. */
static bool is_launching(const struct replay *r)
{
	return r->options->after_exec && !r->tasks.any_exec &&
	       r->tasks.named_processes <= 1;
}

static const char *deliver_sample(struct replay *r, struct span record)
{
	const struct data_events *events = &r->file->facts.events;
	struct data_sample sample;
	const char *problem = sample_parse(events, record, &sample);

	if (problem)
		return problem;
	if (events->at[sample.event].helper) {
		chains_add(&r->unwinder.chains, events, &sample);
		return NULL;
	}
	if (is_launching(r))
		return NULL;
	if (sample.abi)
		unwind_sample(&r->unwinder, &sample);
	if (r->saver.active)
		saver_add_sample(&r->saver, record, &sample);
	return samples_add(&r->samples, &sample);
}

/* A helper's losses cost no counted sample. */
static void count_gap(struct replay *r, struct span record)
{
	const struct data_event *event =
		events_of_record(&r->file->facts.events, record);
	bool helper = event && event->helper;

	if (record_type(record) == RECORD_LOST)
		r->lost_records += data_u64(record, 16);
	else if (record_type(record) == RECORD_THROTTLE)
		r->throttled += !helper;
	else if (!(record_misc(record) & MISC_LOST_BY_FILTER))
		*(helper ? &r->lost_helpers : &r->lost_samples) +=
			data_u64(record, 8);
	if (!helper || record_type(record) == RECORD_LOST)
		saver_add_record(&r->saver, record);
}

static NOT_INLINED const char *deliver_other(struct replay *r,
					     struct span record, uint64_t time)
{
	uint32_t type = record_type(record);
	const char *problem = tasks_apply(&r->tasks, record, time);

	if (problem || (is_launching(r) && (type == RECORD_SWITCH ||
					    type == RECORD_SWITCH_CPU_WIDE)))
		return problem;
	if (type == RECORD_LOST || type == RECORD_LOST_SAMPLES ||
	    type == RECORD_THROTTLE)
		count_gap(r, record);
	else
		saver_add_record(&r->saver, record);
	if (type == RECORD_EXIT)
		chains_forget(&r->unwinder.chains, data_u32(record, 16));
	else if (type == RECORD_COMM && record_misc(record) & MISC_COMM_EXEC)
		chains_restart(&r->unwinder.chains, data_u32(record, 12), time);
	if (type == RECORD_DEFERRED_CHAIN)
		return samples_add_user_chain(&r->samples, record);
	return !r->options->wall || wall_apply(&r->wall, record, time)
		       ? NULL
		       : OVERFLOW;
}

/*
 * Elapsed time starts with the program if perf started it, and otherwise when
 * perf did, where the recording says so.
 */
static void begin(struct replay *r, struct span record, uint64_t time)
{
	uint64_t started = r->file->facts.started;
	bool exec = record_type(record) == RECORD_COMM &&
		    record_misc(record) & MISC_COMM_EXEC;

	r->begun = !is_launching(r) || exec;
	if (r->options->after_exec && exec)
		r->launched = time;
	if (r->options->wall)
		r->stacks.first_time =
			started && started < time && !exec ? started : time;
}

/* The event of a sample that is not counted; NULL for any other record. */
static const struct data_event *helper_of(const struct replay *r,
					  struct span record)
{
	const struct data_event *event =
		r->file->has_copies && record_type(record) == RECORD_SAMPLE
			? events_of_record(&r->file->facts.events, record)
			: NULL;

	return event && event->helper ? event : NULL;
}

static bool deliver(const struct perf_record *record, uint64_t time, void *arg)
{
	struct replay *r = arg;
	const char *problem;

	if (helper_of(r, record->bytes))
		time = 0;
	if (!r->begun && time)
		begin(r, record->bytes, time);
	problem = record_type(record->bytes) == RECORD_SAMPLE
			  ? deliver_sample(r, record->bytes)
			  : deliver_other(r, record->bytes, time);
	times_add(&r->times, time);
	return !problem || data_corrupt(r->file->in, record->offset, problem);
}

void replay_init(struct replay *r, struct collapse *c,
		 const struct perf_options *options, struct data_file *file)
{
	const struct data_events *events = &file->facts.events;

	*r = (struct replay){
		.file = file,
		.options = options,
		.samples = { .events = events,
			     .stacks = &r->stacks,
			     .wall = options->wall ? &r->wall : NULL },
		.wall = { .events = events, .stacks = &r->stacks },
		.unwinder = { .tasks = &r->tasks,
			      .rules = { .facts = &file->facts,
					 .options = options,
					 .dsos = &r->tasks.dsos } },
		.order = { .deliver = deliver, .arg = r },
		.times.started = os_now(),
	};
	tasks_init(&r->tasks);
	stacks_init(&r->stacks, c, options, events, &r->tasks);
	if (options->save_chains)
		saver_open(&r->saver, options->save_chains, &file->facts);
}

void replay_deinit(struct replay *r)
{
	unwinder_deinit(&r->unwinder);
	wall_deinit(&r->wall);
	samples_deinit(&r->samples);
	stacks_deinit(&r->stacks);
	tasks_deinit(&r->tasks);
}

/* The end of a sample's stack copy that holds nothing, often most of it. */
static struct span unused_part(const struct replay *r,
			       const struct perf_record *record)
{
	struct data_sample sample;
	const char *start;

	if (!r->file->has_copies || record->lasting ||
	    record_type(record->bytes) != RECORD_SAMPLE ||
	    sample_parse(&r->file->facts.events, record->bytes, &sample) ||
	    !sample.stack.len)
		return SPAN("");
	start = sample.stack.ptr + sample.stack.len;
	return (struct span){ start, (size_t)(record->bytes.ptr +
					      sample.tail_at - 8 - start) };
}

/* A helper's chain is delivered early, to serve the copies before it too. */
static uint64_t time_to_deliver(struct replay *r, struct span record)
{
	const struct data_event *helper = helper_of(r, record);
	uint64_t time = events_record_time(&r->file->facts.events, record);
	uint64_t lead = helper ? chains_lead(helper) : 0;

	if (lead > r->order.lead)
		r->order.lead = lead;
	return time > lead && time != UINT64_MAX ? time - lead : time;
}

static bool take_record(struct replay *r, const struct perf_record *record)
{
	uint32_t type = record_type(record->bytes);

	if (type == RECORD_FINISHED_ROUND)
		return order_end_round(&r->order);
	return type >= RECORD_ATTR ||
	       order_add(&r->order, record, time_to_deliver(r, record->bytes),
			 unused_part(r, record));
}

static bool check_wall(struct replay *r)
{
	const char *lacking =
		r->options->wall ? wall_check_events(&r->wall) : NULL;

	return !lacking ||
	       reader_fail(r->file->in,
			   "has no %s, which --wall needs; use perf record -g "
			   "--switch-events -e cpu-clock/freq=999/ -e "
			   "context-switches/period=1/",
			   lacking);
}

/* Threads that sleep to the end leave no record of when that was. */
static bool finish_wall(struct replay *r)
{
	const struct data_facts *facts = &r->file->facts;
	uint64_t now = os_milliseconds() * MILLISECOND, end = r->times.last,
		 size;
	bool live = r->file->piped && !reader_is_plain_file(r->file->in) &&
		    (r->file->in->path || !os_file_size(OS_STDIN, &size)) &&
		    facts->started &&
		    event_has_monotonic_times(facts->events.at) &&
		    r->options->started < facts->started + LIVE_SLACK &&
		    facts->started < r->options->started + 10 * LIVE_SLACK;

	if (live && now > end) {
		end = now;
		saver_add_time(&r->saver, end);
	}
	if (!r->stacks.first_time)
		r->stacks.first_time = facts->started ? facts->started : end;
	if (r->wall.switches && !r->wall.switch_samples)
		return reader_fail(r->file->in,
				   "has no stacks of waiting threads, as perf "
				   "samples context switches only for root or "
				   "with kernel.perf_event_paranoid at most 1");
	r->times.last = end;
	return wall_finish(&r->wall, end) ||
	       data_corrupt(r->file->in, r->file->offset, OVERFLOW);
}

bool replay_run(struct replay *r)
{
	struct data_file *file = r->file;
	struct perf_record record;
	const char *problem;
	bool more, ok;

	if (file->has_copies || r->options->wall)
		data_file_map(file);
	r->order.whole = file->whole.ptr;
	/* The pipe form has described its events by its first other record. */
	more = data_file_next(file, &record);
	ok = check_wall(r);
	for (; ok && more; more = ok && data_file_next(file, &record))
		ok = take_record(r, &record);
	ok = ok && !file->in->failed && order_finish(&r->order);
	order_deinit(&r->order);
	problem = ok ? samples_finish(&r->samples) : NULL;
	if (problem)
		return data_corrupt(file->in, file->offset, problem);
	return ok && (!r->options->wall || finish_wall(r)) &&
	       data_file_finish(file);
}
