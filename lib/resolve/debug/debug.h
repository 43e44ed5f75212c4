/* Inlined functions and source lines, from debug info. */
#pragma once

#include "lib/object/dwarf/answers.h"
#include "lib/resolve/binary.h"

/*
 * Adds them to the sites that are placed and named from symbols. Sets the
 * target's problem when there is debug info that cannot be used.
 */
void debug_name_sites(struct binary *binary, struct target *target);
/* The last step of that: turns the answers into the sites' calls. */
void debug_apply(struct target *target, const struct answers *answers);

/*
 * Asks the servers of DEBUGINFOD_URLS for the files that this machine lacks.
 * Nothing else in lib/ uses the network.
 */
void debug_fetch(struct targets *targets,
		 const struct resolve_options *options);
/* Says which package has the symbols of the hottest library that lacks them. */
void debug_suggest_package(const struct targets *targets,
			   const struct profile *profile,
			   const struct resolve_options *options);
