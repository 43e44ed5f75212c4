/* The request, which curl makes. */
#include "server.h"

#include "lib/io/diag.h"
#include "lib/os/os.h"

enum {
	CURL_NO_HOST = 6,
	CURL_NO_CONNECTION = 7,
	CURL_CUT_SHORT = 18,
	CURL_TIMED_OUT = 28,
	CURL_NO_REPLY = 52,
	HTTP_WRONG_METHOD = 405,
	/* Proxies refuse a request line of over 8 KB. */
	MAX_QUERY = 7000,
};

/* "host:80/debug/pprof/heap?gc=1" gives "http://host:80/debug/pprof/symbol" */
static void make_url(struct buf *url, struct span given)
{
	size_t scheme, path;

	given = span_head(given, strcspn(given.ptr, "?#"));
	scheme = span_find(given, "://");
	if (scheme == SPAN_NONE)
		buf_str(url, "http://");
	path = scheme == SPAN_NONE ? 0 : scheme + 3;
	span_take_last(&given, "/");
	if (span_ends(given, "/symbol") || span_ends(given, "/symbolz")) {
		buf_add(url, given);
		return;
	}
	if (span_has(span_from(given, path), "/pprof/"))
		given = span_head(given, span_find_last(given, '/'));
	buf_add(url, given);
	buf_str(url, span_ends(given, "/pprof") ? "/symbol" : "/pprof/symbol");
}

/* Messages show the URL without its "user:password@". */
static void make_shown_url(struct buf *url, struct span given)
{
	size_t scheme = span_find(given, "://"),
	       at = span_find_last(given, '@');
	struct buf bare = { 0 };

	if (at != SPAN_NONE && scheme < at)
		buf_add(&bare, span_head(given, scheme + 3));
	buf_add(&bare, span_from(given, at == SPAN_NONE ? 0 : at + 1));
	make_url(url, span_of(buf_string(&bare)));
	buf_deinit(&bare);
}

static bool report_curl(struct exchange *x, int status)
{
	const char *url = buf_string(&x->url);

	switch (status) {
	case CURL_NO_HOST:
		return diag_error("%s: no such host", url);
	case CURL_NO_CONNECTION:
		return diag_error("%s: cannot connect", url);
	case CURL_CUT_SHORT:
		return diag_error("%s: the reply is cut short", url);
	case CURL_TIMED_OUT:
		return diag_error("%s: timed out; --timeout allows longer",
				  url);
	case CURL_NO_REPLY:
		return diag_error("%s: the reply is empty", url);
	default:
		return diag_error("%s: curl failed with status %d", url,
				  status);
	}
}

struct client {
	struct buf curl, url, seconds;
	uint64_t code; /* the last reply's HTTP status */
};

/* Appends the reply's body to x->reply. */
static bool run_curl(struct exchange *x, struct client *c, bool post,
		     struct span addresses)
{
	/* clang-format off */
	const char *argv[] = {
		c->curl.ptr, "--disable", "--silent", "--globoff",
		"--proto", "=http,https", "--proto-redir", "=http,https",
		"--location", "--max-redirs", "5",
		"--post301", "--post302", "--post303",
		"--max-time", buf_string(&c->seconds),
		"--write-out", "%{http_code}", "--url", buf_string(&c->url),
		"--header", "Expect:", "--data-binary", "@-",
		post ? NULL : "--get", NULL
	};
	/* clang-format on */
	size_t start = x->reply.len;
	int status = os_exchange(argv, OS_SILENT, addresses, &x->reply, NULL);

	if (status || x->reply.len < start + 3)
		return report_curl(x, status);
	span_to_u64(span_from(buf_span(&x->reply), x->reply.len - 3), &c->code);
	x->reply.len -= 3;
	return true;
}

/* Current Go takes the addresses only as the query of a GET. */
static bool ask_with_get(struct exchange *x, struct client *c)
{
	struct span rest = buf_span(&x->request);
	bool ok = true;

	x->reply.len = 0;
	do {
		struct span part = span_head(rest, MAX_QUERY);

		if (part.len < rest.len)
			part.len = span_find_last(part, '+');
		rest = span_from(rest, part.len + 1);
		ok = run_curl(x, c, false, part);
		buf_char(&x->reply, '\n');
	} while (ok && rest.len && c->code / 100 == 2);
	return ok;
}

bool exchange_ask(struct exchange *x, const char *server, uint64_t timeout)
{
	uint64_t milliseconds = timeout / 1000000 + (timeout % 1000000 > 0);
	struct client c = { 0 };
	bool ok;

	make_url(&c.url, span_of(server));
	make_shown_url(&x->url, span_of(server));
	buf_u64(&c.seconds, milliseconds / 1000);
	buf_printf(&c.seconds, ".%03u", (unsigned)(milliseconds % 1000));
	ok = os_find_program(&c.curl, "curl") ||
	     diag_error("%s: asking a server needs curl; install it",
			buf_string(&x->url));
	buf_string(&c.curl);
	ok = ok && run_curl(x, &c, true, buf_span(&x->request)) &&
	     (c.code != HTTP_WRONG_METHOD || ask_with_get(x, &c));
	if (ok && c.code / 100 != 2)
		ok = diag_error("%s: HTTP status %u", buf_string(&x->url),
				(unsigned)c.code);
	buf_deinit(&c.curl);
	buf_deinit(&c.url);
	buf_deinit(&c.seconds);
	return ok;
}
