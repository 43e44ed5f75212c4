/* The metadata event: a tree of elements, of which two kinds describe types. */
#include "chunk.h"
#include "lib/base/ids.h"

/* Bounds the search for a field by its name. The JDK's widest type has 30. */
#define MAX_FIELDS 1000

struct element {
	struct span tag, name, id;
	struct field field;
};

static struct span take_name(struct chunk *chunk, uint32_t *at,
			     const struct ids *strings)
{
	uint64_t index = value_varint(chunk, at);

	if (index < strings->len)
		return strtab_get(&chunk->names, strings->at[index]);
	chunk_fail(chunk, *at, "the metadata names an unknown string");
	return SPAN("");
}

static struct element take_element(struct chunk *chunk, uint32_t *at,
				   const struct ids *strings)
{
	struct element e = { .tag = take_name(chunk, at, strings) };

	for (uint32_t n = value_count(chunk, at); n && !chunk->in->failed;
	     n--) {
		struct span key = take_name(chunk, at, strings);
		struct span value = take_name(chunk, at, strings);

		if (span_is(key, "name"))
			e.name = e.field.name = value;
		else if (span_is(key, "id"))
			e.id = value;
		else if (span_is(key, "class"))
			span_to_u64(value, &e.field.type_id);
		else if (span_is(key, "constantPool"))
			e.field.pooled = span_is(value, "true");
		else if (span_is(key, "dimension"))
			e.field.array = !span_is(value, "0");
	}
	return e;
}

static void add_type(struct chunk *chunk, const struct element *e)
{
	static const struct {
		const char *name;
		enum encoding encoding;
		unsigned size;
	} primitives[] = {
		{ "boolean", ENCODING_BYTES, 1 },
		{ "byte", ENCODING_BYTES, 1 },
		{ "float", ENCODING_BYTES, 4 },
		{ "double", ENCODING_BYTES, 8 },
		{ "char", ENCODING_VARINT, 0 },
		{ "short", ENCODING_VARINT, 0 },
		{ "int", ENCODING_VARINT, 0 },
		{ "long", ENCODING_VARINT, 0 },
		{ "java.lang.String", ENCODING_STRING, 0 },
	};
	struct type type = { .name = e->name,
			     .first_field = chunk->field_count };
	uint64_t id;

	for (size_t i = 0; i < COUNT_OF(primitives); i++) {
		if (!span_is(e->name, primitives[i].name))
			continue;
		type.encoding = primitives[i].encoding;
		type.size = primitives[i].size;
	}
	if (type.encoding == ENCODING_STRING)
		chunk->string_type = chunk->type_count;
	if (span_to_u64(e->id, &id))
		map64_set(&chunk->type_ids, id, chunk->type_count);
	chunk->types = mem_grow(chunk->types, &chunk->type_cap,
				(size_t)chunk->type_count + 1, sizeof type);
	chunk->types[chunk->type_count++] = type;
}

/* Elements come parents first, so a field belongs to the last class. */
static void add_field(struct chunk *chunk, uint32_t at, struct field field)
{
	if (chunk->types[chunk->type_count - 1].field_count++ == MAX_FIELDS)
		chunk_fail(chunk, at,
			   "a type passes the limit of 1,000 fields");
	chunk->fields = mem_grow(chunk->fields, &chunk->field_cap,
				 (size_t)chunk->field_count + 1, sizeof field);
	chunk->fields[chunk->field_count++] = field;
}

static void read_strings(struct chunk *chunk, uint32_t *at, struct ids *strings)
{
	struct buf text = { 0 };

	for (uint32_t n = value_count(chunk, at); n && !chunk->in->failed;
	     n--) {
		text.len = 0;
		value_string(chunk, at, &text);
		ids_push(strings,
			 strtab_intern(&chunk->names, buf_span(&text)));
	}
	buf_deinit(&text);
}

static bool has_only_varints(const struct chunk *chunk, const struct type *type)
{
	for (uint32_t i = 0; i < type->field_count; i++) {
		const struct field *field =
			&chunk->fields[type->first_field + i];

		if (field->array || field->type == CHUNK_NONE ||
		    (!field->pooled &&
		     chunk->types[field->type].encoding != ENCODING_VARINT))
			return false;
	}
	return type->encoding == ENCODING_FIELDS && type->field_count;
}

void metadata_read(struct chunk *chunk, uint32_t at)
{
	struct ids strings = { 0 };

	/* Its start, its duration and its id. */
	for (int i = 0; i < 3; i++)
		value_varint(chunk, &at);
	read_strings(chunk, &at, &strings);
	for (uint64_t left = 1; left && !chunk->in->failed; left--) {
		struct element e = take_element(chunk, &at, &strings);

		if (span_is(e.tag, "class"))
			add_type(chunk, &e);
		else if (span_is(e.tag, "field") && chunk->type_count)
			add_field(chunk, at, e.field);
		left += value_count(chunk, &at);
	}
	ids_deinit(&strings);
	for (uint32_t i = 0; i < chunk->field_count; i++)
		if (!map64_get(&chunk->type_ids, chunk->fields[i].type_id,
			       &chunk->fields[i].type))
			chunk->fields[i].type = CHUNK_NONE;
	for (uint32_t i = 0; i < chunk->type_count; i++)
		chunk->types[i].all_varints =
			has_only_varints(chunk, &chunk->types[i]);
}
