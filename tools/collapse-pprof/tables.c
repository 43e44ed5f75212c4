#include "tables.h"

#include "lib/codec/protobuf.h"
#include "lib/names/names.h"
#include "lib/profile/source.h"
#include "lib/profile/stack.h"

#include <inttypes.h>

/* Field numbers. The first field of a mapping, location or function is its id.
 */
enum {
	ID = 1,
	TYPE_NAME = 1,
	TYPE_UNIT = 2,
	MAPPING_START = 2,
	MAPPING_LIMIT = 3,
	MAPPING_OFFSET = 4,
	MAPPING_PATH = 5,
	MAPPING_BUILD_ID = 6,
	LOCATION_MAPPING = 2,
	LOCATION_ADDRESS = 3,
	LOCATION_LINE = 4,
	LINE_FUNCTION = 1,
	LINE_NUMBER = 2,
	FUNCTION_NAME = 2,
	FUNCTION_SYSTEM_NAME = 3,
	FUNCTION_FILE = 4,
	FIELDS = 7,
};

/* Marks a location of several frames; no frame's index has this bit. */
#define RUN UINT32_C(0x80000000)

bool tables_damaged(const struct tables *t, const char *part)
{
	return reader_fail(t->pprof->in, "profile.proto has a malformed %s",
			   part);
}

static bool missing(const struct tables *t, const char *part, uint64_t id)
{
	return reader_fail(t->pprof->in,
			   "profile.proto lacks %s %" PRIu64
			   "; it is cut short or damaged",
			   part, id);
}

static bool get_string(const struct tables *t, uint64_t index,
		       struct span *string)
{
	*string = index < t->strings.len ? t->strings.at[index] : SPAN("");
	return !index || index < t->strings.len || missing(t, "string", index);
}

static inline bool find(const struct table *table, uint64_t id, uint32_t *index)
{
	*index = (uint32_t)(id - 1);
	return id - 1 < table->in_order || map64_get(&table->ids, id, index);
}

static bool append(struct tables *t, struct table *table, struct span message)
{
	if (table->len == TABLES_MAX_ENTRIES)
		return reader_fail(t->pprof->in,
				   "a table of profile.proto passes the limit "
				   "of %d entries",
				   TABLES_MAX_ENTRIES);
	table->at = mem_grow(table->at, &table->cap, table->len + 1,
			     sizeof *table->at);
	table->at[table->len++] = message;
	return true;
}

static bool append_by_id(struct tables *t, struct table *table,
			 struct span message, const char *part)
{
	uint64_t fields[FIELDS];
	uint32_t index;

	if (!protobuf_numbers(message, fields, FIELDS))
		return tables_damaged(t, part);
	if (find(table, fields[ID], &index))
		return reader_fail(t->pprof->in,
				   "profile.proto defines %s %" PRIu64
				   " twice; if profiles were joined, name "
				   "each file",
				   part, fields[ID]);
	if (table->in_order == table->len && fields[ID] == table->len + 1)
		table->in_order++;
	else
		map64_set(&table->ids, fields[ID], (uint32_t)table->len);
	return append(t, table, message);
}

static bool index_field(struct tables *t, const struct protobuf_field *field)
{
	switch (field->number) {
	case PROTO_SAMPLE_TYPE:
		return append(t, &t->type_messages, field->bytes);
	case PROTO_MAPPING:
		return append_by_id(t, &t->mappings, field->bytes, "mapping");
	case PROTO_LOCATION:
		return append_by_id(t, &t->locations, field->bytes, "location");
	case PROTO_FUNCTION:
		return append_by_id(t, &t->functions, field->bytes, "function");
	case PROTO_STRING:
		return append(t, &t->strings, field->bytes);
	default:
		return true;
	}
}

static bool read_types(struct tables *t)
{
	t->type_count = t->type_messages.len;
	t->types = mem_alloc(t->type_count, sizeof *t->types);
	for (size_t i = 0; i < t->type_count; i++) {
		uint64_t fields[FIELDS];

		if (!protobuf_numbers(t->type_messages.at[i], fields, FIELDS))
			return tables_damaged(t, "sample type");
		if (!get_string(t, fields[TYPE_NAME], &t->types[i].name) ||
		    !get_string(t, fields[TYPE_UNIT], &t->types[i].unit))
			return false;
	}
	return true;
}

/* Some producers put an id of their own here, which no file's would match. */
static bool is_build_id(struct span id)
{
	for (size_t i = 0; i < id.len; i++)
		if (!char_is_digit(id.ptr[i]) &&
		    (id.ptr[i] < 'a' || id.ptr[i] > 'f'))
			return false;
	return true;
}

static bool read_mappings(struct tables *t)
{
	t->mapped = mem_alloc(t->mappings.len, sizeof *t->mapped);
	for (size_t i = 0; i < t->mappings.len; i++) {
		struct mapping *mapping = &t->mapped[i];
		uint64_t fields[FIELDS];

		protobuf_numbers(t->mappings.at[i], fields, FIELDS);
		mapping->start = fields[MAPPING_START];
		mapping->end = fields[MAPPING_LIMIT];
		mapping->offset = fields[MAPPING_OFFSET];
		if (!get_string(t, fields[MAPPING_PATH], &mapping->path) ||
		    !get_string(t, fields[MAPPING_BUILD_ID],
				&mapping->build_id))
			return false;
		if (!is_build_id(mapping->build_id))
			mapping->build_id.len = 0;
	}
	return true;
}

/* What the profile says of its recording. `period_type` is a ValueType. */
static bool read_facts(struct tables *t, struct span period_type,
		       const uint64_t *numbers)
{
	struct collapse *c = t->pprof->c;
	uint64_t fields[FIELDS], period = numbers[PROTO_PERIOD];
	struct span name, unit;

	if (!protobuf_numbers(period_type, fields, FIELDS))
		return tables_damaged(t, "period type");
	if (!get_string(t, fields[TYPE_NAME], &name) ||
	    !get_string(t, fields[TYPE_UNIT], &unit))
		return false;
	if ((int64_t)numbers[PROTO_DURATION] > 0)
		c->recording.length = numbers[PROTO_DURATION];
	if (span_is(unit, "nanoseconds") && (int64_t)period > 1) {
		c->recording.event = profile_string(&c->profile, name);
		c->recording.rate = 1e9 / (double)period;
	}
	return true;
}

bool tables_init(struct tables *t, struct pprof *pprof, struct span bytes)
{
	uint64_t fields[PROTO_DEFAULT_SAMPLE_TYPE + 1] = { 0 };
	struct span period_type = SPAN("");
	struct protobuf_field field;

	*t = (struct tables){ .pprof = pprof };
	while (protobuf_take_field(&bytes, &field)) {
		if (field.number < COUNT_OF(fields))
			fields[field.number] = field.value;
		if (field.number == PROTO_PERIOD_TYPE)
			period_type = field.bytes;
		if (field.type == PROTOBUF_BYTES && !index_field(t, &field))
			return false;
	}
	if (bytes.len)
		return reader_fail(pprof->in,
				   "not a pprof profile, or a profile.proto "
				   "that is cut short");
	if (!t->type_messages.len)
		return reader_fail(pprof->in,
				   "not a pprof profile, or a profile.proto "
				   "with no sample type");
	t->function_frames = mem_alloc(t->functions.len, sizeof(uint32_t));
	t->frames = mem_alloc(t->locations.len, sizeof *t->frames);
	for (size_t i = 0; i < t->locations.len; i++)
		t->frames[i] = PROFILE_NONE;
	return read_types(t) && read_mappings(t) &&
	       read_facts(t, period_type, fields) &&
	       get_string(t, fields[PROTO_DEFAULT_SAMPLE_TYPE],
			  &t->default_type) &&
	       get_string(t, fields[PROTO_DROP_FRAMES], &t->drop_frames) &&
	       get_string(t, fields[PROTO_KEEP_FRAMES], &t->keep_frames);
}

void tables_deinit(struct tables *t)
{
	struct table *all[] = { &t->type_messages, &t->mappings, &t->locations,
				&t->functions, &t->strings };

	for (size_t i = 0; i < COUNT_OF(all); i++) {
		free(all[i]->at);
		map64_deinit(&all[i]->ids);
	}
	free(t->types);
	free(t->mapped);
	free(t->frames);
	free(t->function_frames);
	ids_deinit(&t->runs);
}

/* PROFILE_NONE for a function that has no name. */
static bool function_frame(struct tables *t, uint32_t index, uint32_t *frame)
{
	uint64_t fields[FIELDS];
	struct span name;

	if (!t->function_frames[index]) {
		protobuf_numbers(t->functions.at[index], fields, FIELDS);
		if (!get_string(t, fields[FUNCTION_NAME], &name) ||
		    (!name.len &&
		     !get_string(t, fields[FUNCTION_SYSTEM_NAME], &name)))
			return false;
		if (name.len)
			t->function_frames[index] =
				collapse_symbol(t->pprof->c, name) + 1;
	}
	*frame = t->function_frames[index] - 1;
	return true;
}

/* Gives a function's frame its line, if the profile names its file. */
static bool locate_line(struct tables *t, uint32_t function, uint64_t line,
			struct mapping *mapping, uint32_t *frame)
{
	struct collapse *c = t->pprof->c;
	uint64_t fields[FIELDS];
	struct span file;

	protobuf_numbers(t->functions.at[function], fields, FIELDS);
	if (!get_string(t, fields[FUNCTION_FILE], &file))
		return false;
	if (!file.len)
		return true;
	/* This makes the mapping's module. */
	if (mapping && !mapping->module)
		mapping_locate(c, *frame, mapping, mapping->start);
	*frame = profile_at_line(&c->profile, *frame,
				 mapping ? mapping->module : 0, file,
				 line <= UINT32_MAX ? (uint32_t)line : 0);
	return true;
}

/* Adds the frame of a Line, unless its function has no name. */
static bool add_line(struct tables *t, struct span line,
		     struct mapping *mapping)
{
	uint64_t fields[FIELDS];
	uint32_t index, frame;

	if (!protobuf_numbers(line, fields, FIELDS))
		return tables_damaged(t, "line");
	if (!find(&t->functions, fields[LINE_FUNCTION], &index))
		return !fields[LINE_FUNCTION] ||
		       missing(t, "function", fields[LINE_FUNCTION]);
	if (!function_frame(t, index, &frame))
		return false;
	if (frame == PROFILE_NONE)
		return true;
	if (!t->pprof->addresses && collapse_locations(t->pprof->c, false) &&
	    !locate_line(t, index, fields[LINE_NUMBER], mapping, &frame))
		return false;
	ids_push(&t->runs, frame);
	return true;
}

static uint32_t marked_inlined(struct profile *profile, uint32_t frame)
{
	struct frame old = profile->frames[frame];
	struct buf name = { 0 };

	buf_add(&name, name_unmarked(profile_name(profile, frame)));
	buf_str(&name, "_[i]");
	frame = profile_frame(profile, buf_span(&name));
	buf_deinit(&name);
	return profile_locate(profile, frame, old.module, old.address);
}

/* Adds a location's frames. Its address already points into the call. */
static bool add_run(struct tables *t, struct span location, uint32_t *frames)
{
	struct pprof *pprof = t->pprof;
	struct mapping *mapping = NULL;
	struct protobuf_field field;
	uint64_t fields[FIELDS], address;
	size_t first = t->runs.len;
	uint32_t index;
	bool named;

	protobuf_numbers(location, fields, FIELDS);
	address = fields[LOCATION_ADDRESS];
	if (find(&t->mappings, fields[LOCATION_MAPPING], &index) &&
	    address >= t->mapped[index].start && address < t->mapped[index].end)
		mapping = &t->mapped[index];
	while (protobuf_take_field(&location, &field))
		if (field.number == LOCATION_LINE &&
		    !add_line(t, field.bytes, mapping))
			return false;
	for (size_t i = first; pprof->mark_inlined && i + 1 < t->runs.len; i++)
		t->runs.at[i] =
			marked_inlined(&pprof->c->profile, t->runs.at[i]);
	named = t->runs.len > first;
	if (!named)
		ids_push(&t->runs, mapping_unnamed(pprof->c, mapping, address));
	if (address && pprof->addresses && collapse_locations(pprof->c, true)) {
		t->runs.at[first] = t->runs.at[t->runs.len - 1];
		t->runs.len = first + 1;
	}
	/* symbolize would repeat the inlined calls for each located frame. */
	if (address && t->runs.len == first + 1 &&
	    !pprof->c->profile.frames[t->runs.at[first]].module &&
	    collapse_locations(pprof->c, !named || pprof->addresses))
		t->runs.at[first] = mapping_locate(pprof->c, t->runs.at[first],
						   mapping, address);
	if (t->runs.len == first + 1) {
		*frames = t->runs.at[--t->runs.len];
	} else {
		*frames = RUN | (uint32_t)first;
		ids_push(&t->runs, PROFILE_NONE);
	}
	return true;
}

static bool push_run(struct tables *t, struct ids *stack, uint32_t index)
{
	uint32_t *frames = &t->frames[index];

	if (*frames == PROFILE_NONE &&
	    !add_run(t, t->locations.at[index], frames))
		return false;
	if (!(*frames & RUN))
		return stack_push(t->pprof->in, stack, *frames);
	for (const uint32_t *frame = &t->runs.at[*frames & ~RUN];
	     *frame != PROFILE_NONE; frame++)
		if (!stack_push(t->pprof->in, stack, *frame))
			return false;
	return true;
}

bool tables_push(struct tables *t, struct ids *stack, struct span list)
{
	uint64_t id;
	uint32_t index;

	while (protobuf_take_varint(&list, &id)) {
		if (!find(&t->locations, id, &index))
			return missing(t, "location", id);
		if (!(t->frames[index] & RUN ? push_run(t, stack, index)
					     : stack_push(t->pprof->in, stack,
							  t->frames[index])))
			return false;
	}
	return !list.len || tables_damaged(t, "sample");
}
