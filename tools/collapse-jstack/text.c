#include "parse.h"

/* A quote that nothing closes within this many bytes starts no thread. */
#define MAX_SPLIT_NAME 4096

enum place {
	PLACE_START,   /* before any heading: may be pasted threads */
	PLACE_DUMP,    /* between a dump's heading and its end */
	PLACE_FILE,    /* in what Thread.dump_to_file wrote, which has no end */
	PLACE_BETWEEN, /* a program's own output may stand here */
	PLACE_DEADLOCK, /* the report repeats stacks of the dump */
};

struct parser {
	struct reader *in;
	struct dumps *dumps;
	struct thread *thread;
	enum place place;
	uint64_t date; /* of the dump that is about to begin, or 0 */
	bool after_number, after_blank; /* what the last line was */
	struct buf header; /* so far, when a name holds a line break */
};

static void begin_dump(struct parser *p, enum place place)
{
	if (p->place == PLACE_DUMP)
		reader_caution(p->in, "incomplete",
			       "the dump before this one is cut short");
	p->place = place;
	dumps_begin(p->dumps, p->date);
	p->date = 0;
}

/* Outside a dump, a line of the program's log may start with a quote too. */
static bool describes_thread(struct span details)
{
	return span_has(details, " prio=") || span_has(details, " os_prio=") ||
	       span_has(details, " tid=0x") || span_starts(details, " Id=") ||
	       (span_starts(details, " id=") && span_has(details, " state="));
}

/* "\"odd \"name\"\" #12 daemon prio=5 ... runnable": quotes are not escaped. */
static bool begin_thread(struct parser *p, struct span header)
{
	size_t close = span_find_last(header, '"');
	size_t owner = span_find(header, " owned by \"");
	struct span details;

	/* ThreadMXBean's dumps go on to name the thread that holds a lock. */
	if (owner != SPAN_NONE && span_has(header, "\" Id="))
		close = span_find_last(span_head(header, owner), '"');
	details = span_from(header, close + 1);
	if (!close || !details.len || span_is(details, ":") ||
	    (p->place != PLACE_DUMP && !describes_thread(details)))
		return true;
	return dumps_begin_thread(
		p->dumps, span_from(span_head(header, close), 1), details);
}

/* '#22 "request-1" virtual RUNNABLE 2026-03-02T10:15:01.39Z', or less. */
static bool is_file_header(struct span text)
{
	uint64_t id;

	return span_take(&text, "#") && span_take_u64(&text, &id) &&
	       span_starts(text, " \"");
}

static bool begin_file_thread(struct parser *p, struct span header)
{
	struct span name = span_from(header, span_find_char(header, '"') + 1);
	size_t close = span_find_last(name, '"');
	struct span details = span_from(span_from(name, close), 1), state;

	if (p->place != PLACE_FILE)
		begin_dump(p, PLACE_FILE);
	if (!dumps_begin_thread(p->dumps, span_head(name, close), SPAN("")))
		return false;
	p->thread->from_file = true;
	header = span_from(header, 1);
	span_take_u64(&header, &p->thread->id);
	span_take(&details, " virtual");
	if (span_take_word(&details, &state))
		thread_state(p->thread, state);
	return true;
}

static bool continue_header(struct parser *p, struct span line)
{
	struct span header;

	if (p->header.len)
		buf_char(&p->header, ' ');
	buf_add(&p->header, line);
	header = buf_span(&p->header);
	if (span_find_last(header, '"') == 0 && header.len < MAX_SPLIT_NAME)
		return true;
	p->header.len = 0;
	return begin_thread(p, header);
}

/* A line that ends any thread before it. */
static bool on_heading(struct parser *p, struct span text)
{
	if (!thread_end(p->thread, p->dumps->time))
		return false;
	if (span_starts(text, "Full thread dump"))
		begin_dump(p, PLACE_DUMP);
	else if (span_starts(text, "Found one Java-level deadlock"))
		p->place = PLACE_DEADLOCK;
	else if (p->place == PLACE_FILE ||
		 span_starts(text, "JNI global ref") ||
		 span_has(text, " deadlock"))
		p->place = PLACE_BETWEEN;
	return true;
}

static bool is_heading(struct span text)
{
	return span_starts(text, "Full thread dump") ||
	       span_starts(text, "JNI global ref") ||
	       (span_starts(text, "Found ") && span_has(text, " deadlock"));
}

static bool on_line(struct parser *p, struct span line)
{
	struct span text = span_trim(line);
	bool is_frame = span_starts(text, "at ");

	if (!text.len)
		return true;
	if (p->header.len && !is_frame)
		return continue_header(p, text);
	p->header.len = 0;
	if (text.ptr[0] == '"' && p->place != PLACE_DEADLOCK)
		return thread_end(p->thread, p->dumps->time) &&
		       (p->place == PLACE_DUMP ? continue_header
					       : begin_thread)(p, text);
	if (is_file_header(text))
		return thread_end(p->thread, p->dumps->time) &&
		       begin_file_thread(p, text);
	/* Thread.dump_to_file starts with the process id, and then its date. */
	if (!is_frame && (is_heading(text) || date_parse(text, ' ', &p->date) ||
			  (p->after_number && date_parse(text, 'T', &p->date))))
		return on_heading(p, text);
	if (p->thread->open)
		return thread_line(p->thread, text);
	if (is_frame && p->place <= PLACE_FILE)
		reader_skip(p->in, "a frame that belongs to no thread");
	return true;
}

bool parse_text(struct dumps *dumps, struct reader *in)
{
	struct parser p = { .in = in, .dumps = dumps, .thread = dumps->thread };
	struct span line;
	bool ok = true;

	while (ok && reader_next_spaced(in, &line)) {
		ok = on_line(&p, line);
		line = span_trim(line);
		p.after_blank = !line.len && !in->unterminated;
		if (line.len)
			p.after_number = span_is_digits(line);
	}
	buf_deinit(&p.header);
	if (!ok || !thread_end(p.thread, dumps->time))
		return false;
	if (p.place == PLACE_DUMP || p.date)
		reader_caution(in, "incomplete",
			       "the last dump is cut short: threads, or the "
			       "root of its last stack, may be missing");
	else if (p.place == PLACE_FILE && !p.after_blank)
		reader_caution(in, "incomplete",
			       "no empty line ends the last thread; the dump "
			       "may be cut short");
	return !in->failed;
}
