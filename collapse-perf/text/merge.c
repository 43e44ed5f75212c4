/* Adds up what the parsers of several threads have found. */
#include "parser.h"

#include "lib/profile/times.h"

static bool is_before(const struct text_note *a, const struct text_note *b)
{
	return a->piece != b->piece ? a->piece < b->piece : a->line < b->line;
}

static void absorb_notes(struct text_parser *to, const struct text_parser *from)
{
	for (size_t i = 0; i < READER_SKIPS_SHOWN && i < from->skipped; i++) {
		struct text_note note = from->notes[i];

		for (size_t j = 0; j < READER_SKIPS_SHOWN && note.problem;
		     j++) {
			struct text_note kept = to->notes[j];

			if (!kept.problem || is_before(&note, &kept)) {
				to->notes[j] = note;
				note = kept;
			}
		}
	}
	if (from->failure.problem &&
	    (!to->failure.problem || is_before(&from->failure, &to->failure)))
		to->failure = from->failure;
}

/*
 * A thread takes the last name that either parser saw. Those of `from` lose
 * theirs, since profile_merge would take a name for part of their identity.
 */
static void absorb_threads(struct text_parser *to, struct text_parser *from)
{
	for (uint32_t i = 1; i < from->named.len; i++) {
		struct sampled_thread *thread = &from->profile->threads[i];
		uint32_t same;

		if (thread->tid == THREAD_NO_ID)
			continue;
		same = profile_live_thread(to->profile, thread->pid,
					   thread->tid, SPAN(""));
		if (text_thread_named(to, same, from->named.at[i]))
			profile_live_thread(to->profile, thread->pid,
					    thread->tid, span_of(thread->name));
		thread->name = "";
	}
}

bool text_parser_absorb(struct text_parser *to, struct text_parser *from)
{
	absorb_notes(to, from);
	absorb_threads(to, from);
	if (to->locator)
		locator_absorb(to->locator, from->locator);
	for (uint32_t i = 0; i < from->others.events.count; i++)
		perf_others_add(&to->others,
				strtab_get(&from->others.events, i),
				from->others.samples[i]);
	to->skipped += from->skipped;
	to->binary_lines += from->binary_lines;
	to->samples += from->samples;
	to->unfinished += from->unfinished;
	if (from->last_time > to->last_time)
		to->last_time = from->last_time;
	if (from->span > to->span)
		to->span = from->span;
	if (from->open_end.len)
		to->open_end = from->open_end;
	to->outside += from->outside;
	to->cut_short |= from->cut_short;
	return profile_merge(to->profile, from->profile);
}
