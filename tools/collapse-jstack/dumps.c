#include "dumps.h"

#include <inttypes.h>

void dumps_begin(struct dumps *d, uint64_t date)
{
	if (!d->first_date)
		d->first_date = date;
	d->dated = date && date >= d->first_date;
	if (d->dated)
		d->time = date - d->first_date;
	d->undated += !d->dated;
	d->count++;
}

bool dumps_begin_thread(struct dumps *d, struct span name, struct span details)
{
	struct collapse *c = d->thread->c;

	if (!d->dated && (c->times || collapse_has_span(c)) &&
	    !collapse_do_without_times(c))
		return reader_fail(
			c->in,
			"this dump has no date, or one before the "
			"first dump's, so --from, --to and --times cannot "
			"place it");
	d->threads++;
	thread_begin(d->thread, name, details);
	return true;
}

bool dumps_finish(struct dumps *d)
{
	struct thread *thread = d->thread;
	struct reader *in = thread->c->in;

	in->line = 0;
	thread->c->recording.profiler = "jstack";
	if (!d->undated && d->time) {
		thread->c->recording.span = d->time;
		/* Dates in whole seconds are too coarse for a shorter span. */
		if (d->time >= 10 * SECOND || d->time % SECOND)
			thread->c->recording.rate = (double)(d->count - 1) *
						    SECOND / (double)d->time;
	}
	if (thread->rootless)
		reader_caution(in, "truncated",
			       "%" PRIu64
			       " sample%s 1,024 frames, where the JVM stops "
			       "printing, and may lack the root; run java with "
			       "-XX:MaxJavaStackTraceDepth=0",
			       thread->rootless,
			       thread->rootless == 1 ? " has" : "s have");
	if (thread->stateless)
		reader_caution(in, "doubtful",
			       "Thread.dump_to_file gives no states before "
			       "JDK 25, so a thread that is blocked on a "
			       "monitor counts as working");
	thread->rootless = 0;
	thread->stateless = false;
	return d->threads ||
	       reader_fail(in,
			   "no threads; expected the output of jstack, or of "
			   "jcmd's Thread.print or Thread.dump_to_file");
}
