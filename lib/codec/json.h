/*
 * JSON input. jansson parses it, but is slow and needs many times the size of
 * what it sees, so two kinds of array are lifted out first and read on demand:
 * those that hold only numbers, and those that the caller names as lazy. In the
 * tree a lifted array is a placeholder: read arrays through json_items and
 * json_numbers, never through json_array_get.
 *
 * Failures are reported through the reader. After a cursor's last call, the
 * reader's `failed` tells the end of an array from a failure.
 */
#pragma once

#include "lib/base/mem.h"
#include "lib/io/reader.h"

#include <jansson.h>

/*
 * Limits on one jansson parse: of the document, or of one item of a lazy array.
 */
#define JSON_MAX_VALUES 10000000
#define JSON_MAX_BYTES ((size_t)256 << 20)
/* The limit on the numbers in an array that is read whole. */
#define JSON_MAX_INTS 50000000

struct json_doc {
	json_t *root;
	struct reader *in;
	/* Private. */
	struct span text;
	bool has_repeats; /* a repeated key has been reported */
};

/* Fails, quoting its start, for input that is plainly not JSON. */
bool json_expect(struct reader *in);

/*
 * Parses the rest of the input, which must stay open until json_doc_deinit.
 * `lazy` is NULL, or the keys, ending in NULL, of arrays whose items are parsed
 * one at a time, and checked only then; with any, an array at the top is lazy
 * too. A syntax error is reported with its line and column.
 * There is nothing to free when it returns false.
 */
bool json_doc_init(struct json_doc *doc, struct reader *in,
		   const char *const *lazy);
void json_doc_deinit(struct json_doc *doc);

/* The member of an object; NULL if it is null or missing, or for no object. */
json_t *json_member(const json_t *object, const char *key);
/* The bytes of a string; empty for anything else. */
struct span json_text(const json_t *value);
/* Takes a member that must be a whole number, 0 or more. */
bool json_member_u64(struct json_doc *doc, const json_t *object,
		     const char *key, const char *what, uint64_t *value);

/* Walks an array of anything. */
struct json_items {
	json_t *item; /* lasts until the next call, unless it is referenced */
	size_t count; /* of the items given out */
	/* Private. */
	struct json_doc *doc;
	const json_t *array;
	const char *at;
};

/*
 * `what` names the array in messages. If this fails the walk is empty, so a
 * caller may check only afterwards. Call json_items_deinit in any case.
 */
bool json_items_init(struct json_items *items, struct json_doc *doc,
		     const json_t *array, const char *what);
bool json_items_next(struct json_items *items);
void json_items_deinit(struct json_items *items);
/* Checks the syntax of a lazy array that is not needed. */
bool json_items_check(struct json_doc *doc, const json_t *array);

/*
 * Visits a node, and sets *value, the `parent` of its children. False: failed.
 */
typedef bool json_node_fn(const json_t *node, uint32_t parent, uint32_t *value,
			  void *arg);

/*
 * Visits objects that nest through "children", parents first. `above` stands
 * for the value of the top's parent.
 */
bool json_walk_tree(struct json_doc *doc, const json_t *top, uint32_t above,
		    json_node_fn *visit, void *arg);

/* A number as it was written, to 19 digits: digits times 10^exponent. */
struct json_number {
	uint64_t digits;
	int exponent;
	bool negative, null; /* true and false count as 1 and 0 */
};

/* False for anything but a number. */
bool json_number_of(const json_t *value, struct json_number *number);
/* How many decimals it takes to hold the number exactly. */
unsigned json_number_decimals(struct json_number number);
/*
 * The number times 10^decimals, rounded to the nearest. False when it is null
 * or the result does not fit.
 */
bool json_number_u64(struct json_number number, int decimals, uint64_t *value);
/* The same with a sign. Two results can be subtracted without overflow. */
bool json_number_i64(struct json_number number, int decimals, int64_t *value);

/* Walks an array of numbers, or an array of such arrays. Copy it to rewind. */
struct json_numbers {
	/* Private. */
	struct json_doc *doc;
	const char *what, *at;
};

/* `what` must outlive the walk, which is empty if this fails. */
bool json_numbers_init(struct json_numbers *numbers, struct json_doc *doc,
		       const json_t *array, const char *what);
/* False at the end of the array, which it steps out of. */
bool json_numbers_next(struct json_numbers *numbers,
		       struct json_number *number);
/* Steps into the next inner array. False at the end of the outer one. */
bool json_numbers_enter(struct json_numbers *numbers);

/* Stands for null among whole numbers. */
#define JSON_INT_NULL INT64_MIN

/* Whole numbers. Zeroed, it is empty; free `at`. */
struct json_ints {
	int64_t *at;
	size_t len, cap;
};

static inline void json_ints_push(struct json_ints *ints, int64_t value)
{
	ints->at =
		mem_grow(ints->at, &ints->cap, ints->len + 1, sizeof *ints->at);
	ints->at[ints->len++] = value;
}

/* Replaces `ints` with the rest of the array that `numbers` is in. */
bool json_numbers_ints(struct json_numbers *numbers, struct json_ints *ints);
/* Replaces `ints` with all of an array. */
bool json_ints_read(struct json_ints *ints, struct json_doc *doc,
		    const json_t *array, const char *what);
/* The same for any numbers, times 10^decimals and rounded to the nearest. */
bool json_ints_read_scaled(struct json_ints *ints, struct json_doc *doc,
			   const json_t *array, const char *what, int decimals);
