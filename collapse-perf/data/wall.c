#include "wall.h"

#define MISC_SWITCH_PREEMPTED 0x4000
/* A wake-up, the next wait's sample and its switch: fewer cannot hide a wait.
 */
#define HIDES_A_WAIT 3
/* On a time line a wait is cut into pieces this long, or into this many. */
#define PIECE 10000000
#define MAX_PIECES 1000

enum state {
	UNSEEN, /* it existed when the recording began, and has not run since */
	RUNNING,
	WAITING,
	PREEMPTED,
	GONE,
};

struct wall_thread {
	uint32_t pid, tid;
	enum state state;
	uint32_t node; /* where it waits, or is about to; 0 if unknown */
	uint64_t since;
	uint64_t lost; /* the records lost before `node` was sampled */
};

void wall_deinit(struct data_wall *wall)
{
	map64_deinit(&wall->by_tid);
	free(wall->threads);
}

const char *wall_check_events(struct data_wall *wall)
{
	bool reports = false, samples = false;

	for (uint32_t i = 0; i < wall->events->len; i++) {
		const struct data_event *event = &wall->events->at[i];

		reports |= event_reports_switches(event);
		samples |= event_is_switch(event);
		if (!wall->has_clock && event_is_clock(event) &&
		    !event->helper && event_has_times(event) &&
		    event_has_periods(event)) {
			wall->clock = i;
			wall->has_clock = true;
		}
	}
	return !reports		  ? "switch records"
	       : !samples	  ? "samples of context switches"
	       : !wall->has_clock ? "samples of a clock"
				  : NULL;
}

static struct wall_thread *thread_of(struct data_wall *wall, uint32_t pid,
				     uint32_t tid)
{
	uint32_t index = (uint32_t)wall->by_tid.count;

	if (!map64_get(&wall->by_tid, tid, &index)) {
		wall->threads =
			mem_grow(wall->threads, &wall->thread_cap,
				 (size_t)index + 1, sizeof *wall->threads);
		wall->threads[index] = (struct wall_thread){ .tid = tid };
		map64_set(&wall->by_tid, tid, index);
	}
	wall->threads[index].pid = pid;
	return &wall->threads[index];
}

/* Where the piece of a wait that starts at `time` ends. */
static uint64_t piece_end(const struct data_wall *wall, uint64_t time,
			  uint64_t end, uint64_t length)
{
	const struct collapse *c = wall->stacks->c;
	uint64_t at = time - wall->stacks->first_time;

	if (!wall->stacks->tree.ordered || length > end - time)
		length = end - time;
	if (at < c->from && c->from - at < length)
		length = c->from - at;
	if (at < c->to && c->to - at < length)
		length = c->to - at;
	return time + length;
}

static bool end_wait(struct data_wall *wall, struct wall_thread *thread,
		     uint64_t end)
{
	struct data_stacks *stacks = wall->stacks;
	struct data_sample piece = { .event = wall->clock,
				     .pid = thread->pid,
				     .tid = thread->tid,
				     .time = thread->since };
	uint32_t node =
		wall->lost - thread->lost < HIDES_A_WAIT ? thread->node : 0;
	uint64_t length;

	if (piece.time < stacks->first_time)
		piece.time = stacks->first_time;
	if (thread->state == RUNNING || thread->state == GONE ||
	    end <= piece.time)
		return true;
	wall->waited += end - piece.time;
	if (!node) {
		wall->stackless += end - piece.time;
		node = stacks_node(stacks, &piece);
	}
	node = profile_child(
		&stacks->tree, node,
		profile_frame(&stacks->tree, thread->state == PREEMPTED
						     ? SPAN("[preempted]")
						     : SPAN("[waiting]")));
	length = (end - piece.time) / MAX_PIECES > PIECE
			 ? (end - piece.time) / MAX_PIECES
			 : PIECE;
	for (; piece.time < end; piece.time += piece.period) {
		piece.period =
			piece_end(wall, piece.time, end, length) - piece.time;
		if (!stacks_weigh(stacks, &piece, node))
			return false;
	}
	return true;
}

/* The idle task, and a thread that has released its id, have no elapsed time.
 */
static bool is_thread(uint32_t tid)
{
	return tid && tid != UINT32_MAX;
}

static void set_state(struct wall_thread *thread, enum state state)
{
	if (thread->state != GONE)
		thread->state = state;
}

bool wall_add_sample(struct data_wall *wall, const struct data_sample *sample)
{
	bool leaving = event_is_switch(&wall->events->at[sample->event]);
	struct wall_thread *thread;
	struct data_sample waiting;

	if (!is_thread(sample->tid))
		return true;
	thread = thread_of(wall, sample->pid, sample->tid);
	if (!leaving) {
		set_state(thread, RUNNING);
		return stacks_add(wall->stacks, sample);
	}
	waiting = *sample;
	waiting.event = wall->clock;
	thread->node = stacks_node(wall->stacks, &waiting);
	thread->lost = wall->lost;
	wall->switch_samples++;
	return true;
}

static bool apply_switch(struct data_wall *wall, struct span record,
			 uint64_t time)
{
	uint64_t task = events_record_task(wall->events, record);
	uint16_t misc = record_misc(record);
	struct wall_thread *thread;
	bool fits;

	wall->machine_wide |= record_type(record) == RECORD_SWITCH_CPU_WIDE;
	if (!is_thread((uint32_t)(task >> 32)))
		return true;
	thread = thread_of(wall, (uint32_t)task, (uint32_t)(task >> 32));
	if (misc & MISC_SWITCH_OUT) {
		/* If its switch in was lost, the stack is the earlier wait's.
		 */
		if (thread->state == WAITING || thread->state == PREEMPTED)
			thread->node = 0;
		set_state(thread,
			  misc & MISC_SWITCH_PREEMPTED ? PREEMPTED : WAITING);
		thread->since = time;
		wall->switches++;
		return true;
	}
	fits = end_wait(wall, thread, time);
	set_state(thread, RUNNING);
	thread->node = 0;
	return fits;
}

bool wall_apply(struct data_wall *wall, struct span record, uint64_t time)
{
	uint32_t type = record_type(record), pid = data_u32(record, 8);
	struct wall_thread *thread;
	struct span name;

	if (type == RECORD_SWITCH || type == RECORD_SWITCH_CPU_WIDE)
		return apply_switch(wall, record, time);
	if (type == RECORD_LOST)
		wall->lost += data_u64(record, 16);
	/* perf lists the threads that it finds at the start, with no time. */
	if (type == RECORD_COMM && is_thread(data_u32(record, 12)) &&
	    data_string(record, 16, &name) &&
	    (time || !is_workload_name(name))) {
		thread = thread_of(wall, pid, data_u32(record, 12));
		if (record_misc(record) & MISC_COMM_EXEC)
			thread->state = RUNNING;
	} else if ((type == RECORD_FORK && time) || type == RECORD_EXIT) {
		thread = thread_of(wall, pid, data_u32(record, 16));
		thread->state = type == RECORD_EXIT ? GONE : PREEMPTED;
		thread->since = time;
		thread->node = 0;
	}
	return true;
}

/* On a whole machine, the threads that never ran would dwarf the rest. */
bool wall_finish(struct data_wall *wall, uint64_t end)
{
	for (size_t i = 0; i < wall->by_tid.count; i++)
		if (!(wall->machine_wide && wall->threads[i].state == UNSEEN) &&
		    !end_wait(wall, &wall->threads[i], end))
			return false;
	return true;
}
