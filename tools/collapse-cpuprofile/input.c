#include "input.h"

bool input_has_value(struct input *in)
{
	if (json_stream_peek(&in->json) != 'n')
		return true;
	json_stream_skip(&in->json);
	return false;
}

bool input_enter_object(struct input *in)
{
	if (json_stream_peek(&in->json) == '{')
		return json_stream_enter(&in->json, '{', "");
	json_stream_skip(&in->json);
	return false;
}

/* The text of a number; empty for any other value. */
static struct span take_number(struct input *in)
{
	bool quoted = json_stream_peek(&in->json) == '"';
	struct span text;

	json_stream_text(&in->json, &text);
	return quoted ? SPAN("") : text;
}

/* Also "3.0" and "3e2", which tools that rewrite JSON may make of one. */
static bool to_whole(struct span text, int64_t *value)
{
	int64_t fine;

	return json_stream_number(text, 0, value) &&
	       (!json_stream_number(text, 6, &fine) || fine % 1000000 == 0);
}

bool input_whole(struct input *in, const char *key, uint64_t *value)
{
	struct span text = take_number(in);
	int64_t whole;

	if (span_to_u64(text, value))
		return true;
	if (!to_whole(text, &whole) || whole < 0)
		return json_stream_fail(
			&in->json,
			"\"%s\" of a node is not a whole number "
			"from 0 to 2^64 - 1",
			key);
	*value = (uint64_t)whole;
	return true;
}

bool input_number(struct input *in, unsigned decimals, int64_t *value)
{
	return json_stream_number(take_number(in), decimals, value);
}

static const char *read_items(struct input *in, struct json_ints *list,
			      bool whole)
{
	const char *problem = NULL;
	int64_t value;

	json_stream_enter(&in->json, '[', "");
	while (json_stream_item(&in->json)) {
		if (!json_stream_small(&in->json, &value)) {
			struct span text = take_number(in);

			if (!json_stream_number(text, 0, &value))
				problem =
					"holds more than numbers, or one that "
					"is out of range";
			else if (whole && !to_whole(text, &value))
				problem = "holds a fraction";
		}
		if (list->len == JSON_MAX_INTS)
			problem = "is longer than the limit of 50 million "
				  "numbers";
		if (!problem)
			json_ints_push(list, value);
	}
	return problem;
}

void input_numbers(struct input *in, struct numbers *numbers, bool whole)
{
	if (!input_has_value(in))
		return;
	if (numbers->present || json_stream_peek(&in->json) != '[') {
		numbers->problem = numbers->present
					   ? "is a duplicate object key"
					   : "is not an array";
		json_stream_skip(&in->json);
	} else {
		numbers->problem = read_items(in, &numbers->list, whole);
	}
	numbers->present = true;
}

bool numbers_check(const struct numbers *numbers, struct reader *in,
		   const char *key)
{
	return !numbers->problem ||
	       reader_fail(in, "\"%s\" %s", key, numbers->problem);
}
