#include "lib/codec/json_feed.h"

#include <inttypes.h>
#include <stdio.h>

/* jansson needs about three times a plain value's memory for an object. */
#define OBJECT_COST 3

static const char *text_end(const struct json_feed *feed)
{
	return feed->text.ptr + feed->text.len;
}

/* The end of an array, by matching brackets only; `end` if it never closes. */
static const char *skip_array(const char *p, const char *end)
{
	size_t depth = 0;

	for (; p < end; p++) {
		if (*p == '"') {
			for (p++; p < end && *p != '"'; p++)
				if (*p == '\\' && p + 1 < end)
					p++;
			if (p == end)
				break;
		} else if (*p == '[') {
			depth++;
		} else if (*p == ']' && --depth == 0) {
			return p + 1;
		}
	}
	return end;
}

static bool is_lazy(const struct json_feed *feed)
{
	if (feed->lazy && !feed->depth)
		return true;
	for (const char *const *key = feed->lazy; key && *key; key++)
		if (span_is(feed->key, *key))
			return true;
	return false;
}

static bool lift(struct json_feed *feed, struct span *piece)
{
	const char *start = feed->at, *end;
	int len;

	if (*json_skip_space(start + 1) == ']')
		return false;
	if (is_lazy(feed)) {
		end = skip_array(start, text_end(feed));
		feed->lazy_at = start;
	} else if (!(end = json_skip_numbers(start, text_end(feed)))) {
		return false;
	}
	len = snprintf(feed->placeholder, sizeof feed->placeholder,
		       "[%" PRIu64 "]", (uint64_t)(start - feed->text.ptr));
	*piece = (struct span){ feed->placeholder, (size_t)len };
	feed->at = end;
	feed->key.len = 0;
	feed->values += 2;
	return true;
}

/* 1 for "\ud800" to "\udbff", 2 for "\udc00" to "\udfff", otherwise 0. */
static int surrogate_half(const char *p)
{
	if (p[0] != '\\' || p[1] != 'u' || char_hex(p[2]) != 0xd ||
	    char_hex(p[3]) < 8 || char_hex(p[4]) < 0 || char_hex(p[5]) < 0)
		return 0;
	return char_hex(p[3]) < 0xc ? 1 : 2;
}

/*
 * Goes to the end of a string, or to half a surrogate pair. JSON allows those
 * and JavaScript's names hold them, but jansson refuses them.
 */
static const char *scan_string(struct json_feed *feed, const char *p)
{
	const char *start = p, *end = text_end(feed);

	while (p < end && *p != '"') {
		int half;

		if (*p != '\\') {
			p++;
		} else if (!(half = surrogate_half(p))) {
			p += p + 1 < end ? 2 : 1;
		} else if (half == 1 && surrogate_half(p + 6) == 2) {
			p += 12;
		} else {
			feed->in_string = feed->at_half = true;
			return p;
		}
	}
	feed->in_string = false;
	feed->key = (struct span){ start, (size_t)(p - start) };
	return p < end ? p + 1 : p;
}

/* Goes on to the next "[", the end of the item or the end of the text. */
static const char *scan_plain(struct json_feed *feed, const char *p)
{
	const char *end = text_end(feed);

	while (p < end && *p != '[' && !feed->in_string) {
		char c = *p;

		if (c == '"') {
			p = scan_string(feed, p + 1);
			continue;
		}
		if (c == ',' || c == ']' || c == '}') {
			if (feed->one_item && !feed->depth)
				break;
			if (c != ',' && feed->depth)
				feed->depth--;
			feed->values += c == ',';
			feed->key.len = 0;
		} else if (c == '{') {
			feed->depth++;
			feed->values += OBJECT_COST;
		}
		p++;
	}
	return p;
}

bool json_feed_next(struct json_feed *feed, struct span *piece)
{
	const char *start = feed->at, *p = start;

	if (feed->at_half) {
		*piece = SPAN("\\ufffd");
		feed->at += piece->len;
		feed->at_half = false;
		return true;
	}
	if (feed->in_string) {
		p = scan_string(feed, p);
	} else if (*p == '[') {
		if (lift(feed, piece))
			return true;
		feed->depth++;
		feed->values += 2;
		feed->key.len = 0;
		p++;
	}
	feed->at = scan_plain(feed, p);
	*piece = (struct span){ start, (size_t)(feed->at - start) };
	return piece->len || feed->at_half;
}

size_t json_feed_read(void *to, size_t room, void *arg)
{
	struct json_feed *feed = arg;
	struct span part;

	while (!feed->pending.len) {
		if (!json_feed_next(feed, &feed->pending))
			return 0;
		feed->bytes += feed->pending.len;
	}
	if (feed->values > JSON_MAX_VALUES || feed->bytes > JSON_MAX_BYTES) {
		feed->too_large = true;
		return 0;
	}
	part = span_head(feed->pending, room);
	memcpy(to, part.ptr, part.len);
	feed->pending = span_from(feed->pending, part.len);
	return part.len;
}

const char *json_feed_lifted(struct span text, const json_t *value)
{
	const json_t *only = json_array_get(value, 0);
	double offset = json_number_value(only);

	if (json_array_size(value) != 1 || !json_is_number(only) ||
	    offset < 0 || offset >= (double)text.len)
		return NULL;
	return text.ptr + (size_t)offset;
}
