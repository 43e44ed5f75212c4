/*
 * The tables that lead from a stack to its frames' names and addresses, in one
 * form whatever the profile's version, with every index checked.
 */
#pragma once

#include "lib/codec/json.h"

/* In a column: no parent, library or address. */
#define TABLE_NONE (-1)

/* Zeroed, it is empty. */
struct tables {
	/* By stack. A parent's index is below its children's. */
	struct json_ints parent, frame;
	/* By frame. `name` is a string's index. */
	struct json_ints name, lib, address, inline_depth, category, is_js;
	/* By frame, if `symbolicated`: where its symbol starts, or TABLE_NONE.
	 */
	struct json_ints symbol_start;
	/* The same for its line, and the string that names its file. */
	struct json_ints line, file;
	bool symbolicated; /* set it first */
	/* Private. */
	struct json_ints func, by_func, by_resource, string_ends;
	struct buf strings;
};

/* Where a table is being read, for messages: "threads[2]" or "\"shared\"". */
struct table_place {
	struct json_doc *doc;
	const json_t *owner; /* the object that holds the tables */
	char name[32];
};

/* These replace what the tables held. The strings come first. */
bool tables_read_strings(struct tables *tables,
			 const struct table_place *place);
bool tables_read(struct tables *tables, const struct table_place *place,
		 size_t lib_count);
void tables_deinit(struct tables *tables);
struct span tables_string(const struct tables *tables, size_t index);

/* One table: an object of columns, each `length` long. */
struct columns {
	const struct table_place *place;
	const char *name;
	const json_t *object;
	size_t length;
};

bool columns_open(struct columns *table, const struct table_place *place,
		  const char *name);
bool columns_has(const struct columns *table, const char *column);
bool columns_ints(const struct columns *table, const char *column,
		  struct json_ints *ints);
/*
 * A column of indexes below `limit`. If `optional`, null and -1 are allowed,
 * and become TABLE_NONE.
 */
bool columns_indexes(const struct columns *table, const char *column,
		     size_t limit, bool optional, struct json_ints *ints);
/*
 * A column of numbers times 10^decimals, rounded, with JSON_INT_NULL for null.
 */
bool columns_scaled(const struct columns *table, const char *column,
		    int decimals, struct json_ints *ints);
/* Reports "TABLE.COLUMN[row] of PLACE" and then `problem`. Returns false. */
bool columns_fail(const struct columns *table, const char *column, size_t row,
		  const char *problem);
