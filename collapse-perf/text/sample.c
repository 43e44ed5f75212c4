/* Builds one sample from its header and rows, and adds it to the profile. */
#include "parser.h"

#include "lib/names/names.h"
#include "lib/profile/times.h"

void text_parser_fail(struct text_parser *p, const char *problem)
{
	if (!p->failure.problem)
		p->failure = (struct text_note){ p->piece, p->line, problem };
}

static bool is_wanted(struct text_parser *p, const struct text_header *header)
{
	struct text_job *job = p->job;

	if (header->time > p->last_time)
		p->last_time = header->time;
	if (!perf_event_wanted(job->options, header->event)) {
		perf_others_add(&p->others, header->event, 1);
		return false;
	}
	if (!job->settled) {
		job->settled = true;
		job->periods = header->has_period;
		job->count_samples =
			perf_event_counts_samples(job->c, header->event);
		job->period = header->period;
		job->origin = header->time;
		buf_add(&job->event, header->event);
	}
	p->timed = header->has_time;
	if (!p->timed && (job->c->times || collapse_has_span(job->c)) &&
	    collapse_demands_times(job->c))
		text_parser_fail(
			p, job->c->times
				   ? "the sample has no time, which --times "
				     "needs; use perf script -F +time"
				   : "the sample has no time, which --from and "
				     "--to need; use perf script -F +time");
	p->time = header->time > job->origin ? header->time - job->origin : 0;
	if (p->time > p->span)
		p->span = p->time;
	if (collapse_covers(job->c, p->time))
		return true;
	p->outside++;
	return false;
}

static uint32_t root_of(struct text_parser *p, const struct text_header *header)
{
	struct perf_task task = { header->comm, header->comm, header->pid,
				  header->tid };

	return perf_task_node(p->profile, PROFILE_ROOT, p->job->c,
			      p->job->options, &task, &p->name);
}

static int64_t id_of(struct span digits)
{
	uint64_t id;

	return span_to_u64(digits, &id) && id <= INT32_MAX ? (int64_t)id
							   : THREAD_NO_ID;
}

static uint32_t thread_of(struct text_parser *p,
			  const struct text_header *header)
{
	int64_t pid = id_of(header->pid);
	uint32_t thread;

	if (!map64_get(&p->threads, p->tid, &thread) ||
	    p->profile->threads[thread].pid != pid ||
	    !span_is(header->comm, p->profile->threads[thread].name)) {
		thread = profile_live_thread(p->profile, pid,
					     id_of(header->tid), header->comm);
		if (thread)
			map64_set(&p->threads, p->tid, thread);
	}
	if (header->comm.len)
		text_thread_named(p, thread, (uint32_t)p->piece + 1);
	return thread;
}

void text_sample_start(struct text_parser *p, const struct text_header *header)
{
	static const struct text_header none;

	if (!header)
		header = &none;
	p->samples++;
	p->frames.len = 0;
	p->own_row = p->has_cookie = p->completes = false;
	p->state = TEXT_HEADER;
	p->wanted = is_wanted(p, header);
	if (!p->wanted)
		return;
	p->root = root_of(p, header);
	if (!span_to_u64(header->tid, &p->tid))
		p->tid = 0;
	if (p->job->c->times && p->timed)
		p->thread = thread_of(p, header);
	p->weight = 1;
	if (header->has_period && !p->job->count_samples) {
		p->weight = header->period;
		if (header->period_overflows)
			text_parser_fail(p, "the period overflows: it passes "
					    "the limit of 2^64 - 1");
	}
}

static uint32_t name_row(struct text_parser *p, const struct perf_row *row)
{
	size_t group = p->groups.len;
	struct span names, name;

	p->name.len = 0;
	perf_row_name(&p->name, p->job->options, row,
		      p->job->c->name_flags | NAME_INLINES);
	names = buf_span(&p->name);
	if (span_find_char(names, ';') == SPAN_NONE)
		return profile_frame(p->profile, names);
	ids_push(&p->groups, 0);
	while (span_take_until(&names, ';', &name)) {
		ids_push(&p->groups, profile_frame(p->profile, name));
		p->groups.at[group]++;
	}
	return TEXT_GROUP | (uint32_t)group;
}

/* The lines of one function differ in their offsets, and have one name. */
static uint32_t name_function(struct text_parser *p, const struct perf_row *row)
{
	struct span symbol = name_without_offset(row->symbol);
	struct memo_key key;
	uint32_t meaning;

	if (symbol.len == row->symbol.len)
		return name_row(p, row);
	p->name.len = 0;
	buf_add(&p->name, symbol);
	buf_char(&p->name, '\n');
	buf_add(&p->name, row->module);
	key = memo_key(buf_span(&p->name));
	if (!memo_find(&p->functions, key, &meaning)) {
		meaning = name_row(p, row);
		memo_add(&p->functions, key, meaning);
	}
	return meaning;
}

uint32_t text_sample_meaning(struct text_parser *p, const struct text_row *row)
{
	uint32_t meaning = name_function(p, &row->row);

	return p->locator && !(meaning & TEXT_GROUP)
		       ? locator_add(p->locator, meaning, row, text_position(p))
		       : meaning;
}

void text_sample_push_group(struct text_parser *p, uint32_t meaning)
{
	const uint32_t *group = p->groups.at + (meaning & ~TEXT_GROUP);

	for (uint32_t i = group[0]; i > 0; i--)
		ids_push(&p->frames, group[i]);
}

void text_sample_srcline(struct text_parser *p, struct span place, bool inlined)
{
	uint32_t *last = &p->frames.at[p->frames.len - 1];
	struct frame frame = p->profile->frames[*last];
	struct span name = profile_name(p->profile, *last);
	struct span bare = name_unmarked(name);

	if (inlined && p->locator)
		locator_set_inlined(p->locator, *last);
	if (!p->job->options->srcline || !place.len)
		return;
	p->name.len = 0;
	buf_add(&p->name, bare);
	buf_char(&p->name, ':');
	buf_add(&p->name, place);
	buf_add(&p->name, span_from(name, bare.len));
	*last = profile_locate(p->profile,
			       profile_frame(p->profile, buf_span(&p->name)),
			       frame.module, frame.address);
}

void text_sample_add(struct text_parser *p, struct sample sample)
{
	if (p->locator)
		locator_mark_chain(p->locator, &p->frames);
	for (size_t i = p->frames.len; i--;)
		sample.node =
			profile_child(p->profile, sample.node, p->frames.at[i]);
	profile_add_sampling(p->profile,
			     (struct sampling){ 1, sample.weight, 0 });
	if (!(p->timed ? profile_add_sample(p->profile, sample)
		       : profile_add(p->profile, sample.node, sample.weight)))
		text_parser_fail(p,
				 "the weights overflow: their sum passes the "
				 "limit of 2^64 - 1");
}

void text_sample_end(struct text_parser *p)
{
	struct sample sample = { p->time, p->weight, p->root, p->thread };
	bool open = p->state == TEXT_HEADER || p->state == TEXT_CHAIN;

	p->state = TEXT_BETWEEN;
	if (open && p->completes)
		text_deferred_complete(p);
	else if (open && p->wanted && p->has_cookie)
		text_deferred_hold(p, sample);
	else if (open && p->wanted)
		text_sample_add(p, sample);
}
