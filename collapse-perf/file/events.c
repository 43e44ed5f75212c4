#include "events.h"

#include "lib/base/mem.h"

/* Where a perf_event_attr keeps its fields. */
enum {
	ATTR_TYPE = 0,
	ATTR_CONFIG = 8,
	ATTR_PERIOD = 16,
	ATTR_SAMPLE_TYPE = 24,
	ATTR_READ_FORMAT = 32,
	ATTR_FLAGS = 40,
	ATTR_BRANCH_TYPE = 72,
};

enum {
	TYPE_HARDWARE,
	TYPE_SOFTWARE,
	TYPE_TRACEPOINT,
};

enum {
	FLAG_INHERIT = 1 << 1,
	FLAG_NO_USER = 1 << 4,
	FLAG_NO_KERNEL = 1 << 5,
	FLAG_FREQUENCY = 1 << 10,
	FLAG_SAMPLE_ID_ALL = 1 << 18,
	FLAG_NO_USER_CHAIN = 1 << 22,
};

enum {
	SAMPLE_IP = 1 << 0,
	SAMPLE_TID = 1 << 1,
	SAMPLE_TIME = 1 << 2,
	SAMPLE_ADDR = 1 << 3,
	SAMPLE_READ = 1 << 4,
	SAMPLE_CALLCHAIN = 1 << 5,
	SAMPLE_ID = 1 << 6,
	SAMPLE_CPU = 1 << 7,
	SAMPLE_PERIOD = 1 << 8,
	SAMPLE_STREAM_ID = 1 << 9,
	SAMPLE_BRANCH_STACK = 1 << 11,
	SAMPLE_STACK_USER = 1 << 13,
	SAMPLE_IDENTIFIER = 1 << 16,
	SAMPLE_AUX = 1 << 20,
	/* Each word of a sample lies after those that these name. */
	BEFORE_TID = SAMPLE_IDENTIFIER | SAMPLE_IP,
	BEFORE_TIME = BEFORE_TID | SAMPLE_TID,
	BEFORE_ID = BEFORE_TIME | SAMPLE_TIME | SAMPLE_ADDR,
	BEFORE_PERIOD = BEFORE_ID | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU,
	BEFORE_READ = BEFORE_PERIOD | SAMPLE_PERIOD,
	/* At the end of other records, these words are the last. */
	FROM_ID = SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_IDENTIFIER,
	FROM_TIME = SAMPLE_TIME | FROM_ID,
	FROM_TID = SAMPLE_TID | FROM_TIME,
};

enum {
	READ_TIMES = 1 << 0 | 1 << 1,
	READ_ID = 1 << 2,
	READ_GROUP = 1 << 3,
	READ_LOST = 1 << 4,
};

#define SOFTWARE_BPF_OUTPUT 10
#define BRANCH_CALL_STACK (1 << 11)

/* The bytes taken by one word for each bit. */
static size_t words(uint64_t bits)
{
	size_t size = 0;

	for (; bits; bits &= bits - 1)
		size += 8;
	return size;
}

static void name_from_config(struct buf *out, struct span attr)
{
	static const char *const hardware[] = {
		"cycles",   "instructions",  "cache-references", "cache-misses",
		"branches", "branch-misses", "bus-cycles",
	};
	static const char *const software[] = {
		"cpu-clock",	    "task-clock",     "page-faults",
		"context-switches", "cpu-migrations", "minor-faults",
		"major-faults",
	};
	uint32_t type = data_u32(attr, ATTR_TYPE);
	/* The high half of a hardware event's config chooses a kind of core. */
	uint32_t config = data_u32(attr, ATTR_CONFIG);

	if (type == TYPE_HARDWARE && config < COUNT_OF(hardware))
		buf_str(out, hardware[config]);
	else if (type == TYPE_SOFTWARE && config < COUNT_OF(software))
		buf_str(out, software[config]);
	else if (type == TYPE_TRACEPOINT)
		buf_printf(out, "tracepoint-%u", (unsigned)config);
	else
		buf_printf(out, "event-%u-%x", (unsigned)type,
			   (unsigned)config);
}

/*
 * perf writes the names last, so a recording that was cut short has none.
 * Events of one name are added up, so no two may get the same.
 */
static void guess_name(struct data_events *events, struct span attr,
		       struct buf *out)
{
	uint64_t flags = data_u64(attr, ATTR_FLAGS);
	uint32_t known = events->guessed.count;

	name_from_config(out, attr);
	if (flags & (FLAG_NO_USER | FLAG_NO_KERNEL))
		buf_str(out, flags & FLAG_NO_KERNEL ? ":u" : ":k");
	if (strtab_intern(&events->guessed, buf_span(out)) == known)
		return;
	out->len = 0;
	name_from_config(out, attr);
	buf_printf(out, "/index=%zu/", events->len);
}

void events_add(struct data_events *events, struct span attr, struct span ids)
{
	struct data_event event = {
		.sample_type = data_u64(attr, ATTR_SAMPLE_TYPE),
		.read_format = data_u64(attr, ATTR_READ_FORMAT),
		.flags = data_u64(attr, ATTR_FLAGS),
		.period = data_u64(attr, ATTR_PERIOD),
	};

	if (event.flags & FLAG_FREQUENCY)
		event.period = 0;
	guess_name(events, attr, &event.name);
	for (size_t at = 0; at + 8 <= ids.len; at += 8)
		map64_set(&events->by_id, data_u64(ids, at),
			  (uint32_t)events->len);
	events->at = mem_grow(events->at, &events->cap, events->len + 1,
			      sizeof *events->at);
	events->at[events->len++] = event;
}

void events_deinit(struct data_events *events)
{
	for (size_t i = 0; i < events->len; i++)
		buf_deinit(&events->at[i].name);
	free(events->at);
	map64_deinit(&events->by_id);
	strtab_deinit(&events->guessed);
}

struct data_event *events_find(const struct data_events *events, uint64_t id)
{
	uint32_t index;

	return map64_get(&events->by_id, id, &index) ? &events->at[index]
						     : NULL;
}

void event_rename(struct data_event *event, struct span name)
{
	if (!name.len)
		return;
	event->name.len = 0;
	buf_add(&event->name, name);
}

bool event_omits_user_frames(const struct data_event *event)
{
	return event->sample_type & SAMPLE_CALLCHAIN &&
	       event->flags & FLAG_NO_USER_CHAIN;
}

bool event_has_times(const struct data_event *event)
{
	return event->sample_type & SAMPLE_TIME;
}

bool event_has_periods(const struct data_event *event)
{
	return event->period || event->sample_type & SAMPLE_PERIOD ||
	       (event->sample_type & SAMPLE_READ &&
		event->read_format & READ_ID);
}

bool event_is_inherited(const struct data_event *event)
{
	return event->flags & FLAG_INHERIT;
}

const char *attr_needs_perf(struct span attr)
{
	uint64_t sample_type = data_u64(attr, ATTR_SAMPLE_TYPE);

	if (sample_type & SAMPLE_STACK_USER)
		return "copies of the stack (--call-graph dwarf)";
	if (sample_type & SAMPLE_BRANCH_STACK &&
	    data_u64(attr, ATTR_BRANCH_TYPE) & BRANCH_CALL_STACK)
		return "branch records (--call-graph lbr)";
	if (sample_type & SAMPLE_AUX)
		return "an AUX trace";
	if (data_u32(attr, ATTR_TYPE) == TYPE_SOFTWARE &&
	    data_u64(attr, ATTR_CONFIG) == SOFTWARE_BPF_OUTPUT)
		return "the output of a BPF program (--off-cpu)";
	return NULL;
}

/* The last words of a record, one for each bit; 0 if it is too short. */
static uint64_t trailing_word(struct span record, uint64_t bits)
{
	size_t size = words(bits);

	return size + RECORD_HEADER_SIZE > record.len
		       ? 0
		       : data_u64(record, record.len - size);
}

static uint64_t sample_word(struct span record, uint64_t before)
{
	return data_u64(record, RECORD_HEADER_SIZE + words(before));
}

/* Finds a record's event. Its id is at the same place for all events. */
static const struct data_event *event_of(const struct data_events *events,
					 struct span record)
{
	uint64_t type, id = 0;
	bool sample = record_type(record) == RECORD_SAMPLE;

	if (events->len < 2)
		return events->at;
	type = events->at->sample_type;
	if (type & SAMPLE_IDENTIFIER)
		id = sample ? sample_word(record, 0)
			    : trailing_word(record, SAMPLE_IDENTIFIER);
	else if (type & SAMPLE_ID)
		id = sample ? sample_word(record, type & BEFORE_ID)
			    : trailing_word(record, type & FROM_ID);
	return id ? events_find(events, id) : events->at;
}

uint64_t events_record_time(const struct data_events *events,
			    struct span record)
{
	const struct data_event *event = event_of(events, record);

	if (!event || !(event->sample_type & SAMPLE_TIME))
		return 0;
	if (record_type(record) == RECORD_SAMPLE)
		return sample_word(record, event->sample_type & BEFORE_TIME);
	return event->flags & FLAG_SAMPLE_ID_ALL
		       ? trailing_word(record, event->sample_type & FROM_TIME)
		       : 0;
}

uint32_t events_record_tid(const struct data_events *events, struct span record)
{
	const struct data_event *event = event_of(events, record);

	if (!event || !(event->flags & FLAG_SAMPLE_ID_ALL))
		return 0;
	return trailing_word(record, event->sample_type & FROM_TID) >> 32;
}

/* A counter that is not in a group has its times between count and id. */
static size_t counter_size(uint64_t format)
{
	return 8 + words(format & (READ_ID | READ_LOST)) +
	       (format & READ_GROUP ? 0 : words(format & READ_TIMES));
}

static struct span take_counters(struct cursor *in, uint64_t format)
{
	uint64_t count = 1;

	if (format & READ_GROUP) {
		count = cursor_u64(in);
		cursor_bytes(in, words(format & READ_TIMES));
	}
	return cursor_array(in, count, counter_size(format));
}

bool sample_next_counter(const struct data_events *events,
			 struct data_sample *sample, uint64_t *id,
			 uint64_t *count)
{
	uint64_t format = events->at[sample->event].read_format;
	struct span counter = span_head(sample->counters, counter_size(format));

	if (!counter.len)
		return false;
	sample->counters = span_from(sample->counters, counter.len);
	*count = data_u64(counter, 0);
	*id = data_u64(counter, counter.len - 8 - words(format & READ_LOST));
	return true;
}

const char *sample_parse(const struct data_events *events, struct span record,
			 struct data_sample *sample)
{
	const struct data_event *event = event_of(events, record);
	struct cursor in = cursor_at(record, 0);
	struct span head;
	uint64_t type, task;

	if (!event)
		return "a sample belongs to no event";
	type = event->sample_type;
	head = cursor_bytes(&in,
			    RECORD_HEADER_SIZE + words(type & BEFORE_READ));
	if (in.failed)
		return "a sample is too short for its fields";
	task = type & SAMPLE_TID ? sample_word(head, type & BEFORE_TID)
				 : UINT64_MAX;
	*sample = (struct data_sample){
		.event = (uint32_t)(event - events->at),
		.pid = (uint32_t)task,
		.tid = (uint32_t)(task >> 32),
		.mode = record_mode(record),
		.has_ip = type & SAMPLE_IP,
		.ip = sample_word(head, type & SAMPLE_IDENTIFIER),
		.period = event->period ? event->period : 1,
	};
	if (type & SAMPLE_PERIOD)
		sample->period = data_u64(head, head.len - 8);
	if (type & SAMPLE_TIME)
		sample->time = sample_word(head, type & BEFORE_TIME);
	if (type & SAMPLE_READ)
		sample->counters = take_counters(&in, event->read_format);
	if (in.failed)
		return "a sample is too short for its counters";
	if (!(event->read_format & READ_ID))
		sample->counters.len = 0;
	if (type & SAMPLE_CALLCHAIN)
		sample->chain = cursor_array(&in, cursor_u64(&in), 8);
	return in.failed ? "a call chain is longer than its sample" : NULL;
}
