/*
 * @cpu[bash,
 *     vfs_read+96
 * ,
 *     read+18
 * , 1234]: 7
 *
 * Keys are split only outside frame lines, as C++ names hold commas.
 */
#include "parse.h"

#include "frame.h"

struct parser {
	struct maps *maps;
	struct reader *in;
	bool in_entry;
};

/* "@name[" */
static bool take_opening(struct span *text, struct span *name)
{
	struct span rest = *text;
	size_t len = 0;

	if (!span_take(&rest, "@"))
		return false;
	while (len < rest.len &&
	       (char_is_alpha(rest.ptr[len]) || char_is_digit(rest.ptr[len]) ||
		rest.ptr[len] == '_'))
		len++;
	*name = span_head(rest, len);
	rest = span_from(rest, len);
	if (!span_take(&rest, "["))
		return false;
	*text = rest;
	return true;
}

/* "7", or from stats() "count 2, average 3, total 6" */
static void end_entry(struct parser *p, struct span text)
{
	struct span number = text;
	uint64_t value;

	p->in_entry = false;
	if (span_has(text, "average")) {
		span_take_last(&text, "}");
		span_take_last_word(&text, &number);
	}
	if (span_to_u64(number, &value)) {
		if (p->in->unterminated)
			reader_caution(p->in, "incomplete",
				       "the last line has no end; its "
				       "value may be cut short");
		maps_end(p->maps, value);
	} else if (span_is_digits(span_from(number, 1))) {
		reader_skip(p->in,
			    "the value %.*s is not from 0 to 2^64 - 1, so its "
			    "stack is left out",
			    SPAN_ARG(number));
	} else if (p->in->unterminated) {
		p->in_entry = true;
	} else {
		maps_end_unweighable(p->maps);
	}
}

/* ", bash]: 7" */
static void on_keys(struct parser *p, struct span text)
{
	size_t close = text.len;

	do
		close = span_find_last(span_head(text, close), ']');
	while (close != SPAN_NONE &&
	       !span_starts(span_from(text, close), "]:"));
	maps_keys(p->maps, span_head(text, close), ", ");
	if (close != SPAN_NONE)
		end_entry(p, span_trim(span_from(text, close + 2)));
}

static bool on_line(struct parser *p, struct span line)
{
	struct span text = span_trim(line), name;

	if (!text.len)
		return true;
	if (take_opening(&text, &name)) {
		if (p->in_entry)
			reader_caution(p->in, "lost",
				       "the entry before this one has no "
				       "value and is left out");
		p->in_entry = true;
		maps_begin(p->maps, name);
		on_keys(p, text);
	} else if (span_starts(text, "Lost ") && span_ends(text, " events")) {
		reader_caution(p->in, "lost", "bpftrace reports: %.*s",
			       SPAN_ARG(text));
	} else if (!p->in_entry) {
		if (span_starts(text, "{\""))
			return parse_json_line(p->maps, p->in, text);
		if (text.ptr[0] == ']' ||
		    ((text.ptr[0] == ',' || text.ptr[0] == '}') &&
		     span_has(text, "]:")))
			reader_skip(p->in, "the end of an entry that has no "
					   "\"@NAME[\"");
	} else if (text.ptr[0] == ',' || text.ptr[0] == ']' ||
		   text.ptr[0] == '}') {
		on_keys(p, text);
	} else if (char_is_space(line.ptr[0]) || frame_is_evident(text)) {
		return maps_frame(p->maps, text);
	} else {
		reader_skip(p->in, "expected a frame, \",\" or \"]:\"");
	}
	return true;
}

bool parse_bpftrace(struct maps *maps, struct reader *in)
{
	struct parser p = { .maps = maps, .in = in };
	struct span line = SPAN("");

	while (reader_next_spaced(in, &line)) {
		if (!on_line(&p, line))
			return false;
		/* "@", or "@cpu", of an entry that was cut before its "[". */
		if (in->unterminated && span_starts(line, "@") &&
		    !span_has(line, ":"))
			p.in_entry = true;
	}
	if (p.in_entry)
		reader_caution(in, "incomplete",
			       "cut short: the last entry has no value and is "
			       "left out");
	return !in->failed;
}
