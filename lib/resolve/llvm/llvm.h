/* llvm-symbolizer, which reads debug info for us. */
#pragma once

#include "lib/resolve/target.h"

struct debug_info {
	const char *path;
	const char *arch; /* or NULL */
	/* A linker leaves the code that it dropped at addresses below this. */
	uint64_t code_start;
	bool pdb;
	bool split;	    /* some of it is in .dwo files */
	bool may_be_unread; /* some releases pass over its format in silence */
};

/* Looks in the places that symbolize(1) lists. */
bool llvm_find(struct buf *path);
/* Unsets what would make LLVM's tools use the network or other options. */
void llvm_prepare_environment(void);

/*
 * Adds an answer for each of the addresses. When the symbolizer fails it adds
 * none; after another problem they lack something.
 */
enum problem llvm_answer(struct answers *answers, const struct target *target,
			 const struct debug_info *info,
			 const uint64_t *addresses, size_t count);
/* Renames the calls whose C++ symbols we could not demangle, if LLVM can. */
void llvm_demangle(struct targets *targets,
		   const struct resolve_options *options);

/* One function of a reply. The spans are empty where it knows nothing. */
struct llvm_row {
	struct span function, file;
	uint32_t line;
	bool described; /* the debug info has the function, not only its lines
			 */
	struct optional start; /* its address; LLVM 13 and later */
};

/*
 * Takes the reply for one address into `rows`, which has room for MAX_INLINED,
 * the innermost first. False when it is cut short or about another address.
 */
bool llvm_take_reply(struct span *text, uint64_t address, struct llvm_row *rows,
		     size_t *count);
