/* Decodes values by their type's description. */
#include "chunk.h"
#include "lib/base/bytes.h"
#include "lib/base/text.h"

/* Of classes that are written inside each other. The JDK's reach 2. */
#define MAX_NESTING 16

enum {
	STRING_NULL,
	STRING_EMPTY,
	STRING_POOLED,
	STRING_UTF8,
	STRING_UTF16,
	STRING_LATIN1,
};

static const struct value null = { CHUNK_NONE, 0 };

static bool ends_early(struct chunk *chunk, uint32_t at)
{
	return chunk_fail(chunk, at, "a value runs past the end of its chunk");
}

/* Seven bits a byte, the low ones first; but a ninth byte has all eight. */
uint64_t value_long_varint(struct chunk *chunk, uint32_t *at)
{
	uint64_t value = 0;

	for (uint32_t i = *at, shift = 0; i < chunk->bytes.len; shift += 7) {
		uint64_t byte = (unsigned char)chunk->bytes.ptr[i++];

		if (byte < 0x80 || shift == 56) {
			*at = i;
			return value | byte << shift;
		}
		value |= (byte & 0x7f) << shift;
	}
	return ends_early(chunk, *at);
}

void value_skip_varints(struct chunk *chunk, uint32_t *at, uint64_t count)
{
	const unsigned char *bytes = (const unsigned char *)chunk->bytes.ptr;
	size_t i = *at, len = chunk->bytes.len;
	unsigned run = 0; /* the bytes so far of the current number */

	/* Eight bytes at a time, until a number has more than that. */
	for (; count > 8 && i + 8 <= len; i += 8) {
		uint64_t ends =
			~bytes_little(chunk->bytes, i, 8) & 0x8080808080808080;

		if (!ends || run + (unsigned)__builtin_ctzll(ends) / 8 >= 8)
			break;
		count -= (ends >> 7) * 0x0101010101010101 >> 56;
		run = (unsigned)__builtin_clzll(ends) / 8;
	}
	for (; count && i < len; i++) {
		unsigned more = bytes[i] >> 7 & (run < 8);

		run = (run + 1) & -more;
		count -= !more;
	}
	*at = (uint32_t)i;
	if (count)
		ends_early(chunk, *at);
}

uint32_t value_count(struct chunk *chunk, uint32_t *at)
{
	uint64_t count = value_varint(chunk, at);

	return count <= span_from(chunk->bytes, *at).len
		       ? (uint32_t)count
		       : ends_early(chunk, *at);
}

/* Adds a unit of UTF-16, which may complete the pair that *high began. */
static void add_unit(struct buf *out, uint32_t *high, uint32_t unit)
{
	if (unit >> 10 == 0x37 && *high)
		unit = 0x10000 + ((*high & 0x3ff) << 10 | (unit & 0x3ff));
	*high = unit >> 10 == 0x36 ? unit : 0;
	if (!*high)
		text_encode(out, unit >> 11 == 0x1b ? 0xfffd : unit);
}

/* The JVM's UTF-8 spells each half of a surrogate pair by itself. */
static void add_utf8(struct buf *out, struct span text)
{
	uint32_t high = 0;
	size_t at;

	while ((at = span_find_char(text, '\xed')) != SPAN_NONE &&
	       text.len - at >= 3) {
		buf_add(out, span_head(text, at));
		add_unit(out, &high,
			 0xd000u | (uint32_t)(text.ptr[at + 1] & 0x3f) << 6 |
				 (uint32_t)(text.ptr[at + 2] & 0x3f));
		text = span_from(text, at + 3);
	}
	buf_add(out, text);
}

static void take_characters(struct chunk *chunk, uint32_t *at, uint64_t tag,
			    struct buf *out)
{
	uint32_t len = value_count(chunk, at), high = 0;
	struct span text = span_head(span_from(chunk->bytes, *at), len);

	for (uint32_t i = 0; tag == STRING_UTF16 && i < len; i++) {
		uint32_t unit = value_varint(chunk, at) & 0xffff;

		if (out)
			add_unit(out, &high, unit);
	}
	if (tag != STRING_UTF16)
		*at += len;
	if (out && tag == STRING_UTF8)
		add_utf8(out, text);
	for (size_t i = 0; out && tag == STRING_LATIN1 && i < text.len; i++)
		text_encode(out, (unsigned char)text.ptr[i]);
}

void value_string(struct chunk *chunk, uint32_t *at, struct buf *out)
{
	uint64_t tag = value_varint(chunk, at);
	uint32_t pooled;

	if (tag == STRING_POOLED) {
		uint64_t key = value_varint(chunk, at);

		if (!out || chunk->string_type == CHUNK_NONE ||
		    !keymap_get(&chunk->types[chunk->string_type].pool, key,
				&pooled))
			return;
		at = &pooled;
		tag = value_varint(chunk, at);
	}
	if (tag > STRING_LATIN1)
		chunk_fail(chunk, *at, "a string has an unknown encoding");
	else if (tag >= STRING_UTF8)
		take_characters(chunk, at, tag, out);
}

/* False, having eaten nothing, for a value that is made of fields. */
static inline bool skip_simple(struct chunk *chunk, uint32_t *at,
			       const struct field *field)
{
	const struct type *type;

	if (field->pooled) {
		value_varint(chunk, at);
		return true;
	}
	if (field->type == CHUNK_NONE)
		return !chunk_fail(chunk, *at, "a field has an unknown type");
	type = &chunk->types[field->type];
	if (type->encoding == ENCODING_VARINT)
		value_varint(chunk, at);
	else if (type->encoding == ENCODING_STRING)
		value_string(chunk, at, NULL);
	else if (type->encoding == ENCODING_FIELDS)
		return false;
	else if (span_from(chunk->bytes, *at).len < type->size)
		ends_early(chunk, *at);
	else
		*at += type->size;
	return true;
}

/* Skips `field`, of which `left` values remain, and those after it. */
struct level {
	const struct field *field, *end;
	uint32_t left;
};

static inline void begin_field(struct chunk *chunk, uint32_t *at,
			       struct level *level)
{
	level->left = level->field->array ? value_count(chunk, at) : 1;
}

void value_skip_field(struct chunk *chunk, uint32_t *at,
		      const struct field *field)
{
	struct level levels[MAX_NESTING], *level = levels;

	*level = (struct level){ field, field + 1, 0 };
	begin_field(chunk, at, level);
	while (!chunk->in->failed) {
		const struct type *type;

		if (!level->left) {
			if (++level->field < level->end)
				begin_field(chunk, at, level);
			else if (level == levels)
				return;
			else
				level--;
			continue;
		}
		level->left--;
		if (skip_simple(chunk, at, level->field))
			continue;
		type = &chunk->types[level->field->type];
		if (type->all_varints) {
			value_skip_varints(chunk, at,
					   (level->left + 1ull) *
						   type->field_count);
			level->left = 0;
			continue;
		}
		if (!type->field_count || ++level == levels + MAX_NESTING) {
			chunk_fail(chunk, *at,
				   "a type is empty or holds itself");
			return;
		}
		level->field = &chunk->fields[type->first_field];
		level->end = level->field + type->field_count;
		begin_field(chunk, at, level);
	}
}

void value_skip(struct chunk *chunk, uint32_t *at, uint32_t type)
{
	const struct field whole = { .type = type };

	value_skip_field(chunk, at, &whole);
}

struct value value_take(struct chunk *chunk, uint32_t *at,
			const struct field *field)
{
	struct value value = { field->type, *at };

	if (field->array || field->type == CHUNK_NONE) {
		value_skip_field(chunk, at, field);
		return null;
	}
	if (field->pooled)
		return keymap_get(&chunk->types[field->type].pool,
				  value_varint(chunk, at), &value.at)
			       ? value
			       : null;
	if (!skip_simple(chunk, at, field))
		value_skip_field(chunk, at, field);
	return value;
}

const struct field *value_find(struct chunk *chunk, struct value value,
			       const char *name, uint32_t *at)
{
	uint32_t index = chunk_field(chunk, value.type, name);
	const struct field *field;

	if (index == CHUNK_NONE)
		return NULL;
	*at = value.at;
	field = &chunk->fields[chunk->types[value.type].first_field];
	for (; index; index--)
		value_skip_field(chunk, at, field++);
	return field;
}

struct value value_member(struct chunk *chunk, struct value value,
			  const char *name)
{
	uint32_t at;
	const struct field *field = value_find(chunk, value, name, &at);

	return field ? value_take(chunk, &at, field) : null;
}

uint64_t value_number(struct chunk *chunk, struct value value)
{
	/* A boolean's byte reads as a varint too. */
	if (value.type == CHUNK_NONE ||
	    (chunk->types[value.type].encoding != ENCODING_VARINT &&
	     chunk->types[value.type].size != 1))
		return 0;
	return value_varint(chunk, &value.at);
}

void value_text(struct chunk *chunk, struct value value, struct buf *out)
{
	if (value.type != CHUNK_NONE &&
	    chunk->types[value.type].field_count == 1)
		value = value_take(
			chunk, &value.at,
			&chunk->fields[chunk->types[value.type].first_field]);
	if (value.type != CHUNK_NONE &&
	    chunk->types[value.type].encoding == ENCODING_STRING)
		value_string(chunk, &value.at, out);
}
