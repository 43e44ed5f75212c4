/* Chooses the events that count, and weighs them. */
#include "stacks.h"

enum idleness {
	IDLE_NEVER,
	IDLE_ALWAYS,
	IDLE_IF_SLEEPING, /* async-profiler marks them so in wall mode */
	IDLE_IF_NO_LOCK,  /* a pool's idle threads park too */
};

/*
 * A JVM can report one thing through several events, and Datadog's files join
 * its own sampler's chunks to the JDK's of the same time. So only one rank is
 * counted: the lowest in the first chunk that has any.
 */
static const struct kind {
	const char *weight, *event;
	const char *amount; /* the field that weighs it; without it, 1 */
	const char *class;
	unsigned rank;
	enum idleness idle;
} kinds[] = {
	{ "samples", "jdk.ExecutionSample", "", "", 0, IDLE_IF_SLEEPING },
	{ "samples", "datadog.ExecutionSample", "weight", "", 1, IDLE_NEVER },
	{ "samples", "jdk.CPUTimeSample", "", "", 2, IDLE_NEVER },
	{ "samples", "jdk.NativeMethodSample", "", "", 0, IDLE_ALWAYS },
	{ "alloc", "jdk.ObjectAllocationInNewTLAB", "tlabSize", "objectClass",
	  0, IDLE_NEVER },
	{ "alloc", "jdk.ObjectAllocationOutsideTLAB", "allocationSize",
	  "objectClass", 0, IDLE_NEVER },
	{ "alloc", "jdk.ObjectAllocationSample", "weight", "objectClass", 1,
	  IDLE_NEVER },
	{ "wall", "profiler.WallClockSample", "samples", "", 0, IDLE_NEVER },
	{ "lock", "jdk.JavaMonitorEnter", "duration", "monitorClass", 0,
	  IDLE_NEVER },
	{ "lock", "jdk.ThreadPark", "duration", "parkedClass", 0,
	  IDLE_IF_NO_LOCK },
	{ "lock", "jdk.JavaMonitorWait", "duration", "monitorClass", 0,
	  IDLE_ALWAYS },
};

enum role {
	ROLE_TIME,
	ROLE_THREAD,
	ROLE_STACK,
	ROLE_STATE,
	ROLE_AMOUNT,
	ROLE_CLASS,
	ROLE_COUNT
};

/* Where a chunk's metadata puts the fields of one kind. */
struct layout {
	const struct kind *kind;
	uint32_t type, fields[ROLE_COUNT];
	uint32_t field_count; /* up to the last that is needed */
};

struct events {
	struct stacks stacks;
	struct layout layouts[COUNT_OF(kinds)];
	struct layout **by_type;
	struct map64 sleeping; /* by a state's offset: 1 or 0 */
};

static void lay_out(struct layout *layout, const struct chunk *chunk)
{
	const char *names[ROLE_COUNT] = {
		"startTime", "sampledThread",	   "stackTrace",
		"state",     layout->kind->amount, layout->kind->class,
	};

	if (chunk_field(chunk, layout->type, names[ROLE_THREAD]) == CHUNK_NONE)
		names[ROLE_THREAD] = "eventThread";
	for (size_t role = 0; role < ROLE_COUNT; role++) {
		uint32_t field = chunk_field(chunk, layout->type, names[role]);

		layout->fields[role] = field;
		if (field != CHUNK_NONE && field >= layout->field_count)
			layout->field_count = field + 1;
	}
}

static void read_values(struct chunk *chunk, const struct layout *layout,
			uint32_t at, struct value values[ROLE_COUNT])
{
	uint32_t first = chunk->types[layout->type].first_field;

	for (size_t role = 0; role < ROLE_COUNT; role++)
		values[role] = (struct value){ CHUNK_NONE, 0 };
	for (uint32_t i = 0; i < layout->field_count; i++) {
		struct value value =
			value_take(chunk, &at, &chunk->fields[first + i]);

		for (size_t role = 0; role < ROLE_COUNT; role++)
			if (layout->fields[role] == i)
				values[role] = value;
	}
}

static bool is_sleeping(struct events *e, struct value state)
{
	struct buf name = { 0 };
	uint32_t sleeping;

	if (map64_get(&e->sleeping, state.at, &sleeping))
		return sleeping;
	value_text(e->stacks.chunk, state, &name);
	sleeping = span_is(buf_span(&name), "STATE_SLEEPING");
	map64_set(&e->sleeping, state.at, sleeping);
	buf_deinit(&name);
	return sleeping;
}

static bool is_lock(struct events *e, struct value class)
{
	uint32_t frame = stacks_class(&e->stacks, class);
	struct span name = profile_name(&e->stacks.jfr->c->profile, frame);

	return span_take(&name, "java.util.concurrent.") &&
	       (span_starts(name, "locks.Reentrant") ||
		span_starts(name, "locks.StampedLock") ||
		span_starts(name, "Semaphore"));
}

static bool is_idle(struct events *e, const struct kind *kind,
		    const struct value values[ROLE_COUNT])
{
	if (kind->idle == IDLE_IF_SLEEPING)
		return is_sleeping(e, values[ROLE_STATE]);
	if (kind->idle == IDLE_IF_NO_LOCK)
		return !is_lock(e, values[ROLE_CLASS]);
	return kind->idle == IDLE_ALWAYS;
}

static uint64_t weigh(struct chunk *chunk, const struct kind *kind,
		      struct value amount)
{
	uint64_t weight =
		amount.type == CHUNK_NONE ? 1 : value_number(chunk, amount);

	/* A long is signed, and a clock may step back. */
	if (weight > INT64_MAX)
		return 0;
	return !strcmp(kind->amount, "duration")
		       ? chunk_nanoseconds(chunk, weight)
		       : weight;
}

static void add_event(struct events *e, const struct layout *layout,
		      uint32_t at)
{
	struct jfr *jfr = e->stacks.jfr;
	struct chunk *chunk = e->stacks.chunk;
	struct collapse *c = jfr->c;
	struct value values[ROLE_COUNT];
	uint64_t time = 0;
	uint32_t node;
	bool truncated;

	read_values(chunk, layout, at, values);
	jfr->events++;
	if (!c->idle && is_idle(e, layout->kind, values)) {
		collapse_leave_out(c, COLLAPSE_IDLE, 1);
		return;
	}
	node = stacks_node(&e->stacks, values[ROLE_THREAD], values[ROLE_STACK],
			   &truncated);
	jfr->stacks++;
	jfr->truncated += truncated;
	if (jfr->options->classes && values[ROLE_CLASS].type != CHUNK_NONE)
		node = profile_child(
			&c->profile, node,
			stacks_class(&e->stacks, values[ROLE_CLASS]));
	if (collapse_needs_times(c))
		time = chunk_time(chunk,
				  value_number(chunk, values[ROLE_TIME]));
	collapse_add_clocked(
		c, node, weigh(chunk, layout->kind, values[ROLE_AMOUNT]), time);
}

/* Takes events up to the next one of a known kind. NULL at the end. */
static const struct layout *next_event(struct events *e, uint32_t *at,
				       uint32_t *fields)
{
	struct chunk *chunk = e->stacks.chunk;
	uint32_t type;
	uint64_t id;

	while (!chunk->in->failed && chunk_event(chunk, at, &id, fields))
		if (id > 1 && map64_get(&chunk->type_ids, id, &type) &&
		    e->by_type[type])
			return e->by_type[type];
	return NULL;
}

/* Finds the rank that counts, and forgets the kinds of other weights. */
static void choose_rank(struct events *e, const bool seen[COUNT_OF(kinds)])
{
	struct jfr *jfr = e->stacks.jfr;
	bool chosen = jfr->rank != UINT32_MAX;

	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		if (!seen[i])
			continue;
		if (strcmp(kinds[i].weight, jfr->weight) != 0) {
			e->by_type[e->layouts[i].type] = NULL;
			if (!jfr->other_weight && kinds[i].idle != IDLE_ALWAYS)
				jfr->other_weight = kinds[i].weight;
		} else if (!chosen && kinds[i].rank < jfr->rank &&
			   kinds[i].idle != IDLE_ALWAYS) {
			jfr->rank = kinds[i].rank;
			jfr->c->recording.event = kinds[i].event;
		}
	}
}

/* A first pass, for the kinds of event that there are and for the facts. */
static void survey(struct events *e)
{
	struct jfr *jfr = e->stacks.jfr;
	struct chunk *chunk = e->stacks.chunk;
	uint32_t setting = chunk_type(chunk, "jdk.ActiveSetting");
	uint32_t shutdown = chunk_type(chunk, "jdk.Shutdown");
	uint32_t at = CHUNK_HEADER, fields, type;
	bool seen[COUNT_OF(kinds)] = { false };
	struct ids settings = { 0 };
	uint64_t id;

	while (!chunk->in->failed && chunk_event(chunk, &at, &id, &fields)) {
		if (id < 2 || !map64_get(&chunk->type_ids, id, &type))
			continue;
		if (e->by_type[type])
			seen[e->by_type[type] - e->layouts] = true;
		if (type == setting)
			ids_push(&settings, fields);
		jfr->saw_exit |= type == shutdown;
	}
	choose_rank(e, seen);
	for (size_t i = 0; i < settings.len; i++)
		facts_add_setting(jfr, chunk,
				  (struct value){ setting, settings.at[i] });
	facts_add_chunk(jfr, chunk);
	ids_deinit(&settings);
}

void events_collapse(struct jfr *jfr, struct chunk *chunk)
{
	struct events e = { .stacks = { .jfr = jfr, .chunk = chunk } };
	const struct layout *layout;

	e.by_type = mem_alloc((size_t)chunk->type_count + 1,
			      sizeof(struct layout *));
	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		e.layouts[i].kind = &kinds[i];
		e.layouts[i].type = chunk_type(chunk, kinds[i].event);
		if (e.layouts[i].type == CHUNK_NONE)
			continue;
		lay_out(&e.layouts[i], chunk);
		e.by_type[e.layouts[i].type] = &e.layouts[i];
	}
	survey(&e);
	for (uint32_t at = CHUNK_HEADER, fields;
	     (layout = next_event(&e, &at, &fields));)
		if (layout->kind->rank == jfr->rank ||
		    layout->kind->idle == IDLE_ALWAYS)
			add_event(&e, layout, fields);
		else
			collapse_leave_out(jfr->c,
					   "of a second kind of event, which "
					   "covers the same work",
					   1);
	stacks_deinit(&e.stacks);
	map64_deinit(&e.sleeping);
	free(e.by_type);
}
