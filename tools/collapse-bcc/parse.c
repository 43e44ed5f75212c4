/* Indented stacks, leaf first, each ended by its process and its value. */
#include "parse.h"

#include "lib/base/text.h"
#include "lib/profile/stack.h"
#include "line.h"

struct parser {
	struct collapse *c;
	struct reader *in;
	const char *unit, *given_unit; /* NULL until something says */
	bool off_cpu; /* by the banner: every stack ends in its process */
	bool open, has_process;
	bool awaits_value; /* the last line was "-  app (410)" */
	uint64_t stacks, total;
	/* Stacks that went through the scheduler, and whether this one did. */
	uint64_t switched_stacks;
	bool switched;
	struct ids stack, trail;
	struct strtab lines;
	struct ids line_frames;
	struct buf text;
};

/* The tool's first line, the only place that gives the unit. */
static bool read_banner(struct parser *p, struct span line)
{
	const char *unit = NULL;

	if (span_starts(line, "Sampling at "))
		unit = "samples";
	else if (span_starts(line, "Tracing ") && span_has(line, " time (us)"))
		unit = "microseconds";
	else if (span_starts(line, "Tracing ") &&
		 span_has(line, " functions for "))
		unit = "calls";
	if (!unit)
		return false;
	p->unit = p->given_unit ? p->given_unit : unit;
	p->off_cpu = span_starts(line, "Tracing off-CPU ");
	return true;
}

static void drop_stack(struct parser *p)
{
	p->open = p->has_process = p->awaits_value = p->switched = false;
	p->stack.len = 0;
}

static void check_ended(struct parser *p)
{
	if (!p->awaits_value)
		return;
	reader_caution(
		p->in, "damaged",
		"the stack before this line has no value, and is left out");
	drop_stack(p);
}

static bool add_stack(struct parser *p, uint64_t value)
{
	struct collapse *c = p->c;
	uint32_t node = PROFILE_ROOT;

	/* An old offcputime prints the process as if it were a frame. */
	if (p->off_cpu && !p->has_process && !c->threads && p->stack.len)
		p->stack.len--;
	for (size_t i = 0; i < p->stack.len; i++)
		node = profile_follow(&c->profile, &p->trail, i, node,
				      p->stack.at[p->stack.len - 1 - i]);
	p->stacks++;
	p->switched_stacks += p->switched && p->has_process;
	p->total += value;
	drop_stack(p);
	if (p->unit && !collapse_unit(c, p->unit))
		return false;
	if (p->in->unterminated)
		reader_caution(p->in, "incomplete",
			       "the last value has no line end, and may be "
			       "cut short");
	return collapse_add(c, node, value);
}

/* The libbpf offcputime has no first line, but its stacks show what it saw. */
static bool settle_unit(struct parser *p)
{
	bool off_cpu = p->switched_stacks * 2 > p->stacks;

	if (!p->unit) {
		p->unit = off_cpu ? "microseconds" : "samples";
		reader_caution(
			p->in, "unit",
			"no first line gives the unit; taking %s, "
			"unless --unit says otherwise",
			off_cpu ? "microseconds, as the stacks are those of "
				  "blocked threads"
				: "samples");
	}
	if (!strcmp(p->unit, "samples"))
		profile_add_sampling(
			&p->c->profile,
			(struct sampling){ p->total, p->total, 0 });
	return collapse_unit(p->c, p->unit);
}

static bool add_frame(struct parser *p, struct span text)
{
	struct span name;
	uint32_t id;

	check_ended(p);
	p->open = true;
	/* These part the kernel's frames from the user's. */
	if (span_is(text, "--") || span_is(text, "-"))
		return true;
	if (line_process(text, &name) || line_counted_process(text, &name)) {
		p->has_process = true;
		p->awaits_value = text.ptr[0] == '-';
		return !p->c->threads ||
		       stack_push(p->in, &p->stack,
				  profile_frame(&p->c->profile, name));
	}
	/* This parts offwaketime's two stacks, and stays as in its -f. */
	if (span_starts(text, "-- ") && span_ends(text, " --"))
		text = SPAN("--");
	id = strtab_intern(&p->lines, text);
	if (id == p->line_frames.len)
		ids_push(&p->line_frames, line_frame(p->c, text));
	name = profile_name(&p->c->profile, p->line_frames.at[id]);
	p->switched |= span_is(name, "__schedule") ||
		       span_is(name, "schedule") ||
		       span_starts(name, "finish_task_switch");
	return stack_push(p->in, &p->stack, p->line_frames.at[id]);
}

static bool add_line(struct parser *p, struct span line)
{
	struct span text;
	uint64_t value;

	line = text_plain_spaces(&p->text, line);
	span_take(&line, "^C");
	text = span_trim(line);
	if (!text.len)
		return true;
	if (read_banner(p, text)) {
		check_ended(p);
		drop_stack(p);
		return true;
	}
	/* Warnings, prompts and times of day are not indented. */
	if (!char_is_space(line.ptr[0])) {
		if (span_starts(text, "WARNING: ") && span_has(text, " stack"))
			reader_caution(p->in, "lost", "bcc said: %.*s",
				       SPAN_ARG(text));
		return true;
	}
	if (!span_is_digits(text))
		return add_frame(p, text);
	return span_to_u64(text, &value) ? add_stack(p, value)
					 : collapse_overflow(p->c);
}

bool bcc_parse(struct collapse *c, struct reader *in, void *arg)
{
	const char *unit = *(const char *const *)arg;
	struct parser p = {
		.c = c, .in = in, .given_unit = unit, .unit = unit
	};
	struct span line;
	bool ok = true;

	while (ok && reader_next(in, &line))
		ok = add_line(&p, line);
	if (ok && p.open && p.stacks)
		reader_caution(in, "incomplete",
			       "the last stack has no value, and is left out; "
			       "the file is cut short");
	in->line = 0;
	ok = ok && (p.stacks ||
		    reader_fail(in, "no stacks; expected indented frames, then "
				    "\"-  PROCESS (PID)\" and a number"));
	ok = ok && settle_unit(&p);
	ids_deinit(&p.stack);
	ids_deinit(&p.trail);
	ids_deinit(&p.line_frames);
	strtab_deinit(&p.lines);
	buf_deinit(&p.text);
	return ok;
}
