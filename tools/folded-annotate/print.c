/* A page on standard output, as text or as tab-separated values. */
#include "annotate.h"

#include "lib/codec/quote.h"
#include "lib/view/shorten.h"

#define MIN_TEXT_WIDTH 20

static enum ink text_ink(const struct page_row *row)
{
	switch (row->kind) {
	case PAGE_FUNCTION:
	case PAGE_INLINED:
		return INK_BOLD;
	case PAGE_FILE:
	case PAGE_ORIGIN:
		return INK_COOL;
	case PAGE_LINE:
	case PAGE_INSTRUCTION:
		return row->hottest	? INK_BOLD
		       : row->sum.total ? INK_PLAIN
					: INK_DIM;
	default:
		return INK_DIM;
	}
}

/* Code is cut to the terminal's width. Names and paths wrap. */
static void print_text(struct screen *screen, const struct page_row *row,
		       struct page_cells *cells, struct buf *fitted)
{
	size_t used = cells->self.len + cells->total.len + cells->place.len;
	bool code = row->kind == PAGE_LINE || row->kind == PAGE_ORIGIN ||
		    row->kind == PAGE_INSTRUCTION;
	struct span text = buf_span(&cells->text);
	struct span place = buf_span(&cells->place);

	if (code && screen->width >= used + MIN_TEXT_WIDTH) {
		fitted->len = 0;
		name_cut(fitted, text, screen->width - used);
		text = buf_span(fitted);
	}
	screen_put(screen, INK_HOT, buf_span(&cells->self));
	screen_put(screen, INK_WARM, buf_span(&cells->total));
	screen_put(screen, row->hottest ? INK_BOLD : INK_DIM,
		   text.len ? place : span_trim_right(place));
	screen_put(screen, text_ink(row), text);
	screen_put(screen, row->kind == PAGE_FILE ? INK_WARM : INK_PLAIN,
		   buf_span(&cells->tail));
	writer_char(&screen->out, '\n');
}

static void print_values(struct screen *screen, const struct page *page,
			 const struct page_row *row, struct span function)
{
	struct writer *out = &screen->out;

	screen_plain(screen, page->profile, row->sum.self);
	writer_char(out, '\t');
	screen_plain(screen, page->profile, row->sum.total);
	writer_char(out, '\t');
	quote_tsv(out, function);
	writer_char(out, '\t');
	if (!span_equal(row->function, function))
		quote_tsv(out, row->function);
	writer_char(out, '\t');
	quote_tsv(out, row->file);
	writer_char(out, '\t');
	writer_u64(out, row->line);
	writer_char(out, '\t');
	if (row->kind == PAGE_INSTRUCTION)
		writer_printf(out, "0x%llx", (unsigned long long)row->address);
	writer_char(out, '\t');
	if (row->has_text)
		quote_tsv(out, span_trim_left(row->text));
	writer_char(out, '\n');
}

int print_page(struct page *page, const struct settings *s, size_t more)
{
	bool values = s->table.format == TABLE_TSV;
	struct page_cells cells = { 0 };
	struct span function = SPAN("");
	struct buf fitted = { 0 };
	struct screen screen;

	if (more) {
		page_add(page, (struct page_row){ .kind = PAGE_BLANK });
		page_note(page, "%lu more %s; -n 0 lists all.",
			  (unsigned long)more,
			  more == 1 ? "function matches" : "functions match");
	}
	screen_init(&screen, &s->table);
	if (values)
		writer_str(&screen.out, "self\ttotal\tfunction\tinlined\tfile\t"
					"line\taddress\ttext\n");
	for (size_t i = 0; i < page->count && !screen.out.error; i++) {
		const struct page_row *row = &page->rows[i];

		if (row->kind == PAGE_FUNCTION)
			function = row->function;
		if (!values) {
			page_format(page, row, &cells);
			print_text(&screen, row, &cells, &fitted);
		} else if (row->kind == PAGE_LINE ||
			   row->kind == PAGE_INSTRUCTION) {
			if (row->sum.total)
				print_values(&screen, page, row, function);
		}
	}
	page_cells_deinit(&cells);
	buf_deinit(&fitted);
	return screen_close(&screen);
}
