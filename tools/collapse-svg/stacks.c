/* <pep:profile>: its attributes, its names and its stacks. */
#include "embedded.h"

#include "lib/base/digits.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/folded/recording.h"
#include "lib/profile/stack.h"

#define FORMAT_VERSION 1
#define NO_TIMES                                                               \
	"this graph has no times; draw it from stacks that were collapsed "    \
	"with --times"

bool find_attribute(const char **attributes, const char *name,
		    struct span *value)
{
	while (*attributes && strcmp(*attributes, name) != 0)
		attributes += 2;
	if (*attributes)
		*value = span_of(attributes[1]);
	return *attributes;
}

bool read_number(struct embedded *e, const char **attributes, const char *name,
		 uint64_t *number)
{
	struct span value;

	*number = 0;
	return !find_attribute(attributes, name, &value) ||
	       span_to_u64(value, number) ||
	       reader_fail(e->in, "%s=\"%.*s\" is not a number", name,
			   SPAN_ARG(value));
}

bool decode(struct embedded *e, struct span text)
{
	e->text.len = 0;
	return text_percent_decode(&e->text, text) ||
	       reader_fail(e->in, "a name holds a damaged escape");
}

/* The first graph decides if the output has two counts and a time order. */
static bool set_shape(struct embedded *e, uint64_t counts)
{
	struct profile *profile = &e->c->profile;

	if (counts != 1 && counts != 2)
		return reader_fail(e->in, "expected counts=\"1\" or \"2\"");
	e->paired = counts == 2;
	e->after_another = profile->tree.node_count > 1;
	if (e->ordered && e->c->times && !collapse_do_without_times(e->c))
		return reader_fail(e->in, NO_TIMES);
	if (!e->after_another) {
		if (e->ordered)
			profile_drop_times(profile);
		profile->ordered |= e->ordered;
		if (e->paired)
			profile_pair(profile);
	}
	return e->paired == !!profile->tree.before ||
	       reader_fail(e->in, "a differential graph and a plain one cannot "
				  "be added together");
}

static bool set_decimals(struct embedded *e, uint64_t decimals)
{
	struct profile *profile = &e->c->profile;

	if (decimals > UNITS_MAX_DECIMALS)
		return reader_fail(e->in, "counts may have at most %d decimals",
				   UNITS_MAX_DECIMALS);
	if (decimals > profile->decimals &&
	    !profile_set_decimals(profile, (unsigned)decimals))
		return collapse_overflow(e->c);
	e->scale = units_scale(profile->decimals - (unsigned)decimals);
	if (e->total > UINT64_MAX / e->scale ||
	    e->before_total > UINT64_MAX / e->scale)
		return collapse_overflow(e->c);
	return true;
}

static bool set_unit(struct embedded *e, const char **attributes)
{
	struct span unit;

	if (!find_attribute(attributes, "unit", &unit))
		return true;
	e->text.len = 0;
	if (!text_percent_decode(&e->text, unit) || !e->text.len)
		return reader_fail(e->in, "the unit is damaged");
	return collapse_unit(e->c, buf_string(&e->text));
}

static bool set_facts(struct embedded *e, const char **attributes)
{
	struct profile *profile = &e->c->profile;
	struct span text;

	if (find_attribute(attributes, "recording", &text)) {
		if (!decode(e, text))
			return false;
		recording_read(profile, &e->c->recording, buf_span(&e->text));
	}
	if (!find_attribute(attributes, "type", &text))
		return true;
	return decode(e, text) &&
	       (profile_set_type(profile, buf_span(&e->text)) ||
		reader_fail(e->in,
			    "counts %s, but earlier graphs count %s; they "
			    "cannot be added",
			    buf_string(&e->text), profile->type));
}

static bool add_sampling(struct embedded *e, const char **attributes)
{
	struct sampling more;

	if (!read_number(e, attributes, "samples", &more.samples) ||
	    !read_number(e, attributes, "sampled-weight", &more.weight) ||
	    !read_number(e, attributes, "lost", &more.lost))
		return false;
	if (more.weight > UINT64_MAX / e->scale)
		return collapse_overflow(e->c);
	more.weight *= e->scale;
	profile_add_sampling(&e->c->profile, more);
	return true;
}

/* version="1" counts="1" decimals="0" order="name" total="458" */
bool start_profile(struct embedded *e, const char **attributes)
{
	uint64_t version, counts, decimals, pruned;
	struct span order;

	ids_push(&e->path, PROFILE_ROOT);
	if (!read_number(e, attributes, "version", &version))
		return false;
	if (version != FORMAT_VERSION)
		return reader_fail(e->in,
				   "the embedded profile has version %llu and "
				   "this program reads version %d; use a newer "
				   "collapse-svg",
				   (unsigned long long)version, FORMAT_VERSION);
	if (!read_number(e, attributes, "counts", &counts) ||
	    !read_number(e, attributes, "decimals", &decimals) ||
	    !read_number(e, attributes, "pruned", &pruned) ||
	    !read_number(e, attributes, "total", &e->total) ||
	    !read_number(e, attributes, "before-total", &e->before_total))
		return false;
	if (pruned)
		reader_warn(e->in,
			    "the graph was pruned: the weight of %llu narrow "
			    "frames is under [pruned]",
			    (unsigned long long)pruned);
	e->ordered = find_attribute(attributes, "order", &order) &&
		     span_is(order, "time");
	return set_shape(e, counts) && set_decimals(e, decimals) &&
	       set_unit(e, attributes) && set_facts(e, attributes) &&
	       add_sampling(e, attributes);
}

/* "Box%3Cint%3E::get_[i]" */
bool parse_name(struct embedded *e, struct span line)
{
	uint32_t frame;

	if (!decode(e, line))
		return false;
	frame = profile_frame(&e->c->profile, buf_span(&e->text));
	ids_push(&e->names, frame);
	ids_push(&e->first_places, frame);
	ids_push(&e->place_counts, 0);
	return true;
}

/* These are the same stacks again, line by line, so they replace the others. */
bool start_located(struct embedded *e, const char **attributes)
{
	(void)attributes;
	if (!e->located) {
		e->line_count = 0;
		e->path.len = 1;
	}
	e->located = true;
	return true;
}

static bool take_count(struct span *line, uint64_t *count)
{
	struct span word;

	return span_take_last_word(line, &word) && span_to_u64(word, count);
}

/* Takes a word, and the number that it is; or UINT64_MAX if it is none. */
static bool take_index(struct span *text, struct span *word, uint64_t *index)
{
	unsigned count = text->len > DIGITS_WORD + 1 && text->ptr[0] == ' '
				 ? digits_read(text->ptr + 1, index)
				 : 0;

	if (count && text->ptr[count + 1] == ' ') {
		*word = (struct span){ text->ptr + 1, count };
		*text = span_from(*text, count + 1);
		return true;
	}
	if (!span_take_word(text, word))
		return false;
	if (!span_to_u64(*word, index))
		*index = UINT64_MAX;
	return true;
}

static bool push_frames(struct embedded *e, struct span indexes)
{
	const struct ids *frames = e->located ? &e->places : &e->first_places;
	struct span word;
	uint64_t index;

	while (take_index(&indexes, &word, &index)) {
		if (index >= frames->len)
			return reader_fail(e->in, "there is no name %.*s",
					   SPAN_ARG(word));
		if (e->path.len > PROFILE_MAX_DEPTH)
			return stack_too_deep(e->in);
		ids_push(&e->path, profile_child(&e->c->profile,
						 e->path.at[e->path.len - 1],
						 frames->at[index]));
	}
	return true;
}

/* "3 17 4 25": keep three frames, push names 17 and 4, and count 25. */
bool parse_stack(struct embedded *e, struct span line)
{
	uint64_t weight, before = 0, keep;

	if (!take_count(&line, &weight) ||
	    (e->paired && !take_count(&line, &before)) ||
	    !span_take_u64(&line, &keep) || keep >= e->path.len)
		return reader_fail(e->in, "expected KEEP NAME... %sCOUNT",
				   e->paired ? "BEFORE " : "");
	e->path.len = (size_t)keep + 1;
	if (!push_frames(e, line))
		return false;
	e->lines = mem_grow(e->lines, &e->line_cap, e->line_count + 1,
			    sizeof *e->lines);
	e->lines[e->line_count++] =
		(struct stack_line){ e->path.at[e->path.len - 1], weight,
				     before };
	return true;
}

static bool check_totals(struct embedded *e)
{
	uint64_t total = e->total, before_total = e->before_total;

	for (size_t i = 0; i < e->line_count; i++) {
		struct stack_line line = e->lines[i];

		if (line.weight > total || line.before > before_total)
			return reader_fail(e->in,
					   "the stacks pass the stated total; "
					   "the file is damaged");
		total -= line.weight;
		before_total -= line.before;
	}
	return (!total && !before_total) ||
	       reader_fail(e->in, "the stacks fall short of the stated total; "
				  "the file is damaged");
}

bool end_profile(struct embedded *e)
{
	struct collapse *c = e->c;
	bool untimed = false;

	if (!check_totals(e))
		return false;
	if (!e->step && (c->times || collapse_has_span(c)) &&
	    !collapse_do_without_times(c))
		return reader_fail(e->in, NO_TIMES);
	if (!e->step && !e->ordered && c->profile.ordered && !e->after_another)
		return reader_fail(e->in, NO_TIMES);
	if (e->step && collapse_needs_times(c) && !add_samples(e))
		return false;
	for (size_t i = 0; i < e->line_count; i++) {
		struct stack_line line = e->lines[i];

		if (collapse_has_span(c))
			untimed |= line.weight > 0;
		else if (!profile_add_pair(&c->profile, line.node,
					   line.before * e->scale,
					   line.weight * e->scale))
			return collapse_overflow(c);
	}
	if (untimed)
		reader_warn(e->in, "left out the weight that has no time");
	return true;
}

void embedded_deinit(struct embedded *e)
{
	buf_deinit(&e->text);
	ids_deinit(&e->names);
	ids_deinit(&e->places);
	ids_deinit(&e->place_counts);
	ids_deinit(&e->first_places);
	free(e->paths.at);
	buf_deinit(&e->source_file);
	ids_deinit(&e->path);
	free(e->lines);
	free(e->threads);
	buf_deinit(&e->bits);
	*e = (struct embedded){ .c = e->c, .in = e->in };
}
