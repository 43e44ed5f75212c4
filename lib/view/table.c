#include "lib/view/table.h"

#include "lib/base/units.h"
#include "lib/view/markdown.h"
#include "lib/view/shorten.h"

#define GAP 2
/* The bar, then optional columns, are dropped until names have this width. */
#define NAME_ROOM 24
#define MIN_NAME_ROOM 8
#define MIN_BAR 8
#define MAX_BAR 24
#define BRANCH_WIDTH 3
/* Shortening takes several passes, so a longer name is cut first. */
#define MAX_NAME ((size_t)1 << 20)

/* Makes "42 ms" into "42.0 ms", so that it lines up with "77.1 ms". */
static void add_three_digits(struct buf *out, struct span amount)
{
	size_t len = span_find_char(amount, ' ');
	bool point = span_find_char(amount, '.') != SPAN_NONE;
	bool whole = span_ends(amount, " B") || span_ends(amount, " ns");

	buf_add(out, span_head(amount, len));
	if (!whole && !point && len < 3)
		buf_char(out, '.');
	for (size_t digits = len - point; !whole && digits < 3; digits++)
		buf_char(out, '0');
	buf_add(out, span_from(amount, len));
}

void table_weight(struct buf *out, const struct profile *profile,
		  uint64_t weight)
{
	struct buf amount = { 0 };

	if (weight && units_is_measure(profile->unit)) {
		table_amount(&amount, profile, weight);
		add_three_digits(out, buf_span(&amount));
	} else {
		units_grouped(out, weight, profile->decimals);
	}
	buf_deinit(&amount);
}

void table_amount(struct buf *out, const struct profile *profile,
		  uint64_t weight)
{
	if (profile->unit)
		units_format(out, weight, profile->decimals, profile->unit);
	else
		units_grouped(out, weight, profile->decimals);
}

static void pad(struct screen *screen, size_t count)
{
	while (count--)
		writer_char(&screen->out, ' ');
}

/* Widths in columns; 0 for what is left out, and for names of any length. */
struct layout {
	size_t cells[TABLE_MAX_COLUMNS], bar, name;
};

static void fill_line(const struct table *table, struct line *line, size_t row)
{
	for (size_t i = 0; i < table->column_count; i++) {
		line->cells[i].len = 0;
		line->inks[i] = INK_PLAIN;
	}
	line->thick = line->thin = 0;
	line->branches.len = line->name.len = 0;
	line->bar_ink = line->name_ink = INK_PLAIN;
	table->fill(line, row, table->arg);
}

static void line_deinit(struct line *line)
{
	for (size_t i = 0; i < TABLE_MAX_COLUMNS; i++)
		buf_deinit(&line->cells[i]);
	buf_deinit(&line->branches);
	buf_deinit(&line->name);
}

static void measure(const struct table *table, struct line *line,
		    struct layout *layout)
{
	for (size_t i = 0; i < table->column_count; i++)
		layout->cells[i] = strlen(table->columns[i].title);
	for (size_t row = 0; row < table->row_count; row++) {
		fill_line(table, line, row);
		for (size_t i = 0; i < table->column_count; i++) {
			size_t width = name_columns(buf_span(&line->cells[i]));

			if (width > layout->cells[i])
				layout->cells[i] = width;
		}
	}
}

/* Drops the least important columns that remain. False if all are required. */
static bool drop_columns(const struct table *table, struct layout *layout)
{
	unsigned sparest = 0;

	for (size_t i = 0; i < table->column_count; i++)
		if (layout->cells[i] && table->columns[i].spare > sparest)
			sparest = table->columns[i].spare;
	for (size_t i = 0; sparest && i < table->column_count; i++)
		if (table->columns[i].spare == sparest)
			layout->cells[i] = 0;
	return sparest > 0;
}

static void fit(const struct table *table, struct layout *layout, size_t width)
{
	bool crowded = false;
	size_t used;

	for (;;) {
		used = 0;
		for (size_t i = 0; i < table->column_count; i++)
			used += layout->cells[i] ? layout->cells[i] + GAP : 0;
		if (used + NAME_ROOM <= width || !drop_columns(table, layout))
			break;
		crowded = true;
	}
	layout->name =
		width > used + MIN_NAME_ROOM ? width - used : MIN_NAME_ROOM;
	if (crowded || table->no_bar ||
	    layout->name < NAME_ROOM + MIN_BAR + GAP)
		return;
	layout->bar = MIN_BAR + (layout->name - NAME_ROOM - MIN_BAR - GAP) / 5;
	if (layout->bar > MAX_BAR)
		layout->bar = MAX_BAR;
	layout->name -= layout->bar + GAP;
}

static size_t bar_cells(double length, size_t width)
{
	return length < 1 ? (size_t)(length * (double)width + 0.5) : width;
}

static void put_repeated(struct screen *screen, enum ink ink, const char *glyph,
			 size_t count)
{
	screen->fitted.len = 0;
	while (count--)
		buf_str(&screen->fitted, glyph);
	screen_put(screen, ink, buf_span(&screen->fitted));
}

static void put_bar(struct screen *screen, const struct line *line,
		    size_t width)
{
	size_t halves = screen->unicode ? bar_cells(line->thick, 2 * width)
					: 2 * bar_cells(line->thick, width);
	size_t thick = (halves + 1) / 2, all = bar_cells(line->thin, width);

	if (all < thick)
		all = thick;
	put_repeated(screen, line->bar_ink, screen->unicode ? "━" : "#",
		     halves / 2);
	put_repeated(screen, line->bar_ink, all > thick ? "╾" : "╸",
		     halves % 2);
	put_repeated(screen, INK_DIM, screen->unicode ? "─" : "-", all - thick);
	pad(screen, width - all + GAP);
}

static const char *branch_glyphs(char level, bool unicode)
{
	switch (level) {
	case '+':
		return unicode ? "├─ " : "|- ";
	case '`':
		return unicode ? "└─ " : "`- ";
	case '|':
		return unicode ? "│  " : "|  ";
	default:
		return "   ";
	}
}

/* Leaves the branches and the name in `fitted`. Returns where the name starts.
 */
static size_t fit_name(struct screen *screen, const struct line *line,
		       size_t width)
{
	struct span branches = buf_span(&line->branches);
	bool huge = width && line->name.len > MAX_NAME;
	struct span name =
		screen_clean(screen, span_head(buf_span(&line->name),
					       huge ? MAX_NAME : SIZE_MAX));
	size_t most = (width - MIN_NAME_ROOM) / BRANCH_WIDTH, start;

	screen->fitted.len = 0;
	for (size_t i = 0; i < branches.len; i++)
		/* A row that is too deep shows its outer levels and its own. */
		if (!width || i + 1 < most || (most && i + 1 == branches.len))
			buf_str(&screen->fitted,
				branch_glyphs(branches.ptr[i],
					      screen->unicode));
	start = screen->fitted.len;
	if (width)
		(huge ? name_cut : name_shorten)(
			&screen->fitted, name,
			width - name_columns(buf_span(&screen->fitted)));
	else
		buf_add(&screen->fitted, name);
	return start;
}

static void put_name(struct screen *screen, const struct line *line,
		     size_t width)
{
	size_t start = fit_name(screen, line, width);
	struct span all = buf_span(&screen->fitted);

	screen_put(screen, INK_DIM, span_head(all, start));
	screen_put(screen, line->name_ink, span_from(all, start));
	writer_char(&screen->out, '\n');
}

static void put_line(struct screen *screen, const struct table *table,
		     const struct layout *layout, const struct line *line)
{
	for (size_t i = 0; i < table->column_count; i++) {
		struct span cell = buf_span(&line->cells[i]);

		if (!layout->cells[i])
			continue;
		pad(screen, layout->cells[i] - name_columns(cell));
		screen_put(screen, line->inks[i], cell);
		pad(screen, GAP);
	}
	if (layout->bar)
		put_bar(screen, line, layout->bar);
	put_name(screen, line, layout->name);
}

static void add_markdown_row(struct buf *out, struct screen *screen,
			     const struct table *table, const struct line *line)
{
	for (size_t i = 0; i < table->column_count; i++) {
		buf_str(out, "| ");
		(table->pictures >> i & 1 ? markdown_code : markdown_words)(
			out, buf_span(&line->cells[i]), true);
		buf_char(out, ' ');
	}
	buf_str(out, "| ");
	fit_name(screen, line, screen->width);
	markdown_code(out, buf_span(&screen->fitted), true);
	buf_str(out, " |\n");
}

static void write_markdown(struct screen *screen, const struct table *table)
{
	struct line line = { 0 };
	struct buf text = { 0 };

	for (size_t i = 0; i < table->column_count; i++)
		buf_printf(&text, "| %s ", table->columns[i].title);
	buf_printf(&text, "| %s |\n", table->name_title);
	for (size_t i = 0; i < table->column_count; i++)
		buf_str(&text, "|--:");
	buf_str(&text, "|:--|\n");
	for (size_t row = 0; row < table->row_count; row++) {
		fill_line(table, &line, row);
		add_markdown_row(&text, screen, table, &line);
		writer_add(&screen->out, buf_span(&text));
		text.len = 0;
	}
	buf_char(&text, '\n');
	writer_add(&screen->out, buf_span(&text));
	buf_deinit(&text);
	line_deinit(&line);
}

static void write_text(struct screen *screen, const struct table *table)
{
	struct layout layout = { 0 };
	struct line line = { 0 }, titles = { .name_ink = INK_DIM };

	measure(table, &line, &layout);
	if (screen->width)
		fit(table, &layout, screen->width);
	for (size_t i = 0; i < table->column_count; i++) {
		buf_str(&titles.cells[i], table->columns[i].title);
		titles.inks[i] = INK_DIM;
	}
	buf_str(&titles.name, table->name_title);
	put_line(screen, table, &layout, &titles);
	for (size_t row = 0; row < table->row_count; row++) {
		fill_line(table, &line, row);
		put_line(screen, table, &layout, &line);
	}
	line_deinit(&titles);
	line_deinit(&line);
}

void table_write(struct screen *screen, const struct table *table)
{
	(screen->markdown ? write_markdown : write_text)(screen, table);
}
