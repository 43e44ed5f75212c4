#include "frame.h"

static bool is_name_char(char c)
{
	return char_is_alpha(c) || char_is_digit(c) || c == '_' || c == '@' ||
	       c == '$' || c == '#' || c == '~' || c == '.' || (c & 0x80);
}

/* "n=3", "n@entry=3" or lldb's "(null)=3". No list of types starts so. */
static bool starts_with_argument(struct span text)
{
	size_t len = 0;

	while (len < text.len && is_name_char(text.ptr[len]))
		len++;
	return len ? len < text.len && text.ptr[len] == '='
		   : span_starts(text, "(null)=");
}

/* What follows " (": the values, or the place where the line was wrapped. */
static bool is_gdb_list(struct span rest)
{
	if (span_take(&rest, ")") || span_take(&rest, "...)"))
		return !rest.len || span_starts(rest, " at ") ||
		       span_starts(rest, " from ");
	return !rest.len || starts_with_argument(rest) ||
	       span_starts(rest, "<error ");
}

/* "parse (n=3) at a.c:21", "f(int) const () from /lib/x.so", "?? ()" */
static void parse_gdb(struct span text, struct frame_line *frame)
{
	struct span rest = text, place;
	size_t at;

	frame->symbol = text;
	frame->is_whole = span_starts(text, "<") && span_ends(text, ">");
	while ((at = span_find_char(rest, '(')) != SPAN_NONE) {
		size_t len = text.len - rest.len + at;

		rest = span_from(rest, at + 1);
		if (len && text.ptr[len - 1] == ' ' && is_gdb_list(rest)) {
			frame->symbol = span_trim(span_head(text, len));
			frame->is_whole = true;
			break;
		}
	}
	/* A sanitizer's "parse /src/a.c:21:3" or "f (/lib/x.so+0x27)". */
	if (!frame->is_whole && span_has(text, " (/"))
		frame->symbol = span_head(text, span_find(text, " (/"));
	else if (!frame->is_whole && span_take_last_word(&text, &place) &&
		 text.len && span_has(place, ":") && span_has(place, ".") &&
		 char_is_digit(place.ptr[place.len - 1]))
		frame->symbol = span_trim(text);
	if (!span_is(frame->symbol, "??"))
		return;
	frame->symbol.len = 0;
	if (span_take(&rest, ") from "))
		frame->module = rest;
}

/* "parse(int)", after -a "- 1 parse(int)", after -m "parse(int) - app" */
static void parse_eu_stack(struct span text, struct frame_line *frame)
{
	size_t at;

	if (span_starts(text, " - 1 ") || span_is(text, " - 1"))
		text = span_from(text, 4);
	/* A sanitizer's frame with no name. */
	if (span_has(text, " (/") || span_has(text, " (<unknown module>)"))
		return;
	at = span_find(text, " - ");
	frame->symbol = span_trim(span_head(text, at));
	if (at != SPAN_NONE)
		frame->module = span_from(text, at + 3);
}

static struct span without_lldb_values(struct span text)
{
	struct span rest = text;
	size_t at;

	while ((at = span_find_char(rest, '(')) != SPAN_NONE) {
		rest = span_from(rest, at + 1);
		if (starts_with_argument(rest))
			return span_head(text, text.len - rest.len - 1);
	}
	return text;
}

/* "app`parse + 52", "app`main [inlined] parse(n=3) at a.c:21:3 [opt]" */
static void parse_lldb(struct span text, struct frame_line *frame)
{
	struct span rest, word, name;
	size_t at;

	span_take_until(&text, '`', &frame->module);
	while (span_take_last(&text, " [opt]") ||
	       span_take_last(&text, " [artificial]") ||
	       span_take_last(&text, " [inlined]"))
		continue;
	if ((at = span_find(text, " [inlined] ")) != SPAN_NONE)
		text = span_from(text, at + strlen(" [inlined] "));
	name = without_lldb_values(text);
	name = span_head(name, span_find(name, " at "));
	rest = name;
	if (span_take_last_word(&rest, &word) && span_is_digits(word) &&
	    (rest = span_trim_right(rest), span_take_last(&rest, " +")))
		name = rest;
	/* lldb puts the values between the parentheses of "operator()". */
	if (span_is(name, "operator") || span_ends(name, "::operator"))
		name.len += span_starts(span_from(text, name.len), "(");
	span_take(&name, "::");
	if (!span_starts(name, "___lldb_unnamed_symbol"))
		frame->symbol = name;
}

static bool take_address(struct span *text)
{
	uint64_t address;

	return span_take(text, "0x") && span_take_hex(text, &address);
}

bool frame_parse(struct span line, struct frame_line *frame)
{
	bool lldb;

	*frame = (struct frame_line){ .symbol = SPAN(""), .module = SPAN("") };
	span_take(&line, "* ");
	lldb = span_take(&line, "frame ");
	if (!span_take(&line, "#") || !span_take_u64(&line, &frame->number) ||
	    (lldb && !span_take(&line, ":")) || !line.len ||
	    !char_is_space(line.ptr[0]))
		return false;
	line = span_trim_left(line);
	if (lldb) {
		take_address(&line);
		parse_lldb(span_trim_left(line), frame);
	} else if (!take_address(&line) || span_take(&line, " in ")) {
		parse_gdb(line, frame);
	} else {
		parse_eu_stack(line, frame);
	}
	return true;
}
