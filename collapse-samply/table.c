/* Columns of one table. */
#include "tables.h"

#include "lib/mem.h"

#include <inttypes.h>
#include <stdio.h>

/* Holds "TABLE.COLUMN of PLACE", all of which are our own short words. */
#define WHAT_SIZE 96

static const char *describe(char what[WHAT_SIZE], const struct table *table,
			    const char *column)
{
	snprintf(what, WHAT_SIZE, "%s.%s of %s", table->name, column,
		 table->place->name);
	return what;
}

bool table_fail(const struct table *table, const char *column, size_t row,
		const char *problem)
{
	return reader_fail(table->place->doc->in, "%s.%s[%" PRIu64 "] of %s %s",
			   table->name, column, (uint64_t)row,
			   table->place->name, problem);
}

bool table_open(struct table *table, const struct table_place *place,
		const char *name)
{
	char what[WHAT_SIZE];
	uint64_t length;

	*table = (struct table){ place, name, json_member(place->owner, name),
				 0 };
	if (!json_is_object(table->columns))
		return reader_fail(place->doc->in,
				   "unknown layout: %s has no %s", place->name,
				   name);
	snprintf(what, sizeof what, "%s of %s", name, place->name);
	if (!json_member_u64(place->doc, table->columns, "length", what,
			     &length))
		return false;
	table->length = (size_t)length;
	return true;
}

bool table_has(const struct table *table, const char *column)
{
	return json_member(table->columns, column) != NULL;
}

static bool open_column(const struct table *table, const char *column,
			struct json_numbers *numbers, char what[WHAT_SIZE])
{
	if (!table_has(table, column))
		return reader_fail(table->place->doc->in,
				   "unknown layout: %s has no %s.%s",
				   table->place->name, table->name, column);
	return json_numbers_init(numbers, table->place->doc,
				 json_member(table->columns, column),
				 describe(what, table, column));
}

static bool check_length(const struct table *table, const char *what,
			 size_t length)
{
	return length == table->length ||
	       reader_fail(table->place->doc->in,
			   "%s has %" PRIu64 " rows, but its table's length is "
			   "%" PRIu64,
			   what, (uint64_t)length, (uint64_t)table->length);
}

bool table_ints(const struct table *table, const char *column,
		struct json_ints *ints)
{
	struct json_numbers numbers;
	char what[WHAT_SIZE];

	return open_column(table, column, &numbers, what) &&
	       json_numbers_ints(&numbers, ints) &&
	       check_length(table, what, ints->len);
}

bool table_indexes(const struct table *table, const char *column, size_t limit,
		   bool optional, struct json_ints *ints)
{
	char problem[WHAT_SIZE];

	if (!table_ints(table, column, ints))
		return false;
	for (size_t row = 0; row < ints->len; row++) {
		int64_t index = ints->at[row];

		if ((uint64_t)index < limit)
			continue;
		if (optional && (index == -1 || index == JSON_INT_NULL)) {
			ints->at[row] = TABLE_NONE;
			continue;
		}
		if (index == JSON_INT_NULL)
			return table_fail(table, column, row, "is null");
		snprintf(problem, sizeof problem,
			 "is %" PRId64 ": out of range for %" PRIu64 " rows",
			 index, (uint64_t)limit);
		return table_fail(table, column, row, problem);
	}
	return true;
}

bool table_scaled(const struct table *table, const char *column, int decimals,
		  struct json_ints *ints)
{
	struct json_numbers numbers;
	struct json_number number;
	char what[WHAT_SIZE];

	if (!open_column(table, column, &numbers, what))
		return false;
	for (ints->len = 0; json_numbers_next(&numbers, &number);) {
		int64_t value = JSON_INT_NULL;

		if (!number.null && !json_number_i64(number, decimals, &value))
			return table_fail(table, column, ints->len,
					  "is out of range");
		ints->at = mem_grow(ints->at, &ints->cap, ints->len + 1,
				    sizeof *ints->at);
		ints->at[ints->len++] = value;
	}
	return !table->place->doc->in->failed &&
	       check_length(table, what, ints->len);
}
