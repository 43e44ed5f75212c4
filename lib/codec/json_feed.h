/*
 * Private to json*.c: the text that jansson sees. It is the input with each
 * lifted array replaced by "[OFFSET]", the offset of its opening bracket. No
 * input can forge that, since an array of one number is itself lifted.
 */
#pragma once

#include "lib/codec/json.h"

/* The text must end in a NUL, which stops every scan. */
struct json_feed {
	struct span text;
	const char *at;
	const char *const *lazy; /* or NULL */
	bool one_item;		 /* end before the "," or "]" that follows it */
	bool in_string, at_half; /* stopped at half a surrogate pair */
	bool too_large, has_repeats;
	size_t depth, values, bytes;
	struct span key;     /* the last string, if no value has followed */
	const char *lazy_at; /* the lazy array that was passed last */
	struct span
		pending; /* the part of a piece that jansson has yet to get */
	char placeholder[24]; /* "[", 20 digits and "]" */
};

/* Consumes the next piece of the text, and gives it or its placeholder. */
bool json_feed_next(struct json_feed *feed, struct span *piece);
/* For json_load_callback; `arg` is the feed. */
size_t json_feed_read(void *to, size_t room, void *arg);
/* Parses all that the feed gives. NULL, with nothing reported, on failure. */
json_t *json_feed_load(struct json_feed *feed, json_error_t *error);

/* Judges the repeated keys in a stretch of valid JSON. False after reporting.
 */
bool json_check_repeats(struct json_doc *doc, const char *start,
			const char *end);

/* These report, with a line and a column in characters, and return false. */
bool json_fail_at(struct json_doc *doc, const char *at, const char *problem,
		  const char *detail);
bool json_fail_cut_short(struct json_doc *doc);
/* `start` and `end` are the feed before and after json_feed_load. */
bool json_fail_load(struct json_doc *doc, const struct json_feed *start,
		    const struct json_feed *end, const json_error_t *error);

/* The "[" that a placeholder stands for; NULL for any other value. */
const char *json_feed_lifted(struct span text, const json_t *value);
/* The end of the array at `p` if it is valid and holds only numbers, or NULL.
 */
const char *json_skip_numbers(const char *p, const char *end);

static inline const char *json_skip_space(const char *p)
{
	while (char_is_space(*p))
		p++;
	return p;
}
