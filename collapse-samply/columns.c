/* Reads and checks the columns of one table. */
#include "tables.h"

#include <inttypes.h>
#include <stdio.h>

/* Room for "TABLE.COLUMN of PLACE", which never holds text from the input. */
#define WHAT_SIZE 96

static const char *describe(char what[WHAT_SIZE], const struct columns *table,
			    const char *column)
{
	snprintf(what, WHAT_SIZE, "%s.%s of %s", table->name, column,
		 table->place->name);
	return what;
}

bool columns_fail(const struct columns *table, const char *column, size_t row,
		  const char *problem)
{
	return reader_fail(table->place->doc->in, "%s.%s[%" PRIu64 "] of %s %s",
			   table->name, column, (uint64_t)row,
			   table->place->name, problem);
}

bool columns_open(struct columns *table, const struct table_place *place,
		  const char *name)
{
	char what[WHAT_SIZE];
	uint64_t length;

	*table = (struct columns){ place, name, json_member(place->owner, name),
				   0 };
	if (!json_is_object(table->object))
		return reader_fail(place->doc->in,
				   "unknown layout: %s has no %s", place->name,
				   name);
	snprintf(what, sizeof what, "%s of %s", name, place->name);
	if (!json_member_u64(place->doc, table->object, "length", what,
			     &length))
		return false;
	table->length = (size_t)length;
	return true;
}

bool columns_has(const struct columns *table, const char *column)
{
	return json_member(table->object, column) != NULL;
}

static bool need_column(const struct columns *table, const char *column)
{
	return columns_has(table, column) ||
	       reader_fail(table->place->doc->in,
			   "unknown layout: %s has no %s.%s",
			   table->place->name, table->name, column);
}

static bool check_length(const struct columns *table, const char *what,
			 size_t length)
{
	return length == table->length ||
	       reader_fail(table->place->doc->in,
			   "%s has %" PRIu64 " rows, but its table's length is "
			   "%" PRIu64,
			   what, (uint64_t)length, (uint64_t)table->length);
}

bool columns_ints(const struct columns *table, const char *column,
		  struct json_ints *ints)
{
	char what[WHAT_SIZE];

	return need_column(table, column) &&
	       json_ints_read(ints, table->place->doc,
			      json_member(table->object, column),
			      describe(what, table, column)) &&
	       check_length(table, what, ints->len);
}

bool columns_indexes(const struct columns *table, const char *column,
		     size_t limit, bool optional, struct json_ints *ints)
{
	char problem[WHAT_SIZE];

	if (!columns_ints(table, column, ints))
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
			return columns_fail(table, column, row, "is null");
		snprintf(problem, sizeof problem,
			 "is %" PRId64 ": out of range for %" PRIu64 " rows",
			 index, (uint64_t)limit);
		return columns_fail(table, column, row, problem);
	}
	return true;
}

bool columns_scaled(const struct columns *table, const char *column,
		    int decimals, struct json_ints *ints)
{
	char what[WHAT_SIZE];

	return need_column(table, column) &&
	       json_ints_read_scaled(ints, table->place->doc,
				     json_member(table->object, column),
				     describe(what, table, column), decimals) &&
	       check_length(table, what, ints->len);
}
