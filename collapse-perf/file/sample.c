/* The fields of samples, and those that end the kernel's other records. */
#include "attr.h"

/* The bytes taken by one word for each bit. */
static size_t words(uint64_t bits)
{
	size_t size = 0;

	for (; bits; bits &= bits - 1)
		size += 8;
	return size;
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

static uint8_t field_at(uint64_t type, uint64_t field, uint64_t before)
{
	return type & field
		       ? (uint8_t)(RECORD_HEADER_SIZE + words(type & before))
		       : 0;
}

struct sample_layout sample_layout(uint64_t type)
{
	return (struct sample_layout){
		.ip_at = field_at(type, SAMPLE_IP, SAMPLE_IDENTIFIER),
		.task_at = field_at(type, SAMPLE_TID, BEFORE_TID),
		.time_at = field_at(type, SAMPLE_TIME, BEFORE_TIME),
		.period_at = field_at(type, SAMPLE_PERIOD, BEFORE_PERIOD),
		.end = (uint8_t)(RECORD_HEADER_SIZE +
				 words(type & BEFORE_READ)),
	};
}

/* The id is at the same place for all events. */
const struct data_event *events_by_record_id(const struct data_events *events,
					     struct span record)
{
	uint64_t type = events->at->sample_type, id = 0;
	bool sample = record_type(record) == RECORD_SAMPLE;

	if (type & SAMPLE_IDENTIFIER)
		id = sample ? sample_word(record, 0)
			    : trailing_word(record, SAMPLE_IDENTIFIER);
	else if (type & SAMPLE_ID)
		id = sample ? sample_word(record, type & BEFORE_ID)
			    : trailing_word(record, type & FROM_ID);
	return id ? events_find(events, id) : events->at;
}

uint64_t event_trailing_time(const struct data_event *event, struct span record)
{
	return event->flags & FLAG_SAMPLE_ID_ALL
		       ? trailing_word(record, event->sample_type & FROM_TIME)
		       : 0;
}

uint64_t events_record_task(const struct data_events *events,
			    struct span record)
{
	const struct data_event *event = events_of_record(events, record);

	if (!event || !(event->flags & FLAG_SAMPLE_ID_ALL))
		return 0;
	return trailing_word(record, event->sample_type & FROM_TID);
}

/* A counter that is not in a group has its times between count and id. */
static size_t counter_size(uint64_t format)
{
	return 8 + words(format & (READ_ID | READ_LOST)) +
	       (format & READ_GROUP ? 0 : words(format & READ_TIMES));
}

static NOT_INLINED struct span take_counters(struct cursor *in, uint64_t format)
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

static void skip_branches(struct cursor *in, uint64_t kinds)
{
	uint64_t count = cursor_u64(in);

	cursor_bytes(in, words(kinds & BRANCH_HW_INDEX));
	cursor_array(in, count, 24 + words(kinds & BRANCH_COUNTERS));
}

/* The fields from the end of the chain to the end of the stack's copy. */
static NOT_INLINED const char *take_copy(struct cursor *in,
					 const struct data_event *event,
					 struct span record,
					 struct data_sample *sample)
{
	uint64_t size, trimmed = record_size(record) - record.len;

	sample->middle_at = (uint16_t)(record.len - in->rest.len);
	if (event->sample_type & SAMPLE_RAW)
		cursor_bytes(in, cursor_u32(in));
	if (event->sample_type & SAMPLE_BRANCH_STACK)
		skip_branches(
			in, data_u64(buf_span(&event->attr), ATTR_BRANCH_TYPE));
	sample->registers_at = (uint16_t)(record.len - in->rest.len);
	sample->abi = cursor_u64(in);
	sample->registers = cursor_bytes(
		in, sample->abi ? words(event->user_registers) : 0);
	size = cursor_u64(in);
	sample->stack_room = (size_t)size;
	sample->stack = cursor_bytes(in, size - trimmed);
	if (size)
		size = cursor_u64(in);
	sample->tail_at = record.len - in->rest.len;
	if (in->failed || size > sample->stack.len)
		return "a copy of the stack is longer than its sample";
	sample->stack.len = (size_t)size;
	return NULL;
}

/* The fields after the fixed ones. */
static const char *take_rest(const struct data_event *event, struct span record,
			     struct data_sample *sample)
{
	struct cursor in = cursor_at(record, event->layout.end);

	if (event->sample_type & SAMPLE_READ)
		sample->counters = take_counters(&in, event->read_format);
	if (in.failed)
		return "a sample is too short for its counters";
	if (!(event->read_format & READ_ID))
		sample->counters.len = 0;
	sample->chain_at = (uint16_t)(record.len - in.rest.len);
	if (event->sample_type & SAMPLE_CALLCHAIN)
		sample->chain = cursor_array(&in, cursor_u64(&in), 8);
	if (in.failed)
		return "a call chain is longer than its sample";
	return event_has_copies(event) ? take_copy(&in, event, record, sample)
				       : NULL;
}

static inline uint64_t field(struct span record, size_t at, uint64_t absent)
{
	return at ? data_u64((struct span){ record.ptr + at, 8 }, 0) : absent;
}

const char *sample_parse(const struct data_events *events, struct span record,
			 struct data_sample *sample)
{
	const struct data_event *event = events_of_record(events, record);
	const struct sample_layout *layout;
	uint64_t task;

	if (!event)
		return "a sample belongs to no event";
	layout = &event->layout;
	if (record.len < layout->end)
		return "a sample is too short for its fields";
	task = field(record, layout->task_at, UINT64_MAX);
	/* For a literal, gcc would first clear it with a slow "rep stos". */
	sample->chain = SPAN("");
	sample->counters = SPAN("");
	sample->registers = SPAN("");
	sample->stack = SPAN("");
	sample->abi = sample->stack_room = sample->tail_at = 0;
	sample->middle_at = sample->registers_at = 0;
	sample->event = (uint32_t)(event - events->at);
	sample->pid = (uint32_t)task;
	sample->tid = (uint32_t)(task >> 32);
	sample->mode = record_mode(record);
	sample->has_ip = layout->ip_at;
	sample->ip = field(record, layout->ip_at, 0);
	sample->time = field(record, layout->time_at, 0);
	sample->period = field(record, layout->period_at,
			       event->period ? event->period : 1);
	return take_rest(event, record, sample);
}
