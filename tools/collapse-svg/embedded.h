/* The parts of <pep:profile>, as flamegraph(1) describes them. */
#pragma once

#include "lib/collapse/collapse.h"

/* A line of <pep:stacks> or <pep:located>. */
struct stack_line {
	uint32_t node;
	uint64_t weight, before; /* as the file counts, less what has a time */
};

/* How the numbers of a thread are written. */
struct code {
	uint64_t base;
	int order; /* -1: every number is `base` */
};

/* A <pep:thread>. */
struct packed_thread {
	uint32_t thread;
	uint64_t count, start;
	struct code gaps, weights;
};

/* One graph's profile, while it is read. */
struct embedded {
	struct collapse *c;
	struct reader *in;
	struct buf text;
	bool paired, ordered;
	bool after_another; /* it is added to an earlier graph */
	uint64_t scale;	    /* from the file's decimals to ours */
	uint64_t total, before_total;

	struct ids names, places; /* frames, by their number in the file */
	struct ids place_counts;  /* by name */
	struct ids first_places;  /* by name: the frame for a stack of names */
	struct strings paths;
	struct buf source_file;

	bool located;	 /* the lines are those of <pep:located> */
	struct ids path; /* the nodes of the last line, from the root */
	struct stack_line *lines;
	size_t line_count, line_cap;

	uint64_t step;
	struct packed_thread *threads;
	size_t thread_count, thread_cap;
	struct buf bits; /* six to a byte */
};

/*
 * These report their failures. `attributes` are as expat gives them, and a line
 * is trimmed and not empty.
 */
typedef bool start_fn(struct embedded *e, const char **attributes);
typedef bool line_fn(struct embedded *e, struct span line);

start_fn start_profile, start_located, start_source, start_times, start_thread;
line_fn parse_name, parse_stack, parse_path, parse_place, parse_record,
	parse_source, parse_samples;
/* Adds the stacks to the profile. */
bool end_profile(struct embedded *e);
/* Adds the samples that the options ask for, and takes them off the lines. */
bool add_samples(struct embedded *e);
/* Leaves it ready for another graph. */
void embedded_deinit(struct embedded *e);

bool find_attribute(const char **attributes, const char *name,
		    struct span *value);
/* A missing number is 0. */
bool read_number(struct embedded *e, const char **attributes, const char *name,
		 uint64_t *number);
/* Replaces e->text with `text`, its %XX undone. */
bool decode(struct embedded *e, struct span text);
