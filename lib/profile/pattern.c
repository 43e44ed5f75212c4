#include "lib/profile/pattern.h"

#include "lib/names/names.h"

#include <regex.h>

#define GROUPS 10
/* For each match, regexec measures the rest of the name anew. */
#define MAX_WORK (UINT64_C(1) << 32)

struct pattern_code {
	regex_t regex;
};

static void forget_code(struct pattern *pattern)
{
	if (pattern->code)
		regfree(&pattern->code->regex);
	free(pattern->code);
	pattern->code = NULL;
	pattern->text = NULL;
}

const char *pattern_compile(struct pattern *pattern, struct span text)
{
	struct pattern_code *code;
	char cause[128];
	int error;

	forget_code(pattern);
	/* Most often an unset variable, and systems disagree on its meaning. */
	if (!text.len)
		return "a regular expression that is not empty";
	pattern->source.len = 0;
	buf_add(&pattern->source, text);
	code = mem_alloc(1, sizeof *code);
	error = regcomp(&code->regex, buf_string(&pattern->source),
			REG_EXTENDED);
	if (!error) {
		pattern->code = code;
		pattern->text = pattern->source.ptr;
		return NULL;
	}
	regerror(error, &code->regex, cause, sizeof cause);
	free(code);
	pattern->problem.len = 0;
	buf_printf(&pattern->problem, "an extended regular expression (%s)",
		   cause);
	return buf_string(&pattern->problem);
}

const char *option_pattern(void *target, const char *value)
{
	return pattern_compile(target, span_of(value));
}

void pattern_deinit(struct pattern *pattern)
{
	forget_code(pattern);
	buf_deinit(&pattern->source);
	buf_deinit(&pattern->problem);
	buf_deinit(&pattern->subject);
}

size_t pattern_groups(const struct pattern *pattern)
{
	return pattern->code->regex.re_nsub;
}

/* regexec stops at a NUL, so another control byte stands in for each. */
static const char *subject_of(struct pattern *pattern, struct span name)
{
	char *subject, *nul;

	pattern->subject.len = 0;
	buf_add(&pattern->subject, name);
	nul = subject = buf_string(&pattern->subject);
	while ((nul = memchr(nul, 0, name.len - (size_t)(nul - subject))))
		*nul = '\1';
	return subject;
}

bool *pattern_match_frames(struct pattern *pattern,
			   const struct profile *profile)
{
	enum {
		UNTRIED,
		MISS,
		HIT
	};
	char *verdicts = mem_alloc(profile->names.count, 1);
	bool *matches = mem_alloc(profile->frame_count, sizeof *matches);

	for (uint32_t i = 0; i < profile->frame_count; i++) {
		char *verdict = &verdicts[profile->frames[i].name];

		if (*verdict == UNTRIED) {
			const char *name = subject_of(
				pattern,
				name_unmarked(profile_name(profile, i)));

			*verdict =
				regexec(&pattern->code->regex, name, 0, NULL, 0)
					? MISS
					: HIT;
		}
		matches[i] = *verdict == HIT;
	}
	free(verdicts);
	return matches;
}

static void add_replacement(struct buf *out, struct span text,
			    struct span subject, const regmatch_t *groups)
{
	for (size_t i = 0; i < text.len; i++) {
		bool quoted = text.ptr[i] == '\\' && i + 1 < text.len;
		char c = text.ptr[i += quoted];

		if (quoted && char_is_digit(c)) {
			regmatch_t group = groups[c - '0'];

			if (group.rm_so >= 0)
				buf_add(out, span_from(span_head(subject,
								 group.rm_eo),
						       group.rm_so));
		} else {
			buf_char(out, c);
		}
	}
}

enum replaced pattern_replace(struct pattern *pattern, struct buf *out,
			      struct span name, struct span text)
{
	const char *subject = subject_of(pattern, name);
	regmatch_t groups[GROUPS];
	bool after_match = false;
	uint64_t matches = 0;
	size_t at = 0;

	while (at <= name.len &&
	       !regexec(&pattern->code->regex, subject + at, GROUPS, groups,
			at ? REG_NOTBOL : 0)) {
		struct span rest = span_from(name, at);
		size_t start = groups[0].rm_so, end = groups[0].rm_eo;

		if (++matches * name.len > MAX_WORK)
			return REPLACED_TOO_MANY;
		buf_add(out, span_head(rest, start));
		/* As in sed, no empty match counts right after another. */
		if (end || !after_match)
			add_replacement(out, text, rest, groups);
		after_match = end > start;
		if (!after_match)
			buf_add(out, span_head(span_from(rest, end++), 1));
		at += end;
	}
	buf_add(out, span_from(name, at));
	return matches ? REPLACED_ALL : REPLACED_NONE;
}
