/*
 * One chunk: the metadata that describes its types, the pools of constants to
 * which events refer by key, and the decoding of values. Ids, keys and clocks
 * hold for that chunk only.
 *
 * Damage is reported through the reader and sets its `failed`. From then on
 * numbers read as 0, so a caller needs to check only in its loops.
 */
#pragma once

#include "keymap.h"
#include "lib/base/buf.h"
#include "lib/base/hash/map64.h"
#include "lib/base/hash/strtab.h"
#include "lib/io/reader.h"

#define CHUNK_HEADER 68
/* No such type, field or constant. */
#define CHUNK_NONE UINT32_MAX

enum encoding {
	ENCODING_FIELDS, /* those of a class, one after another */
	ENCODING_VARINT,
	ENCODING_STRING,
	ENCODING_BYTES, /* `size` of them */
};

struct field {
	struct span name;
	uint64_t type_id;
	uint32_t type;
	bool pooled, array;
};

struct type {
	struct span name;
	enum encoding encoding;
	unsigned size;
	uint32_t first_field, field_count;
	bool all_varints;   /* its fields are, so it is skipped quickly */
	struct keymap pool; /* key: the offset of its value */
};

struct chunk {
	struct reader *in;
	struct span bytes;
	struct type *types;
	struct field *fields;
	uint32_t type_count, field_count, string_type;
	struct map64 type_ids;
	/* Private. */
	size_t type_cap, field_cap;
	struct strtab names;
};

/* A value in the chunk. One whose `type` is CHUNK_NONE is null. */
struct value {
	uint32_t type, at;
};

/* `bytes` must outlive the chunk. Call chunk_deinit in either case. */
bool chunk_init(struct chunk *chunk, struct reader *in, struct span bytes);
void chunk_deinit(struct chunk *chunk);
/* Reads the metadata event whose fields are at `at`. */
void metadata_read(struct chunk *chunk, uint32_t at);
/* Reports damage at an offset. Always returns false. */
bool chunk_fail(struct chunk *chunk, uint32_t at, const char *problem);

/*
 * Takes the event at *at: gives its type's id and where its fields start.
 * False at the end of the chunk.
 */
bool chunk_event(struct chunk *chunk, uint32_t *at, uint64_t *id,
		 uint32_t *fields);
/* These give an index, or CHUNK_NONE. A field's counts from its type's first.
 */
uint32_t chunk_type(const struct chunk *chunk, const char *name);
uint32_t chunk_field(const struct chunk *chunk, uint32_t type,
		     const char *name);
uint64_t chunk_nanoseconds(const struct chunk *chunk, uint64_t ticks);
/* In nanoseconds since 1970. */
uint64_t chunk_time(const struct chunk *chunk, uint64_t ticks);

uint64_t value_long_varint(struct chunk *chunk, uint32_t *at);

static inline uint64_t value_varint(struct chunk *chunk, uint32_t *at)
{
	if (*at < chunk->bytes.len && !(chunk->bytes.ptr[*at] & 0x80))
		return (uint64_t)chunk->bytes.ptr[(*at)++];
	return value_long_varint(chunk, at);
}

void value_skip_varints(struct chunk *chunk, uint32_t *at, uint64_t count);
/* Takes the length of a list, which cannot exceed the bytes that are left. */
uint32_t value_count(struct chunk *chunk, uint32_t *at);
/* Takes a string and appends it as UTF-8; `out` may be NULL. */
void value_string(struct chunk *chunk, uint32_t *at, struct buf *out);
/* Steps over a value, or over one field of it. */
void value_skip(struct chunk *chunk, uint32_t *at, uint32_t type);
void value_skip_field(struct chunk *chunk, uint32_t *at,
		      const struct field *field);
/* Takes a field that is no array, and looks it up if it is pooled. */
struct value value_take(struct chunk *chunk, uint32_t *at,
			const struct field *field);

/* Where a value's field starts. NULL if there is no such field. */
const struct field *value_find(struct chunk *chunk, struct value value,
			       const char *name, uint32_t *at);
/* These give null, 0 or no text where there is no such thing. */
struct value value_member(struct chunk *chunk, struct value value,
			  const char *name);
uint64_t value_number(struct chunk *chunk, struct value value);
/* Appends a string, or a class of which one is the only field, as Symbol. */
void value_text(struct chunk *chunk, struct value value, struct buf *out);
