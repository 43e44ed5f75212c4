/* Detects text formats: by a header, or else by which format most lines fit. */
#include "lib/io/detect_clues.h"

#define MAX_LINES 200
/* A pasted prompt or a warning may stand above a header, or end in a number. */
#define MAX_PREAMBLE 8

bool clues_take_line(struct span *text, struct span *line)
{
	size_t len = 0;

	while (len < text->len && text->ptr[len] != '\n' &&
	       text->ptr[len] != '\r')
		len++;
	*line = span_head(*text, len);
	if (len == text->len)
		return false;
	*text = span_from(*text, len + 1);
	return true;
}

bool clues_ends_in_count(struct span line)
{
	size_t at;

	line = span_trim_right(line);
	for (at = line.len; at && !char_is_space(line.ptr[at - 1]); at--)
		if (!char_is_digit(line.ptr[at - 1]) && line.ptr[at - 1] != '.')
			return false;
	return at && at < line.len && !span_is(span_from(line, at), ".");
}

static bool starts_with_column(struct span line, const char *name)
{
	span_take(&line, "\"");
	return span_take(&line, name) && line.len &&
	       span_find_char(SPAN("\",;\t|"), line.ptr[0]) != SPAN_NONE;
}

/* True for a bpftrace map's name, "@" or "@name", followed by `then`. */
static bool names_map(struct span line, const char *then)
{
	if (!span_take(&line, "@"))
		return false;
	while (line.len && (char_is_alpha(line.ptr[0]) ||
			    char_is_digit(line.ptr[0]) || line.ptr[0] == '_'))
		line = span_from(line, 1);
	return span_starts(line, then);
}

/* The format that has this trimmed line as a header. It must not be a stack. */
static enum format header_format(struct span line)
{
	if (span_starts(line, "Analysis of sampling ") ||
	    span_is(line, "Call graph:"))
		return FORMAT_SAMPLE;
	if (span_starts(line, "heap profile:") ||
	    span_starts(line, "--- symbol") ||
	    span_starts(line, "--- contention") ||
	    span_starts(line, "--- mutex") || span_starts(line, "--- Stacks:"))
		return FORMAT_PPROF;
	if (span_has(line, "Time and Allocation Profiling Report") ||
	    span_starts(line, "COST CENTRE "))
		return FORMAT_GHC;
	if (span_starts(line, "Full thread dump"))
		return FORMAT_JSTACK;
	if (starts_with_column(line, "Function Stack") ||
	    (span_has(line, "Function Stack") && span_has(line, "Time:Self")))
		return FORMAT_VTUNE;
	if (starts_with_column(line, "Function Name") ||
	    (starts_with_column(line, "Level") &&
	     span_has(line, "Function Name")))
		return FORMAT_VSPROF;
	return names_map(line, "[") ? FORMAT_BPFTRACE : FORMAT_UNKNOWN;
}

/* "goroutine profile: total 4", which is also a stack until a row follows. */
static bool opens_go_counts(struct span line, struct span rest)
{
	uint64_t count;

	rest = span_trim_left(rest);
	return span_has(span_head(line, 80), " profile: total ") &&
	       span_take_u64(&rest, &count) && span_starts(rest, " @ 0x");
}

/* "app 4242 [001] 1171.739270: 2004008 cycles:" */
static bool has_perf_time(struct span line)
{
	struct span word;
	uint64_t seconds;

	for (int i = 0; i < 12 && span_take_word(&line, &word); i++)
		if (span_take_last(&word, ":") &&
		    span_take_u64(&word, &seconds) && span_take(&word, ".") &&
		    span_is_digits(word) && (word.len == 6 || word.len == 9))
			return true;
	return false;
}

/* "<TAB>  11f2 work+0x9 (/srv/app)", also without the module or the symbol. */
static bool is_perf_frame(struct span line)
{
	struct span rest = span_trim(line);
	uint64_t address;
	size_t column;

	if (!span_take_hex(&rest, &address))
		return false;
	column = (size_t)(rest.ptr - line.ptr);
	if (!rest.len)
		return column == 17 && line.ptr[0] == '\t';
	return rest.ptr[0] == ' ' &&
	       (column == 17 || (span_ends(rest, ")") && span_has(rest, " (")));
}

/* "app 4242 cycles:  55d0c0401200 spin+0x1c (/srv/app)" */
static bool is_perf_one_liner(struct span text)
{
	struct span module;

	return span_has(text, " (") && span_take_last_parens(&text, &module) &&
	       (span_starts(module, "/") || span_starts(module, "[")) &&
	       span_ends(text, " ");
}

/* "libc.so.1`write+0x15" or "0x104d08831" */
static bool is_dtrace_frame(struct span text)
{
	struct span word = { 0 };

	span_take_word(&text, &word);
	return span_starts(word, "0x") ||
	       (span_has(word, "`") && !span_starts(word, "`"));
}

/* "  bash                 12": keys, and a value in its own column. */
static bool is_dtrace_row(struct span line)
{
	line = span_trim_right(line);
	while (line.len && char_is_digit(line.ptr[line.len - 1]))
		line.len--;
	return span_starts(line, "  ") && span_ends(line, "        ");
}

/* `in_stack`: the line before was indented, and did not end in a number. */
static void vote(struct clues *clues, struct span line, bool in_stack)
{
	struct span text = span_trim(line);
	bool counted = clues_ends_in_count(line);
	bool bare_count = span_is_digits(text);
	unsigned *votes = clues->votes;

	clues->lines++;
	votes[FORMAT_FOLDED] += counted && !(bare_count && in_stack);
	if (has_perf_time(span_head(text, 256)) || is_perf_frame(line) ||
	    is_perf_one_liner(text))
		votes[FORMAT_PERF]++;
	else if ((names_map(text, "[") && span_has(text, "]: ")) ||
		 names_map(text, ": ") || span_starts(text, "]: ") ||
		 (span_starts(text, "Attach") && span_has(text, " probe")))
		votes[FORMAT_BPFTRACE]++;
	else if (bare_count)
		votes[FORMAT_DTRACE] += in_stack || span_starts(line, "  ");
	else if (counted)
		votes[FORMAT_DTRACE] += is_dtrace_row(line);
	else if (span_starts(text, "java.lang.Thread.State:") ||
		 (span_starts(text, "at ") && span_ends(text, ")")) ||
		 (span_starts(text, "\"") && span_has(text, " prio=")))
		votes[FORMAT_JSTACK]++;
	else if (span_ends(text, "FUNCTION:NAME") ||
		 (char_is_space(line.ptr[0]) && is_dtrace_frame(text)))
		votes[FORMAT_DTRACE]++;
}

static void read_comment(struct clues *clues, struct span line)
{
	if (span_starts(line, "# captured on"))
		clues->votes[FORMAT_PERF]++;
	if (!clues->lines && span_ends(span_trim_right(line), " 0") &&
	    (span_starts(line, "# meta ") || span_starts(line, "# module ") ||
	     span_starts(line, "# symbol ")))
		clues->certain.format = FORMAT_FOLDED;
}

void clues_text(struct clues *clues, struct span head, bool whole)
{
	const char *end = head.len ? head.ptr + head.len : head.ptr;
	struct detection *certain = &clues->certain;
	bool more = true, in_stack = false;

	while (more && clues->lines < MAX_LINES && !certain->format &&
	       !certain->foreign) {
		struct span line, text;
		bool complete, counted;

		more = clues_take_line(&head, &line);
		complete = more || whole;
		text = span_trim(line);
		if (!text.len || span_is(text, "#"))
			continue;
		if (span_starts(line, "# ")) {
			read_comment(clues, line);
			continue;
		}
		counted = complete && clues_ends_in_count(line);
		if (!counted && clues->lines < MAX_PREAMBLE)
			*certain = clues_document((struct span){
				text.ptr, (size_t)(end - text.ptr) });
		if (!complete || certain->format || certain->foreign)
			break;
		if (!counted && clues->votes[FORMAT_FOLDED] < MAX_PREAMBLE &&
		    !is_perf_frame(line))
			certain->format = header_format(text);
		else if (opens_go_counts(text, head))
			certain->format = FORMAT_PPROF;
		vote(clues, line, in_stack);
		in_stack = !counted && char_is_space(line.ptr[0]);
	}
}
