/* Tells the formats that the suite reads apart, by their first bytes. */
#pragma once

#include "lib/io/reader.h"

enum format {
	FORMAT_UNKNOWN,
	FORMAT_FOLDED,
	FORMAT_SVG,
	FORMAT_PERF,
	FORMAT_PERF_DATA,
	FORMAT_SAMPLY,
	FORMAT_SAMPLE,
	FORMAT_PPROF,
	FORMAT_GHC,
	FORMAT_GXPROF,
	FORMAT_DTRACE,
	FORMAT_BPFTRACE,
	FORMAT_VTUNE,
	FORMAT_VSPROF,
	FORMAT_XCTRACE,
	FORMAT_CPUPROFILE,
	FORMAT_SPEEDSCOPE,
	FORMAT_JSTACK,
	FORMAT_JFR,
	FORMAT_TRACE,
	FORMAT_HEAPPROFILE,
	FORMAT_JEMALLOC,
	FORMAT_HEAPTRACK,
	FORMAT_BCC,
	FORMAT_BACKTRACE,
	FORMAT_INSTRUMENTS,
	FORMAT_CALLGRIND,
	FORMAT_COUNT
};

/* "perf-data" */
const char *format_name(enum format format);
/* "a perf.data recording", to follow "this is". */
const char *format_description(enum format format);
/* "collapse-perf": the tool that turns it into folded stacks. */
const char *format_tool(enum format format);

/* Peeks at the input and eats nothing. FORMAT_UNKNOWN when in doubt. */
enum format format_detect(struct reader *in);
/*
 * "an ELF executable or library", for a well-known kind of file that no tool
 * reads; otherwise NULL. Eats nothing.
 */
const char *format_foreign(struct reader *in);
/*
 * Fails, naming the tool that reads it, when the input is plainly something
 * that the tool for `wanted` does not read. Doubtful input passes.
 */
bool format_expect(struct reader *in, enum format wanted);
