/* Describes a recording's dsos as the modules that symbolize reads. */
#pragma once

#include "verify.h"

#include "collapse-perf/perf.h"

/* Zero it, then set the first three. */
struct data_modules {
	struct collapse *c;
	const struct perf_options *options;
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
/*
 * Whether the dso's module, from modules_get, shows that its frames were
 * unwound with the rules of another file than the recorded one.
 */
bool modules_refute(const struct profile *profile, uint32_t module,
		    const struct dso *dso);
/* Also warns of how many more such files there were. */
void modules_deinit(struct data_modules *modules);
