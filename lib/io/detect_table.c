/* Tables that a tool reads, and other lines that merely end in a number. */
#include "lib/base/text.h"
#include "lib/io/detect_clues.h"

#define SEPARATORS ",\t|;"
/* Fewer lines than this may be stacks with odd names. */
#define MIN_LINES 3

static bool is_separator(char c)
{
	return span_find_char(SPAN(SEPARATORS), c) != SPAN_NONE;
}

/* As csv_column finds it. `title` is in lower case, and has no spaces. */
static bool has_column(struct span line, const char *title)
{
	const char *next = title; /* NULL once this field differs */

	for (size_t i = 0; i < line.len; i++) {
		char c = line.ptr[i];

		if (is_separator(c) && next && !*next)
			return true;
		if (is_separator(c))
			next = title;
		else if (next && c != ' ' && c != '"')
			next = *next && (char_is_alpha(c) ? c | ' ' : c) ==
						       *next
				       ? next + 1
				       : NULL;
	}
	return next && !*next;
}

enum format clues_table(struct span header)
{
	header = span_head(header, 1 << 16);
	if (has_column(header, "functionstack") &&
	    has_column(header, "cputime:self"))
		return FORMAT_VTUNE;
	if (has_column(header, "functionname") && has_column(header, "level"))
		return FORMAT_VSPROF;
	if ((has_column(header, "symbolname") ||
	     has_column(header, "symbolnames")) &&
	    (has_column(header, "weight") || has_column(header, "cycles") ||
	     has_column(header, "runningtime") ||
	     has_column(header, "bytesused")))
		return FORMAT_INSTRUMENTS;
	return FORMAT_UNKNOWN;
}

/* A space as the separator stands for any run of them. */
static unsigned count_fields(struct span line, char separator)
{
	unsigned fields = 1;
	bool quoted = false;

	for (size_t i = 0; i < line.len; i++) {
		quoted ^= line.ptr[i] == '"';
		fields += !quoted && line.ptr[i] == separator &&
			  !(separator == ' ' && i && line.ptr[i - 1] == ' ');
	}
	return fields;
}

static void note_header(struct shape *shape, struct span line)
{
	shape->fields = shape->rows = 0;
	for (const char *mark = SEPARATORS; *mark; mark++) {
		unsigned fields = count_fields(line, *mark);

		if (fields > 1 && fields > shape->fields) {
			shape->fields = fields;
			shape->separator = *mark;
		}
	}
	if (!shape->fields && span_has(line, "  ")) {
		shape->fields = count_fields(line, ' ');
		shape->separator = ' ';
	}
}

/* "2026-03-02 ...", "[10:15:01] ..." */
static bool starts_with_time(struct span line)
{
	uint64_t number;

	span_take(&line, "[");
	for (int i = 0; i < 2; i++)
		if (!span_take_u64(&line, &number) ||
		    !(span_take(&line, "-") || span_take(&line, ":") ||
		      span_take(&line, "/")))
			return false;
	return span_take_u64(&line, &number);
}

/* What stands before a line's last number: "total =", "parse, 3,", "1 2" */
static bool introduces_value(struct span text)
{
	size_t i = 0;

	while (i < text.len &&
	       (char_is_digit(text.ptr[i]) || char_is_space(text.ptr[i]) ||
		text.ptr[i] == '.'))
		i++;
	if (i == text.len)
		return count_fields(text, ' ') > 1 || span_has(text, "\t");
	return span_find_char(SPAN(",|=:"), text.ptr[text.len - 1]) !=
	       SPAN_NONE;
}

void clues_shape(struct clues *clues, struct span line, bool counted)
{
	struct shape *shape = &clues->shape;
	struct span before = line, count;
	bool is_stack = false;

	if (counted && span_take_last_word(&before, &count)) {
		before = span_trim_right(before);
		is_stack = span_has(before, ";") && !span_ends(before, ";");
		shape->values += introduces_value(before);
		shape->log_lines += starts_with_time(line);
	}
	shape->has_callers |= is_stack;
	if (shape->fields && !is_stack &&
	    count_fields(line, shape->separator) == shape->fields)
		shape->rows++;
	else if (!counted && !clues->votes[FORMAT_FOLDED] && shape->rows < 2 &&
		 !text_is_prompt(line))
		note_header(shape, line);
}

const char *clues_lookalike(const struct clues *clues)
{
	const struct shape *shape = &clues->shape;

	if (clues->is_json)
		return "JSON, but of no profile that a tool here reads";
	if (shape->rows && shape->rows * 2 >= clues->lines &&
	    !shape->has_callers)
		return "a table, such as CSV, and not folded stacks or a call "
		       "tree that a tool here reads";
	if (clues->votes[FORMAT_JSTACK] * 2 >= clues->lines &&
	    clues->votes[FORMAT_JSTACK] && !clues->proven[FORMAT_JSTACK])
		return "the stack trace of an exception, not a profile or a "
		       "thread dump";
	if (shape->has_callers || clues->lines < MIN_LINES)
		return NULL;
	if (shape->values * 2 > clues->lines)
		return "a list or table of values, not folded stacks";
	return shape->log_lines * 2 > clues->lines ? "a log, not folded stacks"
						   : NULL;
}
