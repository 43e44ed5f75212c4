#include "lib/annotate/page.h"

#include "lib/base/text.h"
#include "lib/base/units.h"

#define TAB_WIDTH 4

void page_deinit(struct page *page)
{
	free(page->rows);
	strtab_deinit(&page->strings);
	*page = (struct page){ 0 };
}

void page_add(struct page *page, struct page_row row)
{
	page->rows =
		mem_grow(page->rows, &page->cap, page->count + 1, sizeof row);
	page->rows[page->count++] = row;
}

void page_note(struct page *page, const char *format, ...)
{
	struct buf text = { 0 };
	va_list args;
	uint32_t id;

	va_start(args, format);
	buf_vprintf(&text, format, args);
	va_end(args);
	id = strtab_intern(&page->strings, buf_span(&text));
	buf_deinit(&text);
	page_add(page,
		 (struct page_row){ PAGE_NOTE,
				    .text = strtab_get(&page->strings, id) });
}

void page_note_left_out(struct page *page, size_t count, const char *what,
			uint64_t self)
{
	struct buf share = { 0 };

	if (!count)
		return;
	units_percent(&share, self, page->whole);
	page_note(page, "Not shown: %lu cooler %s%s, with %s self.",
		  (unsigned long)count, what, count == 1 ? "" : "s",
		  buf_string(&share));
	buf_deinit(&share);
}

/* Self weight that is under a tenth of another row's total is not the news. */
void page_mark_hottest(struct page *page, size_t first)
{
	struct page_row *by_self = NULL, *by_total = NULL;

	for (size_t i = first; i < page->count; i++) {
		struct page_row *row = &page->rows[i];

		if (row->kind != PAGE_LINE && row->kind != PAGE_INSTRUCTION)
			continue;
		if (!by_self || row->sum.self > by_self->sum.self)
			by_self = row;
		if (!by_total || row->sum.total > by_total->sum.total)
			by_total = row;
	}
	if (by_self && by_self->sum.self > by_total->sum.total / 10)
		by_self->hottest = true;
	else if (by_total)
		by_total->hottest = true;
}

static void add_expanding_tabs(struct buf *out, struct span text)
{
	size_t start = out->len;

	for (size_t tab; (tab = span_find_char(text, '\t')) != SPAN_NONE;
	     text = span_from(text, tab + 1)) {
		text_clean(out, span_head(text, tab));
		do
			buf_char(out, ' ');
		while ((out->len - start) % TAB_WIDTH);
	}
	text_clean(out, text);
}

static void add_share(struct buf *out, uint64_t part, uint64_t whole)
{
	struct buf share = { 0 };

	if (part)
		units_percent(&share, part, whole);
	buf_printf(out, "%7s ", buf_string(&share));
	buf_deinit(&share);
}

/* "self 1.20%, total 41.20% (412 of 1,000 samples)" */
static void add_sums(struct buf *out, const struct page *page, struct sum sum)
{
	const struct profile *profile = page->profile;
	struct buf amounts = { 0 };

	buf_str(out, ": self ");
	units_percent(out, sum.self, page->whole);
	buf_str(out, ", total ");
	units_percent(out, sum.total, page->whole);
	if (units_is_measure(profile->unit))
		units_format(&amounts, sum.total, profile->decimals,
			     profile->unit);
	else
		units_grouped(&amounts, sum.total, profile->decimals);
	buf_str(&amounts, " of ");
	units_format(&amounts, page->whole, profile->decimals, profile->unit);
	buf_str(out, " (");
	text_clean(out, buf_span(&amounts));
	buf_char(out, ')');
	buf_deinit(&amounts);
}

/* "main.c:17" */
static void add_place(struct buf *out, const struct page_row *row)
{
	text_clean(out, span_base_name(row->file));
	if (row->line)
		buf_printf(out, ":%lu", (unsigned long)row->line);
	else
		buf_str(out, row->file.len ? ", line unknown" : "line unknown");
}

static void format_figures(const struct page *page, const struct page_row *row,
			   struct page_cells *cells)
{
	const char *mark = row->hottest ? ">" : " ";

	add_share(&cells->self, row->sum.self, page->whole);
	add_share(&cells->total, row->sum.total, page->whole);
	if (row->kind == PAGE_INSTRUCTION)
		buf_printf(&cells->place, "%s %8llx  ", mark,
			   (unsigned long long)row->address);
	else if (row->has_text)
		buf_printf(&cells->place, "%s %5lu  ", mark,
			   (unsigned long)row->line);
	else
		buf_printf(&cells->place, "%s ", mark);
	if (row->has_text)
		add_expanding_tabs(&cells->text, row->text);
	else
		add_place(&cells->text, row);
}

void page_format(const struct page *page, const struct page_row *row,
		 struct page_cells *cells)
{
	struct buf *text = &cells->text;

	cells->self.len = cells->total.len = cells->place.len = 0;
	text->len = cells->tail.len = 0;
	switch (row->kind) {
	case PAGE_FUNCTION:
	case PAGE_INLINED:
		if (row->kind == PAGE_INLINED)
			buf_str(&cells->place, "inlined ");
		text_clean(text, row->function);
		add_sums(&cells->tail, page, row->sum);
		break;
	case PAGE_FILE:
		text_clean(text, row->file);
		if (row->text.len)
			buf_printf(&cells->tail, " (%s)", row->text.ptr);
		break;
	case PAGE_TITLES:
		buf_str(text, "   self   total");
		break;
	case PAGE_LINE:
	case PAGE_INSTRUCTION:
		format_figures(page, row, cells);
		break;
	case PAGE_ORIGIN:
		buf_printf(&cells->place, "%18s", "");
		add_place(text, row);
		if (row->function.len) {
			buf_str(text, " in ");
			text_clean(text, row->function);
		}
		if (row->has_text) {
			buf_str(text, "  ");
			add_expanding_tabs(text, span_trim_left(row->text));
		}
		break;
	case PAGE_GAP:
		buf_printf(text, "%23s", "...");
		break;
	case PAGE_NOTE:
	case PAGE_BLANK:
		text_clean(text, row->text);
		break;
	}
}

void page_cells_deinit(struct page_cells *cells)
{
	buf_deinit(&cells->self);
	buf_deinit(&cells->total);
	buf_deinit(&cells->place);
	buf_deinit(&cells->text);
	buf_deinit(&cells->tail);
}
