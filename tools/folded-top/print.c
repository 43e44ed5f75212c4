/* A view as text, Markdown, tab-separated values or JSON. */
#include "view.h"

#include "lib/base/units.h"
#include "lib/cli/share.h"
#include "lib/codec/quote.h"
#include "lib/names/names.h"

enum {
	SELF_SHARE,
	SELF,
	TOTAL_SHARE,
	TOTAL,
};

struct text {
	const struct view *view;
	uint64_t full_bar;
};

static void fill_weight(struct line *line, size_t share, size_t amount,
			const struct view *view, uint64_t weight, bool leads)
{
	units_percent(&line->cells[share], weight, view->whole);
	table_weight(&line->cells[amount], view->profile, weight);
	line->inks[share] = !weight ? INK_DIM : leads ? INK_BOLD : INK_PLAIN;
	line->inks[amount] = weight ? INK_PLAIN : INK_DIM;
}

static void fill_row(struct line *line, size_t index, void *arg)
{
	const struct text *text = arg;
	const struct view *view = text->view;
	const struct row *row = &view->rows[index];
	struct span name = profile_name(view->profile, row->frame);
	bool by_total = view->options->by_total;

	buf_add(&line->branches, span_head(span_from(buf_span(&view->branches),
						     row->branches_at),
					   row->branches_len));
	if (row->elided) {
		buf_str(&line->name, "... ");
		units_grouped(&line->name, row->elided, 0);
		buf_str(&line->name, " frames");
		line->name_ink = INK_DIM;
		return;
	}
	fill_weight(line, SELF_SHARE, SELF, view, row->sum.self, !by_total);
	fill_weight(line, TOTAL_SHARE, TOTAL, view, row->sum.total, by_total);
	line->thick = (double)row->sum.self / (double)text->full_bar;
	line->thin = (double)row->sum.total / (double)text->full_bar;
	line->bar_ink =
		share_compare(row->sum.self, view->whole, SHARE_WHOLE / 10) >= 0
			? INK_HOT
			: INK_WARM;
	buf_add(&line->name, name);
	if (name_mark(name) == 'k')
		line->name_ink = INK_COOL;
}

static void describe_matches(struct buf *out, const struct view *view)
{
	buf_str(out, view->relation == CALLERS ? "Callers of " : "Callees of ");
	if (view->match_count == 1) {
		struct span name =
			profile_name(view->profile, view->first_match);

		buf_printf(out, "%.*s", SPAN_ARG(name));
	} else {
		units_grouped(out, view->match_count, 0);
		buf_printf(out, " functions matching '%s'", view->pattern);
	}
	buf_str(out, ": self ");
	units_percent(out, view->matched.self, view->whole);
	buf_str(out, ", total ");
	units_percent(out, view->matched.total, view->whole);
	buf_str(out, " of ");
	table_amount(out, view->profile, view->whole);
}

static void describe(struct buf *out, const struct view *view)
{
	if (view->relation == ALL_FUNCTIONS) {
		buf_str(out,
			view->tree ? "Hot paths: " : "Hottest functions: ");
		table_amount(out, view->profile, view->whole);
		buf_str(out, " in all");
	} else {
		describe_matches(out, view);
	}
	if (view->profile->tree.before)
		buf_str(out, ", after the change");
	if (view->occurrences)
		buf_str(out, ", counting every occurrence");
}

static void print_text(struct screen *screen, const struct view *view)
{
	static const struct column columns[] = {
		[SELF_SHARE] = { "SELF%", 0 },
		[SELF] = { "SELF", 1 },
		[TOTAL_SHARE] = { "TOTAL%", 0 },
		[TOTAL] = { "TOTAL", 2 },
	};
	static const char *const titles[] = { "FUNCTION", "CALLER", "CALLEE" };
	struct text text = { view, 1 };
	struct buf words = { 0 };

	for (size_t i = 0; i < view->row_count; i++)
		if (view->rows[i].sum.total > text.full_bar)
			text.full_bar = view->rows[i].sum.total;
	describe(&words, view);
	screen_say(screen, INK_BOLD, buf_span(&words));
	words.len = 0;
	if (view->row_count)
		table_write(screen,
			    &(struct table){
				    .columns = columns,
				    .column_count = COUNT_OF(columns),
				    .row_count = view->row_count,
				    .name_title = titles[view->relation],
				    .fill = fill_row,
				    .arg = &text,
			    });
	else
		buf_str(&words, "There are none.");
	if (view->left_out) {
		units_grouped(&words, view->left_out, 0);
		buf_str(&words, " more; -n 0 shows all");
	}
	screen_say(screen, INK_DIM, buf_span(&words));
	buf_deinit(&words);
}

static void print_tsv(struct screen *screen, const struct view *view)
{
	struct writer *out = &screen->out;

	writer_str(out, view->tree ? "self\ttotal\tname\tdepth\n"
				   : "self\ttotal\tname\n");
	for (size_t i = 0; i < view->row_count; i++) {
		const struct row *row = &view->rows[i];

		screen_plain(screen, view->profile, row->sum.self);
		writer_char(out, '\t');
		screen_plain(screen, view->profile, row->sum.total);
		writer_char(out, '\t');
		quote_tsv(out, profile_name(view->profile, row->frame));
		if (view->tree) {
			writer_char(out, '\t');
			writer_u64(out, row->depth);
		}
		writer_char(out, '\n');
	}
}

static void print_json_sum(struct screen *screen, const struct view *view,
			   struct sum sum)
{
	writer_str(&screen->out, "{\"self\": ");
	screen_plain(screen, view->profile, sum.self);
	writer_str(&screen->out, ", \"total\": ");
	screen_plain(screen, view->profile, sum.total);
}

static void print_json(struct screen *screen, const struct view *view)
{
	struct writer *out = &screen->out;

	writer_char(out, '{');
	screen_json_unit(screen, view->profile);
	writer_str(out, ", \"total\": ");
	screen_plain(screen, view->profile, view->whole);
	if (view->relation != ALL_FUNCTIONS) {
		writer_str(out, ", \"matched\": ");
		print_json_sum(screen, view, view->matched);
		writer_char(out, '}');
	}
	writer_str(out, ", \"functions\": [");
	for (size_t i = 0; i < view->row_count; i++) {
		const struct row *row = &view->rows[i];

		writer_str(out, i ? ",\n  " : "\n  ");
		print_json_sum(screen, view, row->sum);
		writer_str(out, ", \"name\": ");
		quote_json(out, profile_name(view->profile, row->frame));
		if (view->tree) {
			writer_str(out, ", \"depth\": ");
			writer_u64(out, row->depth);
		}
		writer_char(out, '}');
	}
	writer_str(out, "\n]}\n");
}

int view_print(const struct view *view)
{
	struct screen screen;

	screen_init(&screen, view->options);
	if (table_is_prose(view->options))
		print_text(&screen, view);
	else if (view->options->format == TABLE_TSV)
		print_tsv(&screen, view);
	else
		print_json(&screen, view);
	return screen_close(&screen);
}
