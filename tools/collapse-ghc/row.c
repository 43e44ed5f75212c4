#include "row.h"

/* Before GHC 8.0, "no." has this width and nothing between it and a module. */
#define OLD_NUMBER_WIDTH 6

static size_t skip_spaces(struct span line, size_t at)
{
	while (at + 8 <= line.len && memcmp(line.ptr + at, "        ", 8) == 0)
		at += 8;
	while (at < line.len && line.ptr[at] == ' ')
		at++;
	return at;
}

/* "COST CENTRE MODULE SRC no. entries %time %alloc %time %alloc ticks bytes" */
bool layout_parse(struct span line, struct layout *layout)
{
	size_t margin = skip_spaces(line, 0);

	if (!span_starts(span_from(line, margin), "COST CENTRE") ||
	    !span_has(line, " MODULE") || !span_has(line, " entries"))
		return false;
	*layout = (struct layout){
		.margin = margin,
		.module_column = span_find(line, " MODULE") + 1,
		.has_source = span_has(line, " SRC "),
		.has_ticks = span_has(line, " ticks"),
	};
	return true;
}

/* Takes the digits at the end, and the spaces before them. */
static struct span take_last_digits(struct span *line)
{
	size_t end = line->len, start = end;
	struct span digits;

	while (start && char_is_digit(line->ptr[start - 1]))
		start--;
	digits = (struct span){ line->ptr + start, end - start };
	while (start && line->ptr[start - 1] == ' ')
		start--;
	line->len = start;
	return digits;
}

static bool take_last_count(struct span *line, uint64_t *count)
{
	struct span digits = take_last_digits(line);

	return line->ptr + line->len < digits.ptr && span_to_u64(digits, count);
}

/* "75.0" is 750. */
static bool take_last_percent(struct span *line, uint64_t *per_mille)
{
	const char *end = line->ptr + line->len;

	if (line->len < 3 || !char_is_digit(end[-1]) ||
	    (end[-2] != '.' && end[-2] != ','))
		return false;
	line->len -= 2;
	if (!take_last_count(line, per_mille) || *per_mille > PER_MILLE)
		return false;
	*per_mille = *per_mille * 10 + (uint64_t)(end[-1] - '0');
	return true;
}

static bool take_last_number(const struct layout *layout, struct span *line)
{
	struct span digits = take_last_digits(line);

	if (line->ptr + line->len < digits.ptr)
		return digits.len > 0;
	/* "Data.Base64123456" */
	if (digits.len > OLD_NUMBER_WIDTH)
		line->len += digits.len - OLD_NUMBER_WIDTH;
	return digits.len && !layout->has_source;
}

/*
 * Parses the numbers from the right, as SRC may hold spaces and columns shift.
 */
static bool take_costs(const struct layout *layout, struct span *line,
		       struct row *row)
{
	return (!layout->has_ticks ||
		(take_last_count(line, &row->costs[WEIGHT_BYTES]) &&
		 take_last_count(line, &row->costs[WEIGHT_TICKS]))) &&
	       take_last_percent(line, &row->inherited[1]) &&
	       take_last_percent(line, &row->inherited[0]) &&
	       take_last_percent(line, &row->costs[WEIGHT_ALLOC]) &&
	       take_last_percent(line, &row->costs[WEIGHT_TIME]) &&
	       take_last_count(line, &row->costs[WEIGHT_ENTRY]) &&
	       take_last_number(layout, line);
}

static struct span word_at(struct span line, size_t at)
{
	line = span_from(line, at);
	return span_head(line, span_find_char(line, ' '));
}

/* The byte at which a column starts, if a word does. Otherwise SPAN_NONE. */
static size_t find_column(struct span line, size_t column)
{
	for (size_t at = 0; at < line.len; at++)
		if ((line.ptr[at] & 0xc0) != 0x80 && !column--)
			return at && line.ptr[at - 1] == ' ' &&
					       line.ptr[at] != ' '
				       ? at
				       : SPAN_NONE;
	return SPAN_NONE;
}

/* "  go        Main   A.hs:3:1-20   203  5000  75.0  90.0  75.0  90.0" */
bool row_parse(const struct layout *layout, struct span line, struct row *row)
{
	size_t indent = skip_spaces(line, 0), module;

	*row = (struct row){ .depth = indent - layout->margin };
	line = span_trim_right(line);
	if (indent < layout->margin || !take_costs(layout, &line, row))
		return false;
	if (indent == layout->module_column) {
		row->label = SPAN("");
		module = indent;
	} else {
		row->label = word_at(line, indent);
		module = skip_spaces(line, indent + row->label.len);
	}
	/* A label that holds spaces, or characters of several bytes. */
	if (module != layout->module_column) {
		size_t column = find_column(line, layout->module_column);

		if (column != SPAN_NONE && column > module) {
			module = column;
			row->label = span_trim(span_head(line, column));
		}
	}
	row->module = word_at(line, module);
	return row->module.len > 0;
}
