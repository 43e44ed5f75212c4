/*
 * Runs jansson over a feed, and reports its errors at their place in the input.
 */
#include "lib/codec/json_feed.h"

#define LOAD_FLAGS (JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES)

bool json_fail_at(struct json_doc *doc, const char *at, const char *problem,
		  const char *detail)
{
	unsigned long column = 1;

	doc->in->line = 1;
	for (const char *p = doc->text.ptr; p < at; p++) {
		if (*p == '\n' || (*p == '\r' && p[1] != '\n')) {
			doc->in->line++;
			column = 1;
		} else if ((*p & 0xc0) != 0x80) {
			column++;
		}
	}
	return reader_fail(doc->in, "column %lu: %s%s", column, problem,
			   detail);
}

bool json_fail_cut_short(struct json_doc *doc)
{
	struct span text = span_trim_right(doc->text);

	return json_fail_at(doc, text.ptr + text.len,
			    "the JSON ends too early; the file is cut short",
			    "");
}

json_t *json_feed_load(struct json_feed *feed, json_error_t *error)
{
	struct json_feed start = *feed;
	size_t flags = LOAD_FLAGS, tried;
	json_t *value;

	/* A repeated key and an integer past 2^63 are both valid JSON. */
	do {
		*feed = start;
		tried = flags;
		value = json_load_callback(json_feed_read, feed, flags, error);
		if (!value &&
		    json_error_code(error) == json_error_numeric_overflow)
			flags |= JSON_DECODE_INT_AS_REAL;
		if (!value &&
		    json_error_code(error) == json_error_duplicate_key)
			flags &= ~(size_t)JSON_REJECT_DUPLICATES;
	} while (flags != tried);
	feed->has_repeats = !(flags & JSON_REJECT_DUPLICATES);
	if (value && feed->too_large) {
		json_decref(value);
		return NULL;
	}
	return value;
}

/* Finds the byte of the input at which jansson gave up, by feeding it again. */
static const char *find_fault(struct json_feed feed, size_t position)
{
	const char *start = feed.at;
	struct span piece;

	for (; json_feed_next(&feed, &piece); start = feed.at) {
		if (position <= piece.len && piece.ptr == feed.placeholder)
			return position < piece.len ? start : feed.at - 1;
		if (position <= piece.len)
			return start + position - (position > 0);
		position -= piece.len;
	}
	return feed.at;
}

bool json_fail_load(struct json_doc *doc, const struct json_feed *start,
		    const struct json_feed *end, const json_error_t *error)
{
	const char *at;

	if (end->too_large)
		return json_fail_at(
			doc, start->at, "this JSON passes the limit of ",
			"10 million values or 256 MiB, number arrays "
			"aside");
	at = find_fault(*start, (size_t)error->position);
	if (json_error_code(error) == json_error_stack_overflow)
		return json_fail_at(doc, at,
				    "the JSON is nested past the limit of ",
				    "2,048 levels");
	if (json_error_code(error) == json_error_out_of_memory ||
	    !error->text[0])
		return reader_fail(doc->in, "out of memory");
	/* An error at the last byte means that the file is truncated. */
	if (json_error_code(error) != json_error_end_of_input_expected &&
	    json_skip_space(at + (*at != 0)) == doc->text.ptr + doc->text.len &&
	    (json_error_code(error) == json_error_premature_end_of_input ||
	     (*at != '}' && *at != ']')))
		return json_fail_cut_short(doc);
	return json_fail_at(doc, at, "invalid JSON: ", error->text);
}
