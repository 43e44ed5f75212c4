#include "shapes.h"

#define LONGEST 128
#define MOST_SHAPES 4096

struct field {
	uint8_t at, len;
};

struct text_shape {
	struct field comm, pid, tid, time, period, event;
};

void text_shapes_deinit(struct text_shapes *shapes)
{
	memo_deinit(&shapes->indexes);
	free(shapes->at);
}

static struct memo_key key_of(struct span line)
{
	char shape[LONGEST] = { 0 };

	memcpy(shape, line.ptr, line.len);
	/* A loop of fixed length becomes vector code. */
	for (size_t i = 0; i < LONGEST; i++)
		shape[i] = (char)(char_is_digit(shape[i]) ? '0' : shape[i]);
	return memo_key((struct span){ shape, line.len });
}

static struct field field_of(struct span line, struct span part)
{
	return (struct field){ (uint8_t)(part.len ? part.ptr - line.ptr : 0),
			       (uint8_t)part.len };
}

static struct span text_of(struct span line, struct field field)
{
	return (struct span){ line.ptr + field.at, field.len };
}

void text_shapes_add(struct text_shapes *shapes, struct span line,
		     const struct text_header *header)
{
	uint32_t index = (uint32_t)shapes->indexes.count;

	if (line.len > LONGEST || !header->has_time || header->payload.len ||
	    index == MOST_SHAPES ||
	    memo_find(&shapes->indexes, key_of(line), &index))
		return;
	shapes->at = mem_grow(shapes->at, &shapes->cap, index + 1u,
			      sizeof *shapes->at);
	shapes->at[index] = (struct text_shape){
		.comm = field_of(line, header->comm),
		.pid = field_of(line, header->pid),
		.tid = field_of(line, header->tid),
		.time = field_of(line, header->time_text),
		.period = field_of(line, header->period_text),
		.event = field_of(line, header->event),
	};
	memo_add(&shapes->indexes, key_of(line), index);
}

bool text_shapes_parse(const struct text_shapes *shapes, struct span line,
		       struct text_header *out)
{
	struct text_shape shape;
	uint32_t index;

	if (line.len > LONGEST || line.ptr[0] == '\t' ||
	    !memo_find(&shapes->indexes, key_of(line), &index))
		return false;
	shape = shapes->at[index];
	*out = (struct text_header){
		.comm = text_of(line, shape.comm),
		.pid = text_of(line, shape.pid),
		.tid = text_of(line, shape.tid),
		.event = text_of(line, shape.event),
		.payload = span_from(line, line.len),
		.has_time = true,
		.has_period = shape.period.len,
	};
	return span_take_fixed((struct span[]){ text_of(line, shape.time) }, 9,
			       &out->time) &&
	       (!out->has_period ||
		span_take_u64((struct span[]){ text_of(line, shape.period) },
			      &out->period));
}
