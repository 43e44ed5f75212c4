#include "parse.h"

#include "track.h"

#include "lib/profile/source.h"

#include <inttypes.h>

#define NO_START INT64_MAX

struct unit {
	const char *name;
	const char *kind; /* as --weight calls it */
	int power;	  /* of ten, in nanoseconds */
};

static const struct unit units[] = {
	{ "none", "samples", 0 },      { "bytes", "bytes", 0 },
	{ "nanoseconds", "time", 0 },  { "microseconds", "time", 3 },
	{ "milliseconds", "time", 6 }, { "seconds", "time", 9 },
};

/* A profile of the file. */
struct entry {
	const json_t *profile;
	const struct unit *unit;
	bool evented, wanted;
	int64_t start; /* in nanoseconds, if it counts time and is not empty */
};

struct parser {
	struct collapse *c;
	const struct speedscope_options *options;
	struct json_doc doc;
	struct ids frames;
	struct entry *entries;
	size_t count, cap;
	struct buf name;
};

static bool is_time(const struct unit *unit)
{
	return strcmp(unit->kind, "time") == 0;
}

/* {"name": "fib", "file": "demo.py", "line": 5} */
static bool add_frame(struct parser *p, const json_t *frame)
{
	struct span file = json_text(json_member(frame, "file"));
	json_int_t line = json_integer_value(json_member(frame, "line"));
	uint32_t made;

	if (!json_is_string(json_member(frame, "name")))
		return reader_fail(p->doc.in, "frame %" PRIu64 " has no name",
				   (uint64_t)p->frames.len);
	p->name.len = 0;
	buf_add(&p->name, json_text(json_member(frame, "name")));
	if (p->options->sources && file.len) {
		buf_str(&p->name, " (");
		buf_add(&p->name, file);
		if (line > 0)
			buf_printf(&p->name, ":%" PRIu64, (uint64_t)line);
		buf_char(&p->name, ')');
	}
	made = profile_frame(&p->c->profile, buf_span(&p->name));
	if (collapse_locations(p->c, false))
		made = profile_at_line(
			&p->c->profile, made, 0, file,
			line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0);
	ids_push(&p->frames, made);
	return true;
}

/* A sampled profile starts at its startValue, an evented one at its first
 * event. */
static bool find_start(struct parser *p, struct entry *entry)
{
	const json_t *value = json_member(entry->profile, "startValue");
	struct json_items events = { 0 };
	struct json_number number = { 0 };

	if (entry->evented) {
		json_items_init(&events, &p->doc,
				json_member(entry->profile, "events"),
				"\"events\" of a profile");
		if (!json_items_next(&events))
			return !p->doc.in->failed;
		value = json_member(events.item, "at");
	}
	json_number_of(value, &number);
	json_items_deinit(&events);
	return json_number_i64(number, entry->unit->power, &entry->start) ||
	       reader_fail(p->doc.in,
			   "profile %" PRIu64 ": its start is out of range",
			   (uint64_t)p->count);
}

static bool add_entry(struct parser *p, const json_t *profile)
{
	struct span type = json_text(json_member(profile, "type"));
	struct span unit = json_text(json_member(profile, "unit"));
	struct entry *entry;

	p->entries =
		mem_grow(p->entries, &p->cap, p->count + 1, sizeof *p->entries);
	entry = &p->entries[p->count++];
	*entry = (struct entry){ .profile = profile,
				 .evented = span_is(type, "evented"),
				 .start = NO_START };
	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (span_is(unit, units[i].name))
			entry->unit = &units[i];
	if (!entry->evented && !span_is(type, "sampled"))
		return reader_fail(p->doc.in,
				   "profile %" PRIu64
				   ": unknown type \"%.*s\"; "
				   "expected sampled or evented",
				   (uint64_t)p->count, SPAN_ARG(type));
	if (!entry->unit)
		return reader_fail(p->doc.in,
				   "profile %" PRIu64 ": unknown unit \"%.*s\"",
				   (uint64_t)p->count, SPAN_ARG(unit));
	return !is_time(entry->unit) || find_start(p, entry);
}

static bool read_each(struct parser *p, const json_t *array, const char *what,
		      bool (*add)(struct parser *p, const json_t *item))
{
	struct json_items items;

	json_items_init(&items, &p->doc, array, what);
	while (json_items_next(&items) && add(p, items.item))
		continue;
	json_items_deinit(&items);
	return !p->doc.in->failed;
}

static const char *default_kind(const struct parser *p)
{
	uint64_t active = (uint64_t)json_integer_value(
		json_member(p->doc.root, "activeProfileIndex"));

	if (p->options->profile)
		active = p->options->profile - 1;
	return p->entries[active < p->count ? active : 0].unit->kind;
}

static bool is_asked_for(const struct parser *p, size_t index)
{
	return !p->options->profile || p->options->profile == index + 1;
}

/*
 * Marks the profiles of one kind, since different units cannot be added.
 * Returns how many. Samples can also be counted in profiles of their times.
 */
static size_t choose(struct parser *p, const char *kind, bool *count_samples)
{
	size_t chosen = 0;

	for (size_t i = 0; i < p->count; i++) {
		struct entry *entry = &p->entries[i];

		entry->wanted = is_asked_for(p, i) &&
				strcmp(entry->unit->kind, kind) == 0;
		chosen += entry->wanted;
	}
	*count_samples = !chosen && strcmp(kind, "samples") == 0;
	for (size_t i = 0; *count_samples && i < p->count; i++) {
		struct entry *entry = &p->entries[i];

		entry->wanted = is_asked_for(p, i) && is_time(entry->unit) &&
				!entry->evented;
		chosen += entry->wanted;
	}
	return chosen;
}

/* Takes a profile for a thread. Returns the node that its stacks go under. */
static uint32_t enter_thread(struct parser *p, size_t index, bool with_root)
{
	struct profile *profile = &p->c->profile;

	p->name.len = 0;
	buf_add(&p->name,
		json_text(json_member(p->entries[index].profile, "name")));
	if (!p->name.len)
		buf_printf(&p->name, "profile %" PRIu64, (uint64_t)index + 1);
	collapse_thread(p->c, THREAD_NO_ID, THREAD_NO_ID, buf_span(&p->name));
	if (!with_root)
		return PROFILE_ROOT;
	return profile_child(profile, PROFILE_ROOT,
			     profile_frame(profile, buf_span(&p->name)));
}

/* Times become whole microseconds, unless the file has nanoseconds. */
static bool set_unit(struct parser *p, const char *kind, struct track *track)
{
	track->step = 1000;
	for (size_t i = 0; i < p->count; i++)
		if (p->entries[i].wanted && !p->entries[i].unit->power)
			track->step = 1;
	track->is_time = track->count_samples || strcmp(kind, "time") == 0;
	if (!track->is_time && (p->c->times || collapse_has_span(p->c)) &&
	    !collapse_do_without_times(p->c))
		return reader_fail(p->doc.in,
				   "counts %s and has no times, which --from, "
				   "--to and --times need",
				   kind);
	if (strcmp(kind, "time") == 0)
		kind = track->step == 1 ? "nanoseconds" : "microseconds";
	return collapse_unit(p->c, kind);
}

static bool add_profiles(struct parser *p)
{
	const char *kind = p->c->weight ? p->c->weight : default_kind(p);
	struct track track = { .c = p->c,
			       .doc = &p->doc,
			       .frames = &p->frames };
	size_t chosen = choose(p, kind, &track.count_samples);
	int64_t first = NO_START;

	if (!chosen)
		return reader_fail(p->doc.in, "no profile counts %s", kind);
	if (!set_unit(p, kind, &track))
		return false;
	for (size_t i = 0; i < p->count; i++)
		if (p->entries[i].wanted && p->entries[i].start < first)
			first = p->entries[i].start;
	for (size_t i = 0; i < p->count; i++) {
		const struct entry *entry = &p->entries[i];

		if (!entry->wanted)
			continue;
		track.profile = entry->profile;
		track.number = i + 1;
		track.root = enter_thread(p, i, chosen > 1 && p->c->threads);
		track.power = entry->unit->power;
		track.start = (uint64_t)entry->start - (uint64_t)first;
		if (!(entry->evented ? track_add_evented(&track)
				     : track_add_sampled(&track)))
			return false;
	}
	if (chosen < p->count && !p->options->profile)
		reader_warn(p->doc.in,
			    "left out %" PRIu64 " of %" PRIu64
			    " profiles, which "
			    "do not count %s; --weight or --profile chooses "
			    "others",
			    (uint64_t)(p->count - chosen), (uint64_t)p->count,
			    kind);
	return true;
}

static bool read_file(struct parser *p)
{
	const json_t *shared = json_member(p->doc.root, "shared");
	const json_t *profiles = json_member(p->doc.root, "profiles");
	struct span exporter;

	if (!shared || !profiles)
		return reader_fail(p->doc.in,
				   "unknown layout: a speedscope file has "
				   "\"shared\" and \"profiles\"");
	if (!read_each(p, json_member(shared, "frames"), "shared.frames",
		       add_frame) ||
	    !read_each(p, profiles, "\"profiles\"", add_entry))
		return false;
	/* "py-spy@0.4.0" */
	exporter = json_text(json_member(p->doc.root, "exporter"));
	if (!span_starts(exporter, "folded-export"))
		p->c->recording.profiler = profile_string(
			&p->c->profile,
			span_head(exporter, span_find_char(exporter, '@')));
	if (p->options->profile > p->count)
		return reader_fail(p->doc.in,
				   "has no profile %" PRIu64
				   "; it holds %" PRIu64,
				   p->options->profile, (uint64_t)p->count);
	return !p->count || add_profiles(p);
}

bool speedscope_parse(struct collapse *c, struct reader *in, void *arg)
{
	static const char *const lazy[] = { "frames", "events", NULL };
	struct parser p = { .c = c, .options = arg };
	bool ok = json_doc_init(&p.doc, in, lazy) && read_file(&p);

	json_doc_deinit(&p.doc);
	ids_deinit(&p.frames);
	free(p.entries);
	buf_deinit(&p.name);
	return ok;
}
