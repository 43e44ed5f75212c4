/* Guesses which fields a text has, since some lines could be several things. */
#include "line.h"

#include "lib/base/text.h"

/* perf's line for a sample with no call chain: a space, then 16 columns. */
#define FLAT_WIDTH 17
#define LAST_TIME "\n# time of last sample : "

enum kind {
	NOTHING,
	BLANK,
	HEADER,
	ROW,
	OTHER
};

struct tally {
	size_t timed, untimed, with_event, bare, headless, modules;
	size_t neighbours; /* a row straight under a header or a row */
	size_t gaps;	   /* a row after an empty line, but for the first */
	size_t blanks,
		wide_gaps; /* runs of more empty lines than perf prints */
	size_t rows, chained;
	enum kind last;
};

static bool is_flat(struct span line)
{
	struct span rest = line, word;

	return line.ptr[0] != '\t' && span_take_word(&rest, &word) &&
	       line.len - rest.len <= FLAT_WIDTH;
}

static enum kind count_row(struct tally *t, struct span line,
			   const struct text_row *row)
{
	t->modules += row->has_module;
	t->chained += !is_flat(line);
	t->neighbours += t->last == HEADER || t->last == ROW;
	t->gaps += t->last == BLANK && t->rows;
	t->bare += t->last == OTHER;
	t->headless += t->last == BLANK || t->last == NOTHING ||
		       (t->last == ROW && row->padded && is_flat(line));
	t->rows++;
	return ROW;
}

static bool count_own_row(struct tally *t, struct span payload)
{
	struct text_row row;
	struct span text;

	if (!text_find_row(payload, &text) ||
	    !text_parse_row(text, false, &row))
		return false;
	t->modules += row.has_module;
	return true;
}

static enum kind count_line(struct tally *t, struct span line)
{
	struct text_header header;
	struct text_row row;
	struct span part;
	bool is_row = text_parse_row(line, false, &row), inlined;
	bool is_header =
		line.ptr[0] != '\t' && text_parse_header(line, &header);

	if (is_header && !header.has_time && is_row &&
	    (row.padded || (row.has_module && t->last == ROW)))
		is_header = false;
	if (text_parse_record(line, &part))
		return NOTHING;
	if (is_header) {
		t->timed += header.has_time;
		t->untimed += !header.has_time;
		t->with_event += header.event.len > 0;
		count_own_row(t, header.payload);
		return HEADER;
	}
	text_parse_bare_header(line, &header);
	if (!(is_row && row.padded) && header.payload.len) {
		t->bare += count_own_row(t, header.payload);
		return HEADER;
	}
	if (is_row && (row.padded || row.has_module || line.ptr[0] == '\t'))
		return count_row(t, line, &row);
	if (t->last == ROW && text_parse_srcline(line, &part, &inlined))
		return ROW;
	return OTHER;
}

struct text_layout text_guess_layout(struct span head)
{
	struct text_layout layout = { .headers = HEADERS_NONE };
	struct tally t = { 0 };
	struct span line = span_from(head, span_find(head, LAST_TIME));
	size_t marked;

	if (span_take(&line, LAST_TIME))
		span_take_fixed(&line, 9, &layout.last_time);
	layout.deferred = span_has(head, " (cookie)");
	while (span_take_until(&head, '\n', &line)) {
		line = span_trim_right(line);
		t.blanks = line.len ? 0 : t.blanks + 1;
		t.wide_gaps += t.rows && t.blanks == 5;
		if (!line.len)
			t.last = BLANK;
		else if (!text_is_comment(line) && !text_is_prompt(line) &&
			 !text_is_source(line) && !text_is_trailer(line))
			t.last = count_line(&t, line);
	}
	/* A stray "Warning:" in a text with no headers is not one. */
	marked = t.timed || t.untimed * 4 >= t.bare + t.headless
			 ? t.timed + t.untimed
			 : 0;
	if (marked || !t.rows)
		layout.headers = HEADERS_MARKED;
	if (!marked && t.bare > t.headless)
		layout.headers = HEADERS_BARE;
	layout.evident = marked || t.bare || t.rows;
	layout.times = t.timed > 0;
	layout.events = marked && t.with_event * 2 > marked;
	layout.modules = t.modules > 0;
	layout.flat = layout.headers == HEADERS_NONE && !t.chained && !t.gaps;
	layout.spaced = (marked || t.wide_gaps > 1) && t.rows && !t.neighbours;
	return layout;
}
