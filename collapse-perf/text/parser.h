/*
 * Turns runs of whole lines into samples. Each thread has a parser and a
 * profile of its own; nothing here prints, so problems are kept for the caller.
 */
#pragma once

#include "line.h"
#include "locator.h"
#include "stencils.h"

/* What the parsers of one input share. Threads start once it is `settled`. */
struct text_job {
	struct collapse *c;
	struct perf_options *options;
	struct text_layout layout;
	bool count_samples;
	/* From the first sample of a wanted event. */
	bool settled;
	uint64_t origin;
	struct buf event;
	uint64_t period; /* 0 if the text has none */
	bool periods;
};

/* A problem in a line: which piece of the input, and which line in it. */
struct text_note {
	size_t piece;
	uint64_t line;
	const char *problem;
};

enum text_state {
	TEXT_BETWEEN,
	TEXT_HEADER, /* nothing has come under it yet */
	TEXT_CHAIN,
	TEXT_RECORD,
};

struct text_waiting;

struct text_parser {
	struct text_job *job;
	struct profile *profile;
	struct text_locator *locator; /* NULL without --locations */
	size_t piece;
	uint64_t line;
	/* Results. */
	struct text_note notes[READER_SKIPS_SHOWN];
	struct text_note failure; /* `problem` is NULL if there is none */
	uint64_t skipped, binary_lines, samples, outside;
	struct perf_others others;
	bool cut_short;
	uint64_t last_time,
		span; /* of any event; of the wanted one, from `origin` */
	uint64_t unfinished; /* samples whose user frames never came */
	/* The outermost frame of a last stack that no empty line ends. */
	struct span open_end;
	/* The sample being read. */
	enum text_state state;
	bool wanted, own_row; /* its only frame came from the header's line */
	uint32_t root, thread;
	uint64_t tid;
	bool timed;
	/* It ends in a cookie; or it is no sample, but the user frames for one.
	 */
	bool has_cookie, completes;
	uint64_t cookie;
	uint64_t weight, time, blanks;
	struct ids frames;    /* leaf first */
	struct map64 threads; /* by tid, with --times */
	struct ids
		named; /* by thread: 1 + the last piece that named it, or 0 */
	/* Samples that await their user frames, by tid. */
	struct map64 by_tid;
	struct text_waiting *waiting;
	size_t waiting_cap;
	/* The meaning of each frame line that was parsed, with its line end. */
	struct memo rows;
	struct memo functions; /* the frame of each symbol with its module */
	struct text_stencils stencils;
	struct ids groups; /* of the lines that are several frames */
	struct buf name;
};

void text_parser_deinit(struct text_parser *p);
/* Only the input's last line may lack a line end. */
void text_parser_feed(struct text_parser *p, struct span lines);
/* Ends a piece of the input, which may be the `last`. */
void text_parser_flush(struct text_parser *p, bool last);
/* Whether a parser may start at `line`, which follows `previous`. */
bool text_parser_can_start(const struct text_layout *layout,
			   struct span previous, struct span line);

/*
 * In merge.c: moves what `from` has found to `to`, as if `to` had parsed its
 * pieces too. False when the weights overflow. `from` can only be freed then.
 */
bool text_parser_absorb(struct text_parser *to, struct text_parser *from);

/* Private: shared by parser.c and sample.c. */

/* `header` is NULL in a text that has none. */
void text_sample_start(struct text_parser *p, const struct text_header *header);
/* Returns a row's frame, or group of frames, for text_sample_push. */
uint32_t text_sample_meaning(struct text_parser *p, const struct text_row *row);
void text_sample_push_group(struct text_parser *p, uint32_t meaning);
void text_sample_srcline(struct text_parser *p, struct span place,
			 bool inlined);
void text_sample_end(struct text_parser *p);
/* Adds the sample, with the parser's `frames`. */
void text_sample_add(struct text_parser *p, struct sample sample);
void text_parser_fail(struct text_parser *p, const char *problem);

/* In deferred.c: samples whose user frames come in an entry of their own. */

void text_deferred_start(struct text_parser *p,
			 const struct text_header *header);
void text_deferred_hold(struct text_parser *p, struct sample sample);
void text_deferred_complete(struct text_parser *p);
/* Adds the samples that still wait, with their kernel frames alone. */
void text_deferred_flush(struct text_parser *p);

#define TEXT_LONG_LINE "the line is longer than the limit of 128 MiB"
/* Marks a meaning as an index into `groups`. */
#define TEXT_GROUP 0x80000000u

/* A number that grows along the input. */
static inline uint64_t text_position(const struct text_parser *p)
{
	return ((uint64_t)p->piece << 32) + p->line;
}

/* Notes that a piece named a thread. False if a later one did. */
static inline bool text_thread_named(struct text_parser *p, uint32_t thread,
				     uint32_t piece_plus_one)
{
	while (p->named.len <= thread)
		ids_push(&p->named, 0);
	if (p->named.at[thread] > piece_plus_one)
		return false;
	p->named.at[thread] = piece_plus_one;
	return true;
}

static inline void text_sample_push(struct text_parser *p, uint32_t meaning)
{
	if (meaning & TEXT_GROUP)
		text_sample_push_group(p, meaning);
	else
		ids_push(&p->frames, meaning);
}
