/* Parses the function, image and address on a line of the call graph. */
#pragma once

#include "lib/collapse/collapse.h"

struct call {
	uint32_t frame; /* with no location */
	bool waits;	/* a blocking call: as a leaf, the thread is idle */
	bool whole;	/* the line is complete, up to its address */
	bool several;	/* the line lists more than one address */
	uint64_t address;
};

/* Zero the private fields. */
struct frames {
	struct collapse *c;
	bool modules;
	bool addresses; /* fill in `whole`, `several` and `address` */
	/* Private. */
	struct strtab known;
	struct ids frames, waits;
	struct buf name;
};

void frames_parse(struct frames *frames, struct span text, struct call *call);
void frames_deinit(struct frames *frames);
