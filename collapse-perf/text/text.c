/*
 * Reads perf script text. Threads take turns to read a piece that ends between
 * two samples, and parse it at the same time into profiles that are added up at
 * the end. So a pipe is as good as a file, and pieces do not depend on threads.
 */
#include "parser.h"

#include "lib/os/os.h"
#include "lib/profile/times.h"

#include <inttypes.h>

#define PIECE_SIZE ((size_t)1 << 18)
#define LAYOUT_SIZE ((size_t)1 << 16)
#define MAX_LAYOUT_SIZE ((size_t)1 << 24)
/* Reading is serial, and more threads than this would only wait for it. */
#define DEFAULT_MAX_THREADS 8
#define MAX_THREADS 64

struct worker {
	struct text_parser parser;
	struct profile
		profile; /* the first worker has the collapser's instead */
	struct text_locator locator;
	struct buf text;
};

struct feed {
	struct text_job job;
	struct worker *workers;
	struct os_mutex *lock;
	/* Under the lock. */
	struct reader *in;
	struct text_prefix prefix;
	struct buf carried; /* read, but part of the next piece */
	uint64_t *lines;    /* in each piece */
	size_t pieces, lines_cap;
	size_t timed; /* samples that the workers keep */
	bool ended;
};

/* The line that ends just before `end`, with its line end. */
static struct span line_before(struct span text, size_t end)
{
	size_t last = span_find_last(span_head(text, end ? end - 1 : 0), '\n');

	return span_from(span_head(text, end),
			 last == SPAN_NONE ? 0 : last + 1);
}

/* The last place in whole lines at which a piece may start, or 0. */
static size_t find_cut(const struct text_layout *layout, struct span lines)
{
	struct span line = line_before(lines, lines.len);

	while (line.ptr > lines.ptr) {
		size_t at = (size_t)(line.ptr - lines.ptr);
		struct span previous = line_before(lines, at);

		if (text_parser_can_start(layout, previous, line))
			return at;
		line = previous;
	}
	return 0;
}

static void add_stripped(struct buf *text, struct span line,
			 struct text_prefix prefix)
{
	buf_add(text, text_strip_prefix(line, prefix));
	buf_char(text, '\n');
}

/* Returns how many bytes it added, which is fewer only at the end. */
static size_t read_stripped(struct feed *feed, struct buf *text, size_t want)
{
	size_t start = text->len;
	struct span line;

	while (text->len - start < want && reader_next(feed->in, &line))
		add_stripped(text, line, feed->prefix);
	return text->len - start;
}

static void read_more(struct feed *feed, struct buf *text)
{
	size_t want = text->len > PIECE_SIZE ? text->len / 2 : PIECE_SIZE;
	size_t got;

	if (feed->prefix.words) {
		got = read_stripped(feed, text, want);
	} else {
		got = reader_read(feed->in, buf_reserve(text, want), want);
		text->len += got;
	}
	feed->ended = got < want;
}

/*
 * Leaves the next piece in the worker's text. If samples end too seldom for
 * that, it parses the start of the piece on the way. Needs the lock.
 */
static void take_piece(struct feed *feed, struct worker *w)
{
	struct buf *text = &w->text;
	size_t cut = 0;

	text->len = 0;
	buf_add(text, buf_span(&feed->carried));
	feed->carried.len = 0;
	for (read_more(feed, text); !feed->ended; read_more(feed, text)) {
		size_t last = span_find_last(buf_span(text), '\n');
		struct span lines = { text->ptr,
				      last == SPAN_NONE ? 0 : last + 1 };

		cut = find_cut(&feed->job.layout, lines);
		if (cut)
			break;
		text_parser_feed(&w->parser, lines);
		text->len -= lines.len;
		memmove(text->ptr, text->ptr + lines.len, text->len);
		if (text->len > READER_MAX_LINE + 2) {
			w->parser.line++;
			text_parser_fail(&w->parser, TEXT_LONG_LINE);
		}
		if (w->parser.failure.problem)
			return;
	}
	if (cut) {
		buf_add(&feed->carried, span_from(buf_span(text), cut));
		text->len = cut;
	}
}

/*
 * False when no piece was left. Past TIMES_LIMIT a time line gets coarser, and
 * how must not depend on the threads: well before, only one `alone` goes on.
 */
static bool parse_piece(struct feed *feed, struct worker *w, bool alone)
{
	struct text_parser *p = &w->parser;
	size_t timed = p->profile->tree.sample_count;
	bool any, last;

	os_mutex_lock(feed->lock);
	any = !feed->ended && (alone || feed->timed < TIMES_LIMIT / 2);
	if (any) {
		p->piece = feed->pieces++;
		p->line = 0;
		feed->lines = mem_grow(feed->lines, &feed->lines_cap,
				       feed->pieces, sizeof *feed->lines);
		take_piece(feed, w);
	}
	last = feed->ended;
	os_mutex_unlock(feed->lock);
	if (!any)
		return false;
	text_parser_feed(p, buf_span(&w->text));
	text_parser_flush(p, last);
	os_mutex_lock(feed->lock);
	feed->lines[p->piece] = p->line;
	feed->timed += p->profile->tree.sample_count - timed;
	feed->ended |= p->failure.problem != NULL;
	os_mutex_unlock(feed->lock);
	return true;
}

static void work(unsigned index, void *arg)
{
	struct feed *feed = arg;

	while (parse_piece(feed, &feed->workers[index], false))
		;
}

static unsigned thread_count(const struct collapse *c,
			     const struct perf_options *options)
{
	uint64_t count = options->threads ? options->threads : os_cpu_count();
	unsigned most = options->threads ? MAX_THREADS : DEFAULT_MAX_THREADS;

	/* With --time-order, the order of the input is the result. */
	if (c->profile.ordered)
		return 1;
	return count < most ? (unsigned)count : most;
}

static struct text_layout guess_layout(struct reader *in,
				       struct text_prefix *prefix)
{
	struct buf stripped = { 0 };
	struct text_layout layout;
	struct span head, line;
	size_t size = LAYOUT_SIZE;

	/* Comments and mappings may fill a long way before the first sample. */
	do {
		head = span_head(reader_peek(in, size), size);
		layout = text_guess_layout(head);
		size *= 4;
	} while (head.len == size / 4 && size <= MAX_LAYOUT_SIZE &&
		 !layout.evident);
	*prefix = text_guess_prefix(head);
	while (prefix->words && span_take_until(&head, '\n', &line))
		add_stripped(&stripped, line, *prefix);
	if (prefix->words)
		layout = text_guess_layout(buf_span(&stripped));
	buf_deinit(&stripped);
	return layout;
}

static uint64_t line_of(const struct feed *feed, const struct text_note *note)
{
	uint64_t line = note->line;

	for (size_t i = 0; i < note->piece; i++)
		line += feed->lines[i];
	return line;
}

/* Whether the last stack stops at a function that others show to have callers.
 */
static bool ends_early(const struct collapse *c, struct span open_end)
{
	const struct node *nodes = c->profile.tree.nodes;
	bool called = false;
	uint32_t name, roots = 0;

	if (!open_end.len || !strtab_find(&c->profile.names, open_end, &name))
		return false;
	for (uint32_t i = 1; i < c->profile.tree.node_count; i++) {
		uint32_t above = nodes[i].parent;

		if (c->profile.frames[nodes[i].frame].name != name)
			continue;
		if (c->threads)
			above = above == PROFILE_ROOT ? above
						      : nodes[above].parent;
		called |= above != PROFILE_ROOT;
		roots += above == PROFILE_ROOT;
	}
	return called && roots;
}

static void report_gaps(struct collapse *c, const struct text_job *job,
			const struct text_parser *p, uint64_t lost)
{
	const uint64_t millisecond = 1000000;

	if (p->cut_short || ends_early(c, p->open_end))
		reader_warn(c->in,
			    "is cut short, so its last stack lacks callers");
	if (p->last_time && job->layout.last_time > p->last_time &&
	    job->layout.last_time - p->last_time > millisecond)
		reader_caution(c->in, "cut",
			       "ends %" PRIu64
			       " ms before the last sample that its header "
			       "names; it was cut short, or filtered",
			       (job->layout.last_time - p->last_time) /
				       millisecond);
	if (lost)
		reader_caution(c->in, "lost",
			       "perf lost %" PRIu64 " records while recording",
			       lost);
	if (p->unfinished)
		reader_warn(c->in,
			    "the user frames of %" PRIu64
			    " sample%s were deferred and never printed",
			    p->unfinished, p->unfinished == 1 ? "" : "s");
}

static bool report(struct collapse *c, const struct feed *feed,
		   const struct text_parser *p, uint64_t lost)
{
	const struct text_job *job = &feed->job;
	struct reader *in = feed->in;

	for (size_t i = 0; i < READER_SKIPS_SHOWN && i < p->skipped; i++) {
		in->line = line_of(feed, &p->notes[i]);
		reader_skip(in, "%s", p->notes[i].problem);
	}
	in->skipped = p->skipped;
	if (p->failure.problem) {
		in->line = line_of(feed, &p->failure);
		return reader_fail(in, "%s", p->failure.problem);
	}
	in->line = 0;
	if (p->binary_lines > p->samples)
		return reader_fail(in, "is binary data, not perf script text");
	report_gaps(c, job, p, lost);
	collapse_leave_out(c, COLLAPSE_OUTSIDE, p->outside);
	perf_others_report(&p->others, in, job->options);
	if (!job->settled)
		return !p->samples ||
		       reader_fail(in, "no sample is of that event");
	c->recording.span = p->span;
	if (job->period && perf_event_is_clock(buf_span(&job->event)))
		c->recording.rate = perf_clock_rate(job->period);
	return perf_event_unit(c, buf_span(&job->event),
			       job->count_samples || !job->periods);
}

bool perf_text_parse(struct collapse *c, struct reader *in,
		     struct perf_options *options)
{
	bool located = collapse_locations(c, false), fits = true, ok;
	unsigned count = thread_count(c, options);
	uint64_t lost = c->profile.sampling.lost;
	struct feed feed = {
		.job = { .c = c, .options = options },
		.workers = mem_alloc(count, sizeof *feed.workers),
		.lock = os_mutex_new(),
		.in = in,
		.timed = c->profile.tree.sample_count,
	};
	struct text_parser *first = &feed.workers[0].parser;

	reader_expect_text(in);
	feed.job.layout = guess_layout(in, &feed.prefix);
	if (feed.prefix.joined)
		reader_fail(in, "every line starts with a prefix that runs "
				"into the thread's name, as from grep -n or a "
				"log; remove it, with cut or sed");
	if (feed.job.layout.deferred)
		count = 1;
	for (unsigned i = 0; i < count; i++) {
		struct worker *w = &feed.workers[i];

		profile_init(&w->profile);
		w->parser.job = &feed.job;
		w->parser.profile = i ? &w->profile : &c->profile;
		w->parser.locator = located ? &w->locator : NULL;
		w->locator.profile = w->parser.profile;
		if (c->times)
			profile_keep_times(&w->profile, c->profile.tree.step);
	}
	while (!feed.job.settled && parse_piece(&feed, feed.workers, true))
		;
	if (!feed.ended)
		os_parallel(count, work, &feed);
	for (unsigned i = 1; i < count; i++)
		fits &= text_parser_absorb(first, &feed.workers[i].parser);
	while (parse_piece(&feed, feed.workers, true))
		;
	text_deferred_flush(first);
	ok = !in->failed &&
	     report(c, &feed, first, c->profile.sampling.lost - lost) &&
	     (fits || collapse_overflow(c));
	for (unsigned i = 0; i < count; i++) {
		text_parser_deinit(&feed.workers[i].parser);
		profile_deinit(&feed.workers[i].profile);
		buf_deinit(&feed.workers[i].text);
	}
	if (ok && located)
		locator_finish(&feed.workers[0].locator, in);
	for (unsigned i = 0; i < count; i++)
		locator_deinit(&feed.workers[i].locator);
	os_mutex_free(feed.lock);
	buf_deinit(&feed.job.event);
	buf_deinit(&feed.carried);
	free(feed.workers);
	free(feed.lines);
	return ok;
}
