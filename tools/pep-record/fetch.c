#include "fetch.h"

#include "progress.h"
#include "words.h"

#include "lib/base/units.h"
#include "lib/io/diag.h"
#include "lib/os/job/job.h"
#include "lib/os/output/output.h"

#include <errno.h>
#include <inttypes.h>

#define DEFAULT_SECONDS 30
#define MOST_REPLY ((size_t)1 << 30)

struct fetch {
	struct buf url;
	struct buf shown; /* the same, with no user name or password */
	uint64_t
		seconds; /* that the server will record for; 0 for a snapshot */
	struct buf reply;
};

/* "http://me:secret@host/x" becomes "http://host/x". */
static void hide_password(struct buf *out, struct span url)
{
	size_t start = span_find(url, "://") + 3, at;
	struct span rest = span_from(url, start), host = rest;

	host = span_head(host, span_find_char(host, '/'));
	at = span_find_last(host, '@');
	buf_add(out, span_head(url, start));
	buf_add(out, at == SPAN_NONE ? rest : span_from(rest, at + 1));
	buf_string(out);
}

static bool take_own_seconds(struct span query, uint64_t *seconds)
{
	struct span field;
	uint64_t ns;

	while (span_take_until(&query, '&', &field)) {
		if (!span_take(&field, "seconds="))
			continue;
		*seconds = span_take_fixed(&field, 9, &ns)
				   ? ns / NS_PER_S + (ns % NS_PER_S > 0)
				   : DEFAULT_SECONDS;
		return true;
	}
	return false;
}

/* Fills in the default path, and the length of a CPU profile. */
static bool complete_url(struct fetch *f, const struct request *r)
{
	struct span query = span_of(r->url), path;

	span_take_until(&query, '?', &path);
	if (span_ends(path, "/pprof/") ||
	    span_find_char(span_from(path, span_find(path, "://") + 3), '/') ==
		    path.len - span_find(path, "://") - 4)
		span_take_last(&path, "/");
	buf_add(&f->url, path);
	if (!span_has(span_from(path, span_find(path, "://") + 3), "/"))
		buf_str(&f->url, "/pprof");
	if (span_ends(buf_span(&f->url), "/pprof"))
		buf_str(&f->url, "/profile");
	if (take_own_seconds(query, &f->seconds)) {
		buf_printf(&f->url, "?%.*s", (int)query.len, query.ptr);
		return !r->duration;
	}
	if (span_ends(buf_span(&f->url), "profile") ||
	    span_ends(buf_span(&f->url), "/wall"))
		f->seconds = r->duration ? request_seconds(r) : DEFAULT_SECONDS;
	if (query.len)
		buf_printf(&f->url, "?%.*s", (int)query.len, query.ptr);
	if (f->seconds)
		buf_printf(&f->url, "%cseconds=%" PRIu64, query.len ? '&' : '?',
			   f->seconds);
	return true;
}

struct waiting {
	const struct fetch *fetch;
	struct progress progress;
	uint64_t started;
};

static bool go_on(void *arg)
{
	struct waiting *waiting = arg;

	progress_show(&waiting->progress,
		      (os_milliseconds() - waiting->started) / 1000,
		      waiting->fetch->seconds);
	return !job_signals().interrupts && !job_signals().fatal &&
	       waiting->fetch->reply.len <= MOST_REPLY;
}

/*
 * Leaves in `reply` the body and three digits of status, or curl's complaint.
 * The URL goes through its input, where other users cannot see a password.
 */
static int run_curl(struct fetch *f, const char *curl, bool verbose)
{
	struct waiting waiting = { f, { 0 }, os_milliseconds() };
	struct words argv = { 0 };
	struct buf config = { 0 };
	int status;

	words_add(&argv, curl);
	words_split(&argv, "--disable --silent --globoff --location "
			   "--proto =http,https --connect-timeout 10 "
			   "--write-out %{http_code} --config - --max-time");
	words_printf(&argv, "%" PRIu64, f->seconds + f->seconds / 100 + 60);
	if (verbose)
		words_trace(&argv);
	buf_str(&config, "url = \"");
	for (size_t i = 0; i < f->url.len; i++) {
		if (f->url.ptr[i] == '"' || f->url.ptr[i] == '\\')
			buf_char(&config, '\\');
		buf_char(&config, f->url.ptr[i]);
	}
	buf_str(&config, "\"\n");
	status = os_exchange(argv.at, OS_SILENT, buf_span(&config), &f->reply,
			     &(struct os_watch){ go_on, &waiting });
	progress_end(&waiting.progress);
	words_deinit(&argv);
	buf_deinit(&config);
	return status;
}

static const char *curl_problem(int status)
{
	switch (status) {
	case 3:
		return "it is not a valid URL";
	case 6:
		return "no such host";
	case 7:
		return "cannot connect";
	case 18:
		return "the reply is cut short";
	case 28:
		return "timed out";
	case 52:
		return "the reply is empty";
	case 60:
		return "its certificate is not trusted";
	default:
		return NULL;
	}
}

static bool check_reply(struct fetch *f, int status)
{
	const char *url = f->shown.ptr;
	struct span code, body;

	if (job_signals().interrupts || job_signals().fatal)
		return diag_error("interrupted; a server sends its profile "
				  "only at the end");
	if (f->reply.len > MOST_REPLY)
		return diag_error("cannot fetch %s: the reply passes 1 GiB",
				  url);
	if (curl_problem(status))
		return diag_error("cannot fetch %s: %s", url,
				  curl_problem(status));
	if (status || f->reply.len < 3)
		return diag_error("cannot fetch %s: curl failed with status %d",
				  url, status);
	code = span_from(buf_span(&f->reply), f->reply.len - 3);
	f->reply.len -= 3;
	if (span_starts(code, "2"))
		return f->reply.len ||
		       diag_error("%s sent an empty reply", url);
	/* Go gives its reason as a line of plain text. */
	body = span_trim(buf_span(&f->reply));
	body = span_head(
		body, span_starts(body, "<") ? 0 : span_find_char(body, '\n'));
	return diag_error("cannot fetch %s: HTTP status %.*s%s%.*s", url,
			  SPAN_ARG(code), body.len ? ": " : "", SPAN_ARG(body));
}

static bool download(struct fetch *f, const struct request *r)
{
	struct buf curl = { 0 };
	struct output out;
	bool ok;

	if (!output_open(&out, r->output, false))
		return diag_error("cannot write %s: %s", r->output,
				  strerror(errno));
	ok = os_find_program(&curl, "curl") ||
	     diag_error("fetching %s needs curl; install it", f->shown.ptr);
	if (ok)
		diag_warn("fetching %s", f->shown.ptr);
	ok = ok && check_reply(f, run_curl(f, buf_string(&curl), r->verbose));
	if (!output_close(&out, ok && os_write(out.fd, buf_span(&f->reply))) &&
	    ok)
		ok = diag_error("cannot write %s: %s", r->output,
				strerror(errno));
	buf_deinit(&curl);
	return ok;
}

int fetch_run(const struct request *request, struct report *report)
{
	struct fetch f = { 0 };
	int status = STATUS_OK;

	if (!complete_url(&f, request))
		status = diag_usage("give either --duration or seconds= in the "
				    "URL");
	hide_password(&f.shown, buf_span(&f.url));
	if (!status && !download(&f, request))
		status = STATUS_FAILED;
	report_line(report, "url", "%s", f.shown.ptr);
	if (f.seconds) {
		report_line(report, "seconds", "%" PRIu64, f.seconds);
		report_facts(report, &(struct recording){ .length = f.seconds *
								    NS_PER_S,
							  .cut = true });
	}
	buf_deinit(&f.url);
	buf_deinit(&f.shown);
	buf_deinit(&f.reply);
	return status;
}
