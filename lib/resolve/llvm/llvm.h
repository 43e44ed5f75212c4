/* llvm-symbolizer, which reads debug info for us. */
#pragma once

#include "lib/resolve/target.h"

struct debug_info {
	const char *path;
	const char *arch; /* or NULL */
	bool pdb;
};

/* Looks in the places that symbolize(1) lists. */
bool llvm_find(struct buf *path);
/* Clears what would change its replies or send it to the network. */
void llvm_prepare_environment(void);

/*
 * Adds inlined functions and source lines to the sites that are placed. False
 * when the symbolizer failed; the sites then stay as they were.
 */
bool llvm_name_sites(struct target *target, const struct debug_info *info);

/* One function of a reply. The spans are empty where it knows nothing. */
struct llvm_row {
	struct span function, file;
	uint32_t line;
};

/*
 * Takes the reply for one address into `rows`, which has room for MAX_INLINED,
 * the innermost first. False when it is cut short or about another address.
 */
bool llvm_take_reply(struct span *text, uint64_t address, struct llvm_row *rows,
		     size_t *count);
