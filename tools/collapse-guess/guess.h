/* Finds the tool for each input, and runs it. */
#pragma once

#include "lib/io/detect.h"
#include "lib/profile/profile.h"

/* The options to pass on, as they were given. */
struct settings {
	const char *weight, *from, *to, *nthreads;
	bool meta, no_threads, idle, no_demangle, time_order, verbose;
	int locations; /* 1, 0, or -1 if not given */
};

struct input {
	const char *path;
	enum format format;
	/* A pipe can be read only once, so its reader stays open. */
	bool piped;
	struct reader reader;
};

/* Reports an unknown format. Call input_deinit whatever it returns. */
bool input_init(struct input *input, const char *path);
void input_deinit(struct input *input);

/*
 * Runs the one tool that reads all these inputs, of which either none or the
 * only one is piped. Its stacks go to standard output, or are added to `sum` if
 * that is not NULL. Returns an exit status.
 */
int run_tool(const struct settings *settings, struct input *inputs,
	     size_t count, struct profile *sum);
