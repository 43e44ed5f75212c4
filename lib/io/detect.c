#include "lib/io/detect.h"

#include "lib/io/detect_clues.h"
#include "lib/io/diag.h"

#define FIRST_WINDOW ((size_t)32 << 10)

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

/* Gathers the clues, reading on while comments or one line fill the window. */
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
		if (is_certain(&clues) || clues.lines > 2 || whole ||
		    want >= READER_MAX_LINE)
			return clues;
	}
}

static enum format likeliest(const struct clues *clues)
{
	enum format best = FORMAT_UNKNOWN;
	unsigned stacks = clues->votes[FORMAT_FOLDED];

	if (is_certain(clues))
		return clues->certain.format;
	for (enum format f = FORMAT_FOLDED + 1; f < FORMAT_COUNT; f++)
		if (clues->votes[f] > clues->votes[best])
			best = f;
	if (stacks > clues->votes[best] && stacks * 2 >= clues->lines)
		return FORMAT_FOLDED;
	/* One stray line in a long text proves nothing. */
	return clues->votes[best] * 16 >= clues->lines ? best : FORMAT_UNKNOWN;
}

enum format format_detect(struct reader *in)
{
	struct clues clues = gather(in);

	return likeliest(&clues);
}

const char *format_foreign(struct reader *in)
{
	return gather(in).certain.foreign;
}

/* Whether a first line that is longer than the window ends in a count. */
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
	if (is_certain(clues))
		return long_line_is_stack(in);
	return clues->votes[FORMAT_FOLDED] * 2 > clues->lines;
}

bool format_expect(struct reader *in, enum format wanted)
{
	struct clues clues = gather(in);
	enum format found = likeliest(&clues);

	if (wanted == FORMAT_PERF_DATA)
		wanted = FORMAT_PERF;
	if (!found && !clues.certain.foreign)
		return true;
	if (!strcmp(format_tool(found), format_tool(wanted)) ||
	    could_be(in, &clues, wanted))
		return true;
	if (clues.certain.foreign)
		return reader_fail(in, "this is %s", clues.certain.foreign);
	if (found == FORMAT_FOLDED)
		return reader_fail(in, "these are folded stacks already; "
				       "draw them with flamegraph");
	return reader_fail(in, "this is %s; read it with %s",
			   format_description(found), format_tool(found));
}
