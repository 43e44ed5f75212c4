#include "parse.h"

#include "date.h"

#include <inttypes.h>

#define NANOSECONDS 1000000000u
/* A quote that nothing closes within this many bytes starts no thread. */
#define MAX_SPLIT_NAME 4096

enum place {
	PLACE_START,	/* before any heading: may be pasted threads */
	PLACE_DUMP,	/* between a dump's heading and its end */
	PLACE_BETWEEN,	/* a program's own output may stand here */
	PLACE_DEADLOCK, /* the report repeats stacks of the dump */
};

struct parser {
	struct reader *in;
	struct thread *thread;
	enum place place;
	uint64_t date, first_date; /* seconds; 0 when there is none */
	uint64_t time;		   /* of this dump */
	bool timeless;		   /* this dump has no usable date */
	uint64_t threads;
	struct buf header; /* so far, when a name holds a line break */
};

static void begin_dump(struct parser *p)
{
	if (p->place == PLACE_DUMP)
		reader_warn(p->in, "the dump before this one is cut short");
	p->place = PLACE_DUMP;
	if (!p->first_date)
		p->first_date = p->date;
	p->timeless = !p->date || p->date < p->first_date;
	if (!p->timeless)
		p->time = (p->date - p->first_date) * NANOSECONDS;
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
	const struct collapse *c = p->thread->c;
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
	if (p->timeless && collapse_has_span(c))
		return reader_fail(p->in,
				   "this dump has no date, or one before the "
				   "first dump's, so --from and --to cannot "
				   "place it");
	p->threads++;
	thread_begin(p->thread, span_from(span_head(header, close), 1),
		     details);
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
	if (!thread_end(p->thread, p->time))
		return false;
	if (span_starts(text, "Full thread dump"))
		begin_dump(p);
	else if (span_starts(text, "Found one Java-level deadlock"))
		p->place = PLACE_DEADLOCK;
	else if (span_starts(text, "JNI global ref") ||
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
		return thread_end(p->thread, p->time) &&
		       (p->place == PLACE_DUMP ? continue_header
					       : begin_thread)(p, text);
	if (!is_frame && (is_heading(text) || date_parse(text, &p->date)))
		return on_heading(p, text);
	if (p->thread->open)
		return thread_line(p->thread, text);
	if (is_frame && p->place <= PLACE_DUMP)
		reader_skip(p->in, "a frame that belongs to no thread");
	return true;
}

bool parse_dumps(struct thread *thread, struct reader *in)
{
	struct parser p = { .in = in, .thread = thread, .timeless = true };
	struct span line;
	bool ok = true;

	while (ok && reader_next(in, &line))
		ok = on_line(&p, line);
	buf_deinit(&p.header);
	if (!ok || !thread_end(thread, p.time))
		return false;
	if (p.place == PLACE_DUMP || p.date)
		reader_warn(in, "the last dump is cut short: threads, or the "
				"root of its last stack, may be missing");
	in->line = 0;
	if (thread->rootless)
		reader_warn(in,
			    "%" PRIu64
			    " sample%s 1,024 frames, where the JVM stops "
			    "printing, and may lack the root; run java with "
			    "-XX:MaxJavaStackTraceDepth=0",
			    thread->rootless,
			    thread->rootless == 1 ? " has" : "s have");
	thread->rootless = 0;
	return p.threads || reader_fail(in, "no threads; expected the output "
					    "of jstack or jcmd Thread.print");
}
