/* Chooses which of a listing's lines and inlined functions a page shows. */
#include "lib/annotate/page.h"

struct writing {
	struct page *page;
	const struct listing *listing;
	struct sources *sources;
	const struct page_options *options;
	/* The lines with weight that are not shown, and their self weight. */
	size_t left_out;
	uint64_t left_self;
	uint32_t file; /* the one last named */
};

/* The lines of one part: a stretch of listing.order. */
struct stretch {
	const struct part *part;
	struct sum sum;
	const uint32_t *lines;
	size_t count;
};

static bool is_hot(const struct writing *w, uint64_t weight)
{
	return share_compare(weight, w->listing->whole.sum.total,
			     w->options->min_share) >= 0;
}

static uint32_t number_at(const struct writing *w, const struct stretch *s,
			  size_t i)
{
	return w->listing->lines->at[s->lines[i]].number;
}

static struct sum sum_at(const struct writing *w, const struct stretch *s,
			 size_t i)
{
	return w->listing->of_line[s->lines[i]].sum;
}

static void leave_out(struct writing *w, const struct stretch *s, size_t i)
{
	w->left_out++;
	w->left_self += sum_at(w, s, i).self;
}

/* Adds lines `from` to `to`: those that have text, and those that have weight.
 */
static void add_range(struct writing *w, const struct stretch *s, size_t *next,
		      uint64_t from, uint64_t to)
{
	const struct lines *lines = w->listing->lines;

	for (uint64_t number = from; number <= to; number++) {
		struct page_row row = {
			.kind = PAGE_LINE,
			.function = strtab_get(&lines->functions,
					       s->part->function),
			.file = strtab_get(&lines->files, s->part->file),
			.line = (uint32_t)number,
		};
		const struct page_row *last =
			&w->page->rows[w->page->count - 1];

		while (*next < s->count && number_at(w, s, *next) < number)
			leave_out(w, s, (*next)++);
		if (*next < s->count && number_at(w, s, *next) == number)
			row.sum = sum_at(w, s, (*next)++);
		row.has_text = sources_text(w->sources, s->part->file, number,
					    &row.text);
		if (!row.has_text && !row.sum.total)
			continue;
		if (last->kind == PAGE_LINE && last->has_text &&
		    last->line + 1 != number)
			page_add(w->page,
				 (struct page_row){ .kind = PAGE_GAP });
		page_add(w->page, row);
	}
}

static struct span text_at(const struct writing *w, const struct stretch *s,
			   uint64_t number)
{
	struct span text = SPAN("");

	sources_text(w->sources, s->part->file, number, &text);
	return text;
}

/*
 * The furthest line of context before (`step` -1) or after (1) a hot one. It
 * is not blank, nor past a brace in the first column, which ends a function.
 */
static uint64_t reach(const struct writing *w, const struct stretch *s,
		      uint64_t number, int step)
{
	uint64_t furthest = number;

	for (uint64_t i = 0; number && i < w->options->context; i++) {
		uint64_t next = step < 0 ? number - 1 : number + 1;

		if (span_is(text_at(w, s, step < 0 ? next : number), "}"))
			break;
		number = next;
		if (text_at(w, s, number).len)
			furthest = number;
	}
	return furthest;
}

/* Where the weight is spread thinly, the heaviest lines count as hot. */
static void add_lines(struct writing *w, const struct stretch *s)
{
	uint64_t most = 0, done = 0;
	size_t next = 0;

	for (size_t i = 0; i < s->count; i++)
		if (sum_at(w, s, i).total > most)
			most = sum_at(w, s, i).total;
	for (size_t i = 0; i < s->count; i++) {
		uint64_t total = sum_at(w, s, i).total, from, to;

		if (total < most && !is_hot(w, total))
			continue;
		from = reach(w, s, number_at(w, s, i), -1);
		to = reach(w, s, number_at(w, s, i), 1);
		/* A gap of one line would take a row too. */
		add_range(w, s, &next, from > done + (done > 1) ? from : done,
			  to);
		if (to >= done)
			done = to + 1;
	}
	while (next < s->count)
		leave_out(w, s, next++);
}

static void add_part(struct writing *w, const struct stretch *s)
{
	const struct lines *lines = w->listing->lines;
	const struct source *source = sources_get(w->sources, s->part);
	const char *remark = source_remark(source->state);
	bool own = s->part->function == w->listing->function;
	struct page_row file = {
		.kind = PAGE_FILE,
		.file = source->state <= SOURCE_NEWER
				? buf_span(&source->path)
				: strtab_get(&lines->files, s->part->file),
		.text = span_of(remark ? remark : ""),
	};

	if (!own) {
		page_add(w->page, (struct page_row){ .kind = PAGE_BLANK });
		page_add(w->page,
			 (struct page_row){
				 PAGE_INLINED, s->sum,
				 .function = strtab_get(&lines->functions,
							s->part->function) });
	}
	if (s->part->file && (own || s->part->file != w->file))
		page_add(w->page, file);
	w->file = s->part->file;
	if (s->lines == w->listing->order.at)
		page_add(w->page, (struct page_row){ .kind = PAGE_TITLES });
	add_lines(w, s);
	if (lines_is_script(file.file) && s->sum.total > s->sum.self)
		page_note(w->page, "V8 has no lines for calls, so they count "
				   "on the function's first line.");
}

/* A library's inlined wrappers are many, and say nothing of their own. */
static bool is_worth_showing(const struct writing *w, const struct stretch *s)
{
	if (s->lines == w->listing->order.at)
		return true;
	if (s->part->library && s->part->function != w->listing->function)
		return is_hot(w, s->sum.self);
	return is_hot(w, s->sum.total);
}

void page_add_listing(struct page *page, const struct listing *listing,
		      struct sources *sources,
		      const struct page_options *options, const bool *skipped)
{
	const struct lines *lines = listing->lines;
	const struct ids *order = &listing->order;
	struct writing w = { page, listing, sources, options, .file = 0 };
	size_t first = page->count;

	page_add(page, (struct page_row){
			       PAGE_FUNCTION, listing->whole.sum,
			       .function = strtab_get(&lines->functions,
						      listing->function) });
	for (size_t at = 0; at < order->len;) {
		uint32_t part = lines->at[order->at[at]].part;
		struct stretch s = { &lines->parts[part],
				     listing->of_part[part].sum, order->at + at,
				     0 };

		for (; at < order->len && lines->at[order->at[at]].part == part;
		     at++)
			s.count++;
		if (skipped && skipped[s.part->function] &&
		    s.part->function != listing->function)
			continue;
		if (is_worth_showing(&w, &s))
			add_part(&w, &s);
		else
			for (size_t i = 0; i < s.count; i++)
				leave_out(&w, &s, i);
	}
	page_mark_hottest(page, first);
	page_note_left_out(page, w.left_out, "line", w.left_self);
}
