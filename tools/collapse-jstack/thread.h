/* One thread of one dump, from its lines to a sample. */
#pragma once

#include "lib/collapse/collapse.h"

enum state {
	STATE_UNSTATED,
	STATE_RUNNABLE,
	STATE_WAITING,
};

struct thread {
	struct collapse *c;
	bool numbers; /* keep the "-7" that ends a name */
	bool open;
	bool from_file;	   /* the open one is from Thread.dump_to_file */
	uint64_t id;	   /* of the open one; 0 if unknown */
	bool stateless;	   /* some sample from such a file had no state */
	uint64_t rootless; /* samples that the JVM truncated */
	/* Private. */
	struct buf name, scratch;
	enum state state, hint; /* by the state line; by the header */
	bool compiling;
	struct ids stack; /* leaf first */
	size_t carrier;	  /* how many frames are the carrier thread's */
	struct strtab lines;
	struct ids line_frames;
};

void thread_deinit(struct thread *thread);
/* Opens a thread. `details` is what follows the name in its header. */
void thread_begin(struct thread *thread, struct span name, struct span details);
/* These give it a name, a state such as "RUNNABLE", and its next caller. */
void thread_name(struct thread *thread, struct span name);
void thread_state(struct thread *thread, struct span state);
bool thread_frame(struct thread *thread, struct span text);
/* Takes one of its further lines, trimmed. Fails past the depth limit. */
bool thread_line(struct thread *thread, struct span line);
/* Counts the open thread, if there is one, at `time` in nanoseconds. */
bool thread_end(struct thread *thread, uint64_t time);
