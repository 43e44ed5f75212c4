/*
 * {"type": "map", "data": {"@cpu": {"\n    read+18\n,bash": 7, ...}}}
 *
 * Two entries whose stacks are printed alike make a key that stands twice, and
 * loading the whole object would keep only one. So jansson is handed one key or
 * value at a time.
 */
#include "parse.h"

#include <jansson.h>
#include <limits.h>

static bool take_mark(struct span *text, const char *mark)
{
	*text = span_trim_left(*text);
	return span_take(text, mark);
}

/* The caller owns the result, which is NULL for malformed JSON. */
static json_t *take_value(struct span *text)
{
	json_error_t error;
	json_t *value =
		json_loadb(text->ptr, span_head(*text, INT_MAX).len,
			   JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &error);

	if (value)
		*text = span_from(*text, (size_t)error.position);
	return value;
}

static json_t *take_key(struct span *text)
{
	json_t *key = take_value(text);

	if (json_is_string(key) && take_mark(text, ":"))
		return key;
	json_decref(key);
	return NULL;
}

static struct span string_of(const json_t *string)
{
	return (struct span){ json_string_value(string),
			      json_string_length(string) };
}

/*
 * Splits a JSON key into stacks and other keys. A frame lies between two line
 * breaks; indentation is no guide, as some releases strip all spaces.
 */
static bool add_keys(struct maps *maps, struct span keys)
{
	bool ends_in_stack = span_ends(keys, "\n");
	struct span line;

	for (bool first = true; span_take_until(&keys, '\n', &line);
	     first = false) {
		if (first || !line.len || line.ptr[0] == ',' ||
		    span_starts(span_trim_left(line), "}") ||
		    (!keys.len && !ends_in_stack))
			maps_keys(maps, line, ",");
		else if (!maps_frame(maps, span_trim(line)))
			return false;
	}
	return true;
}

static bool add_entry(struct maps *maps, struct reader *in, struct span name,
		      struct span keys, const json_t *value)
{
	maps_begin(maps, name);
	if (!add_keys(maps, keys))
		return false;
	if (json_is_object(value))
		value = json_object_get(value, "total");
	if (!json_is_integer(value))
		maps_end_unweighable(maps);
	else if (json_integer_value(value) < 0)
		reader_caution(in, "lost",
			       "left out a stack of negative value");
	else
		maps_end(maps, (uint64_t)json_integer_value(value));
	return true;
}

/* False for malformed JSON, and after a failure. */
static bool take_entries(struct maps *maps, struct reader *in, struct span name,
			 struct span *text)
{
	bool ok = true;

	while (ok && !take_mark(text, "}")) {
		json_t *key = take_key(text);
		json_t *value = key ? take_value(text) : NULL;

		/* A number may be truncated unless a "," or "}" follows it. */
		ok = value &&
		     (take_mark(text, ",") || span_starts(*text, "}")) &&
		     add_entry(maps, in, name, string_of(key), value);
		json_decref(key);
		json_decref(value);
	}
	return ok;
}

static bool take_map(struct maps *maps, struct reader *in, struct span *text)
{
	json_t *name = take_key(text);
	bool ok = name != NULL;

	/* A map with no keys is a bare value, or a bare stats() object. */
	if (ok && take_mark(text, "{") && !span_starts(*text, "\"count\":"))
		ok = take_entries(maps, in, span_from(string_of(name), 1),
				  text);
	json_decref(name);
	return ok;
}

bool parse_json_line(struct maps *maps, struct reader *in, struct span line)
{
	size_t data = span_find(span_head(line, 64), "\"data\":");
	struct span head = span_head(line, data), text = span_from(line, data);
	bool ok = span_take(&text, "\"data\":");

	if (ok && span_has(head, "\"lost_events\""))
		reader_caution(in, "lost", "bpftrace reports lost events: %.*s",
			       SPAN_ARG(span_trim(text)));
	if (ok && take_mark(&text, "{") &&
	    span_starts(span_trim_left(text), "\"@"))
		ok = take_map(maps, in, &text);
	if (!ok)
		reader_caution(
			in, "incomplete",
			"the JSON is malformed or cut short at byte %zu of "
			"the line; the rest of it is left out",
			line.len - text.len);
	return !in->failed;
}
