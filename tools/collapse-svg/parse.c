/* Finds the embedded profiles in XML, and hands their parts on. */
#include "parse.h"

#include "embedded.h"

#include <expat.h>

/* Before an element's name, expat puts its namespace and a space. */
#define NAMESPACE "urn:pep-profile "
#define CHUNK ((size_t)1 << 16)
/* How far to look ahead for another profile. */
#define LOOKAHEAD ((size_t)4 << 20)

/* What reads each element of a profile: its attributes, and its lines. */
static const struct element {
	const char *name;
	start_fn *start;
	line_fn *line;
} elements[] = {
	{ NAMESPACE "names", NULL, parse_name },
	{ NAMESPACE "paths", NULL, parse_path },
	{ NAMESPACE "places", NULL, parse_place },
	{ NAMESPACE "stacks", NULL, parse_stack },
	{ NAMESPACE "located", start_located, parse_stack },
	{ NAMESPACE "times", start_times, NULL },
	{ NAMESPACE "thread", start_thread, NULL },
	{ NAMESPACE "samples", NULL, parse_samples },
	{ NAMESPACE "source", start_source, NULL },
	{ NAMESPACE "lines", NULL, parse_source },
	{ NAMESPACE "records", NULL, parse_record },
};

struct parser {
	struct reader *in;
	XML_Parser xml;
	uint64_t first_line; /* of the document, in the input */
	/* Of the root element and the last profile, in the document; or 0. */
	uint64_t end, profile_end;
	size_t depth;
	bool found, in_profile;
	/* Takes the lines of the open element; NULL if they are not ours. */
	line_fn *parse_line;
	struct buf line;
	struct embedded embedded;
};

/* Any damage is fatal: each line builds on those before it. */
static void end_line(struct parser *p)
{
	struct span line = span_trim(buf_span(&p->line));

	p->in->line = p->first_line + XML_GetCurrentLineNumber(p->xml);
	if (line.len && !p->in->failed)
		p->parse_line(&p->embedded, line);
	p->line.len = 0;
}

static void on_text(void *arg, const char *text, int len)
{
	struct parser *p = arg;
	struct span rest = { text, (size_t)len }, part;

	while (p->parse_line && span_take_until(&rest, '\n', &part)) {
		buf_add(&p->line, part);
		if (part.ptr + part.len < text + len)
			end_line(p);
		else if (p->line.len > READER_MAX_LINE)
			reader_fail(p->in,
				    "a line passes the limit of 128 MiB");
	}
}

static void on_start(void *arg, const char *name, const char **attributes)
{
	struct parser *p = arg;

	end_line(p);
	p->depth++;
	p->parse_line = NULL;
	if (p->in->failed)
		return;
	if (!strcmp(name, NAMESPACE "profile")) {
		p->found = p->in_profile = true;
		embedded_deinit(&p->embedded);
		start_profile(&p->embedded, attributes);
	}
	for (size_t i = 0; p->in_profile && i < COUNT_OF(elements); i++)
		if (!strcmp(name, elements[i].name) &&
		    (!elements[i].start ||
		     elements[i].start(&p->embedded, attributes)))
			p->parse_line = elements[i].line;
}

/* Where the tag that is being reported ends, in the document. */
static uint64_t tag_end(const struct parser *p)
{
	return (uint64_t)XML_GetCurrentByteIndex(p->xml) +
	       (uint64_t)XML_GetCurrentByteCount(p->xml);
}

static void on_end(void *arg, const char *name)
{
	struct parser *p = arg;

	end_line(p);
	p->parse_line = NULL;
	if (p->in_profile && !strcmp(name, NAMESPACE "profile")) {
		p->in_profile = false;
		p->profile_end = tag_end(p);
		if (!p->in->failed)
			end_profile(&p->embedded);
	}
	if (--p->depth)
		return;
	p->end = tag_end(p);
	XML_StopParser(p->xml, false);
}

/*
 * How much to give expat next, or 0 past the limit. Before version 2.6 it scans
 * an unfinished tag again for each piece, so the pieces grow with that tag.
 */
static size_t next_size(struct parser *p, uint64_t fed)
{
	XML_Index parsed = XML_GetCurrentByteIndex(p->xml);
	uint64_t pending = fed - (uint64_t)(parsed > 0 ? parsed : 0);

	if (pending <= READER_MAX_LINE)
		return pending > CHUNK ? (size_t)pending : CHUNK;
	p->in->line = p->first_line + XML_GetCurrentLineNumber(p->xml);
	reader_fail(p->in,
		    "a tag or comment is longer than the limit of 128 MiB");
	return 0;
}

/*
 * Eats the rest of the input if no profile or document can start in it, from
 * `from` on. That leaves the script and the picture, whose XML is half of the
 * work.
 */
static bool skip_picture(struct reader *in, size_t from)
{
	struct span all = reader_peek(in, from + LOOKAHEAD);
	struct span rest = span_from(all, from);

	if (rest.len >= LOOKAHEAD || span_has(rest, "?xml"))
		return false;
	for (size_t at; (at = span_find(rest, "profile")) != SPAN_NONE;
	     rest = span_from(rest, at + 1))
		if (at && (rest.ptr[at - 1] == ':' || rest.ptr[at - 1] == '<'))
			return false;
	reader_consume(in, all.len);
	return true;
}

/* Reads up to the end of the root element, or of the input. */
static void parse_document(struct parser *p)
{
	uint64_t start = p->in->offset;
	struct span chunk;

	/* The reader gives UTF-8, whatever the XML declaration says. */
	p->xml = XML_ParserCreateNS("UTF-8", ' ');
	if (!p->xml) {
		reader_fail(p->in, "out of memory");
		return;
	}
	p->first_line = p->in->line - 1;
	p->end = p->profile_end = 0;
	XML_SetUserData(p->xml, p);
	XML_SetElementHandler(p->xml, on_start, on_end);
	XML_SetCharacterDataHandler(p->xml, on_text);
	do {
		uint64_t fed = p->in->offset - start;
		size_t size = next_size(p, fed);
		bool parsed;

		if (!size)
			break;
		chunk = span_head(reader_peek(p->in, size), size);
		parsed = XML_Parse(p->xml, chunk.ptr, (int)chunk.len,
				   !chunk.len);
		if (p->profile_end > fed &&
		    skip_picture(p->in, (size_t)(p->profile_end - fed)))
			break;
		if (!parsed && !p->end && chunk.len) {
			p->in->line = p->first_line +
				      XML_GetCurrentLineNumber(p->xml);
			reader_fail(p->in, "the XML is damaged: %s",
				    XML_ErrorString(XML_GetErrorCode(p->xml)));
		}
		if (start + p->end > p->in->offset)
			chunk.len = (size_t)(start + p->end - p->in->offset);
		reader_consume(p->in, chunk.len);
	} while (chunk.len && !p->end);
	if (p->in_profile)
		reader_fail(p->in, "the file is cut short, inside its profile");
	XML_ParserFree(p->xml);
}

/* Skips to "<?xml" or "<svg": graphs may be joined, or inside a web page. */
static bool find_document(struct reader *in)
{
	struct span ahead, word;

	while ((ahead = span_head(reader_peek(in, 32), 32)).len) {
		if (ahead.ptr[0] == '<' && span_take_word(&ahead, &word) &&
		    (span_is(word, "<?xml") || span_is(word, "<svg") ||
		     span_ends(word, ":svg")))
			return true;
		in->line += reader_peek(in, 1).ptr[0] == '\n';
		reader_consume(in, 1);
	}
	return false;
}

bool svg_parse(struct collapse *c, struct reader *in, void *arg)
{
	struct parser p = { .in = in, .embedded = { .c = c, .in = in } };

	(void)arg;
	in->line = 1;
	while (find_document(in))
		parse_document(&p);
	embedded_deinit(&p.embedded);
	buf_deinit(&p.line);
	in->line = 0;
	if (!p.found)
		reader_fail(in, "no embedded profile: only an SVG from this "
				"suite's flamegraph has one, and optimizers "
				"remove it");
	return !in->failed;
}
