/* An annotated listing as rows, for folded-annotate and folded-view to show. */
#pragma once

#include "lib/annotate/listing.h"
#include "lib/annotate/sources.h"
#include "lib/cli/share.h"

enum page_row_kind {
	PAGE_BLANK,
	PAGE_FUNCTION,
	PAGE_INLINED, /* heads a function that was inlined into it */
	PAGE_FILE,
	PAGE_TITLES,
	PAGE_LINE,
	PAGE_INSTRUCTION,
	PAGE_ORIGIN, /* the source line of the instructions after it */
	PAGE_GAP,
	PAGE_NOTE,
};

/* The spans are raw bytes. They last as long as the page and its sources. */
struct page_row {
	enum page_row_kind kind;
	struct sum sum;
	struct span function, file, text;
	uint32_t line;
	uint64_t address;
	bool has_text, hottest;
};

struct page_options {
	uint64_t context; /* lines around a hot one */
	/* A line is hot from this share (share.h) of its function's total. */
	uint64_t min_share;
};

#define PAGE_DEFAULTS                                                          \
	{                                                                      \
		.context = 3, .min_share = SHARE_WHOLE / 200                   \
	}

/* Zeroed but for `profile` and `whole`, it is empty. */
struct page {
	const struct profile *profile; /* for the unit */
	uint64_t whole;		       /* what the shares are of */
	struct page_row *rows;
	size_t count, cap;
	struct strtab strings;
};

void page_deinit(struct page *page);
void page_add(struct page *page, struct page_row row);
void page_note(struct page *page, const char *format, ...) PRINTF_LIKE(2, 3);
/* Accounts for `count` of `what` that have weight and no row, if any. */
void page_note_left_out(struct page *page, size_t count, const char *what,
			uint64_t self);
/* Marks the row to look at, of those from `first` on. */
void page_mark_hottest(struct page *page, size_t first);

/*
 * Adds a function's source, and that of the functions inlined into it, except
 * those that are true in `skipped`, which may be NULL.
 */
void page_add_listing(struct page *page, const struct listing *listing,
		      struct sources *sources,
		      const struct page_options *options, const bool *skipped);

/* A row as text that is safe to show. Only `text` may be cut to fit. */
struct page_cells {
	struct buf self, total, place, text, tail;
};

/* Replaces the contents of `cells`. */
void page_format(const struct page *page, const struct page_row *row,
		 struct page_cells *cells);
void page_cells_deinit(struct page_cells *cells);
