/*
 * Keys that an object repeats. JSON allows them and the last value counts, as
 * in JavaScript; but where that would discard a table, the file is refused.
 */
#include "lib/base/hash/strtab.h"
#include "lib/base/ids.h"
#include "lib/codec/json_feed.h"

struct scan {
	struct json_doc *doc;
	struct ids open; /* a number for each open object or array */
	uint32_t opened;
	struct strtab seen; /* such a number, followed by a key */
	struct buf entry;
};

static bool check_key(struct scan *s, struct span key, char value)
{
	uint32_t known = s->seen.count;
	bool in_root = s->open.len == 1 && !s->doc->root;

	s->entry.len = 0;
	buf_u64(&s->entry, s->open.at[s->open.len - 1]);
	buf_add(&s->entry, key);
	if (strtab_intern(&s->seen, buf_span(&s->entry)) == known)
		return true;
	s->entry.len = 0;
	buf_printf(&s->entry, "%.*s", SPAN_ARG(key));
	if (value == '[' || (value == '{' && in_root))
		return json_fail_at(s->doc, key.ptr,
				    "one of two tables would be lost to the "
				    "duplicate object key ",
				    buf_string(&s->entry));
	if (!s->doc->has_repeats)
		reader_warn(
			s->doc->in,
			"an object repeats the key %s; the last value counts",
			buf_string(&s->entry));
	s->doc->has_repeats = true;
	return true;
}

bool json_check_repeats(struct json_doc *doc, const char *p, const char *end)
{
	struct scan s = { .doc = doc };
	bool ok = true;

	for (; ok && p < end; p++) {
		const char *start = p, *next;

		if (*p == '{' || *p == '[')
			ids_push(&s.open, s.opened++);
		else if ((*p == '}' || *p == ']') && s.open.len)
			s.open.len--;
		if (*p != '"')
			continue;
		for (p++; p < end && *p != '"'; p++)
			p += *p == '\\';
		if (p >= end)
			break;
		next = json_skip_space(p + 1);
		if (*next == ':' && s.open.len)
			ok = check_key(
				&s,
				(struct span){ start, (size_t)(p + 1 - start) },
				*json_skip_space(next + 1));
	}
	ids_deinit(&s.open);
	strtab_deinit(&s.seen);
	buf_deinit(&s.entry);
	return ok;
}
