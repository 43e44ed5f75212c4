#include "samples.h"

#include <math.h>

/* Times are in milliseconds, and kept in nanoseconds. */
#define TIME_DECIMALS 6

/* Linux keeps this much of a program's name. */
#define COMM_BYTES 15

#define PER_CPU "that --per-cpu-threads repeated under the process \"CPU\""

void samples_init(struct samples *s, struct stacks *stacks,
		  const struct samply_options *options, const json_t *meta)
{
	struct json_number interval;

	*s = (struct samples){
		.c = stacks->c,
		.options = options,
		.stacks = stacks,
		.timed = collapse_needs_times(stacks->c),
		.first_time = INT64_MAX,
		.last_time = INT64_MIN,
	};
	if (!json_number_of(json_member(meta, "interval"), &interval) ||
	    !json_number_u64(interval, TIME_DECIMALS, &s->interval))
		s->interval = 0;
	s->c->recording.profiler = "samply";
	/* The interval is rounded, so its inverse is too. */
	if (s->interval)
		s->c->recording.rate = round(1e11 / (double)s->interval) / 100;
}

void samples_deinit(struct samples *s)
{
	free(s->stack.at);
	free(s->weight.at);
	free(s->cpu.at);
	free(s->time.at);
	buf_deinit(&s->name);
	buf_deinit(&s->first_pid);
}

static bool read_times(struct samples *s, const struct columns *table)
{
	bool deltas =
		!columns_has(table, "time") && columns_has(table, "timeDeltas");
	const char *column = deltas ? "timeDeltas" : "time";
	int64_t *time;

	if (!columns_scaled(table, column, TIME_DECIMALS, &s->time))
		return false;
	time = s->time.at;
	for (size_t row = 0; row < s->time.len; row++) {
		if (time[row] == JSON_INT_NULL)
			return columns_fail(table, column, row, "is null");
		if (deltas && row)
			time[row] += time[row - 1];
		if (time[row] > INT64_MAX / 2 || time[row] < -INT64_MAX / 2)
			return columns_fail(table, column, row,
					    "is out of range");
	}
	return true;
}

/* The first process comes first, and is "4242.1" once it has run its program.
 */
static void find_exec(struct samples *s, const json_t *thread)
{
	struct span pid = json_text(json_member(thread, "pid"));
	struct json_number start;

	if (!s->first_pid.len)
		buf_add(&s->first_pid, pid);
	if (s->saw_exec || !span_take(&pid, buf_string(&s->first_pid)) ||
	    !span_starts(pid, "."))
		return;
	s->saw_exec = true;
	if (!json_number_of(json_member(thread, "processStartupTime"),
			    &start) ||
	    !json_number_u64(start, TIME_DECIMALS, &s->launched))
		s->launched = 0;
}

bool samples_survey(struct samples *s, const json_t *thread,
		    const struct columns *table)
{
	find_exec(s, thread);
	if (!json_member(thread, "processShutdownTime"))
		s->running_rows += table->length;
	else
		s->ended_rows += table->length;
	if (s->has_cpu || !columns_has(table, "threadCPUDelta"))
		return true;
	if (!columns_scaled(table, "threadCPUDelta", 3, &s->cpu))
		return false;
	for (size_t row = 0; row < s->cpu.len; row++)
		s->has_cpu |= s->cpu.at[row] > 0;
	return true;
}

/* With --wall, a sample weighs the interval. */
static bool set_unit(struct samples *s, const char *unit)
{
	if (!s->options->wall)
		return collapse_unit(s->c, unit);
	if (strcmp(unit, "samples") != 0 || !s->interval)
		return reader_fail(s->c->in, "--wall needs samples that were "
					     "taken at a known interval");
	return collapse_unit(s->c, "nanoseconds");
}

static bool add(struct samples *s, uint32_t node, uint64_t weight,
		uint64_t count, uint64_t time)
{
	if (s->options->wall &&
	    __builtin_mul_overflow(weight, s->interval, &weight))
		return collapse_overflow(s->c);
	return collapse_add_timed(s->c, node, weight, count, time);
}

bool samples_find_first(struct samples *s, const struct columns *table)
{
	if (!table->length)
		return true;
	if (!columns_has(table, "time") && !columns_has(table, "timeDeltas") &&
	    (!s->timed || collapse_do_without_times(s->c))) {
		s->timed = false;
		return true;
	}
	if (!read_times(s, table))
		return false;
	for (size_t row = 0; row < s->time.len; row++) {
		if (s->time.at[row] < s->first_time)
			s->first_time = s->time.at[row];
		if (s->time.at[row] > s->last_time)
			s->last_time = s->time.at[row];
	}
	s->c->recording.span = (uint64_t)(s->last_time - s->first_time);
	if (s->c->times && s->options->after_exec && s->launched)
		s->c->recording.lead =
			s->first_time > 0 &&
					(uint64_t)s->first_time > s->launched
				? (uint64_t)s->first_time - s->launched
				: 0;
	return true;
}

/* Without a column of weights, `weight` is left empty and each row counts 1. */
static bool read_weights(struct samples *s, const struct columns *table)
{
	struct span type = json_text(json_member(table->object, "weightType"));
	const char *unit = "samples";
	int decimals = 0;

	s->weight.len = 0;
	s->counts_samples = true;
	if (!table->length)
		return true;
	if (!columns_has(table, "weight"))
		return set_unit(s, unit);
	if (span_is(type, "tracing-ms")) {
		unit = "microseconds";
		decimals = 3;
	} else if (span_is(type, "bytes")) {
		unit = "bytes";
	} else if (type.len && !span_is(type, "samples")) {
		return reader_fail(s->c->in,
				   "unknown layout: the weightType of %s is "
				   "\"%.*s\"",
				   table->place->name, SPAN_ARG(type));
	}
	s->counts_samples = strcmp(unit, "samples") == 0;
	return set_unit(s, unit) &&
	       (decimals ? columns_scaled(table, "weight", decimals, &s->weight)
			 : columns_ints(table, "weight", &s->weight));
}

static bool read_samples(struct samples *s, const struct columns *table)
{
	s->cpu.len = 0;
	return columns_indexes(table, "stack", s->stacks->tables->parent.len,
			       true, &s->stack) &&
	       read_weights(s, table) &&
	       (!s->has_cpu || !columns_has(table, "threadCPUDelta") ||
		columns_scaled(table, "threadCPUDelta", 3, &s->cpu)) &&
	       (!s->timed || read_times(s, table));
}

/* "4242.1" is 4242 again, after an exec. Other producers write numbers. */
static void add_id(struct buf *out, char separator, const json_t *id)
{
	struct span text = json_text(id);

	buf_char(out, separator);
	if (json_is_integer(id))
		buf_u64(out, (uint64_t)json_integer_value(id));
	else if (text.len)
		buf_add(out, span_head(text, span_find_char(text, '.')));
	else
		buf_char(out, '?');
}

static int64_t number_of(const json_t *id)
{
	struct span text = json_text(id);
	uint64_t number;

	if (json_is_integer(id) && json_integer_value(id) >= 0)
		return json_integer_value(id);
	return span_take_u64(&text, &number) && number <= INT64_MAX
		       ? (int64_t)number
		       : THREAD_NO_ID;
}

static uint32_t process_root(struct samples *s, struct span process,
			     struct span pid)
{
	struct profile *profile = &s->c->profile;
	const char *program = s->options->program;

	if (program && s->options->attached && !s->c->input &&
	    span_equal(pid, buf_span(&s->first_pid)))
		return PROFILE_ROOT;
	if (program ? span_equal(span_head(process, COMM_BYTES),
				 span_head(span_of(program), COMM_BYTES))
		    : !s->options->processes)
		return PROFILE_ROOT;
	return profile_child(profile, PROFILE_ROOT,
			     profile_frame(profile, process));
}

static uint32_t thread_root(struct samples *s, const json_t *thread)
{
	struct profile *profile = &s->c->profile;
	struct span process = json_text(json_member(thread, "processName"));
	uint32_t root =
		process_root(s, process, json_text(json_member(thread, "pid")));

	if (!s->c->threads)
		return root;
	s->name.len = 0;
	buf_add(&s->name, json_text(json_member(thread, "name")));
	if (!s->name.len)
		buf_add(&s->name, process);
	if (s->options->pid || s->options->tid)
		add_id(&s->name, '-', json_member(thread, "pid"));
	if (s->options->tid)
		add_id(&s->name, '/', json_member(thread, "tid"));
	if (root != PROFILE_ROOT && span_equal(buf_span(&s->name), process))
		return root;
	return profile_child(profile, root,
			     profile_frame(profile, buf_span(&s->name)));
}

static bool is_before_exec(const struct samples *s, const json_t *thread)
{
	return s->options->after_exec && s->saw_exec &&
	       span_equal(json_text(json_member(thread, "pid")),
			  buf_span(&s->first_pid));
}

/* True for the tracks of --per-cpu-threads. A program named CPU has a pid. */
static bool is_per_cpu(const json_t *thread)
{
	const json_t *pid = json_member(thread, "pid");

	return span_is(json_text(json_member(thread, "processName")), "CPU") &&
	       (span_is(json_text(pid), "0") ||
		span_starts(json_text(pid), "0.") ||
		(json_is_integer(pid) && !json_integer_value(pid)));
}

/* How many of `count` samples, `step` apart up to `last`, precede `time`. */
static uint64_t count_before(uint64_t time, uint64_t count, uint64_t step,
			     uint64_t last)
{
	uint64_t gaps;

	if (time > last)
		return count;
	if (!time || !step)
		return 0;
	gaps = (last - time) / step;
	return gaps < count ? count - gaps - 1 : 0;
}

/* Keeps a wait as samples over its whole length, a thousand at most. */
static bool spread(struct samples *s, uint32_t node, uint64_t count,
		   uint64_t first, uint64_t step)
{
	uint64_t each = count / 1000 + 1;

	for (uint64_t done = 0, part; done < count; done += part) {
		part = count - done < each ? count - done : each;
		if (!add(s, node, part, part, first + done * step))
			return false;
	}
	return true;
}

/*
 * Adds an off-CPU row. It stands for all the samples of one wait and has the
 * time of the last, so --from and --to may keep only some of them.
 */
static bool add_wait(struct samples *s, uint32_t node, size_t row,
		     uint64_t count)
{
	struct collapse *c = s->c;
	const int64_t *time = s->time.at;
	uint64_t last = (uint64_t)(time[row] - s->first_time);
	uint64_t step = s->interval, kept;

	if (row && time[row] >= time[row - 1])
		step = (uint64_t)(time[row] - time[row - 1]) / count;
	if (c->times && !collapse_has_span(c) && step <= last / (count - 1))
		return spread(s, node, count, last - step * (count - 1), step);
	kept = count_before(c->to, count, step, last) -
	       count_before(c->from, count, step, last);
	collapse_leave_out(c, COLLAPSE_OUTSIDE, count - kept);
	return !kept ||
	       add(s, node, kept, kept, last < c->to ? last : c->to - 1);
}

static bool add_row(struct samples *s, uint32_t root, size_t row,
		    uint64_t weight, uint64_t count)
{
	/* A thread's first sample has no earlier one to measure CPU time from.
	 */
	bool waits = s->cpu.len && !s->cpu.at[row] &&
		     (row || count > 1 || s->stack.at[row] == TABLE_NONE);
	int64_t time = s->timed ? s->time.at[row] - s->first_time : 0;
	uint32_t node;

	s->saw_wait |= waits;
	if (waits && !s->c->idle && !s->options->wall) {
		collapse_leave_out(s->c, COLLAPSE_IDLE, count);
		return true;
	}
	node = stacks_node(s->stacks, root, s->stack.at[row]);
	if (waits && s->options->wall)
		node = profile_child(
			&s->c->profile, node,
			profile_frame(&s->c->profile, SPAN("[waiting]")));
	if (waits && s->timed && count > 1)
		return add_wait(s, node, row, count);
	return add(s, node, weight, count, (uint64_t)time);
}

bool samples_add(struct samples *s, const json_t *thread,
		 const struct columns *table)
{
	bool per_cpu = is_per_cpu(thread);
	uint32_t root;

	if (is_before_exec(s, thread))
		return true;
	if (!read_samples(s, table))
		return false;
	root = thread_root(s, thread);
	if (s->stack.len && !per_cpu)
		collapse_thread(s->c, number_of(json_member(thread, "pid")),
				number_of(json_member(thread, "tid")),
				json_text(json_member(thread, "name")));
	for (size_t row = 0; row < s->stack.len; row++) {
		int64_t weight = s->weight.len ? s->weight.at[row] : 1;
		uint64_t count = s->counts_samples ? (uint64_t)weight : 1;

		if (weight < 0)
			return columns_fail(table, "weight", row,
					    "is negative or null");
		if (per_cpu)
			collapse_leave_out(s->c, PER_CPU, count);
		else if (!add_row(s, root, row, (uint64_t)weight, count))
			return false;
	}
	return true;
}
