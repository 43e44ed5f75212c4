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

static struct span known(struct span text)
{
	return span_is(text, "??") ? SPAN("") : text;
}

/* Reads the indented lines that follow a function's name. */
static bool take_fields(struct span *text, struct llvm_row *row)
{
	struct span line;
	uint64_t number = 0;
	bool has_line = false;

	while (span_starts(*text, "  ") && take_line(text, &line)) {
		if (span_take(&line, "  Filename: "))
			row->file = known(line);
		else if (span_take(&line, "  Line: "))
			has_line = span_to_u64(line, &number);
		else if (span_take(&line, "  Function start line: "))
			row->described = true;
		else if (span_take(&line, "  Function start address: 0x"))
			row->start.known =
				span_take_hex(&line, &row->start.value);
	}
	row->line = (uint32_t)number;
	return has_line && number <= UINT32_MAX;
}

/*
 *	0x1173
 *	mix
 *	  Filename: /src/hash.h
 *	  Line: 9
 *	main
 *	  Filename: /src/main.c
 *	  Function start line: 12
 *	  Function start address: 0x1160
 *	  Line: 17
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
		rows[*count] = (struct llvm_row){ .function = known(line),
						  .file = SPAN("") };
		if (!take_fields(text, &rows[*count]))
			return false;
	}
	return false;
}
