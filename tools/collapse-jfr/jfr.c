/* Splits a recording into its chunks. */
#include "jfr.h"

#include "lib/base/bytes.h"

#include <inttypes.h>

/* In the header: nonzero while the JVM is still adding to the chunk. */
#define STATE_AT 64
#define FLAGS_AT 67
#define FLAG_VARINTS 1

/* The chunks before this one stand by themselves. */
static bool stop_early(struct reader *in, const char *why)
{
	if (!in->offset)
		return reader_fail(in, "%s", why);
	reader_caution(in, "incomplete",
		       "%s; what follows byte %" PRIu64 " is left out", why,
		       in->offset);
	return false;
}

static bool check_header(struct reader *in, struct span header)
{
	uint64_t major = bytes_big(header, 4, 2);

	if (!span_equal(span_head(header, 4),
			span_head(SPAN("FLR\0"), header.len)))
		return reader_fail(in,
				   "byte %" PRIu64
				   ": expected the \"FLR\" that "
				   "starts a chunk of a Flight Recorder file",
				   in->offset);
	if (header.len < CHUNK_HEADER)
		return stop_early(in, "the file is cut short");
	if (major != 1 && major != 2)
		return reader_fail(in,
				   "version %" PRIu64 ".%" PRIu64
				   " of the format is not read; version 2 is, "
				   "from OpenJDK 8u262, 11 and later",
				   major, bytes_big(header, 6, 2));
	if (!bytes_big(header, 24, 8))
		return stop_early(in, "the recording was never finished; use "
				      "jcmd PID JFR.dump on a running JVM");
	return (header.ptr[FLAGS_AT] & FLAG_VARINTS) ||
	       reader_fail(in, "the integers are not compressed, as every JDK "
			       "writes them");
}

/* False at the end, and when nothing further can be read. */
static bool read_chunk(struct jfr *jfr, struct reader *in)
{
	struct span bytes = reader_peek(in, CHUNK_HEADER);
	uint64_t size = bytes_big(bytes, 8, 8);
	struct chunk chunk;
	bool unfinished;

	if (!bytes.len || !check_header(in, bytes))
		return false;
	if (size > READER_MAX_SLURP)
		return reader_fail(in, "a chunk is larger than the limit of "
				       "1 GiB, or is damaged");
	unfinished = bytes.ptr[STATE_AT];
	bytes = span_head(reader_peek(in, (size_t)size), (size_t)size);
	if (bytes.len < size)
		return stop_early(in, "the file is cut short");
	if (chunk_init(&chunk, in, bytes))
		events_collapse(jfr, &chunk);
	chunk_deinit(&chunk);
	reader_consume(in, bytes.len);
	if (unfinished)
		reader_caution(in, "incomplete",
			       "the JVM was still recording, so its last "
			       "events are missing");
	return !in->failed &&
	       (!unfinished || span_starts(reader_peek(in, 3), "FLR"));
}

static bool report(const struct jfr *jfr, struct reader *in)
{
	if (!jfr->events && jfr->other_weight)
		return reader_fail(in,
				   "holds no events for --weight %s; try "
				   "--weight %s",
				   jfr->weight, jfr->other_weight);
	if (!jfr->events)
		return reader_fail(in,
				   "holds no events for --weight %s; record "
				   "with -XX:StartFlightRecording=settings="
				   "profile",
				   jfr->weight);
	if (jfr->truncated)
		reader_caution(in, "truncated",
			       "%" PRIu64 " of %" PRIu64
			       " stacks lack their root, and stand under "
			       "[truncated]; run java with "
			       "-XX:FlightRecorderOptions=stackdepth=2048",
			       jfr->truncated, jfr->stacks);
	return true;
}

bool jfr_parse(struct collapse *c, struct reader *in, void *arg)
{
	struct jfr jfr = { .c = c,
			   .options = arg,
			   .rank = UINT32_MAX,
			   .weight = c->weight ? c->weight : "samples" };
	const char *unit =
		strcmp(jfr.weight, "lock") == 0 ? "nanoseconds" : "samples";
	bool ok = strcmp(jfr.weight, "alloc") == 0
			  ? collapse_heap_unit(c, "alloc_space")
			  : collapse_unit(c, unit);

	c->recording.profiler = "jfr";
	while (ok && read_chunk(&jfr, in))
		continue;
	facts_finish(&jfr);
	return !in->failed && report(&jfr, in);
}
