#include "attr.h"

#include "lib/base/mem.h"

/* How far apart two partners may stand in the list of events. */
#define PARTNER_DISTANCE 64
#define CLOCK_MONOTONIC_ID 1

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

static bool is_same_counter(const struct data_event *a,
			    const struct data_event *b)
{
	struct span x = buf_span(&a->attr), y = buf_span(&b->attr);

	return data_u32(x, ATTR_TYPE) == data_u32(y, ATTR_TYPE) &&
	       data_u64(x, ATTR_CONFIG) == data_u64(y, ATTR_CONFIG) &&
	       data_u64(x, ATTR_CONFIG1) == data_u64(y, ATTR_CONFIG1) &&
	       data_u64(x, ATTR_PERIOD) == data_u64(y, ATTR_PERIOD) &&
	       !((a->flags ^ b->flags) &
		 (FLAG_NO_USER | FLAG_NO_KERNEL | FLAG_FREQUENCY));
}

/* Without unwind tables, it is the chains that are counted. */
static void find_partner(struct data_events *events, uint32_t last)
{
	struct data_event *added = &events->at[last];

	added->partner = last;
	for (uint32_t i = last; i-- && last - i <= PARTNER_DISTANCE;) {
		struct data_event *other = &events->at[i];
		struct data_event *copies =
			event_has_copies(added) ? added : other;
		struct data_event *chains = copies == added ? other : added;

		if (other->partner != i || !event_has_copies(copies) ||
		    !attr_has_user_chains(buf_span(&chains->attr)) ||
		    !is_same_counter(added, other))
			continue;
		added->partner = i;
		other->partner = last;
		(cfi_has_tables() ? chains : copies)->helper = true;
		return;
	}
}

void events_add(struct data_events *events, struct span attr, struct span ids)
{
	struct data_event event = {
		.sample_type = data_u64(attr, ATTR_SAMPLE_TYPE),
		.read_format = data_u64(attr, ATTR_READ_FORMAT),
		.flags = data_u64(attr, ATTR_FLAGS),
		.period = data_u64(attr, ATTR_PERIOD),
		.user_registers = data_u64(attr, ATTR_USER_REGISTERS),
	};

	event.layout = sample_layout(event.sample_type);
	event.copies = (event.sample_type & SAMPLE_COPIES) == SAMPLE_COPIES;
	if (event.flags & FLAG_FREQUENCY) {
		event.frequency = event.period;
		event.period = 0;
	}
	guess_name(events, attr, &event.name);
	buf_add(&event.attr, attr);
	buf_add(&event.ids, span_head(ids, ids.len / 8 * 8));
	for (size_t at = 0; at + 8 <= ids.len; at += 8)
		map64_set(&events->by_id, data_u64(ids, at),
			  (uint32_t)events->len);
	events->at = mem_grow(events->at, &events->cap, events->len + 1,
			      sizeof *events->at);
	events->at[events->len] = event;
	find_partner(events, (uint32_t)events->len++);
}

void events_deinit(struct data_events *events)
{
	for (size_t i = 0; i < events->len; i++) {
		buf_deinit(&events->at[i].name);
		buf_deinit(&events->at[i].attr);
		buf_deinit(&events->at[i].ids);
	}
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

/* "cpu-clock/call-graph=dwarf,stack-size=8192/u" becomes "cpu-clock:u". */
void event_add_short_name(const struct data_event *event, struct buf *out)
{
	struct span rest = buf_span(&event->name), base, terms, term;
	size_t kept = 0;

	if (!span_has(rest, "call-graph=") ||
	    !span_take_until(&rest, '/', &base) ||
	    !span_take_until(&rest, '/', &terms)) {
		buf_add(out, buf_span(&event->name));
		return;
	}
	buf_add(out, base);
	while (span_take_until(&terms, ',', &term)) {
		if (span_starts(term, "call-graph=") ||
		    span_starts(term, "stack-size="))
			continue;
		buf_char(out, kept++ ? ',' : '/');
		buf_add(out, term);
	}
	if (kept || rest.len)
		buf_char(out, kept ? '/' : ':');
	buf_add(out, rest);
}

bool event_omits_user_frames(const struct data_event *event)
{
	return event->sample_type & SAMPLE_CALLCHAIN &&
	       event->flags & FLAG_NO_USER_CHAIN && !event_has_copies(event);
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

static bool is_software(const struct data_event *event, uint64_t config)
{
	return data_u32(buf_span(&event->attr), ATTR_TYPE) == TYPE_SOFTWARE &&
	       data_u64(buf_span(&event->attr), ATTR_CONFIG) == config;
}

bool event_is_clock(const struct data_event *event)
{
	return is_software(event, 0) || is_software(event, SOFTWARE_TASK_CLOCK);
}

bool event_is_switch(const struct data_event *event)
{
	return is_software(event, SOFTWARE_SWITCHES) ||
	       span_starts(buf_span(&event->name), "sched:sched_switch");
}

bool event_reports_switches(const struct data_event *event)
{
	return event->flags & FLAG_SWITCHES;
}

bool event_has_monotonic_times(const struct data_event *event)
{
	return event->flags & FLAG_OWN_CLOCK &&
	       data_u32(buf_span(&event->attr), ATTR_CLOCK) ==
		       CLOCK_MONOTONIC_ID;
}

void event_add_unwound_attr(const struct data_event *event, struct buf *out)
{
	char *attr;

	buf_add(out, buf_span(&event->attr));
	attr = out->ptr + out->len - event->attr.len;
	if (!event_has_copies(event))
		return;
	data_put(attr + ATTR_SAMPLE_TYPE,
		 (event->sample_type & ~(uint64_t)SAMPLE_COPIES) |
			 SAMPLE_CALLCHAIN,
		 8);
	data_put(attr + ATTR_FLAGS,
		 event->flags & ~(uint64_t)FLAG_NO_USER_CHAIN, 8);
	if (event->attr.len >= ATTR_CLOCK)
		memset(attr + ATTR_USER_REGISTERS, 0,
		       ATTR_CLOCK - ATTR_USER_REGISTERS);
}

/* x86 has sp and ip, but never the four data segments; arm64 has 33, and vg. */
bool registers_machine(uint64_t user_registers, enum cfi_machine *machine)
{
	*machine = CFI_ARM64;
	if ((user_registers & ~((uint64_t)1 << 46)) == 0x1ffffffff)
		return true;
	*machine = CFI_X86_64;
	return (user_registers & ~(uint64_t)0xff0e7f) == 0x180;
}

bool attr_has_copies(struct span attr)
{
	return (data_u64(attr, ATTR_SAMPLE_TYPE) & SAMPLE_COPIES) ==
	       SAMPLE_COPIES;
}

bool attr_has_user_chains(struct span attr)
{
	return data_u64(attr, ATTR_SAMPLE_TYPE) & SAMPLE_CALLCHAIN &&
	       !(data_u64(attr, ATTR_FLAGS) & FLAG_NO_USER_CHAIN) &&
	       !attr_has_copies(attr);
}

const char *attr_needs_perf(struct span attr)
{
	uint64_t sample_type = data_u64(attr, ATTR_SAMPLE_TYPE);
	enum cfi_machine machine;

	if (sample_type & SAMPLE_STACK_USER &&
	    !(attr_has_copies(attr) &&
	      registers_machine(data_u64(attr, ATTR_USER_REGISTERS), &machine)))
		return "copies of the stack (--call-graph dwarf) from a "
		       "processor other than x86 or arm64";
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
