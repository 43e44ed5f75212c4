/* Detects the text formats that have a header line. */
#include "lib/base/mem.h"
#include "lib/io/detect_clues.h"

static const struct {
	const char *start;
	enum format format;
	const char *foreign;
} headers[] = {
	{ "Analysis of sampling ", FORMAT_SAMPLE, NULL },
	{ "heap profile:", FORMAT_PPROF, NULL },
	{ "--- contention", FORMAT_PPROF, NULL },
	{ "--- mutex", FORMAT_PPROF, NULL },
	{ "--- Stacks:", FORMAT_PPROF, NULL },
	{ "heap_v2/", FORMAT_JEMALLOC, NULL },
	{ "COST CENTRE ", FORMAT_GHC, NULL },
	{ "Full thread dump", FORMAT_JSTACK, NULL },
	{ "creator: callgrind", FORMAT_CALLGRIND, NULL },
	{ "creator: xdebug", FORMAT_CALLGRIND, NULL },
	{ "JOB \"", 0, "a heap census of GHC, which has no stacks" },
	{ "time_unit: ", 0, "massif's output, which no tool here reads" },
	{ "v8-version,", 0, "the log of node --prof; record with --cpu-prof" },
};

bool clues_names_map(struct span line, const char *then)
{
	if (!span_take(&line, "@"))
		return false;
	while (line.len && (char_is_alpha(line.ptr[0]) ||
			    char_is_digit(line.ptr[0]) || line.ptr[0] == '_'))
		line = span_from(line, 1);
	return span_starts(line, then);
}

/* pprof --raw and jeprof --raw put the same symbols before their profiles. */
static enum format after_symbols(struct clues *clues, struct span rest)
{
	struct span line;

	while (clues_take_line(&rest, &line)) {
		line = span_trim(line);
		if (line.len && !span_starts(line, "0x") &&
		    !span_starts(line, "---") && !span_starts(line, "binary="))
			return span_starts(line, "heap_v2/") ? FORMAT_JEMALLOC
							     : FORMAT_PPROF;
	}
	clues->wants_more = true;
	return FORMAT_PPROF;
}

/* jcmd Thread.dump_to_file's "#3 \"main\" RUNNABLE 2026-03-02T10:15:01Z" */
static bool is_numbered_thread(struct span line)
{
	uint64_t id;

	return span_take(&line, "#") && span_take_u64(&line, &id) &&
	       span_take(&line, " \"") && span_has(line, "\"");
}

static enum format header_format(struct clues *clues, struct span line,
				 struct span rest)
{
	if (span_is(line, "Call graph:"))
		return FORMAT_SAMPLE;
	if (span_starts(line, "--- symbol"))
		return after_symbols(clues, rest);
	if (span_has(line, "Time and Allocation Profiling Report"))
		return FORMAT_GHC;
	if (is_numbered_thread(line))
		return FORMAT_JSTACK;
	if (span_starts(line, "events:") && span_has(rest, "fn="))
		return FORMAT_CALLGRIND;
	return clues_names_map(line, "[") ? FORMAT_BPFTRACE : clues_table(line);
}

struct detection clues_header(struct clues *clues, struct span line,
			      struct span rest)
{
	for (size_t i = 0; i < COUNT_OF(headers); i++)
		if (span_starts(line, headers[i].start))
			return (struct detection){ headers[i].format,
						   headers[i].foreign };
	return (struct detection){ header_format(clues, line, rest), NULL };
}

/* "v 10400 3": its version and that of its format. Records follow. */
static bool opens_heaptrack(struct span line, struct span rest)
{
	uint64_t version;

	return span_take(&line, "v ") && span_take_hex(&line, &version) &&
	       version >= 0x10000 && rest.len > 1 &&
	       char_is_alpha(rest.ptr[0]) && rest.ptr[1] == ' ';
}

enum format clues_counted_header(struct span line, struct span rest)
{
	uint64_t count;

	rest = span_trim_left(rest);
	if (opens_heaptrack(line, rest))
		return FORMAT_HEAPTRACK;
	/* Go's "goroutine profile: total 4" */
	if (span_has(span_head(line, 80), " profile: total ") &&
	    span_take_u64(&rest, &count) && span_starts(rest, " @ 0x"))
		return FORMAT_PPROF;
	return FORMAT_UNKNOWN;
}
