#include "lib/profile/pattern.h"

#include "lib/io/diag.h"
#include "lib/names/names.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* For one attempt to match: backtracking steps, and KiB of memory. */
#define MATCH_LIMIT 10000000
#define HEAP_LIMIT (256 << 10)

const char *pattern_compile(struct pattern *pattern, struct span text)
{
	uint32_t anchors = PCRE2_ANCHORED | PCRE2_ENDANCHORED;
	PCRE2_UCHAR cause[128];
	size_t offset;
	int error;

	pattern_deinit(pattern);
	/* Most often an unset shell variable. */
	if (!text.len)
		return "a regular expression that is not empty";
	pattern->code = pcre2_compile((PCRE2_SPTR)text.ptr, text.len,
				      PCRE2_DOTALL | PCRE2_NEVER_UTF |
					      (pattern->whole ? anchors : 0),
				      &error, &offset, NULL);
	pattern->match = pcre2_match_data_create(10, NULL);
	pattern->limits = pcre2_match_context_create(NULL);
	if (pattern->code && pattern->match && pattern->limits) {
		pcre2_set_match_limit(pattern->limits, MATCH_LIMIT);
		pcre2_set_heap_limit(pattern->limits, HEAP_LIMIT);
		buf_add(&pattern->source, text);
		pattern->text = buf_string(&pattern->source);
		return NULL;
	}
	pcre2_get_error_message(pattern->code ? PCRE2_ERROR_NOMEMORY : error,
				cause, sizeof cause);
	buf_printf(&pattern->problem, "a regular expression (%s)", cause);
	return buf_string(&pattern->problem);
}

const char *option_pattern(void *target, const char *value)
{
	return pattern_compile(target, span_of(value));
}

void pattern_deinit(struct pattern *pattern)
{
	pcre2_code_free(pattern->code);
	pcre2_match_data_free(pattern->match);
	pcre2_match_context_free(pattern->limits);
	buf_deinit(&pattern->source);
	buf_deinit(&pattern->problem);
	*pattern = (struct pattern){ .whole = pattern->whole };
}

size_t pattern_groups(const struct pattern *pattern)
{
	uint32_t count = 0;

	pcre2_pattern_info(pattern->code, PCRE2_INFO_CAPTURECOUNT, &count);
	return count;
}

static bool match_from(struct pattern *pattern, struct span name, size_t at)
{
	PCRE2_UCHAR cause[128];
	int status;

	if (pattern->failed)
		return false;
	status = pcre2_match(pattern->code, (PCRE2_SPTR)name.ptr, name.len, at,
			     0, pattern->match, pattern->limits);
	if (status >= PCRE2_ERROR_NOMATCH)
		return status >= 0;
	pattern->failed = true;
	pcre2_get_error_message(status, cause, sizeof cause);
	buf_printf(&pattern->problem, "the name \"%.*s\" (%s)", SPAN_ARG(name),
		   cause);
	return false;
}

bool pattern_match(struct pattern *pattern, struct span name)
{
	return match_from(pattern, name, 0);
}

bool pattern_check(struct pattern *pattern, const char *where)
{
	return !pattern->failed ||
	       diag_error("%s: the pattern '%.200s' backtracks too much on %s",
			  where, pattern->text, buf_string(&pattern->problem));
}

bool *pattern_match_frames(struct pattern *pattern,
			   const struct profile *profile)
{
	/* By name: 0 until it is tried, then 1 for a match or -1. */
	signed char *results = mem_alloc(profile->names.count, 1);
	bool *matches = mem_alloc(profile->frame_count, sizeof *matches);

	for (uint32_t i = 0; i < profile->frame_count; i++) {
		signed char *result = &results[profile->frames[i].name];
		struct span name = name_unmarked(profile_name(profile, i));

		if (!*result)
			*result = pattern_match(pattern, name) ? 1 : -1;
		matches[i] = *result > 0;
	}
	free(results);
	return matches;
}

/* `groups` holds the start and the end of each group within `name`. */
static void add_replacement(struct buf *out, struct span text, struct span name,
			    const size_t *groups)
{
	for (size_t i = 0; i < text.len; i++) {
		bool quoted = text.ptr[i] == '\\' && i + 1 < text.len;
		char c = text.ptr[i += quoted];

		if (quoted && char_is_digit(c)) {
			const size_t *group = groups + 2 * (size_t)(c - '0');

			/* An unset group starts at SIZE_MAX, so it is empty. */
			buf_add(out,
				span_from(span_head(name, group[1]), group[0]));
		} else {
			buf_char(out, c);
		}
	}
}

bool pattern_replace(struct pattern *pattern, struct buf *out, struct span name,
		     struct span text)
{
	const size_t *groups = pcre2_get_ovector_pointer(pattern->match);
	size_t at = 0, copied = 0;
	bool matched = false;

	while (at <= name.len && match_from(pattern, name, at)) {
		size_t start = groups[0], end = groups[1];

		buf_add(out, span_from(span_head(name, start), copied));
		/* As in sed, no empty match counts right after another. */
		if (!matched || end > copied)
			add_replacement(out, text, name, groups);
		matched = true;
		copied = end;
		at = end + (end <= start);
	}
	buf_add(out, span_from(name, copied));
	return matched;
}
