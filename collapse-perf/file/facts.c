/* Build ids, event names and the kernel's release, from either form. */
#include "file.h"

#include "lib/base/mem.h"

/*
 * The features that stay true of a saved recording: tracing data, the host, its
 * kernel, processors and memory, perf's version and command, PMUs and clocks.
 */
#define FEATURES_REPEATED (0xffa | 1 << 16 | 1 << 23 | 1 << FEATURE_CLOCK_DATA)
#define MISC_BUILD_ID_SIZE 0x8000
#define UPDATE_NAME 2

void facts_deinit(struct data_facts *facts)
{
	events_deinit(&facts->events);
	buf_deinit(&facts->release);
	for (size_t i = 0; i < FEATURES_KEPT; i++)
		buf_deinit(&facts->features[i]);
	strtab_deinit(&facts->paths);
	strtab_deinit(&facts->ids);
	free(facts->id_of);
}

const char *facts_build_id(const struct data_facts *facts, struct span path)
{
	uint32_t index;

	if (!strtab_find(&facts->paths, path, &index))
		return "";
	return strtab_get(&facts->ids, facts->id_of[index]).ptr;
}

/* header, pid @8, id @12, the id's length @32, path @36 */
static const char *add_build_id(struct data_facts *facts, struct span entry)
{
	size_t len = BUILD_ID_MAX;
	struct buf hex = { 0 };
	struct span path;
	uint32_t known = facts->paths.count, index, id;

	if (!data_string(entry, 36, &path))
		return "a build id has no path";
	if (record_misc(entry) & MISC_BUILD_ID_SIZE)
		len = (unsigned char)entry.ptr[32];
	if (len > BUILD_ID_MAX)
		return "a build id is too long";
	if (facts->keeps_features)
		buf_add(&facts->features[FEATURE_BUILD_ID], entry);
	/* A guest's files are not the host's, whose pid is -1. */
	if (record_mode(entry) == MODE_OTHER &&
	    data_u32(entry, 8) != UINT32_MAX)
		return NULL;
	buf_hex_bytes(&hex, span_head(span_from(entry, 12), len));
	index = strtab_intern(&facts->paths, path);
	facts->id_of = mem_grow(facts->id_of, &facts->id_cap, (size_t)index + 1,
				sizeof *facts->id_of);
	id = strtab_intern(&facts->ids, buf_span(&hex));
	/* Containers give one path to different files; neither id is safe. */
	if (index < known && facts->id_of[index] != id)
		id = strtab_intern(&facts->ids, SPAN(""));
	facts->id_of[index] = id;
	buf_deinit(&hex);
	return NULL;
}

static const char *add_build_ids(struct data_facts *facts, struct cursor in)
{
	const char *problem = NULL;

	while (in.rest.len && !problem) {
		struct span entry = cursor_bytes(&in, record_size(in.rest));

		problem = in.failed
				  ? "a build id runs past the end of its table"
				  : add_build_id(facts, entry);
	}
	return problem;
}

/* u32 length, then that many bytes, padded with NULs */
static struct span take_string(struct cursor *in)
{
	struct span string;

	if (!data_string(cursor_bytes(in, cursor_u32(in)), 0, &string))
		in->failed = true;
	return string;
}

/* u32 count, u32 attr size; for each event an attr, u32 id count, name, ids */
static bool add_event_names(struct data_events *events, struct cursor in)
{
	uint32_t count = cursor_u32(&in);
	uint32_t attr_size = cursor_u32(&in);

	for (uint32_t i = 0; i < count && !in.failed; i++) {
		struct data_event *event;
		struct span name, ids;
		uint32_t id_count;

		cursor_bytes(&in, attr_size);
		id_count = cursor_u32(&in);
		name = take_string(&in);
		ids = cursor_array(&in, id_count, 8);
		event = events_find(events, data_u64(ids, 0));
		if (!ids.len && i < events->len)
			event = &events->at[i];
		if (event)
			event_rename(event, name);
	}
	return !in.failed;
}

static bool is_kept(const struct data_facts *facts, uint64_t feature)
{
	return facts->keeps_features && feature < FEATURES_KEPT &&
	       FEATURES_REPEATED >> feature & 1;
}

bool facts_want_feature(const struct data_facts *facts, uint64_t feature)
{
	return feature == FEATURE_BUILD_ID || feature == FEATURE_RELEASE ||
	       feature == FEATURE_EVENT_NAMES ||
	       feature == FEATURE_CLOCK_DATA || is_kept(facts, feature);
}

const char *facts_add_feature(struct data_facts *facts, uint64_t feature,
			      struct span bytes)
{
	struct cursor in = cursor_at(bytes, 0);

	if (is_kept(facts, feature)) {
		facts->features[feature].len = 0;
		buf_add(&facts->features[feature], bytes);
	}
	/* u32 version, u32 clock, the time of day, and the clock's own time */
	if (feature == FEATURE_CLOCK_DATA)
		facts->started = data_u64(bytes, 16);
	if (feature == FEATURE_BUILD_ID)
		return add_build_ids(facts, in);
	if (feature == FEATURE_EVENT_NAMES &&
	    !add_event_names(&facts->events, in))
		return "the event names run past the end of their table";
	if (feature == FEATURE_RELEASE) {
		facts->release.len = 0;
		buf_add(&facts->release, take_string(&in));
	}
	return in.failed ? "the kernel's release has no end" : NULL;
}

/* An attr, which holds its own size @4, and then its ids. */
static const char *add_event(struct data_facts *facts, struct span body)
{
	struct span attr = bytes_slice(body, 0, data_u32(body, 4));

	if (attr.len < ATTR_MIN_SIZE)
		return "an event's description has an impossible size";
	events_add(&facts->events, attr, span_from(body, attr.len));
	return NULL;
}

/* u64 kind, u64 id, data */
static const char *update_event(struct data_facts *facts, struct span body)
{
	struct data_event *event =
		events_find(&facts->events, data_u64(body, 8));
	struct span name;

	if (!event || data_u64(body, 0) != UPDATE_NAME)
		return NULL;
	if (!data_string(body, 16, &name))
		return "an event's name has no end";
	event_rename(event, name);
	return NULL;
}

const char *facts_add_record(struct data_facts *facts, struct span record)
{
	struct span body = span_from(record, RECORD_HEADER_SIZE);

	switch (record_type(record)) {
	case RECORD_ATTR:
		return add_event(facts, body);
	case RECORD_BUILD_ID:
		return add_build_id(facts, record);
	case RECORD_EVENT_UPDATE:
		return update_event(facts, body);
	case RECORD_FEATURE:
		return facts_add_feature(facts, data_u64(body, 0),
					 span_from(body, 8));
	default:
		return NULL;
	}
}
