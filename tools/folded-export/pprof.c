/* profile.proto. Frame n is function and location n + 1. */
#include "export.h"
#include "gzip.h"

#include "lib/codec/protobuf.h"

#include "lib/base/text.h"
#include "lib/base/units.h"

/* The numbers of the fields. */
enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE = 2,
	PROFILE_MAPPING = 3,
	PROFILE_LOCATION = 4,
	PROFILE_FUNCTION = 5,
	PROFILE_STRING = 6,
	PROFILE_PERIOD_TYPE = 11,
	PROFILE_PERIOD = 12,
	VALUE_TYPE = 1,
	VALUE_UNIT = 2,
	SAMPLE_LOCATIONS = 1,
	SAMPLE_VALUE = 2,
	MAPPING_ID = 1,
	MAPPING_FILE = 5,
	MAPPING_HAS_FUNCTIONS = 7,
	LOCATION_ID = 1,
	LOCATION_MAPPING = 2,
	LOCATION_LINE = 4,
	LINE_FUNCTION = 1,
	FUNCTION_ID = 1,
	FUNCTION_NAME = 2,
};

/* The places in the table of strings; the frames' names follow. */
enum {
	STRING_EMPTY,
	STRING_TYPE,
	STRING_UNIT,
	STRING_NAME,
	STRING_FRAMES,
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
};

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

static void add_value_type(struct encoder *e, unsigned field)
{
	protobuf_add_number(&e->message, VALUE_TYPE, STRING_TYPE);
	protobuf_add_number(&e->message, VALUE_UNIT, STRING_UNIT);
	finish_field(e, field);
}

static void add_header(struct encoder *e, const struct scale *scale)
{
	struct sampling sampling = e->job->profile->sampling;
	uint64_t period =
		sampling.samples ? sampling.weight / sampling.samples : 0;

	add_value_type(e, PROFILE_SAMPLE_TYPE);
	add_value_type(e, PROFILE_PERIOD_TYPE);
	if (period <= INT64_MAX / scale->factor)
		protobuf_add_number(&e->gzip.pending, PROFILE_PERIOD,
				    period * scale->factor);
	/* Without this, pprof looks for a binary to take names from. */
	protobuf_add_number(&e->message, MAPPING_ID, ONLY_MAPPING);
	protobuf_add_number(&e->message, MAPPING_FILE, STRING_NAME);
	protobuf_add_number(&e->message, MAPPING_HAS_FUNCTIONS, true);
	finish_field(e, PROFILE_MAPPING);
}

static void add_sample(struct encoder *e, uint32_t node, uint64_t value)
{
	const struct node *nodes = e->job->profile->tree.nodes;

	for (; node != PROFILE_ROOT; node = nodes[node].parent)
		protobuf_add_varint(&e->part,
				    e->job->numbers[nodes[node].frame] + 1);
	protobuf_add_message(&e->message, SAMPLE_LOCATIONS, &e->part);
	protobuf_add_number(&e->message, SAMPLE_VALUE, value);
	finish_field(e, PROFILE_SAMPLE);
}

/* With a system name too, pprof would cut template arguments from the name. */
static void add_frame(struct encoder *e, size_t number)
{
	protobuf_add_number(&e->message, LOCATION_ID, number + 1);
	protobuf_add_number(&e->message, LOCATION_MAPPING, ONLY_MAPPING);
	protobuf_add_number(&e->part, LINE_FUNCTION, number + 1);
	protobuf_add_message(&e->message, LOCATION_LINE, &e->part);
	finish_field(e, PROFILE_LOCATION);
	protobuf_add_number(&e->message, FUNCTION_ID, number + 1);
	protobuf_add_number(&e->message, FUNCTION_NAME, STRING_FRAMES + number);
	finish_field(e, PROFILE_FUNCTION);
}

static void encode(struct encoder *e, const struct scale *scale)
{
	const struct job *job = e->job;

	add_header(e, scale);
	for (size_t i = 0; i < job->sample_count; i++)
		add_sample(e, job->samples[i].node,
			   job->samples[i].weight * scale->factor);
	for (size_t i = 0; i < job->frames.len; i++)
		add_frame(e, i);
	add_string(e, SPAN(""));
	add_string(e, span_of(scale->type));
	add_string(e, buf_span(&scale->unit));
	add_string(e, span_of(job->name ? job->name : ""));
	for (size_t i = 0; i < job->frames.len; i++)
		add_string(e, profile_name(job->profile, job->frames.at[i]));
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
	buf_deinit(&scale.unit);
	return ok;
}
