#include "lib/load/selection.h"

#include "lib/base/units.h"
#include "lib/io/diag.h"
#include "lib/profile/times.h"

#include <inttypes.h>

#define NANO_DECIMALS 9
/* How many threads a message lists. */
#define THREADS_SHOWN 8

const char *selection_set_from(void *target, const char *value)
{
	struct selection *selection = target;

	selection->has_span = true;
	return option_seconds(&selection->from, value);
}

const char *selection_set_to(void *target, const char *value)
{
	struct selection *selection = target;

	selection->has_span = true;
	return option_seconds(&selection->to, value);
}

const char *selection_add_thread(void *target, const char *value)
{
	struct selection *s = target;

	s->threads = mem_grow(s->threads, &s->thread_cap, s->thread_count + 1,
			      sizeof *s->threads);
	s->threads[s->thread_count] = (struct pattern){ 0 };
	return option_pattern(&s->threads[s->thread_count++], value);
}

void selection_deinit(struct selection *selection)
{
	for (size_t i = 0; i < selection->thread_count; i++)
		pattern_deinit(&selection->threads[i]);
	free(selection->threads);
}

bool selection_check(const struct selection *selection)
{
	if (selection->from < selection->to)
		return true;
	diag_usage("--to must be later than --from");
	return false;
}

bool selection_need_times(const struct profile *profile, const char *option)
{
	return profile_has_times(profile) ||
	       diag_error("%s needs the samples' times and threads, which the "
			  "input does not have; collapse the recording with "
			  "--times, if its format has them",
			  option);
}

/* A pattern is searched for in a name, but must match the whole of an id. */
static void match_threads(struct pattern *pattern,
			  const struct profile *profile, bool *chosen)
{
	struct pattern whole = { .whole = true };
	struct span text = span_of(pattern->text);
	/* "42" must not take the thread "pool-142". */
	struct pattern *by_name = span_is_digits(text) ? &whole : pattern;
	struct buf id = { 0 };

	if (pattern_compile(&whole, text))
		by_name = pattern;
	for (uint32_t i = 0; i < profile->thread_count; i++) {
		struct sampled_thread thread = profile->threads[i];

		id.len = 0;
		buf_u64(&id, (uint64_t)thread.tid);
		chosen[i] |= pattern_match(by_name, span_of(thread.name)) ||
			     (whole.text && thread.tid != THREAD_NO_ID &&
			      pattern_match(&whole, buf_span(&id)));
	}
	pattern_deinit(&whole);
	buf_deinit(&id);
}

static void list_threads(struct buf *out, const struct profile *profile,
			 const bool *sampled)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < profile->thread_count; i++) {
		struct sampled_thread thread = profile->threads[i];

		if (!sampled[i] || ++count > THREADS_SHOWN)
			continue;
		buf_printf(out, "%s%.60s", count > 1 ? ", " : "",
			   *thread.name ? thread.name : "[unnamed]");
		if (thread.tid != THREAD_NO_ID)
			buf_printf(out, " (%" PRId64 ")", thread.tid);
	}
	if (count > THREADS_SHOWN)
		buf_printf(out,
			   " and %" PRIu32 " more, which folded-top "
			   "--threads lists",
			   count - THREADS_SHOWN);
}

/* Sets `chosen` by thread. False, reported, if that leaves none with samples.
 */
static bool choose_threads(struct selection *s, const struct profile *profile,
			   bool *chosen)
{
	uint32_t count = profile->thread_count;
	bool *sampled = mem_alloc(count, sizeof *sampled);
	bool *matches = mem_alloc(count, sizeof *matches);
	struct buf known = { 0 };
	bool ok = true;

	for (size_t i = 0; i < profile->tree.sample_count; i++)
		sampled[profile->tree.samples[i].thread] = true;
	list_threads(&known, profile, sampled);
	for (size_t i = 0; ok && i < s->thread_count; i++) {
		bool any = false;

		memset(matches, 0, count * sizeof *matches);
		match_threads(&s->threads[i], profile, matches);
		for (uint32_t j = 0; j < count; j++) {
			any |= matches[j] && sampled[j];
			chosen[j] |= matches[j];
		}
		ok = pattern_check(&s->threads[i], "thread") &&
		     (any ||
		      diag_error("--thread '%s' matches no thread; there "
				 "are %s",
				 s->threads[i].text, buf_string(&known)));
	}
	free(sampled);
	free(matches);
	buf_deinit(&known);
	return ok;
}

/* The times of the first and the last sample of those threads, or of all. */
static void find_ends(const struct tree *tree, const bool *threads,
		      uint64_t *first, uint64_t *last)
{
	*first = UINT64_MAX;
	*last = 0;
	for (size_t i = 0; i < tree->sample_count; i++) {
		struct sample sample = tree->samples[i];

		if (threads && !threads[sample.thread])
			continue;
		if (sample.time < *first)
			*first = sample.time;
		if (sample.time > *last)
			*last = sample.time;
	}
}

/* "from 0.5 s to 2.003 s" */
static void add_span(struct buf *out, uint64_t from, uint64_t to)
{
	buf_str(out, "from ");
	units_plain(out, from, NANO_DECIMALS);
	buf_str(out, " s");
	if (to == UINT64_MAX) {
		buf_str(out, " on");
		return;
	}
	buf_str(out, " to ");
	units_plain(out, to, NANO_DECIMALS);
	buf_str(out, " s");
}

static bool report_empty(const struct selection *s, uint64_t first,
			 uint64_t last)
{
	struct buf text = { 0 };

	add_span(&text, s->from, s->to);
	buf_str(&text, s->thread_count ? "; the chosen threads cover the span "
				       : "; the input covers the span ");
	add_span(&text, first, last);
	diag_error("no samples %s", buf_string(&text));
	buf_deinit(&text);
	return false;
}

/* A span is a recording that a duration cut, to be compared per second. */
static void cut_recording(const struct selection *s, struct profile *profile)
{
	struct recording *recording = &profile->recording;
	uint64_t first, last;

	find_ends(&profile->tree, NULL, &first, &last);
	if (s->from <= first && s->to > last)
		return;
	if (s->from > first)
		first = s->from;
	if (s->to < last)
		last = s->to;
	recording->span = 0;
	recording->length = last > first ? last - first : 0;
	recording->cut = true;
}

bool selection_apply(struct selection *s, struct profile *profile)
{
	bool *chosen = NULL;
	uint64_t first, last;
	bool ok;

	if (!selection_given(s))
		return true;
	ok = selection_need_times(profile,
				  s->has_span ? "a span of time" : "--thread");
	if (ok && s->thread_count) {
		chosen = mem_alloc(profile->thread_count, sizeof *chosen);
		ok = choose_threads(s, profile, chosen);
	}
	if (ok) {
		find_ends(&profile->tree, chosen, &first, &last);
		cut_recording(s, profile);
		profile_select(profile, s->from, s->to, chosen);
		ok = profile->tree.total || report_empty(s, first, last);
	}
	free(chosen);
	return ok;
}
