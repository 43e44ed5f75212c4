#include "lib/codec/json_feed.h"

static bool check_items(struct json_doc *doc, const char *array)
{
	struct json_items items = { .doc = doc, .at = array + 1 };

	while (json_items_next(&items))
		continue;
	json_items_deinit(&items);
	return !doc->in->failed;
}

/*
 * A syntax error in a lazy array, such as a stray quote, may make jansson fail
 * further on. This checks the lazy arrays in the first `fed` bytes it was
 * given.
 */
static bool check_lazy(struct json_doc *doc, struct json_feed feed, size_t fed)
{
	const char *start = feed.at;
	struct span piece;

	for (; json_feed_next(&feed, &piece) && piece.len <= fed;
	     start = feed.at) {
		if (feed.lazy_at == start && !check_items(doc, start))
			return false;
		fed -= piece.len;
	}
	return true;
}

static bool parse_root(struct json_doc *doc, const char *const *lazy)
{
	const struct json_feed start = { .text = doc->text,
					 .at = doc->text.ptr,
					 .lazy = lazy };
	struct json_feed feed = start;
	json_error_t error;
	json_t *root = json_feed_load(&feed, &error);

	if (!root)
		return check_lazy(doc, start, (size_t)error.position) &&
		       json_fail_load(doc, &start, &feed, &error);
	if (feed.has_repeats && !json_check_repeats(doc, start.at, feed.at))
		json_decref(root);
	else
		doc->root = root;
	return doc->root;
}

bool json_expect(struct reader *in)
{
	struct span head = span_trim_left(reader_peek(in, 4096));

	if (!head.len || *head.ptr == '{' || *head.ptr == '[')
		return true;
	head = span_head(head, span_find_char(head, '\n'));
	head = span_trim_right(span_head(head, 40));
	return reader_fail(
		in, "this is not JSON: it starts with \"%.*s\", not with \"{\"",
		SPAN_ARG(head));
}

bool json_doc_init(struct json_doc *doc, struct reader *in,
		   const char *const *lazy)
{
	*doc = (struct json_doc){ .in = in };
	return json_expect(in) && reader_slurp(in, &doc->text) &&
	       parse_root(doc, lazy);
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
		return json_fail_at(doc, p,
				    "invalid JSON: ", "',' or ']' expected");
	if (p == doc->text.ptr + doc->text.len)
		return json_fail_cut_short(doc);
	if (*p == ',' || *p == ']' || *p == '}')
		return json_fail_at(doc, p,
				    "invalid JSON: ", "a value expected");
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
	struct json_feed start, feed;
	json_error_t error;
	json_t *item;

	if (!find_item(items))
		return NULL;
	if ((item = take_plain_string(items)))
		return item;
	start = feed = (struct json_feed){ .text = items->doc->text,
					   .at = items->at,
					   .one_item = true };
	if (!(item = json_feed_load(&feed, &error)))
		json_fail_load(items->doc, &start, &feed, &error);
	else if (feed.has_repeats)
		json_check_repeats(items->doc, start.at, feed.at);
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
