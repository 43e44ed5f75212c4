/*
 * A target is one module's distinct addresses (its sites) and the functions
 * found at them. Targets share no mutable state, so each may have its own
 * thread.
 */
#pragma once

#include "lib/object/dwarf/answers.h"
#include "lib/object/identity.h"
#include "lib/resolve/resolve.h"

/* A function at a site. The strings are in the target's `strings`; 0 is "". */
struct call {
	uint32_t name, file, line; /* the file's whole path */
};

/* A distinct address. */
struct site {
	uint64_t address;
	struct span fallback; /* the recorded name, with no mark */
	/* Its calls, the outermost first. With none it keeps the fallback. */
	uint32_t first, count;
	/* What it is called if no source has its name; 0 for the fallback. */
	uint32_t made_name;
	bool settled;  /* named by "# symbol" records, or by perf */
	bool repeated; /* inlined by perf, and by the debug info again */
	bool placed;   /* `vaddr` is known */
	uint64_t vaddr;
	/* The weight of its callees; 0 unless the target is `check_returns`. */
	double calling;
};

/* Why some sites have no name, or fewer than they might. */
enum problem {
	PROBLEM_NONE = VERDICT_SAME,
	PROBLEM_MISSING = VERDICT_MISSING,
	PROBLEM_CHANGED = VERDICT_CHANGED,
	PROBLEM_ANOTHER_FILE = VERDICT_ANOTHER_FILE,
	PROBLEM_FORMAT = VERDICT_FOREIGN,
	PROBLEM_DEBUG_ONLY,
	PROBLEM_STALE_PDB,
	PROBLEM_KIND,
	PROBLEM_NO_MAPPING,
	PROBLEM_OTHER_KERNEL,
	PROBLEM_UNKNOWN_KERNEL,
	PROBLEM_HIDDEN_KERNEL,
	PROBLEM_MINI_DEBUG_INFO,
	/* From here on the functions are named, and debug info is lacking. */
	PROBLEM_NO_SYMBOLIZER,
	PROBLEM_SYMBOLIZER,
	PROBLEM_DAMAGED_DEBUG_INFO,
	PROBLEM_UNREAD_DEBUG_INFO,
	PROBLEM_SHARED_DEBUG_INFO,
	PROBLEM_SPLIT_DEBUG_INFO,
	PROBLEM_DROPPED_CODE,
	PROBLEM_NO_DEBUGINFOD,
	PROBLEM_FETCH_FAILED,
	PROBLEM_FETCH_TIMED_OUT,
	PROBLEM_COUNT,
};

static inline enum problem problem_of(enum verdict verdict)
{
	return (enum problem)verdict;
}

struct target {
	const struct module *module;
	const struct resolve_options *options;
	struct site *sites; /* in order of address */
	size_t site_count;
	struct call *calls;
	size_t call_count, call_cap;
	struct strtab strings;
	enum problem problem, fetch_problem;
	struct buf fetched; /* debuginfod's folder, if it has a file for this */
	uint32_t portable;  /* the module that stands for it under --embed */
	unsigned name_flags;
	/* Tests that return addresses follow calls, to detect a rebuilt file.
	 */
	bool check_returns;
	/* Private: what each symbol was turned into. */
	struct strtab symbols;
	struct ids symbol_names;
	struct buf scratch;
};

/* The targets of a profile, and the site of each of its located frames. */
struct targets {
	struct target *at; /* by module index; some have no sites */
	size_t count;
	/* Copies: the profile's move when frames get their source lines. */
	struct module *modules;
	struct site *sites;
	uint32_t *site_of; /* by frame; an index in `sites` */
};

/* Whether a frame has an address to look up, and so a site. */
static inline bool frame_has_site(const struct profile *profile, uint32_t frame)
{
	uint32_t module = profile->frames[frame].module;

	return module && profile->modules[module].kind != ADDRESS_LINE;
}

void targets_init(struct targets *targets, const struct profile *profile,
		  const struct resolve_options *options);
void targets_deinit(struct targets *targets);

/* The index of the first site at or above `address`; site_count if none. */
size_t target_seek(const struct target *target, uint64_t address);

/* What to add to its addresses to get run-time ones. False if unknown. */
bool target_bias(const struct target *target, uint64_t *bias);

/*
 * Interns the frame name for a symbol, through name_from_symbol. In a JIT map
 * it may be several, as NAME_INLINES describes.
 */
uint32_t target_name(struct target *target, struct span symbol);
/* Adds a call inside those that the site has. Finish one site at a time. */
void site_add_call(struct target *target, struct site *site, struct call call);
/* Gives the site one call, with no source line. An empty symbol gives none. */
void site_set_symbol(struct target *target, struct site *site,
		     struct span symbol);

/* Whether it still needs a name. */
static inline bool site_is_open(const struct site *site)
{
	return !site->count && !site->settled;
}

static inline struct witness witness_of(const struct site *site)
{
	return (struct witness){ site->fallback, site->placed, site->vaddr,
				 site->calling };
}

bool target_is_open(const struct target *target);
