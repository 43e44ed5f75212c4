/*
 * Tables with a header, as profilers export them and spreadsheets save them
 * again: any of , ; tab | between fields, lines above the header, and numbers
 * in any locale. A record is one line.
 */
#pragma once

#include "lib/io/reader.h"

#define CSV_MAX_FIELDS 4096
/* From csv_column: there is no such column. */
#define CSV_NONE SIZE_MAX

struct csv {
	struct reader *in;
	char separator;
	/*
	 * The current record, without quotes. Spaces before a field stay, even
	 * if they stand before its opening quote. They last until csv_next.
	 */
	struct span *fields;
	size_t count;
	size_t columns; /* of the header, up to its last title */
	/* Private. */
	size_t cap;
	struct buf text;
	char decimal_mark, assumed_mark;
	uint64_t assumed_line;
	struct buf assumed;
};

/*
 * Reads up to the header: the first line with a column called `title` beside
 * others. Fails if there is none. Call csv_deinit in either case.
 */
bool csv_init(struct csv *csv, struct reader *in, const char *title);
void csv_deinit(struct csv *csv);
/* Finds a title in the current record, ignoring case and spaces. */
size_t csv_column(const struct csv *csv, const char *title);

/* Fetches the next record that is not empty. False at the end of input. */
bool csv_next(struct csv *csv);
/* Empty when the record is too short. */
struct span csv_field(const struct csv *csv, size_t column);
/* Joins a field and the next into one, with a comma between them. */
void csv_join(struct csv *csv, size_t column);
/*
 * False when the record cannot be matched to the header: it fails the reader if
 * there are too many fields, and warns if the file ends before field `need`.
 */
bool csv_check_row(struct csv *csv, size_t need);

/*
 * These read a trimmed field. They return false for what is no such number;
 * and after failing the reader, when it disagrees with earlier numbers about
 * the decimal mark.
 */
/* "2500000", "2,500,000", "2.500.000", "2 500 000", "12.0" */
bool csv_whole(struct span text, uint64_t *value);
/* "0.25", "0,25", "1.234,5", "1.5E-05"; times ten to the power `decimals`. */
bool csv_decimal(struct csv *csv, struct span text, unsigned decimals,
		 uint64_t *value);
/* Fails if a number such as "1,234" was read, and nothing said what it is. */
bool csv_finish(struct csv *csv);
