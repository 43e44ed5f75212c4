#include "lib/json_feed.h"

#define LOAD_FLAGS (JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES)

/* Names the line, and the column in characters, of the byte at `at`. */
static bool fail_at(struct json_doc *doc, const char *at, const char *problem,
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

static bool fail_cut_short(struct json_doc *doc)
{
	struct span text = span_trim_right(doc->text);

	return fail_at(doc, text.ptr + text.len,
		       "the JSON ends too early; the file is cut short", "");
}

/* Runs jansson over the feed. Reports nothing. */
static json_t *load(struct json_feed *feed, json_error_t *error)
{
	struct json_feed start = *feed;
	json_t *value =
		json_load_callback(json_feed_read, feed, LOAD_FLAGS, error);

	/* An integer past 2^63 is valid JSON, and often in a field we ignore.
	 */
	if (!value && json_error_code(error) == json_error_numeric_overflow) {
		*feed = start;
		value = json_load_callback(json_feed_read, feed,
					   LOAD_FLAGS | JSON_DECODE_INT_AS_REAL,
					   error);
	}
	if (value && feed->too_large) {
		json_decref(value);
		return NULL;
	}
	return value;
}

static bool check_items(struct json_doc *doc, const char *array)
{
	struct json_items items = { .doc = doc, .at = array + 1 };

	while (json_items_next(&items))
		continue;
	json_items_deinit(&items);
	return !doc->in->failed;
}

/*
 * Finds the byte of the input at which jansson gave up, by feeding it all
 * again. A fault in a lazy array may only show later, so those are checked on
 * the way; their items hold no lazy arrays, so this goes one level deep.
 */
static const char *find_fault(struct json_doc *doc, struct json_feed feed,
			      size_t position)
{
	const char *start = feed.at;
	struct span piece;

	for (; json_feed_next(&feed, &piece); start = feed.at) {
		bool lifted = piece.ptr == feed.placeholder;

		if (lifted && position < piece.len)
			return start;
		if (feed.lazy_at == start && !check_items(doc, start))
			return start;
		if (!lifted && position <= piece.len)
			return start + position - (position > 0);
		position -= piece.len;
	}
	return feed.at;
}

static bool report(struct json_doc *doc, const struct json_feed *start,
		   const struct json_feed *end, const json_error_t *error)
{
	const char *at;

	if (end->too_large)
		return fail_at(doc, start->at, "this JSON passes the limit of ",
			       "10 million values or 256 MiB, number arrays "
			       "aside");
	at = find_fault(doc, *start, (size_t)error->position);
	if (doc->in->failed)
		return false;
	if (json_error_code(error) == json_error_stack_overflow)
		return fail_at(doc, at, "the JSON is nested past the limit of ",
			       "2,048 levels");
	if (json_error_code(error) == json_error_out_of_memory ||
	    !error->text[0])
		return reader_fail(doc->in, "out of memory");
	/* What fails at the last byte is a token or a value left open. */
	if (json_error_code(error) != json_error_end_of_input_expected &&
	    json_skip_space(at + (*at != 0)) == doc->text.ptr + doc->text.len &&
	    (json_error_code(error) == json_error_premature_end_of_input ||
	     (*at != '}' && *at != ']')))
		return fail_cut_short(doc);
	return fail_at(doc, at, "invalid JSON: ", error->text);
}

/* Parses what the feed gives, and leaves the feed at its end. */
static json_t *parse(struct json_doc *doc, struct json_feed *feed)
{
	struct json_feed start = *feed;
	json_error_t error;
	json_t *value = load(feed, &error);

	if (!value)
		report(doc, &start, feed, &error);
	return value;
}

bool json_doc_init(struct json_doc *doc, struct reader *in,
		   const char *const *lazy)
{
	struct span head = span_trim_left(reader_peek(in, 4096));
	struct json_feed feed = { .lazy = lazy };

	*doc = (struct json_doc){ .in = in };
	/* Refuse other input before reading all of it. */
	if (head.len && *head.ptr != '{' && *head.ptr != '[') {
		head = span_head(head, span_find_char(head, '\n'));
		head = span_trim_right(span_head(head, 40));
		return reader_fail(in,
				   "this is not JSON: it starts with \"%.*s\", "
				   "not with \"{\"",
				   SPAN_ARG(head));
	}
	if (!reader_slurp(in, &doc->text))
		return false;
	feed.text = doc->text;
	feed.at = doc->text.ptr;
	doc->root = parse(doc, &feed);
	return doc->root != NULL;
}

void json_doc_deinit(struct json_doc *doc)
{
	json_decref(doc->root);
	doc->root = NULL;
}

json_t *json_member(const json_t *object, const char *key)
{
	json_t *value = json_object_get(object, key);

	return json_is_null(value) ? NULL : value;
}

struct span json_text(const json_t *value)
{
	if (!json_is_string(value))
		return SPAN("");
	return (struct span){ json_string_value(value),
			      json_string_length(value) };
}

bool json_member_u64(struct json_doc *doc, const json_t *object,
		     const char *key, const char *what, uint64_t *value)
{
	struct json_number number;

	if (json_number_of(json_member(object, key), &number) &&
	    !json_number_decimals(number) && json_number_u64(number, 0, value))
		return true;
	return reader_fail(doc->in,
			   "\"%s\" of %s is missing or is not a whole number "
			   "from 0 to 2^64 - 1",
			   key, what);
}

bool json_items_init(struct json_items *items, struct json_doc *doc,
		     const json_t *array, const char *what)
{
	const char *lifted = json_feed_lifted(doc->text, array);

	*items = (struct json_items){ .doc = doc };
	if (!json_is_array(array))
		return reader_fail(doc->in, "%s is missing or is not an array",
				   what);
	if (lifted)
		items->at = lifted + 1;
	else
		items->array = array;
	return true;
}

/* Steps to the start of the next item of a lifted array. */
static bool find_item(struct json_items *items)
{
	struct json_doc *doc = items->doc;
	const char *p = json_skip_space(items->at);

	if (*p == ']')
		return false;
	if (items->count && *p == ',')
		p = json_skip_space(p + 1);
	else if (items->count && *p)
		return fail_at(doc, p, "invalid JSON: ", "',' or ']' expected");
	if (p == doc->text.ptr + doc->text.len)
		return fail_cut_short(doc);
	if (*p == ',' || *p == ']' || *p == '}')
		return fail_at(doc, p, "invalid JSON: ", "a value expected");
	items->at = p;
	return true;
}

/* Starting jansson costs more than a short string that needs no decoding. */
static json_t *take_plain_string(struct json_items *items)
{
	const char *start = items->at + 1, *p = start;
	json_t *string;

	if (*items->at != '"')
		return NULL;
	while (*p >= ' ' && *p <= '~' && *p != '"' && *p != '\\')
		p++;
	if (*p != '"' ||
	    !(string = json_stringn_nocheck(start, (size_t)(p - start))))
		return NULL;
	items->at = p + 1;
	return string;
}

static json_t *parse_item(struct json_items *items)
{
	struct json_feed feed;
	json_t *item;

	if (!find_item(items))
		return NULL;
	if ((item = take_plain_string(items)))
		return item;
	feed = (struct json_feed){ .text = items->doc->text,
				   .at = items->at,
				   .one_item = true };
	item = parse(items->doc, &feed);
	items->at = feed.at;
	return item;
}

bool json_items_next(struct json_items *items)
{
	json_items_deinit(items);
	if (items->doc->in->failed)
		return false;
	if (items->at)
		items->item = parse_item(items);
	else
		items->item =
			json_incref(json_array_get(items->array, items->count));
	items->count += items->item != NULL;
	return items->item != NULL;
}

void json_items_deinit(struct json_items *items)
{
	json_decref(items->item);
	items->item = NULL;
}

bool json_items_check(struct json_doc *doc, const json_t *array)
{
	const char *lifted = json_feed_lifted(doc->text, array);

	return !lifted || check_items(doc, lifted);
}
