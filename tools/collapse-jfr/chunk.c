/* A chunk's header, events and pools. */
#include "chunk.h"

#include "lib/base/bytes.h"
#include "lib/base/mem.h"

#include <inttypes.h>

enum {
	METADATA_AT = 24,
	START_NANOSECONDS_AT = 32,
	START_TICKS_AT = 48,
	TICKS_PER_SECOND_AT = 56,
};

enum {
	EVENT_METADATA,
	EVENT_CHECKPOINT,
};

bool chunk_fail(struct chunk *chunk, uint32_t at, const char *problem)
{
	chunk->bytes.len = 0;
	return reader_fail(chunk->in,
			   "byte %" PRIu64 ": %s; the file is damaged",
			   chunk->in->offset + at, problem);
}

bool chunk_event(struct chunk *chunk, uint32_t *at, uint64_t *id,
		 uint32_t *fields)
{
	uint64_t size;

	if (*at >= chunk->bytes.len)
		return false;
	*fields = *at;
	size = value_varint(chunk, fields);
	*id = value_varint(chunk, fields);
	if (chunk->in->failed || size < *fields - *at ||
	    size > chunk->bytes.len - *at)
		return chunk_fail(chunk, *at, "an event has a wrong size");
	*at += (uint32_t)size;
	return true;
}

/* A type's pool may come in several parts. */
static void read_pool(struct chunk *chunk, uint32_t *at)
{
	uint32_t type;

	if (!map64_get(&chunk->type_ids, value_varint(chunk, at), &type)) {
		chunk_fail(chunk, *at, "a pool has an unknown type");
		return;
	}
	for (uint32_t n = value_count(chunk, at); n && !chunk->in->failed;
	     n--) {
		uint64_t key = value_varint(chunk, at);

		keymap_set(&chunk->types[type].pool, key, *at);
		value_skip(chunk, at, type);
	}
}

static void read_checkpoint(struct chunk *chunk, uint32_t at, uint32_t end)
{
	/* Its start, its duration, the link to the one before, and flags. */
	for (int i = 0; i < 3; i++)
		value_varint(chunk, &at);
	at++;
	for (uint32_t n = value_count(chunk, &at); n && !chunk->in->failed; n--)
		read_pool(chunk, &at);
	if (at > end)
		chunk_fail(chunk, end, "the pools run past their event");
}

bool chunk_init(struct chunk *chunk, struct reader *in, struct span bytes)
{
	uint64_t metadata = bytes_big(bytes, METADATA_AT, 8), id;
	uint32_t at = (uint32_t)metadata, fields;

	*chunk = (struct chunk){ .in = in,
				 .bytes = bytes,
				 .string_type = CHUNK_NONE };
	if (bytes.len < CHUNK_HEADER || metadata != at ||
	    !bytes_big(bytes, TICKS_PER_SECOND_AT, 8) ||
	    !chunk_event(chunk, &at, &id, &fields) || id != EVENT_METADATA)
		return chunk_fail(chunk, 0, "the chunk's header is wrong");
	metadata_read(chunk, fields);
	for (at = CHUNK_HEADER; chunk_event(chunk, &at, &id, &fields);)
		if (id == EVENT_CHECKPOINT)
			read_checkpoint(chunk, fields, at);
	return !in->failed;
}

void chunk_deinit(struct chunk *chunk)
{
	for (uint32_t i = 0; i < chunk->type_count; i++)
		keymap_deinit(&chunk->types[i].pool);
	free(chunk->types);
	free(chunk->fields);
	map64_deinit(&chunk->type_ids);
	strtab_deinit(&chunk->names);
}

uint32_t chunk_type(const struct chunk *chunk, const char *name)
{
	for (uint32_t i = 0; i < chunk->type_count; i++)
		if (span_is(chunk->types[i].name, name))
			return i;
	return CHUNK_NONE;
}

uint32_t chunk_field(const struct chunk *chunk, uint32_t type, const char *name)
{
	struct span wanted = span_of(name);

	for (uint32_t i = 0;
	     type != CHUNK_NONE && i < chunk->types[type].field_count; i++)
		if (span_equal(chunk->fields[chunk->types[type].first_field + i]
				       .name,
			       wanted))
			return i;
	return CHUNK_NONE;
}

uint64_t chunk_nanoseconds(const struct chunk *chunk, uint64_t ticks)
{
	uint64_t rate = bytes_big(chunk->bytes, TICKS_PER_SECOND_AT, 8);
	__extension__ unsigned __int128 product = ticks;

	return rate ? (uint64_t)(product * 1000000000 / rate) : 0;
}

uint64_t chunk_time(const struct chunk *chunk, uint64_t ticks)
{
	uint64_t start = bytes_big(chunk->bytes, START_NANOSECONDS_AT, 8);
	uint64_t zero = bytes_big(chunk->bytes, START_TICKS_AT, 8);

	return ticks >= zero ? start + chunk_nanoseconds(chunk, ticks - zero)
			     : start - chunk_nanoseconds(chunk, zero - ticks);
}
