/* The members of a profile, or of a trace's chunk of one, as they were read. */
#pragma once

#include "nodes.h"
#include "run.h"

/* Zeroed, it is empty. */
struct part {
	struct calls calls;
	bool has_nodes, has_head;
	struct numbers samples, deltas, timestamps, lines;
	/* As written, and times a million for the form that has seconds. */
	int64_t start, end, start_e6, end_e6;
};

/* Reads the value of `key` if it is a member that gives times or lines. */
bool part_read_timing(struct part *part, struct input *in, struct span key);
/* The same for every member of a profile. */
bool part_read_member(struct part *part, struct input *in, struct span key);
/* Moves it to the end of a run, and leaves it to be deinitialized. */
bool part_move(struct part *part, struct run *run, struct reader *in);
void part_deinit(struct part *part);
