/*
 * Command lines, from a table that also gives --help. Every tool gets -h, -V
 * and -q. Options may stand anywhere before "--"; a value follows as the next
 * word, after "=", or straight after a letter.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/*
 * Applies one option; `value` is NULL for a flag and otherwise lasts as long
 * as argv. Returns NULL, or for a bad value what is accepted, worded to follow
 * "expected": "a whole number".
 */
typedef const char *option_fn(void *target, const char *value);

struct option_row {
	const char *name;  /* without dashes; NULL ends the table */
	char letter;	   /* or 0 */
	const char *value; /* "FILE", or NULL for a flag */
	const char *help;  /* wrapped to fit; NULL hides the option */
	option_fn *set;
	void *target;
};

/* The values of an option that may be repeated. Free `at`. */
struct strings {
	const char **at;
	size_t len, cap;
};

void strings_push(struct strings *list, const char *value);

option_fn option_flag;	  /* bool: sets it to true */
option_fn option_unflag;  /* bool: sets it to false */
option_fn option_yes;	  /* int: sets 1; start it at -1, for not given */
option_fn option_no;	  /* int: sets 0 */
option_fn option_string;  /* const char * */
option_fn option_strings; /* struct strings */
option_fn option_u64;	  /* uint64_t */
option_fn option_number;  /* double: digits and a point, with no sign */
option_fn option_seconds; /* uint64_t, in nanoseconds */
option_fn option_name;	  /* none: it is what messages start with */

struct command {
	const char *name;
	const char *operands; /* for the usage line; NULL means "[FILE...]" */
	const char *summary;
	const struct option_row *options; /* may be NULL */
	const struct option_row *shared;  /* a second table, or NULL */
	bool abbreviations; /* as in Perl: "--col=java" and "-title x" */
};

/* The operands. When there are none, it holds "-" and `given` is false. */
struct files {
	const char *const *paths;
	size_t count;
	bool given;
};

/* Returned by options_parse when the tool should run rather than exit. */
#define OPTIONS_RUN (-1)

/*
 * The first call of every main. Prepares the process, applies the options in
 * order and gathers the operands at the front of argv, which it rearranges.
 * Returns OPTIONS_RUN, or the status for main to return after --help,
 * --version or a usage error.
 */
int options_parse(const struct command *command, int argc, char **argv,
		  struct files *files);
