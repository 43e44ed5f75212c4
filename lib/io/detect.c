#include "lib/io/detect.h"

#include "lib/io/detect_clues.h"
#include "lib/io/diag.h"
#include "lib/io/source.h"

#define FIRST_WINDOW ((size_t)32 << 10)
/* How far down a log a thread dump or a backtrace is looked for. */
#define LOG_WINDOW ((size_t)8 << 20)

static const struct {
	const char *name, *description, *tool;
} formats[FORMAT_COUNT] = {
	[FORMAT_UNKNOWN] = { "unknown", "in no known format",
			     "collapse-guess" },
	[FORMAT_FOLDED] = { "folded", "a file of folded stacks",
			    "folded-filter" },
	[FORMAT_SVG] = { "svg", "a flame graph", "collapse-svg" },
	[FORMAT_PERF] = { "perf", "perf script text", "collapse-perf" },
	[FORMAT_PERF_DATA] = { "perf-data", "a perf.data recording",
			       "collapse-perf" },
	[FORMAT_SAMPLY] = { "samply", "a samply profile", "collapse-samply" },
	[FORMAT_SAMPLE] = { "sample", "a macOS sample report",
			    "collapse-sample" },
	[FORMAT_PPROF] = { "pprof", "a pprof profile", "collapse-pprof" },
	[FORMAT_GHC] = { "ghc", "a GHC profile", "collapse-ghc" },
	[FORMAT_GXPROF] = { "gxprof", "a Gerbil gxprof profile",
			    "collapse-gxprof" },
	[FORMAT_DTRACE] = { "dtrace", "DTrace output", "collapse-dtrace" },
	[FORMAT_BPFTRACE] = { "bpftrace", "bpftrace output",
			      "collapse-bpftrace" },
	[FORMAT_VTUNE] = { "vtune", "a VTune report", "collapse-vtune" },
	[FORMAT_VSPROF] = { "vsprof", "a Visual Studio call tree",
			    "collapse-vsprof" },
	[FORMAT_XCTRACE] = { "xctrace", "an xctrace export",
			     "collapse-xctrace" },
	[FORMAT_CPUPROFILE] = { "cpuprofile", "a V8 CPU profile",
				"collapse-cpuprofile" },
	[FORMAT_SPEEDSCOPE] = { "speedscope", "a speedscope profile",
				"collapse-speedscope" },
	[FORMAT_JSTACK] = { "jstack", "a Java thread dump", "collapse-jstack" },
	[FORMAT_JFR] = { "jfr", "a Java Flight Recorder file", "collapse-jfr" },
	[FORMAT_TRACE] = { "trace", "a file of trace events",
			   "collapse-trace" },
	[FORMAT_HEAPPROFILE] = { "heapprofile", "a V8 heap profile",
				 "collapse-heapprofile" },
	[FORMAT_JEMALLOC] = { "jemalloc", "a jemalloc heap profile",
			      "collapse-jemalloc" },
	[FORMAT_HEAPTRACK] = { "heaptrack", "a heaptrack recording",
			       "collapse-heaptrack" },
	[FORMAT_BCC] = { "bcc", "a bcc tool's output", "collapse-bcc" },
	[FORMAT_BACKTRACE] = { "backtrace", "a debugger's backtrace",
			       "collapse-backtrace" },
	[FORMAT_INSTRUMENTS] = { "instruments", "a call tree from Instruments",
				 "collapse-instruments" },
	[FORMAT_CALLGRIND] = { "callgrind", "a profile in callgrind's format",
			       "collapse-callgrind" },
};

const char *format_name(enum format format)
{
	return formats[format].name;
}

const char *format_description(enum format format)
{
	return formats[format].description;
}

const char *format_tool(enum format format)
{
	return formats[format].tool;
}

static bool is_certain(const struct clues *clues)
{
	return clues->certain.format || clues->certain.foreign;
}

/*
 * True if the first line is a stack, whose frame may look like a magic number.
 */
static bool opens_with_stack(struct span head)
{
	struct span line;

	while (clues_take_line(&head, &line))
		if (span_trim(line).len)
			break;
	return span_find_char(line, '\0') == SPAN_NONE &&
	       clues_ends_in_count(line);
}

/*
 * Gathers the clues, reading on while comments or one line fill the window, or
 * the format has yet to show itself.
 */
static struct clues gather(struct reader *in)
{
	for (size_t want = FIRST_WINDOW;; want *= 4) {
		struct span head = span_head(reader_peek(in, want), want);
		bool whole = head.len < want;
		struct clues clues = { 0 };

		if (!opens_with_stack(head))
			clues.certain = clues_binary(head);
		if (!is_certain(&clues))
			clues_text(&clues, head, whole);
		if (whole || ((is_certain(&clues) || clues.lines > 2) &&
			      !clues.wants_more))
			return clues;
		if (want >= READER_MAX_LINE) {
			clues.long_line = !clues.lines && !clues.wants_more;
			return clues;
		}
	}
}

static enum format by_votes(const struct clues *clues)
{
	enum format best = FORMAT_UNKNOWN;
	unsigned stacks = clues->votes[FORMAT_FOLDED];

	for (enum format f = FORMAT_FOLDED + 1; f < FORMAT_COUNT; f++)
		if (clues->proven[f] && clues->votes[f] > clues->votes[best])
			best = f;
	if (stacks > clues->votes[best] && stacks * 2 >= clues->lines)
		return clues_lookalike(clues) ? FORMAT_UNKNOWN : FORMAT_FOLDED;
	/* One stray line in a long text proves nothing. */
	return clues->votes[best] * 16 >= clues->lines ? best : FORMAT_UNKNOWN;
}

static bool names_v8_samples(struct span text)
{
	return span_has(text, "ProfileChunk\"") ||
	       span_has(text, "CpuProfile\"");
}

static bool file_has_v8_samples(const char *path)
{
	const size_t overlap = 16;
	struct reader again;
	struct span text;
	bool found;

	if (!reader_open(&again, path))
		return false;
	while (text = reader_peek(&again, FIRST_WINDOW),
	       !(found = names_v8_samples(text)) && text.len >= FIRST_WINDOW)
		reader_consume(&again, text.len - overlap);
	reader_close(&again);
	return found;
}

/* They may stand anywhere in a trace. A pipe has to be held in memory. */
static bool has_v8_samples(struct reader *in)
{
	if (in->path && source_bottom(in->source)->size &&
	    !span_starts(span_of(in->path), "/dev/"))
		return file_has_v8_samples(in->path);
	for (size_t want = FIRST_WINDOW; want <= READER_MAX_SLURP; want *= 2) {
		struct span text = reader_peek(in, want);

		if (names_v8_samples(text))
			return true;
		if (text.len < want)
			break;
	}
	return false;
}

static enum format likeliest(struct reader *in, const struct clues *clues)
{
	enum format format = clues->certain.format;

	if (format == FORMAT_TRACE && has_v8_samples(in))
		return FORMAT_CPUPROFILE;
	if (is_certain(clues) || clues->is_json)
		return format;
	format = by_votes(clues);
	return format ? format
		      : clues_log(span_head(reader_peek(in, LOG_WINDOW),
					    LOG_WINDOW));
}

enum format format_detect(struct reader *in)
{
	struct clues clues = gather(in);

	return likeliest(in, &clues);
}

const char *format_foreign(struct reader *in)
{
	struct clues clues = gather(in);

	if (is_certain(&clues))
		return clues.certain.foreign;
	return clues.long_line
		       ? "text with a line longer than the limit of 128 MiB"
		       : clues_lookalike(&clues);
}

/* True if the first line is too long for the window, and ends in a count. */
static bool long_line_is_stack(struct reader *in)
{
	for (size_t want = FIRST_WINDOW; want <= READER_MAX_LINE; want *= 4) {
		struct span head = reader_peek(in, want);
		struct span rest = span_trim_left(head), line;

		if (clues_take_line(&rest, &line) || head.len < want)
			return opens_with_stack(head) &&
			       line.len >= FIRST_WINDOW / 2;
	}
	return false;
}

static bool could_be(struct reader *in, const struct clues *clues,
		     enum format wanted)
{
	if (wanted != FORMAT_FOLDED)
		return !is_certain(clues) && clues->votes[wanted];
	if (is_certain(clues) || clues->is_json)
		return long_line_is_stack(in);
	return clues->votes[FORMAT_FOLDED] * 2 > clues->lines &&
	       !clues_lookalike(clues);
}

/* Whether the tool for `wanted` reads what a magic number or a header shows. */
static bool reads(enum format wanted, enum format found)
{
	return !strcmp(format_tool(found), format_tool(wanted)) ||
	       (wanted == FORMAT_CPUPROFILE && found == FORMAT_TRACE);
}

bool format_expect(struct reader *in, enum format wanted)
{
	struct clues clues = gather(in);
	const char *foreign = clues.certain.foreign;
	enum format found;

	if (wanted == FORMAT_PERF_DATA)
		wanted = FORMAT_PERF;
	if (reads(wanted, clues.certain.format) || could_be(in, &clues, wanted))
		return true;
	found = likeliest(in, &clues);
	/* A collapser says better what a table lacks. */
	if (!found && !foreign && wanted == FORMAT_FOLDED)
		foreign = clues_lookalike(&clues);
	if (foreign)
		return reader_fail(in, "this is %s", foreign);
	if (!found || reads(wanted, found))
		return true;
	if (found == FORMAT_FOLDED)
		return reader_fail(in, "these are folded stacks already; "
				       "draw them with flamegraph");
	return reader_fail(in, "this is %s; read it with %s",
			   format_description(found), format_tool(found));
}
