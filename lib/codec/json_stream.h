/*
 * JSON that is read once, front to back, in constant memory and at any depth:
 * for formats that consist of millions of small objects, where json.h would
 * take too long. The caller asks for what it expects next:
 *
 *	json_stream_enter(s, '{', "an event");
 *	while (json_stream_member(s, &key))
 *		span_is(key, "name") ? json_stream_text(s, &name)
 *				     : json_stream_skip(s);
 *
 * A failure is reported through the reader, with its line and column, and ends
 * every such loop; so check the reader's `failed` afterwards. A span that is
 * given out lasts until the next call.
 *
 * Skipped values are held to JSON's grammar like the others. A repeated key
 * matters only where its value is used: that of an array, or of an object in
 * the root, is a failure, and any other draws one warning.
 */
#pragma once

#include "lib/base/ids.h"
#include "lib/io/reader.h"

/* Set `in` and perhaps `lax`, and zero the rest. */
struct json_stream {
	struct reader *in;
	/* Allow Python's NaN and Infinity, and strings that are not UTF-8. */
	bool lax;
	/* Private. */
	const char *base, *at, *end; /* what the reader has shown */
	uint64_t breaks, line_start; /* the latter as an offset in the input */
	bool first;		     /* nothing has followed a "{" or "[" yet */
	bool colon;		     /* a key's ":" is yet to be passed */
	bool repeats, warned;	     /* the last key is `repeated` */
	struct buf text, brackets, repeated;
	uint64_t *keys; /* hashes of the keys so far in the entered objects */
	size_t key_count, key_cap;
	struct ids objects; /* where each one's keys start */
};

void json_stream_deinit(struct json_stream *s);

/* The first character of what comes next; 0 at the end or after a failure. */
char json_stream_peek(struct json_stream *s);
/* Steps into an object or an array. `what` names it in the message. */
bool json_stream_enter(struct json_stream *s, char bracket, const char *what);
/* Goes to the next member's value. False, stepping out, when there is none. */
bool json_stream_member(struct json_stream *s, struct span *key);
/* The same for an array's next item. */
bool json_stream_item(struct json_stream *s);
/*
 * The same for a log to which items are appended: a "," may follow the last
 * one, and with `unclosed` the input may end in place of the "]".
 */
bool json_stream_logged_item(struct json_stream *s, bool unclosed);
/*
 * Takes any value. Gives a string's characters, or a number as it is written;
 * for the other kinds, nothing.
 */
bool json_stream_text(struct json_stream *s, struct span *text);
/* Takes a plain whole number of up to 8 digits, quickly; otherwise nothing. */
bool json_stream_small(struct json_stream *s, int64_t *value);
bool json_stream_skip(struct json_stream *s);
/* Fails unless only white space is left. */
bool json_stream_finish(struct json_stream *s);

/* Reports a problem at the current place. Always returns false. */
bool json_stream_fail(struct json_stream *s, const char *format, ...)
	PRINTF_LIKE(2, 3);
/*
 * Reads a number's text, such as "-1.5e3", times ten to the power `decimals`
 * and rounded. Two results can be added or subtracted without overflow.
 */
bool json_stream_number(struct span text, unsigned decimals, int64_t *value);
