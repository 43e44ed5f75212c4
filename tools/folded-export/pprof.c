/* profile.proto. Frame n is location n + 1. */
#include "export.h"
#include "gzip.h"

#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/codec/protobuf.h"
#include "lib/folded/recording.h"
#include "lib/profile/source.h"
#include "lib/profile/times.h"

/* The numbers of the fields. */
enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE = 2,
	PROFILE_MAPPING = 3,
	PROFILE_LOCATION = 4,
	PROFILE_FUNCTION = 5,
	PROFILE_STRING = 6,
	PROFILE_DURATION = 10,
	PROFILE_PERIOD_TYPE = 11,
	PROFILE_PERIOD = 12,
	VALUE_TYPE = 1,
	VALUE_UNIT = 2,
	SAMPLE_LOCATIONS = 1,
	SAMPLE_VALUE = 2,
	SAMPLE_LABEL = 3,
	LABEL_KEY = 1,
	LABEL_STRING = 2,
	LABEL_NUMBER = 3,
	LABEL_UNIT = 4,
	MAPPING_ID = 1,
	MAPPING_FILE = 5,
	MAPPING_HAS_FUNCTIONS = 7,
	MAPPING_HAS_FILES = 8,
	MAPPING_HAS_LINES = 9,
	LOCATION_ID = 1,
	LOCATION_MAPPING = 2,
	LOCATION_LINE = 4,
	LINE_FUNCTION = 1,
	LINE_NUMBER = 2,
	FUNCTION_ID = 1,
	FUNCTION_NAME = 2,
	FUNCTION_FILE = 4,
};

#define ONLY_MAPPING 1

/* The unit and scale of the values, which pprof needs to be integers. */
struct scale {
	const char *type;
	struct buf unit;
	uint64_t factor; /* a value is a weight times this */
};

/* Takes the first unit of time in which every weight is whole. */
static bool scale_time(struct scale *scale, const char *unit, unsigned decimals)
{
	static const char *const times[] = { "seconds", "milliseconds",
					     "microseconds", "nanoseconds" };
	size_t finer = (decimals + 2) / 3;

	for (size_t i = 0; i < COUNT_OF(times); i++) {
		if (strcmp(unit, times[i]) != 0)
			continue;
		scale->type = "time";
		if (i + finer >= COUNT_OF(times))
			return false;
		buf_str(&scale->unit, times[i + finer]);
		scale->factor = units_scale(3 * (unsigned)finer - decimals);
		return true;
	}
	return false;
}

static void choose_scale(struct scale *scale, const struct profile *profile)
{
	const char *unit = profile->unit ? profile->unit : "samples";
	bool bytes = strcmp(unit, "bytes") == 0;

	*scale = (struct scale){ .type = bytes ? "space" : unit, .factor = 1 };
	if (scale_time(scale, unit, profile->decimals))
		return;
	if (profile->decimals) {
		buf_char(&scale->unit, 'x');
		units_plain(&scale->unit, 1, profile->decimals);
		if (units_is_measure(unit))
			buf_printf(&scale->unit, " %s", unit);
		diag_warn("pprof has no fractions, so its unit is '%s'",
			  buf_string(&scale->unit));
	} else {
		buf_str(&scale->unit, bytes ? "bytes" : "count");
	}
}

struct encoder {
	const struct job *job;
	struct gzip gzip;
	struct buf message, part;
	struct strtab strings;
	struct map64 functions; /* a name and a file, as strings, to its id */
};

static uint32_t string_id(struct encoder *e, const char *text)
{
	return strtab_intern(&e->strings, span_of(text));
}

static void finish_field(struct encoder *e, unsigned field)
{
	protobuf_add_message(&e->gzip.pending, field, &e->message);
	gzip_drain(&e->gzip);
}

/* Strict readers refuse invalid UTF-8, and pprof prints names as they are. */
static void add_string(struct encoder *e, struct span text)
{
	text_clean(&e->message, text);
	finish_field(e, PROFILE_STRING);
}

static void add_value_type(struct encoder *e, unsigned field,
			   struct scale *scale)
{
	protobuf_add_number(&e->message, VALUE_TYPE, string_id(e, scale->type));
	protobuf_add_number(&e->message, VALUE_UNIT,
			    string_id(e, buf_string(&scale->unit)));
	finish_field(e, field);
}

static void add_header(struct encoder *e, struct scale *scale)
{
	const struct job *job = e->job;
	struct sampling sampling = job->profile->sampling;
	uint64_t length = recording_length(&job->profile->recording);
	uint64_t period =
		sampling.samples ? sampling.weight / sampling.samples : 0;

	add_value_type(e, PROFILE_SAMPLE_TYPE, scale);
	add_value_type(e, PROFILE_PERIOD_TYPE, scale);
	if (period <= INT64_MAX / scale->factor)
		protobuf_add_number(&e->gzip.pending, PROFILE_PERIOD,
				    period * scale->factor);
	if (length && length <= INT64_MAX)
		protobuf_add_number(&e->gzip.pending, PROFILE_DURATION, length);
	/* Without this, pprof looks for a binary to take names from. */
	protobuf_add_number(&e->message, MAPPING_ID, ONLY_MAPPING);
	protobuf_add_number(&e->message, MAPPING_FILE,
			    string_id(e, job->name ? job->name : ""));
	protobuf_add_number(&e->message, MAPPING_HAS_FUNCTIONS, true);
	protobuf_add_number(&e->message, MAPPING_HAS_FILES, true);
	protobuf_add_number(&e->message, MAPPING_HAS_LINES, true);
	finish_field(e, PROFILE_MAPPING);
}

/* `field` says whether `value` is a number or a string's id. */
static void add_label(struct encoder *e, const char *key, unsigned field,
		      uint64_t value, const char *unit)
{
	protobuf_add_number(&e->part, LABEL_KEY, string_id(e, key));
	protobuf_add_number(&e->part, field, value);
	if (unit)
		protobuf_add_number(&e->part, LABEL_UNIT, string_id(e, unit));
	protobuf_add_message(&e->message, SAMPLE_LABEL, &e->part);
}

static void add_labels(struct encoder *e, struct sample sample)
{
	struct sampled_thread thread = e->job->profile->threads[sample.thread];

	add_label(e, "time", LABEL_NUMBER, sample.time, "nanoseconds");
	if (*thread.name)
		add_label(e, "thread", LABEL_STRING, string_id(e, thread.name),
			  NULL);
	if (thread.pid != THREAD_NO_ID)
		add_label(e, "pid", LABEL_NUMBER, (uint64_t)thread.pid, NULL);
	if (thread.tid != THREAD_NO_ID)
		add_label(e, "tid", LABEL_NUMBER, (uint64_t)thread.tid, NULL);
}

static void add_sample(struct encoder *e, size_t index, uint64_t factor)
{
	const struct node *nodes = e->job->profile->tree.nodes;
	struct sample sample = e->job->samples[index];

	for (uint32_t at = sample.node; at; at = nodes[at].parent)
		protobuf_add_varint(&e->part,
				    e->job->numbers[nodes[at].frame] + 1);
	protobuf_add_message(&e->message, SAMPLE_LOCATIONS, &e->part);
	protobuf_add_number(&e->message, SAMPLE_VALUE, sample.weight * factor);
	if (index < e->job->timed_count)
		add_labels(e, sample);
	finish_field(e, PROFILE_SAMPLE);
}

/* With a system name too, pprof would cut template arguments from the name. */
static uint32_t function_id(struct encoder *e, struct span name,
			    const char *file)
{
	uint32_t name_id = strtab_intern(&e->strings, name);
	uint32_t file_id = string_id(e, file), id;
	uint64_t key = (uint64_t)name_id << 32 | file_id;

	if (map64_get(&e->functions, key, &id))
		return id;
	id = (uint32_t)e->functions.count + 1;
	map64_set(&e->functions, key, id);
	protobuf_add_number(&e->message, FUNCTION_ID, id);
	protobuf_add_number(&e->message, FUNCTION_NAME, name_id);
	protobuf_add_number(&e->message, FUNCTION_FILE, file_id);
	finish_field(e, PROFILE_FUNCTION);
	return id;
}

static void add_frame(struct encoder *e, size_t number)
{
	const struct profile *profile = e->job->profile;
	uint32_t frame = e->job->frames.at[number];
	struct source_line at = profile_source(profile, frame);
	uint32_t function =
		function_id(e, profile_name(profile, frame), at.file);

	protobuf_add_number(&e->message, LOCATION_ID, number + 1);
	protobuf_add_number(&e->message, LOCATION_MAPPING, ONLY_MAPPING);
	protobuf_add_number(&e->part, LINE_FUNCTION, function);
	protobuf_add_number(&e->part, LINE_NUMBER, at.line);
	protobuf_add_message(&e->message, LOCATION_LINE, &e->part);
	finish_field(e, PROFILE_LOCATION);
}

static void encode(struct encoder *e, struct scale *scale)
{
	const struct job *job = e->job;

	/* The format wants this one first. */
	string_id(e, "");
	add_header(e, scale);
	for (size_t i = 0; i < job->sample_count; i++)
		add_sample(e, i, scale->factor);
	for (size_t i = 0; i < job->frames.len; i++)
		add_frame(e, i);
	for (uint32_t i = 0; i < e->strings.count; i++)
		add_string(e, strtab_get(&e->strings, i));
}

bool export_pprof(const struct job *job, struct writer *out)
{
	struct encoder encoder = { .job = job };
	struct scale scale;
	bool ok;

	choose_scale(&scale, job->profile);
	if (job->type || job->profile->type)
		scale.type = job->type ? job->type : job->profile->type;
	if (job->profile->tree.total > INT64_MAX / scale.factor)
		ok = diag_error("the total weight passes pprof's limit of "
				"2^63 - 1");
	else
		ok = gzip_init(&encoder.gzip, out);
	if (ok) {
		encode(&encoder, &scale);
		gzip_close(&encoder.gzip);
	}
	buf_deinit(&encoder.message);
	buf_deinit(&encoder.part);
	strtab_deinit(&encoder.strings);
	map64_deinit(&encoder.functions);
	buf_deinit(&scale.unit);
	return ok;
}
