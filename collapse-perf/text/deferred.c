/*
 * Deferred call chains, where perf script has not merged them: a sample ends in
 * "b00000006 (cookie)", and its user frames follow under a header that says
 * "DEFERRED CALLCHAIN [cookie: b00000006]".
 */
#include "parser.h"

struct held_sample {
	struct sample sample;
	size_t frame_count;
};

/* A thread's samples from one visit to the kernel. */
struct text_waiting {
	uint64_t cookie;
	struct held_sample *samples;
	size_t count, cap;
	struct ids frames; /* of each sample in turn */
};

static struct text_waiting *waiting_of(struct text_parser *p)
{
	uint32_t index = (uint32_t)p->by_tid.count;

	if (!map64_get(&p->by_tid, p->tid, &index)) {
		p->waiting = mem_grow(p->waiting, &p->waiting_cap,
				      (size_t)index + 1, sizeof *p->waiting);
		p->waiting[index] = (struct text_waiting){ 0 };
		map64_set(&p->by_tid, p->tid, index);
	}
	return &p->waiting[index];
}

/* With `completed`, the parser's frames are the user's. They are left alone. */
static void release(struct text_parser *p, struct text_waiting *waiting,
		    bool completed)
{
	struct ids user = p->frames;
	size_t at = 0;

	p->frames = (struct ids){ 0 };
	for (size_t i = 0; i < waiting->count; i++) {
		p->frames.len = 0;
		for (size_t k = 0; k < waiting->samples[i].frame_count; k++)
			ids_push(&p->frames, waiting->frames.at[at++]);
		for (size_t k = 0; completed && k < user.len; k++)
			ids_push(&p->frames, user.at[k]);
		text_sample_add(p, waiting->samples[i].sample);
		p->unfinished += !completed;
	}
	ids_deinit(&p->frames);
	p->frames = user;
	waiting->count = waiting->frames.len = 0;
}

void text_deferred_start(struct text_parser *p,
			 const struct text_header *header)
{
	struct span rest = span_from(header->payload,
				     span_find(header->payload, "[cookie: "));

	p->frames.len = 0;
	p->own_row = false;
	p->state = TEXT_HEADER;
	p->completes = true;
	p->has_cookie = span_take(&rest, "[cookie: ") &&
			span_take_hex(&rest, &p->cookie);
	if (!span_to_u64(header->tid, &p->tid))
		p->tid = 0;
}

void text_deferred_hold(struct text_parser *p, struct sample sample)
{
	struct text_waiting *waiting = waiting_of(p);

	if (waiting->cookie != p->cookie)
		release(p, waiting, false);
	waiting->cookie = p->cookie;
	waiting->samples =
		mem_grow(waiting->samples, &waiting->cap, waiting->count + 1,
			 sizeof *waiting->samples);
	waiting->samples[waiting->count++] =
		(struct held_sample){ sample, p->frames.len };
	for (size_t i = 0; i < p->frames.len; i++)
		ids_push(&waiting->frames, p->frames.at[i]);
}

void text_deferred_complete(struct text_parser *p)
{
	struct text_waiting *waiting = waiting_of(p);

	if (!p->has_cookie || waiting->cookie == p->cookie)
		release(p, waiting, true);
}

void text_deferred_flush(struct text_parser *p)
{
	for (size_t i = 0; i < p->by_tid.count; i++) {
		release(p, &p->waiting[i], false);
		free(p->waiting[i].samples);
		ids_deinit(&p->waiting[i].frames);
	}
	free(p->waiting);
	map64_deinit(&p->by_tid);
	p->by_tid = (struct map64){ 0 };
	p->waiting = NULL;
	p->waiting_cap = 0;
}
