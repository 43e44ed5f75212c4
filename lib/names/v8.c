#include "lib/names/v8.h"

#include "lib/base/text.h"

static struct span before(struct span text, char c)
{
	return span_head(text, span_find_char(text, c));
}

/* A page's own script may be at "https://example.com/shop/?q=1#/cart". */
static struct span last_part(struct span url)
{
	url = before(before(url, '#'), '?');
	while (span_take_last(&url, "/"))
		continue;
	return span_base_name(url);
}

static void add_url(struct buf *out, struct span url, bool whole)
{
	/* A data: URL holds the whole script; keep only its media type. */
	if (span_starts(url, "data:"))
		buf_add(out, before(before(url, ','), ';'));
	else if (whole && span_take(&url, "file://"))
		text_percent_decode(out, url);
	else if (whole || span_starts(url, "node:"))
		buf_add(out, url);
	else if (span_has(url, "://"))
		text_percent_decode(out, last_part(url));
	else
		buf_add(out, span_base_name(before(url, '?')));
}

void name_from_v8(struct buf *out, struct span function, struct span url,
		  uint64_t line, bool sources)
{
	bool anonymous =
		!function.len || span_is(function, "(anonymous function)");

	buf_add(out, anonymous ? SPAN("(anonymous)") : function);
	if (!url.len || !(anonymous || sources))
		return;
	buf_str(out, " (");
	add_url(out, url, sources);
	if (line) {
		buf_char(out, ':');
		buf_u64(out, line);
	}
	buf_char(out, ')');
}
