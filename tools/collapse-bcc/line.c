#include "line.h"

#include "lib/names/names.h"

/* Python 3 printed bytes as "b'main'" in some releases. */
static struct span unquoted(struct span text)
{
	struct span inside = text;

	return span_take(&inside, "b'") && span_take_last(&inside, "'") ? inside
									: text;
}

/* "0x401136", or "401136" before a name. "add" is a function. */
static bool take_address(struct span *line)
{
	struct span rest = *line;
	bool marked = span_take(&rest, "0x");
	uint64_t address;

	if (!span_take_hex(&rest, &address) ||
	    (rest.len ? !char_is_space(rest.ptr[0]) : !marked) ||
	    (!char_is_digit(line->ptr[0]) && line->len - rest.len < 8))
		return false;
	*line = span_trim_left(rest);
	return true;
}

/* Takes a final " (/opt/app+0x1358)" or " [libc.so.6]". */
static struct span take_module(struct span *line)
{
	struct span rest = *line, module;
	size_t open;

	if (span_take_last_parens(&rest, &module) &&
	    (!rest.len || span_ends(rest, " ")) &&
	    name_without_offset(module).len < module.len) {
		*line = span_trim_right(rest);
		return name_without_offset(module);
	}
	rest = *line;
	if (!span_take_last(&rest, "]"))
		return SPAN("");
	open = span_find_last(rest, '[');
	module = span_from(span_from(rest, open), 1);
	rest = span_trim_right(span_head(rest, open));
	/* "f [clone .cold]" is a name: a module follows an offset. */
	if (name_without_offset(rest).len == rest.len &&
	    !span_is(rest, "[unknown]"))
		return SPAN("");
	*line = rest;
	return module;
}

/* "#2  0x401358 main+0x48 (/opt/app+0x1358)", of which any part may lack. */
uint32_t line_frame(struct collapse *c, struct span line)
{
	struct span rest = line, module;
	struct buf name = { 0 };
	uint64_t number;
	uint32_t frame;

	if (span_take(&rest, "#") && span_take_u64(&rest, &number))
		line = span_trim_left(rest);
	if (span_starts(line, "[Missed "))
		return profile_frame(
			&c->profile,
			span_head(line, span_find_char(line, ']') + 1));
	take_address(&line);
	line = unquoted(line);
	module = take_module(&line);
	if (line.len && !span_is(line, "[unknown]"))
		return collapse_symbol(c, line);
	name_from_module(&name, module);
	frame = profile_frame(&c->profile, buf_span(&name));
	buf_deinit(&name);
	return frame;
}

bool line_process(struct span line, struct span *name)
{
	struct span rest, id;

	if (span_take(&line, "waker:") || span_take(&line, "target:")) {
		if (!line.len || !char_is_space(line.ptr[0]))
			return false;
		rest = line = span_trim_left(line);
		if (span_take_last_word(&rest, &id) && span_is_digits(id) &&
		    rest.len)
			line = rest;
	} else if (!span_take(&line, "-") || !line.len ||
		   !char_is_space(line.ptr[0]) || !span_take_last(&line, ")")) {
		return false;
	} else {
		line = span_head(line, span_find_last(line, '('));
	}
	*name = unquoted(span_trim(line));
	return true;
}

bool line_counted_process(struct span line, struct span *name)
{
	size_t open;

	if (!span_take_last(&line, "]"))
		return false;
	open = span_find_last(line, '[');
	*name = span_head(line, open);
	if (!span_take_last(name, " ") ||
	    !span_is_digits(span_from(span_from(line, open), 1)))
		return false;
	*name = unquoted(*name);
	return true;
}
