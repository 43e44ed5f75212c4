/* The lines of perf script, each taken by itself. Spans point into the line. */
#pragma once

#include "collapse-perf/perf.h"

/* The width to which perf pads an address. */
#define ADDRESS_WIDTH 16

/* "\t    11f2 work+0x9 (/srv/app)" */
struct text_row {
	struct perf_row row;
	uint64_t file_offset; /* from "(/srv/app+0x11f2)" */
	bool has_module, has_file_offset, inlined;
	bool padded; /* right-aligned as an address, unlike any header */
};

/* "my thr 4242/4243 [001] 1171.739270: 2004008 cpu-clock:u: payload" */
struct text_header {
	struct span comm, pid, tid, event, payload;
	uint64_t time, period;
	struct span time_text, period_text; /* for text_stencils_add */
	bool has_time, has_period, period_overflows;
};

/*
 * Which fields `perf script -F` printed, and whether blank lines were added
 * later.
 */
struct text_layout {
	enum {
		HEADERS_NONE,
		HEADERS_BARE, /* neither time nor event: any text may be one */
		HEADERS_MARKED,
	} headers;
	bool evident; /* false when there was no sample to guess from */
	bool times, events, modules;
	bool flat;     /* no headers and no chains: each line is a sample */
	bool deferred; /* user frames may follow in an entry of their own */
	uint64_t last_time; /* of the last sample, from --header; or 0 */
	bool spaced;	    /* an empty line follows every line */
};

/* Without `modules`, final parentheses must look like a path to be one. */
bool text_parse_row(struct span line, bool modules, struct text_row *out);
/* A header with a time, or failing that with an event. */
bool text_parse_header(struct span line, struct text_header *out);
/* A header with neither. */
void text_parse_bare_header(struct span line, struct text_header *out);
/* The part of a payload that is the frame of a sample with no call chain. */
bool text_find_row(struct span payload, struct span *row);
/* The same for a padded address only, as in text with no event before it. */
bool text_find_padded_row(struct span text, bool anywhere, struct span *row);
/*
 * The fields that follow a sample's frames, on the same line or under a chain:
 * registers, branches, the instruction, a physical address and page sizes.
 */
bool text_is_trailer(struct span text);
/* "  a.c:9 (inlined)". *place is "a.c:9", or empty when perf did not know. */
bool text_parse_srcline(struct span line, struct span *place, bool *inlined);
/* A line of --show-*-events. *record is what follows "PERF_RECORD_". */
bool text_parse_record(struct span line, struct span *record);

static inline bool text_is_comment(struct span line)
{
	return span_is(line, "#") || span_starts(line, "# ") ||
	       span_starts(line, "#\t");
}

/* "|15       h *= 3;", from -F +srccode */
static inline bool text_is_source(struct span line)
{
	return span_take(&line, "|") && line.len && char_is_digit(line.ptr[0]);
}

/* "DEFERRED CALLCHAIN [cookie: b00000006]" stands in place of an event. */
static inline bool text_is_deferred(const struct text_header *header)
{
	return !header->event.len &&
	       span_starts(span_trim_left(header->payload),
			   "DEFERRED CALLCHAIN");
}

/* What a log put before every line: a time stamp, a host, a line number. */
struct text_prefix {
	size_t words; /* 0 if there is none */
	bool joined;  /* no space ends it, so it runs into the thread's name */
};

struct text_prefix text_guess_prefix(struct span head);
struct span text_strip_prefix(struct span line, struct text_prefix prefix);

/* Guesses the layout from the first lines of a text. */
struct text_layout text_guess_layout(struct span head);
