/* The text of /proc/kallsyms. */
#pragma once

#include "lib/resolve/target.h"

/* Finds a symbol outside the modules. Its address is 0 if hidden. */
bool kallsyms_find(struct span text, struct span name, uint64_t *address);

struct kallsyms_query {
	uint64_t slide; /* the recorded addresses less those in the text */
	/* Whose symbols count: a module's name, or "" for the kernel's own. */
	struct span owner;
	/* With the kernel's own: also code made at run time, such as BPF. */
	bool generated;
	/* The kernel wrote the text, so its own lines are in order. */
	bool sorted;
	bool mapped; /* the text is a file from os_map */
};

/* Names the open sites that lie in functions of that owner. */
void kallsyms_name_sites(struct target *target, struct span text,
			 const struct kallsyms_query *query);
/* Compares names of modules, in which "-" and "_" are the same. */
bool kallsyms_same_owner(struct span a, struct span b);
/* The kernel's own lines, which come before those of its modules. */
struct span kallsyms_own_part(struct span text);
