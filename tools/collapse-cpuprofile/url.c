#include "url.h"

static struct span before(struct span text, char c)
{
	return span_head(text, span_find_char(text, c));
}

/* "my%20app.js" */
static void add_decoded(struct buf *out, struct span text)
{
	for (size_t i = 0; i < text.len; i++) {
		char c = text.ptr[i];

		if (c == '%' && text.len - i > 2 &&
		    char_hex(text.ptr[i + 1]) >= 0 &&
		    char_hex(text.ptr[i + 2]) >= 0) {
			c = (char)(char_hex(text.ptr[i + 1]) * 16 +
				   char_hex(text.ptr[i + 2]));
			i += 2;
		}
		buf_char(out, c);
	}
}

/* A page's own script may be at "https://example.com/shop/?q=1#/cart". */
static struct span last_part(struct span url)
{
	url = before(before(url, '#'), '?');
	while (span_take_last(&url, "/"))
		continue;
	return span_base_name(url);
}

void url_name(struct buf *out, struct span url, bool whole)
{
	/* What follows its type is the script itself. */
	if (span_starts(url, "data:"))
		buf_add(out, before(before(url, ','), ';'));
	else if (whole && span_take(&url, "file://"))
		add_decoded(out, url);
	else if (whole || span_starts(url, "node:"))
		buf_add(out, url);
	else if (span_has(url, "://"))
		add_decoded(out, last_part(url));
	else
		buf_add(out, span_base_name(before(url, '?')));
}
