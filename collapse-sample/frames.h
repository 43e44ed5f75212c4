/* What a line of the call graph says after its count. */
#pragma once

#include "lib/collapse/collapse.h"

struct call {
	uint32_t frame; /* with no location */
	bool waits;	/* as a leaf, it means that the thread is waiting */
	bool whole;	/* the line goes as far as its address */
	bool several;	/* the count is shared by further addresses */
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
