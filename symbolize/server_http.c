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

/* Leaves the body in x->reply, followed by the three digits of the status. */
static int run_curl(struct exchange *x, const char *curl, const char *seconds)
{
	/* clang-format off */
	const char *argv[] = {
		curl, "--disable", "--silent", "--globoff",
		"--proto", "=http,https", "--proto-redir", "=http,https",
		"--location", "--max-redirs", "5",
		"--post301", "--post302", "--post303",
		"--max-time", seconds,
		"--header", "Expect:", "--data-binary", "@-",
		"--write-out", "%{http_code}",
		"--url", buf_string(&x->url), NULL
	};
	/* clang-format on */

	return os_exchange(argv, OS_SILENT, buf_span(&x->request), &x->reply,
			   NULL);
}

bool exchange_post(struct exchange *x, const char *server, uint64_t timeout)
{
	struct buf curl = { 0 }, seconds = { 0 };
	uint64_t milliseconds = timeout / 1000000 + (timeout % 1000000 > 0);
	struct span code;
	int status = -1;

	make_url(&x->url, span_of(server));
	buf_u64(&seconds, milliseconds / 1000);
	buf_printf(&seconds, ".%03u", (unsigned)(milliseconds % 1000));
	if (os_find_program(&curl, "curl"))
		status = run_curl(x, buf_string(&curl), buf_string(&seconds));
	buf_deinit(&curl);
	buf_deinit(&seconds);
	if (status < 0)
		return diag_error("%s: asking a server needs curl; install it",
				  buf_string(&x->url));
	if (status || x->reply.len < 3)
		return report_curl(x, status);
	code = span_from(buf_span(&x->reply), x->reply.len - 3);
	x->reply.len -= 3;
	if (!span_starts(code, "2"))
		return diag_error("%s: HTTP status %.*s", buf_string(&x->url),
				  SPAN_ARG(code));
	return true;
}
