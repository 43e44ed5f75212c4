#include "prune.h"

/*
 * The patterns come from the recording, and regcomp can take without end over
 * counted repetition, repeated groups and anchors. So those are refused, as are
 * great lengths; the lists of names that producers write need none of them.
 */
#define MAX_PATTERN 8192
#define MAX_NESTING 4
#define MAX_REPEATS 128

static bool is_repeat(char c)
{
	return c == '*' || c == '+' || c == '?';
}

static bool may_follow(char c, char next)
{
	if (c == ')')
		return next != '*' && next != '+';
	if (c == '(' || c == '|')
		return !is_repeat(next) && next != '|' && next != ')';
	return !is_repeat(c) || !is_repeat(next);
}

static bool add_escape(struct buf *out, struct span *pattern)
{
	if (span_take(pattern, "d")) {
		buf_str(out, "[0-9]");
	} else if (span_take(pattern, "w")) {
		buf_str(out, "[0-9A-Za-z_]");
	} else if (span_take(pattern, "s")) {
		buf_str(out, "[[:space:]]");
	} else if (!pattern->len || char_is_alpha(pattern->ptr[0]) ||
		   char_is_digit(pattern->ptr[0])) {
		return false;
	} else {
		if (strchr("^.[$()|*+?{\\", pattern->ptr[0]))
			buf_char(out, '\\');
		buf_char(out, pattern->ptr[0]);
		*pattern = span_from(*pattern, 1);
	}
	return true;
}

/* What follows a "[". In POSIX, a backslash escapes nothing there. */
static bool add_class(struct buf *out, struct span *pattern)
{
	size_t end = span_find_char(*pattern, ']');
	struct span inside = span_head(*pattern, end);

	if (end == SPAN_NONE || !end || span_is(inside, "^") ||
	    span_has(inside, "\\") || span_has(inside, "["))
		return false;
	buf_char(out, '[');
	buf_add(out, span_head(*pattern, end + 1));
	*pattern = span_from(*pattern, end + 1);
	return true;
}

/* From RE2's syntax to POSIX's, for a whole name. */
static bool translate(struct buf *out, struct span pattern)
{
	unsigned depth = 0, repeats = 0;

	span_take(&pattern, "^");
	if (!span_ends(pattern, "\\$"))
		span_take_last(&pattern, "$");
	buf_str(out, "^(");
	while (pattern.len) {
		char c = pattern.ptr[0];

		pattern = span_from(pattern, 1);
		if (c == '\\' || c == '[') {
			if (!(c == '[' ? add_class : add_escape)(out, &pattern))
				return false;
			continue;
		}
		if (c == '(')
			span_take(&pattern, "?:");
		if (is_repeat(c))
			span_take(&pattern, "?");
		if (strchr("{^$", c) || (c == '(' && ++depth > MAX_NESTING) ||
		    (c == ')' && !depth--) ||
		    (is_repeat(c) && ++repeats > MAX_REPEATS) ||
		    (pattern.len && !may_follow(c, pattern.ptr[0])))
			return false;
		buf_char(out, c);
	}
	buf_str(out, ")$");
	return true;
}

static bool compile(regex_t *regex, struct reader *in, struct span pattern)
{
	struct buf posix = { 0 };
	bool ok = pattern.len <= MAX_PATTERN && translate(&posix, pattern) &&
		  !regcomp(regex, buf_string(&posix), REG_EXTENDED | REG_NOSUB);

	buf_deinit(&posix);
	if (!ok)
		reader_warn(in,
			    "cannot use the profile's pattern \"%.*s\"; no "
			    "frames are dropped",
			    SPAN_ARG(pattern));
	return ok;
}

void prune_init(struct prune *prune, struct reader *in, struct span drop,
		struct span keep)
{
	*prune = (struct prune){ 0 };
	if (!drop.len)
		return;
	prune->has_keep = keep.len && compile(&prune->keep, in, keep);
	if (prune->has_keep || !keep.len)
		prune->has_drop = compile(&prune->drop, in, drop);
}

void prune_deinit(struct prune *prune)
{
	if (prune->has_drop)
		regfree(&prune->drop);
	if (prune->has_keep)
		regfree(&prune->keep);
	map64_deinit(&prune->verdicts);
}

static bool drops(struct prune *prune, const struct profile *profile,
		  uint32_t frame)
{
	uint32_t name = profile->frames[frame].name, verdict;

	if (!map64_get(&prune->verdicts, name, &verdict)) {
		const char *text = profile_name(profile, frame).ptr;

		verdict = !regexec(&prune->drop, text, 0, NULL, 0) &&
			  (!prune->has_keep ||
			   regexec(&prune->keep, text, 0, NULL, 0));
		map64_set(&prune->verdicts, name, verdict);
	}
	return verdict;
}

size_t prune_count(struct prune *prune, const struct profile *profile,
		   const struct ids *stack)
{
	size_t count = stack->len;

	if (!prune->has_drop)
		return 0;
	/* As in pprof, matches at the root stay: runtime.main would take all.
	 */
	while (count && drops(prune, profile, stack->at[count - 1]))
		count--;
	while (count && !drops(prune, profile, stack->at[count - 1]))
		count--;
	return count;
}
