#include "lib/codec/csv.h"

#include "lib/base/mem.h"

void csv_deinit(struct csv *csv)
{
	free(csv->fields);
	buf_deinit(&csv->text);
	buf_deinit(&csv->assumed);
}

/* Copies what follows an opening quote, up to the closing one. */
static char *take_quoted(struct span *line, char *to)
{
	for (;;) {
		struct span part = span_head(*line, span_find_char(*line, '"'));

		memcpy(to, part.ptr, part.len);
		to += part.len;
		*line = span_from(*line, part.len + 1);
		if (!span_take(line, "\""))
			return to;
		*to++ = '"';
	}
}

/* The fields lie in `text` one after another, with a comma after each. */
static void split(struct csv *csv, struct span line)
{
	char *to;
	bool more = true;

	csv->text.len = csv->count = 0;
	to = buf_reserve(&csv->text, line.len + 1);
	while (more && csv->count < CSV_MAX_FIELDS) {
		char *start = to;
		size_t len = 0;

		while (len < line.len && line.ptr[len] == ' ')
			len++;
		if (len < line.len && line.ptr[len] == '"') {
			memset(to, ' ', len);
			line = span_from(line, len + 1);
			to = take_quoted(&line, to + len);
		}
		len = span_head(line, span_find_char(line, csv->separator)).len;
		memcpy(to, line.ptr, len);
		to += len;
		more = len < line.len;
		line = span_from(line, len + 1);
		csv->fields = mem_grow(csv->fields, &csv->cap, csv->count + 1,
				       sizeof *csv->fields);
		csv->fields[csv->count++] =
			(struct span){ start, (size_t)(to - start) };
		*to++ = ',';
	}
}

static size_t used_fields(const struct csv *csv)
{
	size_t count = csv->count;

	while (count && !span_trim_right(csv->fields[count - 1]).len)
		count--;
	return count;
}

static char lower(char c)
{
	return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

static bool is_title(struct span field, const char *title)
{
	for (size_t i = 0; i < field.len; i++) {
		if (char_is_space(field.ptr[i]))
			continue;
		while (*title == ' ')
			title++;
		if (!*title || lower(field.ptr[i]) != lower(*title++))
			return false;
	}
	return !*title;
}

size_t csv_column(const struct csv *csv, const char *title)
{
	for (size_t i = 0; i < csv->count; i++)
		if (is_title(csv->fields[i], title))
			return i;
	return CSV_NONE;
}

bool csv_init(struct csv *csv, struct reader *in, const char *title)
{
	struct span line;

	*csv = (struct csv){ .in = in };
	while (reader_next_spaced(in, &line)) {
		for (const char *mark = ",;\t|"; *mark; mark++) {
			csv->separator = *mark;
			split(csv, line);
			csv->columns = used_fields(csv);
			if (csv->columns > 1 &&
			    csv_column(csv, title) != CSV_NONE)
				return true;
		}
	}
	in->line = 0;
	return reader_fail(in,
			   "no header with a column \"%s\"; export as CSV, "
			   "with titles in English",
			   title);
}

bool csv_next(struct csv *csv)
{
	struct span line;

	while (reader_next_spaced(csv->in, &line)) {
		split(csv, line);
		if (used_fields(csv))
			return true;
		/*
		 * An unterminated blank line is a row cut in its indentation.
		 */
		if (csv->in->unterminated && span_starts(line, " "))
			reader_caution(csv->in, "incomplete",
				       "the last line is only spaces; "
				       "the file may be cut short");
	}
	return false;
}

struct span csv_field(const struct csv *csv, size_t column)
{
	return column < csv->count ? csv->fields[column] : SPAN("");
}

void csv_join(struct csv *csv, size_t column)
{
	struct span *field = &csv->fields[column];

	field->len += 1 + field[1].len;
	csv->count--;
	memmove(field + 1, field + 2,
		(csv->count - column - 1) * sizeof *field);
}

bool csv_check_row(struct csv *csv, size_t need)
{
	struct reader *in = csv->in;
	size_t used = used_fields(csv);

	if (used > csv->columns)
		return reader_fail(
			in,
			"%zu fields under a header of %zu; if names or "
			"numbers hold an unquoted \"%c\", export with another "
			"separator",
			used, csv->columns, csv->separator);
	if (!in->unterminated)
		return true;
	/* A field is only known to be whole once a separator follows it. */
	if (csv->count <= need + (need + 1 < csv->columns)) {
		reader_caution(in, "incomplete",
			       "cut short; the last row is left out");
		return false;
	}
	if (csv->count <= csv->columns)
		reader_caution(in, "incomplete",
			       "the last row has no line end; the file may be "
			       "cut short");
	return true;
}
