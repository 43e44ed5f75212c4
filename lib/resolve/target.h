/*
 * One module's addresses, and what is found out about them. A target shares
 * nothing that changes with any other, so each may have its own thread.
 */
#pragma once

#include "lib/base/buf.h"
#include "lib/cli/options.h"
#include "lib/object/object.h"
#include "lib/profile/profile.h"

/* More functions than this inlined into one another are not believed. */
#define MAX_INLINED 512

struct resolve_options {
	const char *symbolizer; /* its path, or NULL */
	const char *kallsyms, *server, *save_symbols;
	struct strings dirs;
	uint64_t timeout;	   /* nanoseconds */
	struct os_mutex *terminal; /* to be held while showing progress */
	bool lines, inlined, mark_inlined, demangle, embed;
};

/* A function at a site. The strings are in the target's `strings`; 0 is "". */
struct call {
	uint32_t name, file, line;
};

/* A distinct address. */
struct site {
	uint64_t address;
	struct span fallback; /* the recorded name, with no mark */
	/* Its calls, the outermost first. With none it keeps the fallback. */
	uint32_t first, count;
	bool settled;  /* by "# symbol" records, or by being a twin's */
	bool repeated; /* a twin's, whose frames the original gives */
	bool placed;   /* `vaddr` is known */
	uint64_t vaddr;
	/* The weight of its callees; 0 unless the target is `by_calls`. */
	double calling;
};

/* Why some sites have no name, or fewer than they might. */
enum problem {
	PROBLEM_NONE,
	PROBLEM_MISSING,
	PROBLEM_CHANGED,
	PROBLEM_ANOTHER_FILE,
	PROBLEM_FORMAT,
	PROBLEM_DEBUG_ONLY,
	PROBLEM_STALE_PDB,
	PROBLEM_KIND,
	PROBLEM_NO_MAPPING,
	PROBLEM_OTHER_KERNEL,
	PROBLEM_HIDDEN_KERNEL,
	PROBLEM_NO_SYMBOLIZER,
	PROBLEM_SYMBOLIZER,
	PROBLEM_COUNT,
};

static inline enum problem problem_of(enum object_result result)
{
	static const enum problem problems[] = {
		[OBJECT_MISSING] = PROBLEM_MISSING,
		[OBJECT_FOREIGN] = PROBLEM_FORMAT,
		[OBJECT_CHANGED] = PROBLEM_CHANGED,
	};

	return problems[result];
}

struct target {
	const struct module *module;
	const struct resolve_options *settings;
	struct site *sites; /* in order of address */
	size_t site_count;
	struct call *calls;
	size_t call_count, call_cap;
	struct strtab strings;
	enum problem problem;
	unsigned name_flags;
	bool twin;     /* "inlined=1": its frames are named already */
	bool by_calls; /* only its callers can show a file to be another */
	/* Private: what each symbol was turned into. */
	struct strtab symbols;
	struct ids symbol_names;
	struct buf scratch;
};

/* The targets of a profile, and the site of each of its located frames. */
struct targets {
	struct target *at; /* by module index; some have no sites */
	size_t count;
	struct site *sites;
	uint32_t *site_of; /* by frame; an index in `sites` */
};

void targets_init(struct targets *targets, const struct profile *profile,
		  const struct resolve_options *settings);
void targets_deinit(struct targets *targets);

/* The index of the first site at or above `address`; site_count if none. */
size_t target_seek(const struct target *target, uint64_t address);
bool target_is(const struct target *target, const char *addr);
/* The module's further fields. False when there is no such field. */
bool target_field(const struct target *target, const char *name,
		  struct buf *value);
bool target_field_is(const struct target *target, const char *name,
		     const char *value);
bool target_field_hex(const struct target *target, const char *name,
		      uint64_t *value);

/* What turns its addresses into run-time ones. False when that is unknown. */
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

bool target_is_open(const struct target *target);
