#include "lib/resolve/llvm/llvm.h"

/* False at the end, and for a last line that was cut short. */
static bool take_line(struct span *text, struct span *line)
{
	size_t end = span_find_char(*text, '\n');

	if (end == SPAN_NONE)
		return false;
	*line = span_head(*text, end);
	*text = span_from(*text, end + 1);
	span_take_last(line, "\r");
	return true;
}

static bool take_last_number(struct span *text, uint64_t *number)
{
	size_t colon = span_find_last(*text, ':');

	if (colon == SPAN_NONE ||
	    !span_to_u64(span_from(*text, colon + 1), number))
		return false;
	*text = span_head(*text, colon);
	return true;
}

static struct span known(struct span text)
{
	return span_is(text, "??") ? SPAN("") : text;
}

/* "/src/main.c:17:3" or "??:0:0" */
static bool parse_position(struct span text, struct llvm_row *row)
{
	uint64_t column, line;

	if (!take_last_number(&text, &column) ||
	    !take_last_number(&text, &line) || line > UINT32_MAX)
		return false;
	row->file = known(text);
	row->line = (uint32_t)line;
	return true;
}

/*
 *	0x1173
 *	mix
 *	/src/hash.h:9:11
 *	main
 *	/src/main.c:17:3
 *	(an empty line)
 */
bool llvm_take_reply(struct span *text, uint64_t address, struct llvm_row *rows,
		     size_t *count)
{
	struct span line;
	uint64_t echo;

	if (!take_line(text, &line) || !span_take(&line, "0x") ||
	    !span_take_hex(&line, &echo) || line.len || echo != address)
		return false;
	for (*count = 0; take_line(text, &line); ++*count) {
		if (!line.len && *count)
			return true;
		if (*count == MAX_INLINED)
			return false;
		rows[*count].function = known(line);
		if (!take_line(text, &line) ||
		    !parse_position(line, &rows[*count]))
			return false;
	}
	return false;
}
