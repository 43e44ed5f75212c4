#include "parse.h"

#include "plain.h"

#include <expat.h>

#define WINDOW ((size_t)1 << 16)
#define MAX_TOKEN ((size_t)128 << 20)
/* With no callback for this many bytes, expat is inside one long token. */
#define LONG_TOKEN 4096

struct parser {
	struct export *x;
	struct reader *in;
	XML_Parser expat;
	struct plain_row row;
	/* Bytes given to expat; lines that bypassed it. */
	uint64_t fed, unseen_lines;
	size_t silent;	   /* bytes since its last callback */
	bool between_rows; /* expat's input so far ends at a </row> */
};

static void note_line(struct parser *p)
{
	p->in->line = p->unseen_lines + XML_GetCurrentLineNumber(p->expat);
}

/* False after a failure, since expat may still make a few callbacks. */
static bool begin_callback(struct parser *p)
{
	p->silent = 0;
	note_line(p);
	if (p->in->failed)
		XML_StopParser(p->expat, XML_FALSE);
	return !p->in->failed;
}

static void XMLCALL on_open(void *arg, const char *name, const char **pairs)
{
	struct parser *p = arg;
	struct attributes attributes = { 0 };

	if (!begin_callback(p))
		return;
	if (!p->x->depth && strcmp(name, "trace-query-result") != 0) {
		reader_fail(p->in, "expected <trace-query-result>, not <%.*s>",
			    SPAN_ARG(span_of(name)));
		return;
	}
	for (; *pairs; pairs += 2)
		export_attribute(&attributes, span_of(pairs[0]),
				 span_of(pairs[1]));
	export_open(p->x, export_kind(span_of(name)), &attributes);
}

static void XMLCALL on_close(void *arg, const char *name)
{
	struct parser *p = arg;
	uint64_t end = (uint64_t)XML_GetCurrentByteIndex(p->expat) +
		       (uint64_t)XML_GetCurrentByteCount(p->expat);

	if (begin_callback(p) && export_close(p->x))
		p->between_rows = end == p->fed && strcmp(name, "row") == 0;
}

static void XMLCALL on_text(void *arg, const char *text, int len)
{
	struct parser *p = arg;

	if (begin_callback(p) && p->x->wants_text)
		export_text(p->x, (struct span){ text, (size_t)len });
}

/*
 * Refuses a DTD: its entities could expand without end, and xctrace has none.
 */
static void XMLCALL on_doctype(void *arg, const char *name, const char *system,
			       const char *public, int has_subset)
{
	struct parser *p = arg;

	(void)name, (void)system, (void)public, (void)has_subset;
	note_line(p);
	reader_fail(p->in, "an xctrace export has no <!DOCTYPE>");
	XML_StopParser(p->expat, XML_FALSE);
}

static bool fail_syntax(struct parser *p)
{
	enum XML_Error error = XML_GetErrorCode(p->expat);

	note_line(p);
	return reader_fail(p->in, "malformed XML: %s%s", XML_ErrorString(error),
			   error == XML_ERROR_JUNK_AFTER_DOC_ELEMENT
				   ? "; if exports were joined, name each file"
				   : "");
}

/* Skips blank lines or a pasted prompt, which XML does not allow. */
static bool find_start(struct parser *p)
{
	struct span head = span_head(reader_peek(p->in, WINDOW), WINDOW);
	size_t declaration = span_find(head, "<?xml");
	size_t root = span_find(head, "<trace-query-result");
	size_t start = declaration < root ? declaration : root;

	if (start == SPAN_NONE)
		return reader_fail(p->in, "no <trace-query-result>; expected "
					  "the XML of xctrace export");
	for (size_t i = 0; i < start; i++)
		p->unseen_lines += head.ptr[i] == '\n';
	reader_consume(p->in, start);
	return true;
}

/* Gives expat the next row, or as much of it as is at hand. */
static bool feed(struct parser *p, struct span text)
{
	size_t end =
		p->silent < LONG_TOKEN ? span_find(text, "</row>") : SPAN_NONE;

	if (end != SPAN_NONE)
		text.len = end + strlen("</row>");
	if (p->silent > MAX_TOKEN)
		return reader_fail(p->in, "a tag or comment is longer than the "
					  "limit of 128 MiB");
	p->between_rows = false;
	p->fed += text.len;
	p->silent += text.len;
	if (XML_Parse(p->expat, text.ptr, (int)text.len, 0) != XML_STATUS_OK)
		return fail_syntax(p);
	reader_consume(p->in, text.len);
	return !p->in->failed;
}

static bool step(struct parser *p, struct span text)
{
	if (!p->between_rows || !plain_scan(&p->row, text))
		return feed(p, text);
	p->unseen_lines += p->row.line_breaks;
	p->in->line += p->row.line_breaks;
	if (!plain_deliver(&p->row, p->x))
		return false;
	reader_consume(p->in, p->row.len);
	return true;
}

static bool finish(struct parser *p)
{
	enum XML_Error error;

	if (XML_Parse(p->expat, "", 0, 1) == XML_STATUS_OK)
		return !p->in->failed;
	error = XML_GetErrorCode(p->expat);
	if (error != XML_ERROR_NO_ELEMENTS && error != XML_ERROR_PARTIAL_CHAR &&
	    error != XML_ERROR_UNCLOSED_TOKEN)
		return fail_syntax(p);
	note_line(p);
	reader_caution(p->in, "incomplete",
		       "cut short; only the complete rows are counted");
	return !p->in->failed;
}

static bool parse_all(struct parser *p)
{
	XML_SetUserData(p->expat, p);
	XML_SetElementHandler(p->expat, on_open, on_close);
	XML_SetCharacterDataHandler(p->expat, on_text);
	XML_SetStartDoctypeDeclHandler(p->expat, on_doctype);
	for (;;) {
		/* expat rescans an unfinished token, so the steps double. */
		size_t want = p->silent > WINDOW ? p->silent : WINDOW;
		struct span text = span_head(reader_peek(p->in, want), want);

		if (!text.len)
			return finish(p);
		if (!step(p, text))
			return false;
	}
}

bool parse_export(struct export *x, struct reader *in)
{
	/* The reader has made it UTF-8, whatever its declaration says. */
	struct parser p = {
		.x = x,
		.in = in,
		.expat = XML_ParserCreate("UTF-8"),
	};
	bool ok;

	if (!p.expat)
		return reader_fail(in, "out of memory");
	reader_expect_text(in);
	ok = find_start(&p) && parse_all(&p) && export_finish(x);
	XML_ParserFree(p.expat);
	free(p.row.tokens);
	return ok;
}
