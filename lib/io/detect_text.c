/* Detects text formats: by a header, or else by which format most lines fit. */
#include "lib/base/text.h"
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
	struct span module, word;
	uint64_t address;

	if (span_starts(text, "at ") || !span_has(text, " (") ||
	    !span_take_last_parens(&text, &module) ||
	    !(span_starts(module, "/") || span_starts(module, "[")) ||
	    !span_ends(text, " "))
		return false;
	while (span_take_word(&text, &word))
		if (span_take_hex(&word, &address) && !word.len)
			return true;
	return false;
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

/* "#1  0x4011e4 in parse (n=3) at a.c:21", "* frame #1: 0x3e84 app`parse" */
static bool is_plain_frame(struct span text)
{
	uint64_t number;

	while (span_take(&text, "(gdb) "))
		continue;
	span_take(&text, "* ");
	if (span_take(&text, "frame #"))
		return span_take_u64(&text, &number) &&
		       span_take(&text, ": ") &&
		       (span_starts(text, "0x") || span_has(text, "`"));
	if (!span_take(&text, "#") || !span_take_u64(&text, &number) ||
	    !text.len || !char_is_space(text.ptr[0]))
		return false;
	return span_starts(span_trim_left(text), "0x") ||
	       (span_has(text, " (") &&
		(span_has(text, ") at ") || span_has(text, ") from ") ||
		 span_ends(text, " ()") || span_ends(text, " (")));
}

/* At a terminal, debuggers colour addresses and names. */
static bool is_debugger_frame(struct span text)
{
	struct buf scratch = { 0 };
	bool found = is_plain_frame(
		span_trim_left(text_without_colors(&scratch, text)));

	buf_deinit(&scratch);
	return found;
}

/* "\"main\" #1 prio=5 tid=0x1", or ThreadMXBean's "\"main\" Id=1 RUNNABLE" */
static bool is_java_thread(struct span text)
{
	return span_starts(text, "\"") &&
	       (span_has(text, " prio=") || span_has(text, " os_prio=") ||
		span_has(text, " tid=0x") || span_has(text, "\" Id=") ||
		(span_has(text, "\" id=") && span_has(text, " state=")));
}

/* bcc's "-   app (410)", "app [410]" and "target:   app 410", above a value. */
static bool is_bcc_process(struct span text)
{
	struct span id = text;

	if (span_starts(text, "target: ") || span_starts(text, "waker: "))
		return true;
	if (!span_take_last_word(&text, &id))
		return false;
	if (span_take(&id, "[") && span_take_last(&id, "]"))
		return span_is_digits(id);
	return span_starts(text, "- ") && span_take(&id, "(") &&
	       span_take_last(&id, ")") && span_is_digits(id);
}

static bool is_bcc_banner(struct span text)
{
	return span_starts(text, "Sampling at ") ||
	       (span_starts(text, "Tracing ") &&
		(span_has(text, " time (us)") ||
		 span_has(text, " functions for ")));
}

/* The lines above the one that is being read. */
struct above {
	struct span line; /* the last, trimmed */
	bool in_stack;	  /* that was indented, and did not end in a number */
	bool has_bcc_banner;
};

static void count(struct clues *clues, enum format format, bool proves)
{
	clues->votes[format]++;
	clues->proven[format] |= proves;
}

/* A number alone ends a stack of DTrace's or of bcc's. */
static void vote_on_value(struct clues *clues, struct span line,
			  const struct above *above)
{
	if (!above->in_stack && !span_starts(line, "  "))
		return;
	if (above->has_bcc_banner || is_bcc_process(above->line))
		clues->certain.format = FORMAT_BCC;
	count(clues, FORMAT_DTRACE, true);
	count(clues, FORMAT_BCC, false);
}

static void vote(struct clues *clues, struct span line,
		 const struct above *above)
{
	struct span text = span_trim(line);
	bool counted = clues_ends_in_count(line);
	bool bare_count = span_is_digits(text);

	clues->lines++;
	clues_shape(clues, text, counted);
	if (is_debugger_frame(text) && !(counted && span_has(text, ";"))) {
		count(clues, FORMAT_BACKTRACE, true);
		return;
	}
	clues->votes[FORMAT_FOLDED] +=
		counted && !(bare_count && above->in_stack);
	if (has_perf_time(span_head(text, 256)) || is_perf_frame(line) ||
	    is_perf_one_liner(text))
		count(clues, FORMAT_PERF, true);
	else if ((clues_names_map(text, "[") && span_has(text, "]: ")) ||
		 clues_names_map(text, ": ") || span_starts(text, "]: ") ||
		 (span_starts(text, "Attach") && span_has(text, " probe")))
		count(clues, FORMAT_BPFTRACE, !span_starts(text, "Attach"));
	else if (bare_count)
		vote_on_value(clues, line, above);
	else if (counted && is_dtrace_row(line))
		count(clues, FORMAT_DTRACE, true);
	else if (counted)
		return;
	else if (is_java_thread(text) ||
		 span_starts(text, "java.lang.Thread.State:") ||
		 (span_starts(text, "at ") && span_ends(text, ")")))
		count(clues, FORMAT_JSTACK, is_java_thread(text));
	else if (span_ends(text, "FUNCTION:NAME") ||
		 (char_is_space(line.ptr[0]) && is_dtrace_frame(text)))
		count(clues, FORMAT_DTRACE, span_has(text, "`"));
}

static void read_comment(struct clues *clues, struct span line)
{
	if (span_starts(line, "# captured on"))
		count(clues, FORMAT_PERF, true);
	if (span_starts(line, "# callgrind format"))
		clues->certain.format = FORMAT_CALLGRIND;
	else if (span_starts(line, "# ninja log v"))
		clues->certain.foreign = "ninja's log, whose jobs form no "
					 "stacks";
	else if (!clues->lines && span_ends(span_trim_right(line), " 0") &&
		 (span_starts(line, "# meta ") ||
		  span_starts(line, "# module ") ||
		  span_starts(line, "# symbol ")))
		clues->certain.format = FORMAT_FOLDED;
}

static bool is_settled(const struct clues *clues)
{
	return clues->certain.format || clues->certain.foreign ||
	       clues->is_json;
}

void clues_text(struct clues *clues, struct span head, bool whole)
{
	const char *end = head.len ? head.ptr + head.len : head.ptr;
	struct above above = { .line = SPAN("") };
	bool more = true;

	while (more && clues->lines < MAX_LINES && !is_settled(clues)) {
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
		if (!counted && clues->lines < MAX_PREAMBLE &&
		    !clues->votes[FORMAT_BACKTRACE])
			clues_document(
				clues,
				(struct span){ text.ptr,
					       (size_t)(end - text.ptr) });
		if (!complete || is_settled(clues))
			break;
		if (counted)
			clues->certain.format =
				clues_counted_header(text, head);
		else if (clues->votes[FORMAT_FOLDED] < MAX_PREAMBLE &&
			 !is_perf_frame(line))
			clues->certain = clues_header(clues, text, head);
		vote(clues, line, &above);
		above.line = text;
		above.in_stack = !counted && char_is_space(line.ptr[0]);
		above.has_bcc_banner |= is_bcc_banner(text);
	}
}

enum format clues_log(struct span text)
{
	struct span line;

	while (clues_take_line(&text, &line)) {
		line = span_trim(line);
		if (span_starts(line, "Full thread dump"))
			return FORMAT_JSTACK;
		if (is_debugger_frame(line))
			return FORMAT_BACKTRACE;
	}
	return FORMAT_UNKNOWN;
}
