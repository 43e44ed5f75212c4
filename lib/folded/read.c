#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/folded/count.h"
#include "lib/folded/header.h"
#include "lib/folded/recording.h"
#include "lib/folded/stack.h"
#include "lib/io/detect.h"
#include "lib/profile/stack.h"

#include <inttypes.h>

/*
 * Only the end of the input shows whether "a;worker 7 5" has two counts. Until
 * a line with one count settles it, lines wait with their last frame unparsed.
 */
struct waiting {
	uint32_t parent, text; /* "worker 7 5", in `texts` */
	uint64_t line;
};

struct folded_inputs {
	struct profile *profile;
	unsigned flags;
	struct pending_times times;
	/* One for all the files, as those of a program share their frames. */
	struct stack_walker walker;
	size_t count;
	struct buf name; /* of them all, for messages */
};

struct parser {
	struct profile *profile;
	struct reader *in;
	unsigned flags;
	struct folded_header header;
	struct stack_walker *walker;
	struct waiting *waiting;
	size_t waiting_count, waiting_cap;
	struct strtab texts;
	struct buf expanded;
	uint64_t stacks, paired_stacks;
	uint64_t first_single; /* the line, or 0 */
	bool warned_tiny;
};

static bool overflow(struct parser *p)
{
	if (p->profile->decimals)
		return reader_fail(p->in,
				   "the counts overflow: with %u decimals they "
				   "pass the limit of 2^64 - 1 steps; round "
				   "them",
				   p->profile->decimals);
	return reader_fail(p->in, "the counts overflow: their sum passes the "
				  "limit of 2^64 - 1");
}

static bool to_weight(struct parser *p, struct span count, uint64_t *weight)
{
	struct span digits = count;

	if (!span_take_fixed(&digits, p->profile->decimals, weight))
		return overflow(p);
	while (!*weight && (span_take(&count, "0") || span_take(&count, ".")))
		;
	if (!*weight && count.len && !p->warned_tiny) {
		reader_warn(p->in,
			    "counts below the limit of %d decimals "
			    "are read as 0",
			    UNITS_MAX_DECIMALS);
		p->warned_tiny = true;
	}
	return true;
}

static bool add_counts(struct parser *p, uint32_t node, struct span before,
		       struct span count)
{
	uint64_t weight, earlier = 0;

	/* One whole number is the usual case, and needs no scaling. */
	if (before.len || p->profile->decimals ||
	    !span_to_u64(count, &weight)) {
		if (!folded_fit_decimals(p->profile, count) ||
		    !folded_fit_decimals(p->profile, before))
			return overflow(p);
		if (!to_weight(p, count, &weight) ||
		    (before.len && !to_weight(p, before, &earlier)))
			return false;
	}
	return profile_add_pair(p->profile, node, earlier, weight) ||
	       overflow(p);
}

/* `text` is a last frame with its one or two counts. */
static bool add_leaf(struct parser *p, uint32_t parent, struct span text,
		     bool paired)
{
	struct span count, before = SPAN("");

	folded_take_count(&text, &count);
	if (paired)
		folded_take_count(&text, &before);
	return add_counts(p, stack_walk_leaf(p->walker, parent, text), before,
			  count);
}

static bool settle(struct parser *p, bool paired)
{
	const struct tree *tree = &p->profile->tree;
	uint64_t line = p->in->line;

	if (paired && !(p->flags & FOLDED_PAIRS))
		return reader_fail(p->in,
				   "every line has two counts, as folded-diff "
				   "writes them; flamegraph draws such a file");
	if (paired ? !tree->before && tree->total : tree->before != NULL)
		return reader_fail(p->in,
				   "has %s on each line, but earlier input has "
				   "%s; they cannot be added",
				   paired ? "two counts" : "one count",
				   paired ? "one" : "two");
	if (paired)
		profile_pair(p->profile);
	for (size_t i = 0; i < p->waiting_count; i++) {
		struct waiting waiting = p->waiting[i];

		p->in->line = waiting.line;
		if (!add_leaf(p, waiting.parent,
			      strtab_get(&p->texts, waiting.text), paired))
			return false;
	}
	p->in->line = line;
	return true;
}

static void skip(struct parser *p, struct span line)
{
	struct span word = line;

	span_take_last_word(&line, &word);
	if (word.len < 30 && (char_is_digit(word.ptr[0]) || word.ptr[0] == '-'))
		reader_skip(
			p->in,
			"expected FRAME;FRAME COUNT with a count such as 12 "
			"or 0.5, not '%.*s'",
			SPAN_ARG(word));
	else
		reader_skip(p->in, "expected FRAME;FRAME COUNT");
}

/*
 * The line with "1500000" for a count of "1.5e+06". A first count of two needs
 * the exponent's sign, since a name may end in "1e3".
 */
static struct span without_exponents(struct parser *p, struct span line)
{
	struct span rest = line, last, stack, first;
	struct buf *out = &p->expanded;

	if (!span_take_last_word(&rest, &last) || !rest.len)
		return line;
	stack = rest;
	out->len = 0;
	if (!p->first_single && span_take_last_word(&stack, &first) &&
	    (span_has(first, "e+") || span_has(first, "e-"))) {
		buf_add(out, span_head(line, (size_t)(first.ptr - line.ptr)));
		if (folded_expand_exponent(out, first))
			buf_char(out, ' ');
		else
			out->len = 0;
	}
	if (!out->len && folded_is_count(last))
		return line;
	if (!out->len)
		buf_add(out, span_head(line, (size_t)(last.ptr - line.ptr)));
	if (!folded_expand_exponent(out, last))
		buf_add(out, last);
	return buf_span(out);
}

/* "main;work 533" */
static bool add_stack(struct parser *p, struct span line)
{
	struct span stack = line, count, shorter, before;
	size_t callers;
	uint32_t node;
	bool paired;

	if (!p->first_single || !folded_take_count(&stack, &count)) {
		stack = line = without_exponents(p, line);
		if (!folded_take_count(&stack, &count)) {
			skip(p, line);
			return true;
		}
	}
	shorter = stack;
	paired = folded_take_count(&shorter, &before);
	p->stacks++;
	p->paired_stacks += paired;
	if (shorter.len) {
		line = span_trim_left(line);
		stack = span_trim_left(stack);
	}
	if (p->first_single)
		return stack_walk(p->walker, stack, &node)
			       ? add_counts(p, node, SPAN(""), count)
			       : stack_too_deep(p->in);
	callers = span_find_last(line, ';') + 1;
	if (!stack_walk(p->walker, span_head(line, callers), &node))
		return stack_too_deep(p->in);
	line = span_from(line, callers);
	if (!paired || p->header.one_count) {
		p->first_single = p->in->line;
		return settle(p, false) && add_leaf(p, node, line, false);
	}
	p->waiting = mem_grow(p->waiting, &p->waiting_cap, p->waiting_count + 1,
			      sizeof *p->waiting);
	p->waiting[p->waiting_count++] =
		(struct waiting){ node, strtab_intern(&p->texts, line),
				  p->in->line };
	return true;
}

/* JavaScript has functions called "$", which sort first: "$ (app.js:5) 12". */
static bool is_prompt(struct span line)
{
	struct span stack = line, count;

	if (folded_take_count(&stack, &count) &&
	    (span_is(stack, "$") || span_starts(stack, "$ (")))
		return false;
	return text_is_prompt(line);
}

/* "a 1\rb 2" would pass for one stack. */
static bool check_line_ends(struct parser *p, struct span line)
{
	struct span part;

	while (span_find_char(line, '\r') != SPAN_NONE) {
		span_take_until(&line, '\r', &part);
		if (folded_ends_in_count(span_trim_right(part)))
			return reader_fail(
				p->in, "some lines end in CR and others in LF; "
				       "convert them with tr '\\r' '\\n'");
	}
	return true;
}

static bool add_line(struct parser *p, struct span line)
{
	uint32_t known_frames = p->profile->frame_count;
	size_t waiting = p->waiting_count;
	struct span text;

	line = span_trim_right(line);
	text = span_trim_left(line);
	if (!text.len || span_is(text, "#"))
		return true;
	if (span_starts(text, "# "))
		return folded_header_read(&p->header, p->profile, p->in, text,
					  p->flags);
	if (!p->stacks && is_prompt(text)) {
		reader_skip(p->in, "a shell prompt");
		return true;
	}
	if (!add_stack(p, line))
		return false;
	/* Such a line always adds a frame, so other lines need no search. */
	return (known_frames == p->profile->frame_count &&
		waiting == p->waiting_count) ||
	       check_line_ends(p, line);
}

static bool finish(struct parser *p)
{
	struct reader *in = p->in;
	uint64_t singles = p->stacks - p->paired_stacks;

	in->line = 0;
	if (!reader_refuse_binary(in))
		return false;
	if (!p->stacks)
		return reader_fail(in, in->offset ? "holds no folded stacks"
						  : "is empty");
	if (in->skipped > p->stacks)
		return reader_fail(in,
				   "most lines are not stacks (%" PRIu64
				   " of %" PRIu64 "), so this is not a file of "
				   "folded stacks",
				   in->skipped, in->skipped + p->stacks);
	if (in->skipped && (p->flags & FOLDED_UNDAMAGED))
		return reader_fail(in,
				   "the weight of %" PRIu64 " damaged line%s "
				   "is not known; repair the file, or pass it "
				   "through folded-filter to do without",
				   in->skipped, in->skipped == 1 ? "" : "s");
	if (!p->first_single)
		return settle(p, !p->header.one_count);
	in->line = p->first_single;
	if (singles && p->paired_stacks > 10 * singles && !p->header.one_count)
		reader_warn(in,
			    "has one count where %" PRIu64
			    " lines have two, so "
			    "their first is read as part of a name",
			    p->paired_stacks);
	return true;
}

/* Where the unit is samples, the total is the number of samples. */
static void infer_sampling(const struct parser *p, uint64_t weight)
{
	struct profile *profile = p->profile;

	if (p->header.has_unit && !p->header.has_sampling &&
	    strcmp(profile->unit, "samples") == 0)
		profile_add_sampling(
			profile,
			(struct sampling){
				weight / units_scale(profile->decimals), weight,
				0 });
}

/* A file that names no unit may hold anything, but most often samples. */
static void doubt_unit(const struct parser *p, bool earlier_had_none)
{
	const char *unit = p->profile->unit;

	p->in->line = 0;
	if (unit && strcmp(unit, "samples") != 0 &&
	    (earlier_had_none || !p->header.has_unit))
		reader_warn(p->in,
			    "adding stacks that name no unit to stacks that "
			    "count %s; collapse all of them with --meta",
			    unit);
}

struct folded_inputs *folded_inputs_open(struct profile *profile,
					 unsigned flags)
{
	struct folded_inputs *inputs = mem_alloc(1, sizeof *inputs);

	inputs->profile = profile;
	inputs->flags = flags;
	if (flags & FOLDED_FOLLOW_ORDER)
		inputs->flags |= FOLDED_TIMES;
	inputs->walker.profile = profile;
	/* The ids of times cover the tags. */
	inputs->walker.keep_tags =
		inputs->flags & (FOLDED_LOCATIONS | FOLDED_TIMES);
	return inputs;
}

void folded_inputs_close(struct folded_inputs *inputs, bool ok)
{
	if (ok)
		times_match(&inputs->times, inputs->profile,
			    buf_string(&inputs->name));
	if (ok && (inputs->flags & FOLDED_TIMES) &&
	    !(inputs->flags & FOLDED_LOCATIONS))
		profile_drop_locations(inputs->profile);
	times_discard(&inputs->times);
	stack_walker_deinit(&inputs->walker);
	buf_deinit(&inputs->name);
	free(inputs);
}

bool folded_inputs_read(struct folded_inputs *inputs, struct reader *in)
{
	struct profile *profile = inputs->profile;
	unsigned flags = inputs->flags;
	struct parser p = {
		.profile = profile,
		.in = in,
		.flags = flags,
		.header.times = flags & FOLDED_TIMES ? &inputs->times : NULL,
		.walker = &inputs->walker,
	};
	uint64_t earlier = profile->tree.total;
	unsigned decimals = profile->decimals;
	bool earlier_had_none = earlier && !profile->unit;
	bool ok = format_expect(in, FORMAT_FOLDED);
	struct span line;

	stack_walker_restart(p.walker);
	while (ok && reader_next(in, &line))
		ok = add_line(&p, line);
	ok = ok && !in->failed && finish(&p);
	if (ok) {
		earlier *= units_scale(profile->decimals - decimals);
		infer_sampling(&p, profile->tree.total - earlier);
		doubt_unit(&p, earlier_had_none);
		recording_add(profile, p.header.recording, !earlier);
	}
	inputs->name.len = 0;
	buf_str(&inputs->name, inputs->count++ ? "the input files" : in->name);
	strtab_deinit(&p.texts);
	buf_deinit(&p.expanded);
	free(p.waiting);
	return ok;
}

bool folded_read(struct profile *profile, struct reader *in, unsigned flags)
{
	struct folded_inputs *inputs = folded_inputs_open(profile, flags);
	bool ok = folded_inputs_read(inputs, in);

	folded_inputs_close(inputs, ok);
	return ok;
}

bool folded_read_files(struct profile *profile, const struct files *files,
		       unsigned flags)
{
	struct folded_inputs *inputs = folded_inputs_open(profile, flags);
	const struct tree *tree = &profile->tree;
	bool ok = true;

	for (size_t i = 0; ok && i < files->count; i++) {
		struct reader in;

		ok = reader_open(&in, files->paths[i]);
		if (!ok)
			break;
		ok = folded_inputs_read(inputs, &in);
		if (ok && i + 1 == files->count && !tree->total &&
		    !tree->before_total)
			reader_fail(&in, "no samples: every stack counts 0");
		ok &= reader_close(&in);
	}
	folded_inputs_close(inputs, ok);
	return ok;
}
