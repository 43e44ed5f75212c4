/* The functions that changed most, as text, Markdown, tab-separated values or
 * JSON. */
#include "changes.h"

#include "lib/base/units.h"
#include "lib/codec/quote.h"

#include <math.h>

enum {
	CELL_BEFORE,
	CELL_AFTER,
	CELL_CHANGE,
	CELL_PERCENT,
	CELL_NOISE,
	CELL_MARK,
};

struct report {
	const struct changes *changes;
	const struct table_options *options;
	struct screen screen;
	struct ids frames; /* the rows, and then those left out */
	size_t row_count;
	uint64_t full_bar;
};

static struct change change_of(const struct report *report, uint32_t frame)
{
	return changes_get(report->changes, frame, report->options->by_total);
}

static int larger_first(uint32_t a, uint32_t b, void *arg)
{
	const struct report *report = arg;
	struct change x = change_of(report, a), y = change_of(report, b);

	if (change_is_real(x) != change_is_real(y))
		return change_is_real(x) ? -1 : 1;
	if (x.size != y.size)
		return x.size > y.size ? -1 : 1;
	return span_compare(profile_name(report->changes->pair, a),
			    profile_name(report->changes->pair, b));
}

static uint64_t row_key(uint32_t frame, unsigned level, void *arg)
{
	const struct report *report = arg;

	if (level == 0)
		return !change_is_real(change_of(report, frame));
	if (level == 1)
		return ~change_of(report, frame).size;
	return ids_text_key(profile_name(report->changes->pair, frame),
			    level - 2);
}

static void choose_rows(struct report *report)
{
	const struct ids *all = &report->changes->frames;

	for (size_t i = 0; i < all->len; i++) {
		struct change change = change_of(report, all->at[i]);

		if (change.size)
			ids_push(&report->frames, all->at[i]);
		if (change.size > report->full_bar)
			report->full_bar = change.size;
	}
	ids_sort_keyed(report->frames.at, report->frames.len, row_key,
		       larger_first, report);
	report->row_count = table_limit(report->options, report->frames.len);
}

static const char *sign_of(struct change change)
{
	return !change.size ? "" : change.after > change.before ? "+" : "-";
}

static void add_percent(struct buf *out, struct change change)
{
	if (!change.before || !change.after) {
		buf_str(out, change.after ? "new" : "gone");
	} else {
		buf_str(out, sign_of(change));
		units_percent(out, change.size, change.before);
	}
}

static void fill_row(struct line *line, size_t row, void *arg)
{
	const struct report *report = arg;
	const struct profile *pair = report->changes->pair;
	struct change change = change_of(report, report->frames.at[row]);
	enum ink ink = change.after > change.before ? INK_HOT : INK_COOL;

	changes_add_weight(&line->cells[CELL_BEFORE], report->changes,
			   change.before, false);
	changes_add_weight(&line->cells[CELL_AFTER], report->changes,
			   change.after, false);
	buf_str(&line->cells[CELL_CHANGE], sign_of(change));
	changes_add_weight(&line->cells[CELL_CHANGE], report->changes,
			   change.size, false);
	add_percent(&line->cells[CELL_PERCENT], change);
	if (changes_know_noise(report->changes))
		changes_add_weight(&line->cells[CELL_NOISE], report->changes,
				   change.noise, false);
	else
		buf_char(&line->cells[CELL_NOISE], '?');
	buf_add(&line->name, profile_name(pair, report->frames.at[row]));
	line->thin = (double)change.size / (double)report->full_bar;
	if (change_is_real(change)) {
		line->thick = line->thin;
		line->inks[CELL_CHANGE] = line->inks[CELL_PERCENT] = ink;
		line->inks[CELL_NOISE] = INK_DIM;
		line->bar_ink = ink;
		line->name_ink = INK_BOLD;
	} else {
		buf_char(&line->cells[CELL_MARK], '~');
		for (size_t i = 0; i <= CELL_MARK; i++)
			line->inks[i] = INK_DIM;
	}
}

static void add_heading(struct buf *out, const struct report *report)
{
	const struct changes *changes = report->changes;
	struct change all = changes_overall(changes);

	buf_str(out, report->options->by_total ? "Changes in total weight"
					       : "Changes in self weight");
	if (changes->normalized) {
		buf_str(out, ", with BEFORE scaled to ");
		changes_add_weight(out, changes, all.after, true);
		return;
	}
	buf_str(out, "; overall ");
	changes_add_range(out, changes, all);
	buf_str(out, " (");
	add_percent(out, all);
	buf_str(out, all.size && !change_is_real(all) ? " ~)" : ")");
}

static void add_legend(struct buf *out, const struct comparison *c)
{
	const struct noise *noise = &c->noise;
	const enum evidence *evidence = noise->evidence;

	if (runs_repeat(&c->runs)) {
		buf_str(out, "Weights are the means of ");
		buf_u64(out, c->runs.count[BEFORE]);
		buf_str(out, " and ");
		buf_u64(out, c->runs.count[AFTER]);
		buf_str(out, " runs; ~ is within the noise between them");
		return;
	}
	if (!noise_is_known(noise)) {
		buf_str(out, "Note: " NOISE_UNKNOWN);
		return;
	}
	buf_str(out, "~ is within the sampling noise of ");
	for (int side = 0; side < SIDES; side++) {
		double samples = round(noise->samples[side]);

		units_grouped(out,
			      samples < 0x1p64 ? (uint64_t)samples : UINT64_MAX,
			      0);
		buf_str(out, side == BEFORE ? " and " : " samples");
	}
	if (evidence[BEFORE] == EVIDENCE_FACTOR ||
	    evidence[AFTER] == EVIDENCE_FACTOR)
		buf_str(out, ", to judge by the weights' common factor");
	else if (evidence[BEFORE] == EVIDENCE_ASSUMED ||
		 evidence[AFTER] == EVIDENCE_ASSUMED)
		buf_str(out, ", if the counts are samples");
}

static size_t count_real(const struct changes *changes, bool total)
{
	size_t count = 0;

	for (size_t i = 0; i < changes->frames.len; i++)
		count += change_is_real(
			changes_get(changes, changes->frames.at[i], total));
	return count;
}

static void add_summary(struct buf *out, const struct report *report)
{
	bool by_total = report->options->by_total;
	size_t real = count_real(report->changes, by_total);

	if (!real)
		buf_str(out, "No function");
	else
		units_grouped(out, real, 0);
	buf_str(out, !real	 ? " changed"
		     : real == 1 ? " function changed"
				 : " functions changed");
	if (report->frames.len && changes_know_noise(report->changes))
		buf_str(out, " by more than noise");
	if (!real && !by_total && count_real(report->changes, true))
		buf_str(out, " by itself, but see --sort total");
	if (real > report->row_count)
		buf_str(out, "; --limit 0 shows all");
}

static void say(struct report *report, enum ink ink, struct buf *words)
{
	screen_say(&report->screen, ink, buf_span(words));
	words->len = 0;
}

/* A pull request shows no exit status, and no standard error. */
static void add_verdict(struct buf *out, const struct changes *changes)
{
	if (changes->culprits.len) {
		buf_str(out, "Failed: ");
		changes_add_culprit(out, changes, changes->culprits.at[0]);
	} else {
		buf_str(out,
			changes->excused
				? "Passed: what grew past the limit lies "
				  "within noise"
				: "Passed: no function grew past the limit");
	}
}

static void print_notes(struct report *report, struct buf *words)
{
	const struct comparison *c = report->changes->of;
	const struct buf *notes[MAX_NOTES];
	size_t count = comparison_notes(c, notes);

	if (report->row_count)
		add_legend(words, c);
	say(report, INK_DIM, words);
	if (!runs_repeat(&c->runs))
		screen_say(&report->screen, INK_DIM, SPAN("With " ONE_RUN));
	for (size_t i = 0; i < count; i++) {
		buf_str(words, "Note: ");
		buf_add(words, buf_span(notes[i]));
		say(report, INK_WARM, words);
	}
}

static void print_text(struct report *report)
{
	static const struct column columns[] = {
		[CELL_BEFORE] = { "BEFORE", 2 }, [CELL_AFTER] = { "AFTER", 2 },
		[CELL_CHANGE] = { "CHANGE", 0 }, [CELL_PERCENT] = { "%", 1 },
		[CELL_NOISE] = { "NOISE", 3 },	 [CELL_MARK] = { "", 0 },
	};
	struct buf words = { 0 };

	if (report->screen.markdown && report->changes->judged)
		add_verdict(&words, report->changes);
	say(report, INK_BOLD, &words);
	add_heading(&words, report);
	say(report, INK_BOLD, &words);
	screen_say(&report->screen, INK_DIM,
		   buf_span(&report->changes->of->basis.how));
	if (report->row_count)
		table_write(&report->screen,
			    &(struct table){
				    .columns = columns,
				    .column_count = COUNT_OF(columns),
				    .row_count = report->row_count,
				    .name_title = "FUNCTION",
				    .fill = fill_row,
				    .arg = report,
			    });
	add_summary(&words, report);
	say(report, INK_PLAIN, &words);
	print_notes(report, &words);
	buf_deinit(&words);
}

/* Writes the five fields before the name, each after its label. */
static void print_fields(struct report *report, struct change change,
			 const char *const labels[5], bool json)
{
	struct screen *screen = &report->screen;
	const struct profile *pair = report->changes->pair;
	bool known = changes_know_noise(report->changes);
	const char *unknown = json ? "null" : "";

	writer_str(&screen->out, labels[0]);
	screen_plain(screen, pair, change.before);
	writer_str(&screen->out, labels[1]);
	screen_plain(screen, pair, change.after);
	writer_str(&screen->out, labels[2]);
	writer_str(&screen->out, change.after < change.before ? "-" : "");
	screen_plain(screen, pair, change.size);
	writer_str(&screen->out, labels[3]);
	if (known)
		screen_plain(screen, pair, change.noise);
	else
		writer_str(&screen->out, unknown);
	writer_str(&screen->out, labels[4]);
	writer_str(&screen->out, !known			  ? unknown
				 : change_is_real(change) ? "true"
							  : "false");
}

static void print_tsv(struct report *report)
{
	static const char *const labels[] = { "", "\t", "\t", "\t", "\t" };
	struct writer *out = &report->screen.out;

	writer_str(out, "before\tafter\tchange\tnoise\tsignificant\tname\n");
	for (size_t i = 0; i < report->row_count; i++) {
		uint32_t frame = report->frames.at[i];

		print_fields(report, change_of(report, frame), labels, false);
		writer_char(out, '\t');
		quote_tsv(out, profile_name(report->changes->pair, frame));
		writer_char(out, '\n');
	}
}

static void print_json(struct report *report)
{
	static const char *const labels[] = {
		"{\"before\": ", ", \"after\": ",	", \"change\": ",
		", \"noise\": ", ", \"significant\": ",
	};
	const struct comparison *c = report->changes->of;
	struct writer *out = &report->screen.out;

	writer_char(out, '{');
	screen_json_unit(&report->screen, report->changes->pair);
	writer_str(out, c->basis.per_second ? ", \"per\": \"second\""
					    : ", \"per\": \"run\"");
	writer_str(out, ", \"runs\": [");
	writer_u64(out, c->runs.count[BEFORE]);
	writer_str(out, ", ");
	writer_u64(out, c->runs.count[AFTER]);
	writer_str(out, "], \"overall\": ");
	print_fields(report, changes_overall(report->changes), labels, true);
	writer_str(out, "}, \"functions\": [");
	for (size_t i = 0; i < report->row_count; i++) {
		uint32_t frame = report->frames.at[i];

		writer_str(out, i ? ",\n  " : "\n  ");
		print_fields(report, change_of(report, frame), labels, true);
		writer_str(out, ", \"name\": ");
		quote_json(out, profile_name(report->changes->pair, frame));
		writer_char(out, '}');
	}
	writer_str(out, "\n]}\n");
}

int changes_report(const struct changes *changes,
		   const struct table_options *options)
{
	struct report report = { .changes = changes, .options = options };

	choose_rows(&report);
	screen_init(&report.screen, options);
	if (table_is_prose(options))
		print_text(&report);
	else if (options->format == TABLE_TSV)
		print_tsv(&report);
	else
		print_json(&report);
	ids_deinit(&report.frames);
	return screen_close(&report.screen);
}
