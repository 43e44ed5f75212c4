/*
 * Finds the unwind rule for an address in a process. A binary is opened when a
 * frame is first in it, as its process may still be alive then.
 */
#pragma once

#include "collapse-perf/data/tasks.h"
#include "collapse-perf/file/file.h"
#include "collapse-perf/perf.h"

#include "lib/object/cfi/cfi.h"

struct binary_rules;
struct cached_rule;

/* Zero it, then set the first three. */
struct unwind_rules {
	const struct data_facts *facts;
	const struct perf_options *options;
	struct dsos *dsos;
	/* The paths of the binaries that were needed and not found. */
	struct strtab missing;
	/* Private. */
	struct binary_rules **binaries; /* by dso; NULL until it is needed */
	size_t binary_count, binary_cap;
	struct cached_rule *cache;
};

/* The process whose stack is being walked. */
struct unwind_process {
	const struct space *space;
	uint32_t pid;
	enum cfi_machine machine;
};

/* An address of a process, traced to its binary. */
struct code_address {
	const struct dso *dso; /* NULL if nothing is mapped there */
	struct elf *elf; /* NULL for JIT code, and if the file is missing */
	struct cfi *cfi;
	uint64_t vaddr;
};

void rules_deinit(struct unwind_rules *rules);
struct code_address rules_locate(struct unwind_rules *rules,
				 const struct unwind_process *process,
				 uint64_t address);
/* Never NULL. Where nothing is mapped, the rule is not `plausible`. */
const struct cfi_rule *rules_find(struct unwind_rules *rules,
				  const struct unwind_process *process,
				  uint64_t address, bool interrupted);
