/* The recording's sampling rate and length, and whether the JVM outlived it. */
#include "jfr.h"

#include "lib/base/bytes.h"
#include "lib/base/units.h"

#define DURATION_AT 40

/* The nanoseconds of a period such as "20 ms"; 0 for "everyChunk". */
static uint64_t parse_period(struct span text)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	uint64_t count;

	if (!span_take_u64(&text, &count) || count > UINT32_MAX)
		return 0;
	for (unsigned i = 0; i < COUNT_OF(units); i++)
		if (span_is(span_trim(text), units[i]))
			return count * units_scale(3 * i);
	return 0;
}

static void note_period(struct jfr *jfr, uint64_t period)
{
	if (!period)
		return;
	jfr->mixed_periods |= jfr->period && jfr->period != period;
	jfr->period = period;
}

void facts_add_setting(struct jfr *jfr, struct chunk *chunk,
		       struct value setting)
{
	uint64_t id = value_number(chunk, value_member(chunk, setting, "id"));
	const char *counted = jfr->c->recording.event;
	struct buf name = { 0 }, value = { 0 };
	uint32_t type;
	bool is_counted;

	if (!map64_get(&chunk->type_ids, id, &type))
		return;
	is_counted = counted && span_is(chunk->types[type].name, counted);
	if (!is_counted && !span_is(chunk->types[type].name, "jdk.Shutdown"))
		return;
	value_text(chunk, value_member(chunk, setting, "name"), &name);
	value_text(chunk, value_member(chunk, setting, "value"), &value);
	if (is_counted && span_is(buf_span(&name), "period"))
		note_period(jfr, parse_period(buf_span(&value)));
	if (!is_counted && span_is(buf_span(&name), "enabled"))
		jfr->records_exit |= span_is(buf_span(&value), "true");
	buf_deinit(&name);
	buf_deinit(&value);
}

void facts_add_chunk(struct jfr *jfr, const struct chunk *chunk)
{
	uint64_t *length = &jfr->c->recording.length;

	if (__builtin_add_overflow(
		    *length, bytes_big(chunk->bytes, DURATION_AT, 8), length))
		*length = UINT64_MAX;
}

void facts_finish(struct jfr *jfr)
{
	struct recording *facts = &jfr->c->recording;

	facts->cut = jfr->records_exit && !jfr->saw_exit;
	/* The samples that --idle adds have a period of their own. */
	if (strcmp(jfr->weight, "samples") != 0 || jfr->c->idle)
		return;
	facts->mixed_rates = jfr->mixed_periods;
	if (jfr->period && !jfr->mixed_periods)
		facts->rate = 1e9 / (double)jfr->period;
}
