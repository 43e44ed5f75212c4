/* Describes a recording's dsos as the modules that symbolize reads. */
#pragma once

#include "verify.h"

#include "lib/collapse/collapse.h"

/* Zero it, then set `c` and `verifier`. */
struct data_modules {
	struct collapse *c;
	const struct data_verifier *verifier;
	/* Private. */
	struct map64 by_dso;
	struct strtab unsafe; /* paths whose files are not the recorded ones */
};

/*
 * The dso's module in c->profile, or 0 if no file can safely name its
 * addresses. It warns of the first few files that have changed or gone.
 */
uint32_t modules_get(struct data_modules *modules, uint32_t index);
/* Also warns of how many more such files there were. */
void modules_deinit(struct data_modules *modules);
