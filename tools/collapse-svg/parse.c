#include "parse.h"

#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/profile/stack.h"

#include <expat.h>

#define FORMAT_VERSION 1
/* Before an element's name, expat puts its namespace and a space. */
#define NAMESPACE "urn:pep-profile "
#define CHUNK ((size_t)1 << 16)

struct parser {
	struct collapse *c;
	struct reader *in;
	XML_Parser xml;
	uint64_t first_line; /* of the document, in the input */
	uint64_t end; /* of the root element, in the document; 0 until then */
	size_t depth;
	bool found, in_profile;
	/* Takes the lines of the open element; NULL if they are not ours. */
	bool (*parse_line)(struct parser *p, struct span line);
	struct ids frames; /* by the index of their name */
	struct ids path;   /* the nodes of the last stack, from the root */
	struct buf line, text;
	bool paired;
	uint64_t scale;		      /* from the file's decimals to ours */
	uint64_t total, before_total; /* what the lines still have to add */
};

static bool find_attribute(const char **attributes, const char *name,
			   struct span *value)
{
	while (*attributes && strcmp(*attributes, name) != 0)
		attributes += 2;
	if (*attributes)
		*value = span_of(attributes[1]);
	return *attributes;
}

/* A missing number is 0. */
static bool read_number(struct parser *p, const char **attributes,
			const char *name, uint64_t *number)
{
	struct span value;

	*number = 0;
	return !find_attribute(attributes, name, &value) ||
	       span_to_u64(value, number) ||
	       reader_fail(p->in, "%s=\"%.*s\" is not a number", name,
			   SPAN_ARG(value));
}

static bool overflow(struct parser *p)
{
	return reader_fail(p->in, "the counts add up to more than 2^64 - 1");
}

/* The first graph decides if the output has two counts and a time order. */
static bool set_shape(struct parser *p, uint64_t counts, bool timed)
{
	struct profile *profile = &p->c->profile;

	if (counts != 1 && counts != 2)
		return reader_fail(p->in, "expected counts=\"1\" or \"2\"");
	p->paired = counts == 2;
	if (profile->tree.node_count == 1) {
		profile->ordered = timed;
		if (p->paired)
			profile_pair(profile);
	}
	return p->paired == !!profile->tree.before ||
	       reader_fail(p->in, "a differential graph and a plain one cannot "
				  "be added together");
}

static bool set_decimals(struct parser *p, uint64_t decimals)
{
	struct profile *profile = &p->c->profile;

	if (decimals > UNITS_MAX_DECIMALS)
		return reader_fail(p->in, "counts may have at most %d decimals",
				   UNITS_MAX_DECIMALS);
	if (decimals > profile->decimals &&
	    !profile_set_decimals(profile, (unsigned)decimals))
		return overflow(p);
	p->scale = units_scale(profile->decimals - (unsigned)decimals);
	if (p->total > UINT64_MAX / p->scale ||
	    p->before_total > UINT64_MAX / p->scale)
		return overflow(p);
	return true;
}

static bool set_unit(struct parser *p, const char **attributes)
{
	struct span unit;

	if (!find_attribute(attributes, "unit", &unit))
		return true;
	p->text.len = 0;
	if (!text_percent_decode(&p->text, unit) || !p->text.len)
		return reader_fail(p->in, "the unit is damaged");
	return collapse_unit(p->c, buf_string(&p->text));
}

static bool add_sampling(struct parser *p, const char **attributes)
{
	struct sampling more;

	if (!read_number(p, attributes, "samples", &more.samples) ||
	    !read_number(p, attributes, "sampled-weight", &more.weight) ||
	    !read_number(p, attributes, "lost", &more.lost))
		return false;
	if (more.weight > UINT64_MAX / p->scale)
		return overflow(p);
	more.weight *= p->scale;
	profile_add_sampling(&p->c->profile, more);
	return true;
}

/* version="1" counts="1" decimals="0" order="name" total="458" */
static bool start_profile(struct parser *p, const char **attributes)
{
	uint64_t version, counts, decimals, pruned;
	struct span order;

	p->found = p->in_profile = true;
	p->frames.len = p->path.len = 0;
	ids_push(&p->path, PROFILE_ROOT);
	if (!read_number(p, attributes, "version", &version))
		return false;
	if (version != FORMAT_VERSION)
		return reader_fail(p->in,
				   "the embedded profile has version %llu and "
				   "this program reads version %d; use a newer "
				   "collapse-svg",
				   (unsigned long long)version, FORMAT_VERSION);
	if (!read_number(p, attributes, "counts", &counts) ||
	    !read_number(p, attributes, "decimals", &decimals) ||
	    !read_number(p, attributes, "pruned", &pruned) ||
	    !read_number(p, attributes, "total", &p->total) ||
	    !read_number(p, attributes, "before-total", &p->before_total))
		return false;
	if (pruned)
		reader_warn(p->in,
			    "the graph was pruned: the weight of %llu narrow "
			    "frames is under [pruned]",
			    (unsigned long long)pruned);
	return set_shape(p, counts,
			 find_attribute(attributes, "order", &order) &&
				 span_is(order, "time")) &&
	       set_decimals(p, decimals) && set_unit(p, attributes) &&
	       add_sampling(p, attributes);
}

/* "Box%3Cint%3E::get_[i]" */
static bool parse_name(struct parser *p, struct span line)
{
	p->text.len = 0;
	if (!text_percent_decode(&p->text, line))
		return reader_fail(p->in, "a name holds a damaged escape");
	ids_push(&p->frames, profile_frame(&p->c->profile, buf_span(&p->text)));
	return true;
}

static bool take_count(struct span *line, uint64_t *count)
{
	struct span word;

	return span_take_last_word(line, &word) && span_to_u64(word, count);
}

static bool push_frames(struct parser *p, struct span indexes)
{
	struct span word;
	uint64_t index;

	while (span_take_word(&indexes, &word)) {
		if (!span_to_u64(word, &index) || index >= p->frames.len)
			return reader_fail(p->in, "there is no name %.*s",
					   SPAN_ARG(word));
		if (p->path.len > PROFILE_MAX_DEPTH)
			return stack_too_deep(p->in);
		ids_push(&p->path, profile_child(&p->c->profile,
						 p->path.at[p->path.len - 1],
						 p->frames.at[index]));
	}
	return true;
}

/* "3 17 4 25": keep three frames, push names 17 and 4, and count 25. */
static bool parse_stack(struct parser *p, struct span line)
{
	uint64_t weight, before = 0, keep;

	if (!take_count(&line, &weight) ||
	    (p->paired && !take_count(&line, &before)) ||
	    !span_take_u64(&line, &keep) || keep >= p->path.len)
		return reader_fail(p->in, "expected KEEP NAME... %sCOUNT",
				   p->paired ? "BEFORE " : "");
	p->path.len = (size_t)keep + 1;
	if (!push_frames(p, line))
		return false;
	if (weight > p->total || before > p->before_total)
		return reader_fail(p->in, "the stacks pass the stated total; "
					  "the file is damaged");
	p->total -= weight;
	p->before_total -= before;
	return profile_add_pair(&p->c->profile, p->path.at[p->path.len - 1],
				before * p->scale, weight * p->scale) ||
	       overflow(p);
}

/* Any damage is fatal: each line builds on those before it. */
static void end_line(struct parser *p)
{
	struct span line = span_trim(buf_span(&p->line));

	p->in->line = p->first_line + XML_GetCurrentLineNumber(p->xml);
	if (line.len && !p->in->failed)
		p->parse_line(p, line);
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
	if (!strcmp(name, NAMESPACE "profile"))
		start_profile(p, attributes);
	else if (p->in_profile && !strcmp(name, NAMESPACE "names"))
		p->parse_line = parse_name;
	else if (p->in_profile && !strcmp(name, NAMESPACE "stacks"))
		p->parse_line = parse_stack;
}

static void on_end(void *arg, const char *name)
{
	struct parser *p = arg;

	end_line(p);
	p->parse_line = NULL;
	if (!strcmp(name, NAMESPACE "profile")) {
		p->in_profile = false;
		if (p->total || p->before_total)
			reader_fail(p->in,
				    "the stacks fall short of the stated "
				    "total; the file is damaged");
	}
	if (--p->depth)
		return;
	p->end = (uint64_t)XML_GetCurrentByteIndex(p->xml) +
		 (uint64_t)XML_GetCurrentByteCount(p->xml);
	XML_StopParser(p->xml, false);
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
	p->end = 0;
	XML_SetUserData(p->xml, p);
	XML_SetElementHandler(p->xml, on_start, on_end);
	XML_SetCharacterDataHandler(p->xml, on_text);
	do {
		chunk = span_head(reader_peek(p->in, CHUNK), CHUNK);
		if (!XML_Parse(p->xml, chunk.ptr, (int)chunk.len, !chunk.len) &&
		    !p->end && chunk.len) {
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
	struct parser p = { .c = c, .in = in };

	(void)arg;
	in->line = 1;
	while (find_document(in))
		parse_document(&p);
	ids_deinit(&p.frames);
	ids_deinit(&p.path);
	buf_deinit(&p.line);
	buf_deinit(&p.text);
	in->line = 0;
	if (!p.found)
		reader_fail(in, "no embedded profile: only an SVG from this "
				"suite's flamegraph has one, and optimizers "
				"remove it");
	return !in->failed;
}
