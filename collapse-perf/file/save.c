#include "save.h"

#include "attr.h"

#include "lib/io/diag.h"

#include <errno.h>

#define FLUSH_SIZE ((size_t)1 << 16)
/* A reader holds two rounds of records in memory. */
#define ROUND_SIZE ((size_t)1 << 20)

void saver_open(struct data_saver *saver, const char *path,
		struct data_facts *facts)
{
	*saver = (struct data_saver){ .path = path, .facts = facts };
	facts->keeps_features = true;
	saver->active = output_open(&saver->out, path, true);
	if (!saver->active)
		saver->error = errno;
}

static uint64_t position(const struct data_saver *saver)
{
	return saver->offset + saver->pending.len;
}

static void flush(struct data_saver *saver)
{
	if (!saver->error &&
	    !os_write(saver->out.fd, buf_span(&saver->pending)))
		saver->error = errno;
	saver->offset += saver->pending.len;
	saver->pending.len = 0;
}

static void add_header(struct buf *out, uint32_t type, uint16_t misc,
		       size_t size)
{
	data_append(out, type, 4);
	data_append(out, misc, 2);
	data_append(out, size, 2);
}

/* A helper has no samples left, so its partner takes over its other records. */
static bool is_absorbed(const struct data_events *events,
			const struct data_event *event)
{
	return event->helper &&
	       !((event->sample_type ^ events->at[event->partner].sample_type) &
		 FROM_TID);
}

/* Appends the ids that will refer to the event, and returns how many. */
static size_t add_ids(const struct data_events *events,
		      const struct data_event *event, struct buf *out)
{
	const struct data_event *partner = &events->at[event->partner];
	size_t start = out->len;

	buf_add(out, buf_span(&event->ids));
	if (is_absorbed(events, partner))
		buf_add(out, buf_span(&partner->ids));
	return (out->len - start) / 8;
}

static void add_attr(const struct data_events *events,
		     const struct data_event *event, struct buf *out)
{
	const struct data_event *partner = &events->at[event->partner];
	size_t start = out->len, end = start + events->at->attr.len;

	event_add_unwound_attr(event, out);
	if (is_absorbed(events, partner))
		data_put(out->ptr + start + ATTR_FLAGS,
			 data_u64(buf_span(out), start + ATTR_FLAGS) |
				 (partner->flags & FLAGS_OF_TRACKING),
			 8);
	while (out->len < end)
		buf_char(out, 0);
	out->len = end;
}

/* Room for the header, then each event's ids, then the attrs that point to
 * them. */
static void start_file(struct data_saver *saver)
{
	const struct data_events *events = &saver->facts->events;
	struct buf *out = &saver->pending, attrs = { 0 };

	memset(buf_reserve(out, FILE_HEADER_SIZE), 0, FILE_HEADER_SIZE);
	out->len = FILE_HEADER_SIZE;
	for (size_t i = 0; i < events->len; i++) {
		if (is_absorbed(events, &events->at[i]))
			continue;
		add_attr(events, &events->at[i], &attrs);
		data_append(&attrs, out->len, 8);
		data_append(&attrs, 8 * add_ids(events, &events->at[i], out),
			    8);
		saver->event_count++;
	}
	buf_add(out, buf_span(&attrs));
	buf_deinit(&attrs);
	saver->records_at = out->len;
}

static void start_record(struct data_saver *saver, size_t size)
{
	if (!saver->records_at)
		start_file(saver);
	saver->round_size += size;
	if (saver->round_size > ROUND_SIZE) {
		add_header(&saver->pending, RECORD_FINISHED_ROUND, 0,
			   RECORD_HEADER_SIZE);
		saver->round_size = 0;
	}
	if (saver->pending.len >= FLUSH_SIZE)
		flush(saver);
}

void saver_add_record(struct data_saver *saver, struct span record)
{
	uint32_t type = record_type(record);

	/* Stack copies bring the mappings of data, which nothing needs now. */
	if (!saver->active || ((type == RECORD_MMAP || type == RECORD_MMAP2) &&
			       record_misc(record) & MISC_MMAP_DATA))
		return;
	start_record(saver, record.len);
	buf_add(&saver->pending, record);
}

/* The fields before the chain, with the mode and ip that `sample` now has. */
static void add_head(struct data_saver *saver, struct span record,
		     const struct data_sample *sample, size_t size)
{
	uint64_t type = saver->facts->events.at[sample->event].sample_type;
	struct buf *out = &saver->pending;
	uint16_t misc = record_misc(record);
	size_t fields;

	if (sample->mode != record_mode(record))
		misc = (uint16_t)((misc & ~7u) | sample->mode);
	add_header(out, RECORD_SAMPLE, misc, size);
	fields = out->len;
	buf_add(out, span_from(span_head(record, sample->chain_at),
			       RECORD_HEADER_SIZE));
	if (sample->has_ip)
		data_put(out->ptr + fields + (type & SAMPLE_IDENTIFIER ? 8 : 0),
			 sample->ip, 8);
}

void saver_add_sample(struct data_saver *saver, struct span record,
		      const struct data_sample *sample)
{
	struct span middle, tail, chain = sample->chain;
	struct buf *out = &saver->pending;
	size_t size;

	if (!saver->active || !sample->tail_at) {
		saver_add_record(saver, record);
		return;
	}
	middle = span_from(span_head(record, sample->registers_at),
			   sample->middle_at);
	tail = span_from(record, sample->tail_at);
	size = sample->chain_at + 8 + middle.len + tail.len;
	chain = span_head(chain, (UINT16_MAX - size) / 8 * 8);
	start_record(saver, size + chain.len);
	add_head(saver, record, sample, size + chain.len);
	data_append(out, chain.len / 8, 8);
	buf_add(out, chain);
	if (chain.len && chain.len < sample->chain.len)
		data_put(out->ptr + out->len - 8, CHAIN_TRUNCATED, 8);
	buf_add(out, middle);
	buf_add(out, tail);
}

void saver_add_time(struct data_saver *saver, uint64_t time)
{
	static const uint64_t fields[] = { SAMPLE_TID, SAMPLE_TIME,
					   SAMPLE_ID,  SAMPLE_STREAM_ID,
					   SAMPLE_CPU, SAMPLE_IDENTIFIER };
	const struct data_event *event;
	struct buf record = { 0 };
	uint64_t id;

	if (!saver->active || !saver->facts->events.len)
		return;
	event = saver->facts->events.at;
	id = data_u64(buf_span(&event->ids), 0);
	add_header(&record, RECORD_LOST, 0, 0);
	data_append(&record, id, 8);
	data_append(&record, 0, 8);
	for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
		if (event->sample_type & fields[i])
			data_append(&record,
				    fields[i] == SAMPLE_TIME ? time
				    : fields[i] & (SAMPLE_TID | SAMPLE_CPU)
					    ? 0
					    : id,
				    8);
	data_put(record.ptr + 6, record.len, 2);
	saver_add_record(saver, buf_span(&record));
	buf_deinit(&record);
}

/* u32 count, u32 attr size; for each event an attr, u32 id count, name, ids */
static void add_event_names(const struct data_saver *saver, struct buf *out)
{
	const struct data_events *events = &saver->facts->events;
	struct buf ids = { 0 }, name = { 0 };

	data_append(out, saver->event_count, 4);
	data_append(out, events->at->attr.len, 4);
	for (size_t i = 0; i < events->len; i++) {
		if (is_absorbed(events, &events->at[i]))
			continue;
		ids.len = name.len = 0;
		event_add_short_name(&events->at[i], &name);
		do
			buf_char(&name, 0);
		while (name.len % 8);
		add_attr(events, &events->at[i], out);
		data_append(out, add_ids(events, &events->at[i], &ids), 4);
		data_append(out, name.len, 4);
		buf_add(out, buf_span(&name));
		buf_add(out, buf_span(&ids));
	}
	buf_deinit(&ids);
	buf_deinit(&name);
}

/* A section for each feature, then the features. Returns their bits. */
static uint64_t add_features(struct data_saver *saver)
{
	struct buf features[FEATURES_KEPT];
	uint64_t bits = 0, at = position(saver);

	memcpy(features, saver->facts->features, sizeof features);
	add_event_names(saver, &features[FEATURE_EVENT_NAMES]);
	for (unsigned i = 0; i < FEATURES_KEPT; i++)
		at += features[i].len ? SECTION_SIZE : 0;
	for (unsigned i = 0; i < FEATURES_KEPT; i++) {
		if (!features[i].len)
			continue;
		bits |= (uint64_t)1 << i;
		data_append(&saver->pending, at, 8);
		data_append(&saver->pending, features[i].len, 8);
		at += features[i].len;
	}
	for (unsigned i = 0; i < FEATURES_KEPT; i++)
		buf_add(&saver->pending, buf_span(&features[i]));
	buf_deinit(&features[FEATURE_EVENT_NAMES]);
	return bits;
}

static void finish_file(struct data_saver *saver)
{
	uint64_t entry = saver->facts->events.at->attr.len + SECTION_SIZE;
	uint64_t attrs = saver->event_count * entry;
	uint64_t header[] = { FILE_HEADER_SIZE,
			      entry,
			      saver->records_at - attrs,
			      attrs,
			      saver->records_at,
			      position(saver) - saver->records_at,
			      0,
			      0,
			      0 };

	header[8] = add_features(saver);
	flush(saver);
	if (!saver->error && !os_rewind(saver->out.fd))
		saver->error = errno;
	buf_str(&saver->pending, "PERFILE2");
	for (size_t i = 0; i < sizeof header / sizeof *header; i++)
		data_append(&saver->pending, header[i], 8);
	flush(saver);
}

bool saver_close(struct data_saver *saver, bool keep)
{
	keep = keep && saver->path;
	if (saver->active) {
		if (keep)
			finish_file(saver);
		if (!output_close(&saver->out, keep && !saver->error) &&
		    !saver->error)
			saver->error = errno;
	}
	buf_deinit(&saver->pending);
	return !keep || !saver->error ||
	       diag_error("%s: %s; the recording is not saved", saver->path,
			  strerror(saver->error));
}
