/* Decides what each line is, given the lines before it. */
#include "parser.h"

#include "lib/base/text.h"
#include "lib/base/vector/vector.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
/* With more distinct lines, the memo starts again to bound its memory. */
#define MOST_ROWS 500000
#define BATCH 256

/* Lines are looked up in batches, so that the waits for memory overlap. */
struct batch {
	const char *text;
	size_t starts[BATCH + 1], count;
	struct memo_key keys[BATCH];
};

void text_parser_deinit(struct text_parser *p)
{
	perf_others_deinit(&p->others);
	memo_deinit(&p->functions);
	text_stencils_deinit(&p->stencils);
	memo_deinit(&p->rows);
	map64_deinit(&p->threads);
	ids_deinit(&p->named);
	ids_deinit(&p->frames);
	ids_deinit(&p->groups);
	buf_deinit(&p->name);
}

static void skip(struct text_parser *p, const char *problem)
{
	if (p->skipped < READER_SKIPS_SHOWN)
		p->notes[p->skipped] =
			(struct text_note){ p->piece, p->line, problem };
	p->skipped++;
}

static bool in_sample(const struct text_parser *p)
{
	return p->state == TEXT_HEADER || p->state == TEXT_CHAIN;
}

/* `samples` alone would depend on which pieces this thread has had. */
static bool is_past_start(const struct text_parser *p)
{
	return p->samples || p->piece;
}

/* `raw` has its line end, which keeps a line from matching a longer one. */
static void push_row(struct text_parser *p, struct span raw,
		     const struct text_row *row)
{
	struct memo_key key = memo_key(raw);
	uint32_t meaning;

	if (!memo_find(&p->rows, key, &meaning)) {
		meaning = text_sample_meaning(p, row);
		if (span_ends(raw, "\n"))
			memo_add(&p->rows, key, meaning);
	}
	text_sample_push(p, meaning);
}

/* With no headers, two more empty lines are a sample that has no frames. */
static void add_empty_samples(struct text_parser *p)
{
	if (!is_past_start(p) || p->blanks % 2)
		return;
	for (; p->blanks > 2; p->blanks -= 2) {
		text_sample_start(p, NULL);
		text_sample_end(p);
	}
}

static void add_row(struct text_parser *p, struct span raw,
		    const struct text_row *row)
{
	const struct text_layout *layout = &p->job->layout;

	if (layout->flat)
		text_sample_end(p);
	if (!in_sample(p) && layout->headers == HEADERS_NONE) {
		add_empty_samples(p);
		text_sample_start(p, NULL);
	}
	if (!in_sample(p)) {
		skip(p, "a frame with no sample's header above it");
		return;
	}
	/* What the header's line held was the address of some data. */
	if (p->own_row)
		p->frames.len = 0;
	p->own_row = false;
	p->state = TEXT_CHAIN;
	if (!span_is(row->row.symbol, "(cookie)")) {
		push_row(p, raw, row);
	} else if (!p->completes) {
		p->has_cookie = true;
		p->cookie = row->row.address;
	}
}

static void add_header(struct text_parser *p, struct span raw,
		       const struct text_header *header)
{
	struct text_row row;
	struct span text;

	text_sample_end(p);
	if (text_is_deferred(header)) {
		text_deferred_start(p, header);
		return;
	}
	text_sample_start(p, header);
	if (!header->payload.len || !text_find_row(header->payload, &text) ||
	    !text_parse_row(text, p->job->layout.modules, &row))
		return;
	push_row(p, span_from(raw, (size_t)(text.ptr - raw.ptr)), &row);
	p->own_row = true;
}

static void add_record(struct text_parser *p, struct span record)
{
	uint64_t lost;

	text_sample_end(p);
	p->state = TEXT_RECORD;
	if (p->locator && span_starts(record, "MMAP"))
		locator_add_mapping(p->locator, record, text_position(p));
	if (span_take(&record, "LOST lost ") && span_take_u64(&record, &lost))
		profile_add_sampling(p->profile,
				     (struct sampling){ .lost = lost });
}

static bool parse_header(const struct text_layout *layout, struct span line,
			 struct text_header *header)
{
	if (layout->headers != HEADERS_MARKED ||
	    !text_parse_header(line, header))
		return false;
	if (layout->events && !header->event.len)
		return text_is_deferred(header);
	return header->has_time || !layout->times ||
	       (header->tid.len && !header->payload.len);
}

/* Decides a line with no time that could be a header or a row. */
static bool is_rather_row(const struct text_parser *p,
			  const struct text_row *row)
{
	return row->padded || (row->has_module && in_sample(p) && !p->own_row);
}

/* "# CPU cache info:", from --header -I, would pass for a sample's header. */
static bool is_rather_comment(const struct text_parser *p, struct span line,
			      const struct text_header *header)
{
	struct span row;

	return !header->has_time && !is_past_start(p) &&
	       text_is_comment(line) && !text_find_row(header->payload, &row);
}

static bool add_srcline(struct text_parser *p, struct span line)
{
	struct span place;
	bool inlined;

	if (!in_sample(p) || !p->frames.len)
		return false;
	if (!text_parse_srcline(line, &place, &inlined))
		return false;
	text_sample_srcline(p, place, inlined);
	return true;
}

static void add_damaged(struct text_parser *p, struct span line)
{
	if (p->state == TEXT_RECORD && char_is_space(line.ptr[0]))
		return;
	p->binary_lines += span_find_char(line, '\0') != SPAN_NONE;
	if (!is_past_start(p) && text_is_prompt(line))
		skip(p, "a shell prompt");
	else if (in_sample(p) && !p->own_row && !p->job->layout.flat)
		skip(p, "expected a frame: ADDRESS SYMBOL (MODULE)");
	else
		skip(p, "expected a sample's header: COMM PID TIME: EVENT:");
}

static void add_text(struct text_parser *p, struct span raw, struct span line)
{
	const struct text_layout *layout = &p->job->layout;
	bool tabbed = line.ptr[0] == '\t';
	bool bare = layout->headers == HEADERS_BARE;
	struct text_header header;
	struct text_row row;
	struct span record;
	bool is_row = text_parse_row(line, layout->modules, &row);
	bool is_header = !(is_row && tabbed && row.padded) &&
			 parse_header(layout, line, &header) &&
			 !is_rather_comment(p, line, &header);

	if (!(is_row && row.padded) && text_parse_record(line, &record)) {
		add_record(p, record);
	} else if (is_header &&
		   (header.has_time || !is_row || !is_rather_row(p, &row))) {
		if (!(is_row && row.padded))
			text_stencils_add(&p->stencils, line, &header);
		add_header(p, raw, &header);
	} else if (is_row && (row.padded || (bare ? tabbed : row.has_module))) {
		add_row(p, raw, &row);
	} else if ((in_sample(p) && text_is_trailer(line)) ||
		   text_is_source(line) || add_srcline(p, line) ||
		   text_is_comment(line)) {
		return;
	} else if (bare && !tabbed && !text_is_prompt(line) &&
		   span_find_char(line, '\0') == SPAN_NONE) {
		text_parse_bare_header(line, &header);
		add_header(p, raw, &header);
	} else if (is_row && !layout->modules && in_sample(p) &&
		   char_is_space(line.ptr[0])) {
		add_row(p, raw, &row);
	} else {
		add_damaged(p, line);
	}
}

/* A last line with no end is whole if it ends as the others do. */
static bool is_cut(const struct text_parser *p, struct span line)
{
	struct span place, row;
	struct text_header header;
	bool inlined;

	if (!p->job->layout.modules || span_ends(line, ")") ||
	    text_is_comment(line) || text_parse_srcline(line, &place, &inlined))
		return false;
	return !parse_header(&p->job->layout, line, &header) ||
	       text_find_row(header.payload, &row);
}

static void add_line(struct text_parser *p, struct span raw)
{
	struct text_header header;
	struct span line;

	span_take(&raw, BYTE_ORDER_MARK);
	line = span_trim_right(raw);
	if (!line.len) {
		p->blanks++;
		if (!p->job->layout.spaced || p->blanks > 1)
			text_sample_end(p);
		return;
	}
	if (!span_ends(raw, "\n") && is_cut(p, line)) {
		p->cut_short = in_sample(p) && !p->own_row;
		skip(p, "the input ends within this line");
	} else if (text_stencils_parse(&p->stencils, line, &header)) {
		add_header(p, raw, &header);
	} else {
		add_text(p, raw, line);
	}
	p->blanks = 0;
}

static void check_depth(struct text_parser *p)
{
	if (p->frames.len >= PROFILE_MAX_DEPTH)
		text_parser_fail(p, "the stack is deeper than the limit of "
				    "200000 frames");
}

/* With its line end. */
static struct span line_of(const struct batch *batch, size_t i)
{
	return (struct span){ batch->text + batch->starts[i],
			      batch->starts[i + 1] - batch->starts[i] };
}

static void take_batch(const struct memo *rows, struct span *text,
		       struct batch *batch)
{
	uint16_t ends[VECTOR_WINDOW + 1];
	size_t count =
		vector_find_all(span_head(*text, VECTOR_WINDOW), '\n', ends);

	batch->text = text->ptr;
	batch->starts[0] = 0;
	batch->count = count < BATCH ? count : BATCH;
	for (size_t i = 0; i < batch->count; i++)
		batch->starts[i + 1] = ends[i] + 1u;
	if (!count) {
		size_t end = span_find_char(*text, '\n');

		batch->starts[++batch->count] =
			end == SPAN_NONE ? text->len : end + 1;
	}
	for (size_t i = 0; i < batch->count; i++) {
		batch->keys[i] = memo_key(line_of(batch, i));
		memo_prefetch(rows, batch->keys[i]);
	}
	*text = span_from(*text, batch->starts[batch->count]);
}

/*
 * The fast path: further frames of a chain, in lines that were seen before.
 * Returns the index of the first other line.
 */
static size_t add_known_rows(struct text_parser *p, const struct batch *batch,
			     size_t first)
{
	uint32_t meaning;
	size_t i = first;

	if (!in_sample(p) || p->own_row || p->job->layout.flat)
		return first;
	for (; i < batch->count && line_of(batch, i).len > 2 &&
	       memo_find(&p->rows, batch->keys[i], &meaning);
	     i++) {
		p->line++;
		text_sample_push(p, meaning);
		check_depth(p);
	}
	if (i > first) {
		p->state = TEXT_CHAIN;
		p->blanks = 0;
	}
	return i;
}

static void add_batch(struct text_parser *p, const struct batch *batch)
{
	for (size_t i = 0; i < batch->count; i++) {
		i = add_known_rows(p, batch, i);
		if (i == batch->count || p->failure.problem)
			return;
		p->line++;
		if (line_of(batch, i).len > READER_MAX_LINE + 2)
			text_parser_fail(p, TEXT_LONG_LINE);
		else
			add_line(p, line_of(batch, i));
		check_depth(p);
	}
}

void text_parser_feed(struct text_parser *p, struct span lines)
{
	struct batch batch;

	if (p->rows.count > MOST_ROWS) {
		memo_deinit(&p->rows);
		memo_deinit(&p->functions);
		p->groups.len = 0;
	}
	while (lines.len && !p->failure.problem) {
		take_batch(&p->rows, &lines, &batch);
		add_batch(p, &batch);
	}
}

void text_parser_flush(struct text_parser *p, bool last)
{
	if (last && p->state == TEXT_CHAIN && p->wanted && p->frames.len &&
	    !p->job->layout.flat)
		p->open_end = profile_name(p->profile,
					   p->frames.at[p->frames.len - 1]);
	text_sample_end(p);
	/* Only a lone parser sees every piece. */
	if (last || !p->job->layout.deferred)
		text_deferred_flush(p);
	p->blanks = 0;
}

bool text_parser_can_start(const struct text_layout *layout,
			   struct span previous, struct span line)
{
	struct text_header header;
	struct text_row row;

	line = span_trim_right(line);
	if (!line.len)
		return !layout->spaced && span_trim(previous).len;
	if (layout->flat)
		return text_parse_row(line, true, &row) && row.padded;
	return line.ptr[0] != '\t' && parse_header(layout, line, &header) &&
	       header.has_time;
}
