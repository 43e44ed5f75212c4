#include "stencils.h"

#define LONGEST 128
#define MOST_STENCILS 4096

struct field {
	uint8_t at, len;
};

struct text_stencil {
	struct field comm, pid, tid, time, period, event;
};

void text_stencils_deinit(struct text_stencils *stencils)
{
	memo_deinit(&stencils->indexes);
	free(stencils->at);
}

static struct memo_key key_of(struct span line)
{
	char stencil[LONGEST] = { 0 };

	memcpy(stencil, line.ptr, line.len);
	/* A loop of fixed length becomes vector code. */
	for (size_t i = 0; i < LONGEST; i++)
		stencil[i] =
			(char)(char_is_digit(stencil[i]) ? '0' : stencil[i]);
	return memo_key((struct span){ stencil, line.len });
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

/* With other digits, an earlier word that ends in ":" could be the time. */
static bool has_rival_time(struct span line, const struct text_header *header)
{
	struct span word;

	line.len = (size_t)(header->time_text.ptr - line.ptr);
	while (span_take_word(&line, &word))
		if (span_ends(word, ":"))
			return true;
	return false;
}

void text_stencils_add(struct text_stencils *stencils, struct span line,
		       const struct text_header *header)
{
	uint32_t index = (uint32_t)stencils->indexes.count;

	if (line.len > LONGEST || !header->has_time ||
	    has_rival_time(line, header) || header->payload.len ||
	    index == MOST_STENCILS ||
	    memo_find(&stencils->indexes, key_of(line), &index))
		return;
	stencils->at = mem_grow(stencils->at, &stencils->cap, index + 1u,
				sizeof *stencils->at);
	stencils->at[index] = (struct text_stencil){
		.comm = field_of(line, header->comm),
		.pid = field_of(line, header->pid),
		.tid = field_of(line, header->tid),
		.time = field_of(line, header->time_text),
		.period = field_of(line, header->period_text),
		.event = field_of(line, header->event),
	};
	memo_add(&stencils->indexes, key_of(line), index);
}

bool text_stencils_parse(const struct text_stencils *stencils, struct span line,
			 struct text_header *out)
{
	struct text_stencil stencil;
	uint32_t index;

	if (line.len > LONGEST || line.ptr[0] == '\t' ||
	    !memo_find(&stencils->indexes, key_of(line), &index))
		return false;
	stencil = stencils->at[index];
	*out = (struct text_header){
		.comm = text_of(line, stencil.comm),
		.pid = text_of(line, stencil.pid),
		.tid = text_of(line, stencil.tid),
		.event = text_of(line, stencil.event),
		.payload = span_from(line, line.len),
		.has_time = true,
		.has_period = stencil.period.len,
	};
	return span_take_fixed((struct span[]){ text_of(line, stencil.time) },
			       9, &out->time) &&
	       (!out->has_period ||
		span_take_u64((struct span[]){ text_of(line, stencil.period) },
			      &out->period));
}
