#include "parse.h"

#include "lib/base/units.h"
#include "lib/codec/xml.h"
#include "lib/profile/stack.h"

#define FORMAT_VERSION 1

struct parser {
	struct collapse *c;
	struct reader *in;
	struct ids frames; /* by the index of their name */
	struct ids path;   /* the nodes of the last stack, from the root */
	struct buf text;
	bool paired;
	uint64_t scale;		      /* from the file's decimals to ours */
	uint64_t total, before_total; /* what the lines still have to add */
};

/* Values hold no quote, so a name and its quote cannot stand inside one. */
static bool find_attribute(struct span tag, const char *name,
			   struct span *value)
{
	struct span key;

	while (span_take_until(&tag, '"', &key) &&
	       span_take_until(&tag, '"', value)) {
		key = span_trim(key);
		if (span_take_last(&key, "=") && span_is(key, name))
			return true;
	}
	return false;
}

/* A missing number is 0. */
static bool read_number(struct parser *p, struct span tag, const char *name,
			uint64_t *number)
{
	struct span value;

	*number = 0;
	return !find_attribute(tag, name, &value) ||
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
		profile->timed = timed;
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

static bool set_unit(struct parser *p, struct span tag)
{
	struct span unit;

	if (!find_attribute(tag, "unit", &unit))
		return true;
	p->text.len = 0;
	if (!xml_decode(&p->text, unit) || !p->text.len)
		return reader_fail(p->in, "the unit is damaged");
	return collapse_unit(p->c, buf_string(&p->text));
}

static bool add_sampling(struct parser *p, struct span tag)
{
	struct sampling more;

	if (!read_number(p, tag, "samples", &more.samples) ||
	    !read_number(p, tag, "sampled-weight", &more.weight) ||
	    !read_number(p, tag, "lost", &more.lost))
		return false;
	if (more.weight > UINT64_MAX / p->scale)
		return overflow(p);
	more.weight *= p->scale;
	profile_add_sampling(&p->c->profile, more);
	return true;
}

/* version="1" counts="1" decimals="0" order="name" total="458"> */
static bool parse_start_tag(struct parser *p, struct span tag)
{
	uint64_t version, counts, decimals, pruned;
	struct span order;

	if (!span_ends(tag, ">"))
		return reader_fail(p->in, "the file is cut short");
	if (!read_number(p, tag, "version", &version))
		return false;
	if (version != FORMAT_VERSION)
		return reader_fail(p->in,
				   "the embedded profile has version %llu and "
				   "this program reads version %d; use a newer "
				   "collapse-svg",
				   (unsigned long long)version, FORMAT_VERSION);
	if (!read_number(p, tag, "counts", &counts) ||
	    !read_number(p, tag, "decimals", &decimals) ||
	    !read_number(p, tag, "pruned", &pruned) ||
	    !read_number(p, tag, "total", &p->total) ||
	    !read_number(p, tag, "before-total", &p->before_total))
		return false;
	if (pruned)
		reader_warn(p->in,
			    "the graph was pruned: the weight of %llu narrow "
			    "frames is under [pruned]",
			    (unsigned long long)pruned);
	return set_shape(p, counts,
			 find_attribute(tag, "order", &order) &&
				 span_is(order, "time")) &&
	       set_decimals(p, decimals) && set_unit(p, tag) &&
	       add_sampling(p, tag);
}

/* "Box%3Cint%3E::get_[i]" */
static bool parse_name(struct parser *p, struct span line)
{
	p->text.len = 0;
	if (!xml_decode(&p->text, line))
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
	struct event event = { .time = p->c->profile.tree.event_count };
	uint64_t keep;

	if (!take_count(&line, &event.weight) ||
	    (p->paired && !take_count(&line, &event.before)) ||
	    !span_take_u64(&line, &keep) || keep >= p->path.len)
		return reader_fail(p->in, "expected KEEP NAME... %sCOUNT",
				   p->paired ? "BEFORE " : "");
	p->path.len = (size_t)keep + 1;
	if (!push_frames(p, line))
		return false;
	if (event.weight > p->total || event.before > p->before_total)
		return reader_fail(p->in, "the stacks pass the stated total; "
					  "the file is damaged");
	p->total -= event.weight;
	p->before_total -= event.before;
	event.weight *= p->scale;
	event.before *= p->scale;
	event.node = p->path.at[p->path.len - 1];
	return profile_add_event(&p->c->profile, event) || overflow(p);
}

/* Any damage is fatal: each line builds on those before it. */
static bool parse_body(struct parser *p)
{
	bool (*parse_line)(struct parser *, struct span) = NULL;
	struct span line;

	while (reader_next(p->in, &line)) {
		line = span_trim(line);
		if (span_starts(line, "</pep:profile>"))
			return (!p->total && !p->before_total) ||
			       reader_fail(
				       p->in,
				       "the stacks fall short of the stated "
				       "total; the file is damaged");
		if (p->in->unterminated)
			break;
		if (span_is(line, "<pep:names>"))
			parse_line = parse_name;
		else if (span_is(line, "<pep:stacks>"))
			parse_line = parse_stack;
		else if (span_starts(line, "<"))
			parse_line = NULL;
		else if (line.len && parse_line && !parse_line(p, line))
			return false;
	}
	return reader_fail(p->in, "the file is cut short, inside its profile");
}

bool svg_parse(struct collapse *c, struct reader *in, void *arg)
{
	struct parser p = { .c = c, .in = in };
	struct span line;
	bool found = false, ok = true;

	(void)arg;
	while (ok && reader_next(in, &line)) {
		line = span_trim(line);
		if (!span_take(&line, "<pep:profile "))
			continue;
		found = true;
		p.frames.len = p.path.len = 0;
		ids_push(&p.path, PROFILE_ROOT);
		ok = parse_start_tag(&p, line) && parse_body(&p);
	}
	ids_deinit(&p.frames);
	ids_deinit(&p.path);
	buf_deinit(&p.text);
	if (found)
		return ok;
	in->line = 0;
	return reader_fail(in, "no embedded profile: only an SVG from this "
			       "suite's flamegraph has one, and optimizers "
			       "remove it");
}
