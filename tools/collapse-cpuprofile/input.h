/* The JSON being read, and the kinds of value that all of its parts hold. */
#pragma once

#include "lib/codec/json.h"
#include "lib/codec/json_stream.h"
#include "lib/collapse/collapse.h"

/* Set the first four members, and zero the rest. */
struct input {
	struct json_stream json;
	struct collapse *c;
	bool sources; /* add each function's file and line to its name */
	bool lines;   /* give frames their source lines */
	/* Private to nodes.c. */
	struct open_node *open;
	size_t depth, cap;
	struct buf texts, name;
};

/* An array of numbers. Zeroed, it is absent. */
struct numbers {
	struct json_ints list;
	bool present;
	/* Any event may have a key like ours, so only a user reports this. */
	const char *problem;
};

/* Consumes a null. True if something else comes, which is left to be read. */
bool input_has_value(struct input *in);
/* Enters an object. Anything else is skipped, and gives false. */
bool input_enter_object(struct input *in);
/* Takes a whole number from 0 up, as the value of `key` in a node. */
bool input_whole(struct input *in, const char *key, uint64_t *value);
/* Takes any value. False, with no message, unless it is a number. */
bool input_number(struct input *in, unsigned decimals, int64_t *value);
/* Takes any value. A fraction is rounded, or if `whole` is a problem. */
void input_numbers(struct input *in, struct numbers *numbers, bool whole);
/* Reports the array's problem, if it has one, and then returns false. */
bool numbers_check(const struct numbers *numbers, struct reader *in,
		   const char *key);
