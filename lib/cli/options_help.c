#include "lib/cli/options_help.h"

#include "lib/base/buf.h"
#include "lib/io/writer.h"

#define WIDTH 79
#define HELP_COLUMN 26

/* Continues a line that has reached `column`; later ones start at `indent`. */
static void wrap(struct writer *out, const char *text, size_t column,
		 size_t indent)
{
	struct span rest = span_of(text), word;

	while (span_take_word(&rest, &word)) {
		if (column > indent && column + 1 + word.len > WIDTH) {
			writer_char(out, '\n');
			column = 0;
		}
		if (column > indent) {
			writer_char(out, ' ');
			column++;
		}
		for (; column < indent; column++)
			writer_char(out, ' ');
		writer_add(out, word);
		column += word.len;
	}
	writer_char(out, '\n');
}

static void print_row(struct writer *out, const struct option_row *row)
{
	struct buf head = { 0 };

	if (row->letter)
		buf_printf(&head, "  -%c, --%s", row->letter, row->name);
	else
		buf_printf(&head, "      --%s", row->name);
	if (row->value)
		buf_printf(&head, " %s", row->value);
	writer_add(out, buf_span(&head));
	if (head.len + 2 > HELP_COLUMN) {
		writer_char(out, '\n');
		head.len = 0;
	}
	wrap(out, row->help, head.len, HELP_COLUMN);
	buf_deinit(&head);
}

int options_print_help(const struct command *command,
		       const struct option_row *const tables[OPTION_TABLES])
{
	struct writer out;

	writer_init(&out);
	writer_printf(&out, "usage: %s [options] %s\n\n", command->name,
		      command->operands ? command->operands : "[FILE...]");
	wrap(&out, command->summary, 0, 0);
	writer_str(&out, "\noptions:\n");
	for (size_t i = 0; i < OPTION_TABLES; i++)
		for (const struct option_row *row = tables[i]; row && row->name;
		     row++)
			if (row->help)
				print_row(&out, row);
	writer_printf(&out, "\nSee %s(1) for more.\n", command->name);
	return writer_close(&out) ? STATUS_OK : STATUS_FAILED;
}

int options_print_version(const struct command *command)
{
	struct writer out;

	writer_init(&out);
	writer_printf(&out, "%s (pep-profile) %s\n", command->name, VERSION);
	return writer_close(&out) ? STATUS_OK : STATUS_FAILED;
}
