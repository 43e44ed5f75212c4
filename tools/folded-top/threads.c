#include "threads.h"

#include "lib/base/units.h"
#include "lib/codec/quote.h"
#include "lib/profile/code.h"
#include "lib/profile/times.h"

/* The equal parts of the profile's span, one for each character of a bar. */
#define SLICES 24
#define NANO_DECIMALS 9

enum {
	SHARE,
	WEIGHT,
	TID,
	ACTIVITY
};

struct thread_row {
	struct sampled_thread thread;
	uint64_t weight, first, last;
	uint64_t running[SLICES]; /* its weight in each, waits aside */
};

struct listing {
	const struct profile *profile;
	struct thread_row *rows;
	size_t count, shown;
	uint64_t first, last; /* of all samples */
	uint64_t timed, busiest_slice;
	bool unicode;
};

static int by_weight(const void *left, const void *right)
{
	const struct thread_row *a = left, *b = right;

	if (a->weight != b->weight)
		return a->weight > b->weight ? -1 : 1;
	if (a->thread.tid != b->thread.tid)
		return a->thread.tid < b->thread.tid ? -1 : 1;
	if (a->thread.pid != b->thread.pid)
		return a->thread.pid < b->thread.pid ? -1 : 1;
	return strcmp(a->thread.name, b->thread.name);
}

static void add_sample(struct listing *l, struct sample sample, bool waits)
{
	struct thread_row *row = &l->rows[sample.thread];
	uint64_t *slice = &row->running[(sample.time - l->first) /
					((l->last - l->first) / SLICES + 1)];

	if (!row->weight)
		row->first = sample.time;
	row->last = sample.time;
	row->weight += sample.weight;
	l->timed += sample.weight;
	*slice += waits ? 0 : sample.weight;
	if (*slice > l->busiest_slice)
		l->busiest_slice = *slice;
}

/* The samples are in order of time. */
static void list_threads(struct listing *l)
{
	const struct profile *profile = l->profile;
	const struct tree *tree = &profile->tree;
	bool *waits = mem_alloc(profile->frame_count, sizeof *waits);

	for (uint32_t i = 0; i < profile->frame_count; i++)
		waits[i] = code_is_waiting(profile, i);
	l->rows = mem_alloc(profile->thread_count, sizeof *l->rows);
	l->first = tree->samples[0].time;
	l->last = tree->samples[tree->sample_count - 1].time;
	for (size_t i = 0; i < tree->sample_count; i++)
		add_sample(l, tree->samples[i],
			   waits[tree->nodes[tree->samples[i].node].frame]);
	for (uint32_t i = 0; i < profile->thread_count; i++) {
		l->rows[i].thread = profile->threads[i];
		if (l->rows[i].weight)
			l->rows[l->count++] = l->rows[i];
	}
	qsort(l->rows, l->count, sizeof *l->rows, by_weight);
	free(waits);
}

/* All bars have one scale, and any weight at all shows. */
static void add_bar(struct buf *out, const struct listing *l,
		    const struct thread_row *row)
{
	static const char *const blocks[] = { "▁", "▂", "▃", "▄",
					      "▅", "▆", "▇", "█" };
	static const char letters[] = ".:-=+*%#";

	buf_char(out, '|');
	for (size_t i = 0; i < SLICES; i++) {
		size_t level;

		if (!row->running[i]) {
			buf_char(out, ' ');
			continue;
		}
		level = (size_t)((double)(row->running[i] - 1) /
				 (double)l->busiest_slice * 7.999);
		if (row->running[i] == l->busiest_slice)
			level = COUNT_OF(blocks) - 1;
		if (l->unicode)
			buf_str(out, blocks[level]);
		else
			buf_char(out, letters[level]);
	}
	buf_char(out, '|');
}

static void fill_row(struct line *line, size_t index, void *arg)
{
	const struct listing *l = arg;
	const struct thread_row *row = &l->rows[index];

	units_percent(&line->cells[SHARE], row->weight, l->profile->tree.total);
	line->inks[SHARE] = INK_BOLD;
	table_weight(&line->cells[WEIGHT], l->profile, row->weight);
	if (row->thread.tid != THREAD_NO_ID)
		buf_u64(&line->cells[TID], (uint64_t)row->thread.tid);
	add_bar(&line->cells[ACTIVITY], l, row);
	line->inks[ACTIVITY] = INK_WARM;
	buf_str(&line->name,
		*row->thread.name ? row->thread.name : "[unnamed]");
}

static void print_text(struct screen *screen, struct listing *l)
{
	static const struct column columns[] = {
		[SHARE] = { "SHARE", 0 },
		[WEIGHT] = { "WEIGHT", 3 },
		[TID] = { "TID", 1 },
		[ACTIVITY] = { "ACTIVITY", 2 },
	};
	struct buf words = { 0 };

	buf_str(&words, "Threads: ");
	table_amount(&words, l->profile, l->profile->tree.total);
	buf_str(&words, " in all, from ");
	units_plain(&words, l->first / 1000000, 3);
	buf_str(&words, " s to ");
	units_plain(&words, (l->last + 999999) / 1000000, 3);
	buf_str(&words, " s");
	screen_say(screen, INK_BOLD, buf_span(&words));
	l->unicode = screen->unicode;
	table_write(screen, &(struct table){ .columns = columns,
					     .column_count = COUNT_OF(columns),
					     .row_count = l->shown,
					     .name_title = "THREAD",
					     .no_bar = true,
					     .pictures = 1u << ACTIVITY,
					     .fill = fill_row,
					     .arg = l });
	words.len = 0;
	if (l->shown < l->count) {
		units_grouped(&words, l->count - l->shown, 0);
		buf_str(&words, " more; -n 0 shows all");
		screen_say(screen, INK_DIM, buf_span(&words));
	}
	words.len = 0;
	if (l->timed < l->profile->tree.total) {
		units_percent(&words, l->profile->tree.total - l->timed,
			      l->profile->tree.total);
		buf_str(&words, " is of no known thread");
		screen_say(screen, INK_DIM, buf_span(&words));
	}
	buf_deinit(&words);
}

static void write_id(struct writer *out, const char *before, int64_t id,
		     const char *unknown)
{
	writer_str(out, before);
	if (id == THREAD_NO_ID)
		writer_str(out, unknown);
	else
		writer_u64(out, (uint64_t)id);
}

static void write_seconds(struct writer *out, const char *before, uint64_t time)
{
	struct buf text = { 0 };

	buf_str(&text, before);
	units_plain(&text, time, NANO_DECIMALS);
	writer_add(out, buf_span(&text));
	buf_deinit(&text);
}

static void print_tsv(struct screen *screen, const struct listing *l)
{
	struct writer *out = &screen->out;

	writer_str(out, "total\tpid\ttid\tfirst\tlast\tname\n");
	for (const struct thread_row *row = l->rows; row < l->rows + l->shown;
	     row++) {
		screen_plain(screen, l->profile, row->weight);
		write_id(out, "\t", row->thread.pid, "");
		write_id(out, "\t", row->thread.tid, "");
		write_seconds(out, "\t", row->first);
		write_seconds(out, "\t", row->last);
		writer_char(out, '\t');
		quote_tsv(out, span_of(row->thread.name));
		writer_char(out, '\n');
	}
}

static void print_json(struct screen *screen, const struct listing *l)
{
	struct writer *out = &screen->out;

	writer_char(out, '{');
	screen_json_unit(screen, l->profile);
	writer_str(out, ", \"total\": ");
	screen_plain(screen, l->profile, l->profile->tree.total);
	writer_str(out, ", \"threads\": [");
	for (const struct thread_row *row = l->rows; row < l->rows + l->shown;
	     row++) {
		writer_str(out, row > l->rows ? ",\n  " : "\n  ");
		writer_str(out, "{\"total\": ");
		screen_plain(screen, l->profile, row->weight);
		write_id(out, ", \"pid\": ", row->thread.pid, "null");
		write_id(out, ", \"tid\": ", row->thread.tid, "null");
		write_seconds(out, ", \"first\": ", row->first);
		write_seconds(out, ", \"last\": ", row->last);
		for (size_t i = 0; i < SLICES; i++) {
			writer_str(out, i ? ", " : ", \"activity\": [");
			screen_plain(screen, l->profile, row->running[i]);
		}
		writer_str(out, "], \"name\": ");
		quote_json(out, span_of(row->thread.name));
		writer_char(out, '}');
	}
	writer_str(out, "\n]}\n");
}

int threads_print(const struct profile *profile,
		  const struct table_options *options)
{
	struct listing l = { .profile = profile };
	struct screen screen;

	list_threads(&l);
	l.shown = table_limit(options, l.count);
	screen_init(&screen, options);
	if (options->format == TABLE_TSV)
		print_tsv(&screen, &l);
	else if (options->format == TABLE_JSON)
		print_json(&screen, &l);
	else
		print_text(&screen, &l);
	free(l.rows);
	return screen_close(&screen);
}
