/*
 * An entry is its keys, in the script's order, and then its value:
 *
 *   bash                1234           other keys: one line, indented less
 *               unix`sys_syscall+0x17d
 *                                      a blank line between two stacks
 *               libc.so.1`write+0x15
 *                12                    the value, after any further keys
 *
 * A line that ends in a number, with no frame before it, is either the value of
 * an empty stack or a key such as a pid. It is held until what follows tells.
 */
#include "parse.h"

#include "line.h"

#include "lib/profile/stack.h"

#include <inttypes.h>

/* The least indentation of a frame, and the one that DTrace prints. */
#define FRAME_INDENT 8
#define STACK_INDENT 14
/* The columns that DTrace gives to a 32-bit key, and to a value. */
#define KEY_WIDTH 9
#define VALUE_WIDTH 17

struct stray {
	uint32_t node;
	uint64_t value;
};

struct parser {
	struct collapse *c;
	struct reader *in;
	struct frames *frames;
	/* The entry being read. */
	uint32_t root;	  /* its keys so far */
	bool has_keys;	  /* even if --no-threads leaves them out */
	struct ids lines; /* its frames, leaf first */
	size_t second;	  /* where its second stack starts, or 0 */
	bool spaced;	  /* more blank lines than separate two stacks */
	bool holding, held_touches_frames;
	struct counted held;
	struct buf held_text, copy;
	/* What the file has shown so far. */
	bool after_blank, after_banner, has_stacks, has_blanks;
	bool numeric_keys, trailing_keys;
	bool packed;	     /* frames have come straight after a value */
	size_t frame_indent; /* of the last frame */
	bool unindented;     /* some frame starts at the margin */
	uint64_t noise_line; /* the last that was ignored, or 0 */
	/* Rows of keys and a value, which may be another aggregation's. */
	struct stray *strays;
	size_t stray_count, stray_cap;
};

/* Adds a root frame for each key. Two spaces separate keys; one does not. */
static uint32_t descend_keys(struct parser *p, uint32_t node, struct span keys)
{
	struct profile *profile = &p->c->profile;

	while (keys.len && p->c->threads) {
		size_t end = span_find(keys, "  ");

		node = profile_child(
			profile, node,
			profile_frame(profile, span_head(keys, end)));
		keys = span_trim_left(span_from(keys, end));
	}
	return node;
}

static uint32_t descend_lines(struct parser *p, uint32_t node, size_t first,
			      size_t end, size_t leaf)
{
	for (size_t i = end; i-- > first;)
		node = frames_descend(p->frames, p->c, node, p->lines.at[i],
				      i == leaf);
	return node;
}

/* Looks at every frame, since a deep stack is truncated at its root. */
static bool is_kernel_stack(const struct parser *p, size_t first, size_t end)
{
	while (end > first)
		if (frames_is_kernel(p->frames, p->lines.at[--end]))
			return true;
	return false;
}

/* With @[ustack(), stack()] the kernel's frames come last, yet are callees. */
static uint32_t descend_stacks(struct parser *p, uint32_t node)
{
	size_t second = p->second, end = p->lines.len;

	if (!second || p->spaced || is_kernel_stack(p, 0, second) ||
	    !is_kernel_stack(p, second, end))
		return descend_lines(p, node, 0, end, 0);
	node = descend_lines(p, node, 0, second, second);
	return descend_lines(p, node, second, end, second);
}

static void hold(struct parser *p, struct span line)
{
	p->held_text.len = 0;
	buf_add(&p->held_text, line);
	line_parse_counted(buf_span(&p->held_text), &p->held);
	p->holding = true;
	p->held_touches_frames = false;
}

static bool release_as_value(struct parser *p)
{
	p->holding = false;
	if (!p->held.keys.len)
		return collapse_add(p->c, PROFILE_ROOT, p->held.value);
	p->strays = mem_grow(p->strays, &p->stray_cap, p->stray_count + 1,
			     sizeof *p->strays);
	p->strays[p->stray_count++] = (struct stray){
		descend_keys(p, PROFILE_ROOT, p->held.keys),
		p->held.value,
	};
	return true;
}

/* A value is followed by a blank line, unless the file has lost those. */
static bool held_is_key(const struct parser *p)
{
	return p->numeric_keys ||
	       (p->held_touches_frames &&
		(p->held.keys.len || (p->has_blanks && !p->packed)));
}

/*
 * Treats the held line as a key or a value, now that the next value is known.
 */
static bool release(struct parser *p, const struct counted *next)
{
	if (!held_is_key(p) &&
	    !(p->held.width == KEY_WIDTH && next->width == VALUE_WIDTH))
		return release_as_value(p);
	p->holding = false;
	p->numeric_keys = p->has_keys = true;
	p->root = descend_keys(p, descend_keys(p, p->root, p->held.keys),
			       p->held.digits);
	return true;
}

static void clear_entry(struct parser *p)
{
	p->root = PROFILE_ROOT;
	p->has_keys = p->spaced = false;
	p->lines.len = p->second = 0;
}

static bool on_counted(struct parser *p, struct span line,
		       const struct counted *row)
{
	uint32_t node;

	if (p->holding && !release(p, row))
		return false;
	if (!p->lines.len && !p->has_keys) {
		hold(p, line);
		return true;
	}
	if (p->in->unterminated)
		reader_caution(p->in, "incomplete",
			       "the last line has no end; its value may be "
			       "cut short");
	p->trailing_keys |= row->keys.len > 0;
	node = descend_stacks(p, descend_keys(p, p->root, row->keys));
	clear_entry(p);
	return collapse_add(p->c, node, row->value);
}

static bool on_frame(struct parser *p, struct span text, size_t indent)
{
	p->frame_indent = indent;
	if (p->after_blank) {
		p->spaced = p->second > 0;
		if (!p->second)
			p->second = p->lines.len;
	} else if (!p->lines.len && p->holding) {
		p->held_touches_frames = true;
	} else if (!p->lines.len && !p->has_keys && p->has_stacks) {
		p->packed = true;
	}
	p->has_stacks = true;
	return stack_push(p->in, &p->lines,
			  frames_intern(p->frames, p->c, text));
}

static void on_noise(struct parser *p, struct span text)
{
	if (span_starts(text, "dtrace: ")) {
		if (span_has(text, " drop") || span_has(text, " error"))
			reader_caution(p->in, "lost", "samples were lost: %.*s",
				       SPAN_ARG(text));
	} else if (p->lines.len) {
		reader_skip(p->in, "expected an indented frame or a value");
	}
}

/*
 * In @[stack(), pid, ustack()] a key stands where a value could, but left of
 * the frames, and the next frame follows it with no blank line.
 */
static bool may_part_stacks(const struct parser *p, struct span text,
			    size_t indent)
{
	if (!p->lines.len || p->second || !p->has_blanks || p->packed ||
	    !indent || p->frame_indent != STACK_INDENT)
		return false;
	return span_is_digits(text) ? indent + text.len == KEY_WIDTH
				    : indent < FRAME_INDENT;
}

/* Looking ahead may move the reader's bytes, so *line becomes a copy. */
static bool frame_follows(struct parser *p, struct span *line)
{
	struct span next;

	p->copy.len = 0;
	buf_add(&p->copy, *line);
	*line = buf_span(&p->copy);
	next = span_head(reader_peek(p->in, STACK_INDENT + 1),
			 STACK_INDENT + 1);
	return next.len > STACK_INDENT && span_trim_left(next).len == 1 &&
	       !span_has(next, "\n") && !span_has(next, "\r");
}

static bool on_line(struct parser *p, struct span line)
{
	struct span text = span_trim_left(line);
	size_t indent = line.len - text.len;
	bool deep = indent >= FRAME_INDENT || line.ptr[0] == '\t';
	struct counted row;

	if (line_is_native_frame(text) && !line_ends_in_column(text)) {
		p->unindented |= !indent;
		return on_frame(p, text, indent);
	}
	if (may_part_stacks(p, text, indent)) {
		if (frame_follows(p, &line)) {
			p->root = descend_keys(p, p->root, span_trim(line));
			p->second = p->lines.len;
			return true;
		}
		text = span_trim_left(line);
	}
	if (span_ends(text, "FUNCTION:NAME") && !p->lines.len) {
		p->after_banner = true;
		clear_entry(p);
		return true;
	}
	if (p->after_banner && !p->lines.len && line_is_probe(text))
		return true;
	if (span_has(text, "- Distribution -"))
		return reader_fail(p->in, "a quantize() histogram has no one "
					  "value; use count() or sum()");
	if (line_parse_counted(line, &row) &&
	    (row.width || (indent && (!deep || line_ends_in_column(text)))))
		return on_counted(p, line, &row);
	if (line_is_bad_value(text)) {
		reader_skip(p->in,
			    "the value %.*s is not from 0 to 2^64 - 1, so its "
			    "stack is left out",
			    SPAN_ARG(text));
		clear_entry(p);
	} else if (deep || (indent && p->lines.len)) {
		return on_frame(p, text, indent);
	} else if (indent) {
		if (p->holding && !release_as_value(p))
			return false;
		/* All keys before a stack share one line: this one. */
		p->root = descend_keys(p, PROFILE_ROOT, text);
		p->has_keys = true;
	} else {
		if (!span_starts(text, "dtrace: "))
			p->noise_line = p->in->line;
		on_noise(p, text);
	}
	return true;
}

static bool add_strays(struct parser *p)
{
	if (p->stray_count && !p->trailing_keys) {
		p->in->line = 0;
		reader_warn(
			p->in,
			"left out %zu row%s of an aggregation with no stack",
			p->stray_count, p->stray_count > 1 ? "s" : "");
		return true;
	}
	for (size_t i = 0; i < p->stray_count; i++)
		if (!collapse_add(p->c, p->strays[i].node, p->strays[i].value))
			return false;
	return true;
}

static bool finish(struct parser *p)
{
	bool held_key = p->holding && held_is_key(p);

	if (p->lines.len || p->has_keys || held_key)
		reader_caution(p->in, "incomplete",
			       "cut short: the last stack has no value and "
			       "is left out");
	/* A value's padding, cut before its digits, looks like a blank line. */
	else if (p->in->unterminated && (p->after_blank || p->holding))
		reader_caution(p->in, "incomplete",
			       "the last line has no end; the input may be "
			       "cut short");
	if (p->unindented && p->noise_line) {
		p->in->line = p->noise_line;
		reader_caution(
			p->in, "doubtful",
			"the text has lost its indentation, so keys, and "
			"frames with no module, such as this line "
			"may be, are left out");
	}
	if (!p->has_stacks) {
		p->in->line = 0;
		return reader_fail(p->in, "no stacks; aggregate on ustack() or "
					  "stack()");
	}
	return (!p->holding || held_key || release_as_value(p)) &&
	       add_strays(p);
}

bool parse_dtrace(struct collapse *c, struct reader *in, struct frames *frames)
{
	struct parser p = { .c = c, .in = in, .frames = frames };
	struct span line;
	bool ok = true;

	while (ok && reader_next_spaced(in, &line)) {
		line = span_trim_right(line);
		ok = !line.len || on_line(&p, line);
		p.after_blank = !line.len;
		p.has_blanks |= p.after_blank;
	}
	ok = ok && finish(&p);
	ids_deinit(&p.lines);
	buf_deinit(&p.held_text);
	buf_deinit(&p.copy);
	free(p.strays);
	return ok;
}
