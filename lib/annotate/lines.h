/*
 * An index of a profile by function, source file and line. The profile must be
 * named with KEEP_LINES (resolve.h), and outlive the index unchanged.
 */
#pragma once

#include "lib/profile/profile.h"

/* What one function has in one source file. */
struct part {
	uint32_t function, file; /* file 0: unknown */
	const char *binary;
	bool library; /* or the kernel; see code.h */
};

struct code_line {
	uint32_t part, number; /* number 0: unknown */
};

/* A node of the call tree. Calls are numbered in depth-first order. */
struct line_call {
	uint32_t line, function, parent;
	uint32_t end; /* the first call after its subtree */
	bool inlined;
};

struct lines {
	const struct profile *profile;
	struct strtab functions, files;
	struct ids last_lines; /* by file: the highest line number */
	struct part *parts;
	struct code_line *at;
	uint32_t part_count, count;
	uint32_t *line_of_frame;
	struct line_call *calls;
	uint32_t *call_of_node;
	/* Function f has by_function[starts[f]] up to [starts[f + 1]]. */
	uint32_t *by_function, *starts;
	/* For each call, and one more: the self weight of all earlier calls. */
	uint64_t *weights;
};

void lines_init(struct lines *lines, const struct profile *profile);
void lines_deinit(struct lines *lines);
/* Whether a file is JavaScript or TypeScript, by its name. */
bool lines_is_script(struct span file);

static inline uint32_t lines_function(const struct lines *lines, uint32_t frame)
{
	return lines->parts[lines->at[lines->line_of_frame[frame]].part]
		.function;
}
